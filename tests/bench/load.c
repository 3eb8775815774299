/* The first call of a connection, which reads the table: its time, its growth and its memory. */
#include "db.h"
#include "report.h"
#include "sections.h"
#include "timer.h"

/* A million cells, and ten times as many. */
enum { SIDE = 1024, TENFOLD_SIDE = 3238 };
enum { MOST_BYTES = 24 };

static const char SCAN[] = "SELECT min(cost) FROM cells";

static double time_on_new_connection(Timer *timer, sqlite3 *db, const char *sql, Trip trip) {
    db = db_connect_again(db);
    timer_start(timer);
    sqlite3_stmt *statement = db_prepare(db, sql);
    double total = db_run_trip(statement, trip);
    sqlite3_finalize(statement);
    timer_stop(timer);
    db_close(db);
    return total;
}

/* The trip is as long as the mean of random ones. */
static void bench_first_call(sqlite3 *db, const Map *map, const char *layout, int moves) {
    Text workload = format("first call, %s, %d-way%s", map->name, moves, layout);
    Trip trip = trips_short(map, 1, 2 * map->width / 3).items[0];
    Text sql = sql_path(format("\"moves\":%d", moves).text);
    Timer call = {0}, scan = {0};
    double total = 0;
    while (timer_wants_more(&call)) {
        time_on_new_connection(&scan, db, SCAN, trip);
        total = time_on_new_connection(&call, db, sql.text, trip);
    }
    Text reference = sql_cost(format("\"moves\":%d,\"algorithm\":\"astar\"", moves).text);
    expect_same(workload.text, total,
                time_on_new_connection(&(Timer){0}, db, reference.text, trip));
    report_time(workload.text, timer_median(&call), "min(cost)", timer_median(&scan), 2);
}

/* The peak over a load and many searches. A scan fills the page cache first, which is not ours. */
static void bench_memory(sqlite3 *db, const Map *map, int moves, double limit) {
    Trips trips = trips_random(map, 20);
    db = db_connect_again(db);
    db_value(db, SCAN);
    sqlite3_stmt *statement = db_prepare(db, sql_path(format("\"moves\":%d", moves).text).text);
    sqlite3_int64 before = sqlite3_memory_used();
    sqlite3_memory_highwater(true);
    for (size_t i = 0; i < trips.count; i++)
        db_run_trip(statement, trips.items[i]);
    sqlite3_int64 peak = sqlite3_memory_highwater(false) - before;
    if (peak <= 0) fail("this SQLite does not count its memory");
    report_amount(format("peak memory a cell, %s, %d-way", map->name, moves).text,
                  (double)peak / (double)map_cells(map), "B", limit);
    sqlite3_finalize(statement);
    db_close(db);
}

/* Frees the map. */
static void bench_map(Map map, double most_bytes) {
    sqlite3 *db = db_of_map(&map);
    for (int moves = 4; moves <= 8; moves += 4) {
        bench_first_call(db, &map, "", moves);
        bench_memory(db, &map, moves, most_bytes);
    }
    db_execute(db, "CREATE TABLE plain AS SELECT * FROM cells ORDER BY y, x;"
                   "DROP TABLE cells; ALTER TABLE plain RENAME TO cells");
    bench_first_call(db, &map, ", rowid table by rows", 4);
    db_delete(db);
    map_free(&map);
}

static void bench_growth(void) {
    Map maps[] = {map_noise(SIDE), map_noise(TENFOLD_SIDE)};
    sqlite3 *small = db_of_map(&maps[0]), *large = db_of_map(&maps[1]);
    Trip step = trips_short(&maps[0], 1, 1).items[0];
    Timer small_load = {0}, large_load = {0};
    for (int round = 0; round < 9; round++) {
        double total = time_on_new_connection(&small_load, small, sql_cost("").text, step);
        expect_same("a step in both tables", total,
                    time_on_new_connection(&large_load, large, sql_cost("").text, step));
    }
    report_time("loading ten million cells", timer_median(&large_load), "one million",
                timer_median(&small_load), 12);
    db_delete(small);
    db_delete(large);
    map_free(&maps[0]);
    map_free(&maps[1]);
}

void bench_load(void) {
    bench_map(map_noise(SIDE), MOST_BYTES);
    bench_map(map_real_noise(SIDE), MOST_BYTES);
    bench_map(map_rooms(SIDE), NO_TARGET); /* the limit leaves out jump tables */
    bench_growth();
}
