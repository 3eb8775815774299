/* Small questions about a very large table should cost what they cost on a small one. */
#include "child.h"
#include "db.h"
#include "report.h"
#include "sections.h"
#include "timer.h"

enum { SMALL_SIDE = 64, LARGE_SIDE = 4096, TRIPS = 200, NEW_PROCESSES = 9 };

/* The small map is a corner of the large one, and the answers stay clear of its edge. */
static void bench_cached(sqlite3 *large) {
    static const struct {
        const char *name, *sql;
    } questions[] = {
        {"a ten-step path", "SELECT * FROM astar('cells', ?1, ?2, ?3, ?4)"},
        {"a small range", "SELECT sum(total_cost) FROM astar_range('cells', ?1, ?2, 15)"},
        {"a ten-step path with avoid",
         "SELECT * FROM astar('cells', ?1, ?2, ?3, ?4, json_object('max_cost', 100, "
         "'avoid', json_array(json_array((?1 + ?3) / 2, (?2 + ?4) / 2))))"},
    };
    Map map = map_noise(SMALL_SIDE);
    sqlite3 *small = db_of_map(&map);
    Trips trips = trips_short(&map, TRIPS, 10);
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        Result in_large = db_time_trips(large, questions[i].sql, &trips);
        Result in_small = db_time_trips(small, questions[i].sql, &trips);
        expect_same_totals(questions[i].name, &trips, &in_large, &in_small);
        report_time(format("%s, in 4096 x 4096", questions[i].name).text, in_large.seconds,
                    "in 64 x 64", in_small.seconds, 2);
    }
    db_delete(small);
    map_free(&map);
}

typedef struct {
    double seconds, bytes, answer;
} Shell;

/* A process inherits the peak memory of the one that starts it, so the small `time` starts the
 * shell. The CPU time is that of both, from start to exit. */
static Shell run_shell(sqlite3 *db, const char *sql) {
    Text load = format(".load %s", extension_path);
    const char *path = sqlite3_db_filename(db, "main");
    const char *command[] = {"time",  "-f",        "%M", "-o",      "/dev/stdout", "sqlite3",
                             "-init", "/dev/null", path, load.text, sql,           NULL};
    double numbers[2];
    double seconds = child_run(command, numbers, COUNT_OF(numbers));
    return (Shell){seconds, numbers[1] * 1024, numbers[0]};
}

static void bench_new_process(sqlite3 *db, const Map *map) {
    Trips trips = trips_short(map, NEW_PROCESSES, 50);
    Result loaded = db_time_trips(db, sql_cost("").text, &trips), in_part = {0};
    Timer path = {0}, scan = {0};
    double bytes = 0;
    for (size_t i = 0; i < trips.count; i++) {
        Trip trip = trips.items[i];
        Text sql = format("SELECT max(total_cost) FROM astar('cells', %d, %d, %d, %d, "
                          "'{\"min_cost\":1}')",
                          trip.x0, trip.y0, trip.x1, trip.y1);
        Shell shell = run_shell(db, sql.text);
        timer_add(&path, shell.seconds);
        bytes = fmax(bytes, shell.bytes);
        in_part.totals[i] = shell.answer;
    }
    expect_same_totals("with min_cost beside without", &trips, &in_part, &loaded);
    while (timer_wants_more(&scan))
        timer_add(&scan, run_shell(db, "SELECT min(cost) FROM cells").seconds);
    report_speed("a new process, 50 steps with min_cost", timer_median(&path), "min(cost)",
                 timer_median(&scan), 100);
    report_amount("a new process, peak resident memory", bytes / 1e6, "MB", 20);
}

void bench_large(void) {
    Map map = map_noise(LARGE_SIDE);
    sqlite3 *db = db_of_map(&map);
    bench_cached(db);
    bench_new_process(db, &map);
    db_delete(db);
    map_free(&map);
}
