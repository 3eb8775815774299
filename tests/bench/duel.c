#include "duel.h"

#include "report.h"
#include "tcod.h"
#include "timer.h"

/* libtcod orders its heap in single precision, so it may pass over a path this much cheaper. */
static const double TCOD_SLACK = 1e-5;

static void expect_optimal(const char *workload, const Trips *trips, const Result *ours,
                           const Result *tcod, DuelRules rules) {
    for (size_t i = 0; i < trips->count; i++) {
        double our = ours->totals[i], their = tcod->totals[i];
        Text what = trip_shown(workload, trips->items[i]);
        if (isinf(their)) fail("%s: libtcod finds no path", what.text);
        bool excused = our < their && (rules.tcod_may_lose || their - our <= TCOD_SLACK * our);
        if (!excused) expect_same(what.text, our, their);
    }
}

/* The table is cached, so the call builds the landmarks and makes one search. */
static void report_landmarks(sqlite3 *db, const char *workload, const char *sql, Trip trip) {
    sqlite3_stmt *statement = db_prepare(db, sql);
    sqlite3_int64 before = sqlite3_memory_used();
    Timer once = {0};
    timer_start(&once);
    db_run_trip(statement, trip);
    timer_stop(&once);
    report_alone(format("  %s, building landmarks", workload).text, timer_median(&once),
                 (double)(sqlite3_memory_used() - before));
    sqlite3_finalize(statement);
}

Duel duel_run(sqlite3 *db, const Map *map, const Trips *trips, DuelRules rules) {
    Text workload = format("%s, %d-way", map->name, rules.moves);
    Text options = format("\"moves\":%d", rules.moves);
    db = db_connect_again(db);

    Result tcod = tcod_time_trips(map, rules.moves, trips);
    Result cost = db_time_trips(db, sql_cost(options.text).text, trips);
    expect_optimal(workload.text, trips, &cost, &tcod, rules);
    report_speed(format("  %s", workload.text).text, cost.seconds, "libtcod", tcod.seconds,
                 NO_TARGET);

    Result path = {0};
    if (rules.fetch_paths) {
        path = db_time_trips(db, sql_path(options.text).text, trips);
        expect_same_totals("astar beside astar_cost", trips, &path, &cost);
    }

    Text sql = sql_cost(format("%s,\"landmarks\":16", options.text).text);
    report_landmarks(db, workload.text, sql.text, trips->items[trips->count - 1]);
    Result landmarks = db_time_trips(db, sql.text, trips);
    expect_same_totals("with landmarks beside without", trips, &landmarks, &cost);
    report_speed(format("  %s, landmarks", workload.text).text, landmarks.seconds, "libtcod",
                 tcod.seconds, NO_TARGET);

    db_close(db);
    return (Duel){tcod.seconds, cost.seconds, landmarks.seconds, path.seconds};
}

void duel_report(const char *workload, const Duel *duels, size_t count, double target,
                 double landmarks_target) {
    Duel mean = {1, 1, 1, 0};
    double share = 1 / (double)count;
    for (const Duel *duel = duels; duel < duels + count; duel++) {
        mean.tcod *= pow(duel->tcod, share);
        mean.cost *= pow(duel->cost, share);
        mean.landmarks *= pow(duel->landmarks, share);
    }
    report_speed(workload, mean.cost, "libtcod", mean.tcod, target);
    report_speed(format("%s, landmarks", workload).text, mean.landmarks, "libtcod", mean.tcod,
                 landmarks_target);
}
