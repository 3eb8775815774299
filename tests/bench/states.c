/* astar_search beside its own query, run for the same states in the same order. The query is one
 * look-up in an index, so it hides as little of the search as a query can. */
#include "edges.h"
#include "report.h"
#include "sections.h"
#include "timer.h"

enum { SIDE = 256 };

#define NEXT_OF(state) "SELECT target, cost FROM edges WHERE source = " state
#define SEARCH(next) "SELECT * FROM astar_search('" next "', " START_NODE ", " GOAL_NODE ")"

typedef struct {
    sqlite3_int64 items[SIDE * SIDE];
    size_t count;
} States;

/* noted(state) is the state. Each is expanded at most once, as the search has no estimate. */
static void note_state(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    States *states = sqlite3_user_data(context);
    if (states->count == COUNT_OF(states->items)) fail("states were expanded more than once");
    states->items[states->count++] = sqlite3_value_int64(values[0]);
    sqlite3_result_value(context, values[0]);
}

static double time_query(sqlite3 *db, const States *states) {
    sqlite3_stmt *next = db_prepare(db, NEXT_OF(":state"));
    Timer timer = {0};
    while (timer_wants_more(&timer)) {
        /* The search runs inside one statement, and so takes its lock only once. */
        db_execute(db, "BEGIN");
        timer_start(&timer);
        for (size_t i = 0; i < states->count; i++) {
            sqlite3_bind_int64(next, 1, states->items[i]);
            db_run(next);
        }
        timer_stop(&timer);
        db_execute(db, "COMMIT");
    }
    sqlite3_finalize(next);
    return timer_median(&timer);
}

void bench_states(void) {
    Map map = map_noise(SIDE);
    Trips trips = trips_short(&map, 1, SIDE / 2);
    sqlite3 *db = db_of_edges(&map);
    db_execute(db, "PRAGMA cache_size = -100000");

    States *states = allocate(1, sizeof *states);
    sqlite3_create_function(db, "noted", 1, SQLITE_UTF8, states, note_state, NULL, NULL);
    sqlite3_stmt *noting = db_prepare(db, SEARCH(NEXT_OF("noted(:state)")));
    db_run_trip(noting, trips.items[0]);
    sqlite3_finalize(noting);

    Result search = db_time_trips(db, SEARCH(NEXT_OF(":state")), &trips);
    Result grid = db_time_trips(db, sql_cost("").text, &trips);
    expect_same_totals("astar_search beside astar_cost", &trips, &search, &grid);
    report_time(format("astar_search, %zu states", states->count).text, search.seconds,
                "its query alone", time_query(db, states), 2);
    db_delete(db);
    free(states);
    map_free(&map);
}
