/* Searching a table that is being edited, with and without change tracking. */
#include "db.h"
#include "report.h"
#include "sections.h"
#include "timer.h"

enum { SIDE = 1024, STEPS = 50, DOORS = 20, EDITS = 8, WRITES = 100, BULK_COLUMNS = 100 };

/* Two databases that get the same edits, so that they must give the same answers. */
typedef struct {
    sqlite3 *tracked, *plain;
    Text name, options;
} Twins;

/* Opens the first `count` doors if they are shut, and shuts them if they are open. */
static Text sql_toggle(int count) {
    return format("UPDATE cells SET cost = iif(cells.cost IS NULL, doors.cost, NULL) FROM doors "
                  "WHERE doors.rowid <= %d AND cells.x = doors.x AND cells.y = doors.y",
                  count);
}

/* Each door lies halfway along a unit's path, so that a stale map shows in the totals. */
static sqlite3 *db_with_doors(const Map *map, const Trips *units, const char *options) {
    sqlite3 *db = db_of_map(map);
    db_add_trips(db, units);
    db_execute(db, format("PRAGMA journal_mode = WAL;"
                          "CREATE TABLE doors AS SELECT p.x, p.y, c.cost FROM trips AS t "
                          "CROSS JOIN astar('cells', t.x0, t.y0, t.x1, t.y1, '{%s}') AS p "
                          "CROSS JOIN cells AS c USING (x, y) WHERE t.rowid <= %d AND step = %d",
                          options, DOORS, STEPS / 2 - 1)
                       .text);
    return db;
}

static Result time_after_edits(sqlite3 *db, const char *options, Trip trip) {
    sqlite3_stmt *search = db_prepare(db, sql_path(options).text);
    db_run_trip(search, trip);
    Result result = {0};
    Timer timer = {0};
    for (size_t i = 0; i < EDITS; i++) {
        db_execute(db, sql_toggle(1).text);
        timer_start(&timer);
        result.totals[i] = db_run_trip(search, trip);
        timer_stop(&timer);
    }
    sqlite3_finalize(search);
    result.seconds = timer_median(&timer);
    return result;
}

static void bench_one_edit(const Twins *twins, Trip trip) {
    Text workload = format("a path after one edit, %s", twins->name.text);
    Result tracked = time_after_edits(twins->tracked, twins->options.text, trip);
    Result plain = time_after_edits(twins->plain, twins->options.text, trip);
    for (size_t i = 0; i < EDITS; i++)
        expect_same(workload.text, tracked.totals[i], plain.totals[i]);
    report_speed(workload.text, tracked.seconds, "untracked", plain.seconds, 200);
}

/* A tick includes its writes and their commit. */
static void bench_tick(const Twins *twins) {
    Text workload = format("a tick of 20 doors, 1,000 units, %s", twins->name.text);
    Text routing = format("SELECT sum(astar_cost('cells', x0, y0, x1, y1, "
                          "'{%s,\"strict\":false}')) FROM trips",
                          twins->options.text);
    Text toggling = sql_toggle(DOORS);
    Result still = db_time(twins->tracked, routing.text);
    db_execute(twins->plain, toggling.text);
    double shut = db_value(twins->plain, routing.text);
    if (shut == still.totals[0]) fail("%s: the doors are in nobody's way", workload.text);

    sqlite3_stmt *toggle = db_prepare(twins->tracked, toggling.text);
    sqlite3_stmt *route = db_prepare(twins->tracked, routing.text);
    Timer tick = {0};
    while (timer_wants_more(&tick)) {
        timer_start(&tick);
        db_run(toggle);
        double total = db_run(route);
        timer_stop(&tick);
        expect_same(workload.text, total, tick.count % 2 ? shut : still.totals[0]);
    }
    sqlite3_finalize(toggle);
    sqlite3_finalize(route);
    report_time(workload.text, timer_median(&tick), "with no edits", still.seconds, 2);
}

static double time_commits(sqlite3 *db, const Trips *units) {
    Trips cells = *units;
    cells.count = WRITES;
    const char *sql = "UPDATE cells SET cost = 11 - cost WHERE x = ?1 AND y = ?2";
    return db_time_trips(db, sql, &cells).seconds;
}

/* The time of a row. The rows are a copy of the first columns, beyond the map's last. */
static double time_bulk_insert(sqlite3 *db) {
    Text insert = format("INSERT INTO cells SELECT x + %d, y, cost FROM cells WHERE x < %d", SIDE,
                         BULK_COLUMNS);
    Timer timer = {0};
    while (timer_wants_more(&timer)) {
        db_execute(db, "BEGIN");
        timer_start(&timer);
        db_execute(db, insert.text);
        timer_stop(&timer);
        db_execute(db, "ROLLBACK");
    }
    return timer_median(&timer) / (SIDE * BULK_COLUMNS);
}

static void bench_writes(const Twins *twins, const Trips *units) {
    report_time("a one-row commit, tracked", time_commits(twins->tracked, units), "untracked",
                time_commits(twins->plain, units), NO_TARGET);
    report_time("a row of a bulk insert, tracked", time_bulk_insert(twins->tracked), "untracked",
                time_bulk_insert(twins->plain), NO_TARGET);
}

void bench_edits(void) {
    static const struct {
        Map (*make)(int side);
        int moves;
    } worlds[] = {{map_noise, 4}, {map_rooms, 4}, {map_rooms, 8}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        Map map = worlds[i].make(SIDE);
        Trips units = trips_short(&map, MOST_TRIPS, STEPS);
        Twins twins = {.name = format("%s, %d-way", map.name, worlds[i].moves),
                       .options = format("\"moves\":%d", worlds[i].moves)};
        twins.plain = db_with_doors(&map, &units, twins.options.text);
        twins.tracked = db_with_doors(&map, &units, twins.options.text);
        db_execute(twins.tracked, "SELECT astar_track('cells')");
        bench_one_edit(&twins, units.items[0]);
        bench_tick(&twins);
        if (i + 1 == COUNT_OF(worlds)) bench_writes(&twins, &units);
        db_delete(twins.tracked);
        db_delete(twins.plain);
        map_free(&map);
    }
}
