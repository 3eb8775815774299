/* The fixed cost of a row and of a call. */
#include "idle.h"
#include "report.h"
#include "sections.h"

enum { CORRIDOR = 20000, SIDE = 1024 };

/* A row costs what the rows of a path add to finding its total. */
static void bench_rows(void) {
    Map map = map_open(CORRIDOR, 1);
    sqlite3 *db = db_of_map(&map);
    idle_register(db, CORRIDOR - 1);
    Trips along = {1, {{0, 0, CORRIDOR - 1, 0}}};
    Result search = db_time_trips(db, sql_cost("").text, &along);
    Result path = db_time_trips(db, sql_path("").text, &along);
    Result idle = db_time(db, "SELECT * FROM idle");
    expect_same_totals("a corridor", &along, &path, &idle);
    report_time("a row of astar", (path.seconds - search.seconds) / CORRIDOR, "an idle table",
                idle.seconds / CORRIDOR, 1.3);
    db_delete(db);
    map_free(&map);
}

/* No way to a neighbour is cheaper than the step, so the look-up gives the same sum. */
static void bench_neighbours(sqlite3 *db, const Map *map) {
    static const struct {
        const char *name, *sql;
    } calls[] = {
        {"astar_cost", "SELECT sum(astar_cost('cells', x0, y0, x1, y1)) FROM trips"},
        {"astar", "SELECT sum(cost) FROM trips AS t, astar('cells', t.x0, t.y0, t.x1, t.y1)"},
    };
    Trips trips = trips_short(map, MOST_TRIPS, 1);
    db_add_trips(db, &trips);
    /* The look-ups are to find their pages in memory, as the calls find their grid. */
    db_execute(db, "PRAGMA cache_size = -100000");
    Result lookup =
        db_time(db, "SELECT sum((SELECT cost FROM cells WHERE x = x1 AND y = y1)) FROM trips");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        Text workload = format("%s between neighbours, %s", calls[i].name, map->name);
        Result ours = db_time(db, calls[i].sql);
        expect_same(workload.text, ours.totals[0], lookup.totals[0]);
        report_time(workload.text, ours.seconds / MOST_TRIPS, "a key look-up",
                    lookup.seconds / MOST_TRIPS, 3);
    }
}

/* A wall down the middle leaves a large region on each side. */
static void bench_unreachable(sqlite3 *db, const Map *map) {
    int wall = map->width / 2;
    db_execute(db, format("UPDATE cells SET cost = NULL WHERE x = %d", wall).text);
    Trips all = trips_random(map, 40), across = {0};
    for (const Trip *trip = all.items; trip < all.items + all.count; trip++) {
        if ((trip->x0 - wall) * (trip->x1 - wall) < 0) across.items[across.count++] = *trip;
    }
    Result ours = db_time_trips(db, sql_cost("").text, &across);
    for (size_t i = 0; i < across.count; i++)
        expect_same(trip_shown("through a wall", across.items[i]).text, ours.totals[i], INFINITY);
    report_alone(format("an unreachable goal, asked again, %s", map->name).text, ours.seconds, 0);
}

void bench_calls(void) {
    bench_rows();
    Map maps[] = {map_noise(SIDE), map_rooms(SIDE)};
    for (Map *map = maps; map < maps + COUNT_OF(maps); map++) {
        sqlite3 *db = db_of_map(map);
        bench_neighbours(db, map);
        bench_unreachable(db, map);
        db_delete(db);
        map_free(map);
    }
}
