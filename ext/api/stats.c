/* astar_stats: how a search went. */
#include "api/stats.h"

#include "api/call.h"
#include "api/functions.h"
#include "host/sql.h"

enum { STATS_STATUS, STATS_TOTAL, STATS_STEPS, STATS_ALGORITHM, STATS_FIRST_COUNTER };

typedef struct {
    Scope scope;
    Outcome outcome;
    int64_t rows_read;
} StatsRow;

static const char *status_name(Status status) {
    static const char *const names[] = {"found", "partial",       "no_path",
                                        "limit", "blocked_start", "blocked_goal"};
    return names[status];
}

char *stats_json(Job *job, const Outcome *outcome, int64_t rows_read) {
    sqlite3_str *json = sqlite3_str_new(NULL);
    sqlite3_str_appendf(json,
                        "{\"status\":\"%s\",\"total_cost\":%!.17g,\"steps\":%lld,\"algorithm\":"
                        "\"%s\",\"expanded\":%lld,\"stale_pops\":%lld,\"max_open\":%lld,"
                        "\"heuristic_violations\":%lld,\"rows_read\":%lld}",
                        status_name(outcome->status), outcome->total, (long long)outcome->steps,
                        outcome->algorithm, (long long)outcome->expanded,
                        (long long)outcome->stale_pops, (long long)outcome->max_open,
                        (long long)outcome->violations, (long long)rows_read);
    return sql_finish(job, json);
}

static void stats_run(Job *job, void *state, TableCall *table) {
    StatsRow *row = state;
    Call call;
    Point ends[2];
    if (call_begin(&call, job, &row->scope, table->arguments[ENDS_ARGUMENTS], USE_PATH,
                   "astar_stats") &&
        call_open_ends(&call, table->arguments, ends)) {
        Route route = {.total_only = true};
        route_find(&call.scene, ends[0], &ends[1], 1, &route);
        mem_free(route.waypoints.items);
        row->outcome = route.outcome;
        row->rows_read = map_rows_read(&call.map);
        table->end = 1;
    }
    call_end(&call);
}

static void stats_repeat(Job *job, void *state) {
    (void)job;
    ((StatsRow *)state)->rows_read = 0;
}

static void stats_column(void *state, size_t row, int column, sqlite3_context *result) {
    (void)row;
    const StatsRow *stats = state;
    const Outcome *outcome = &stats->outcome;
    const int64_t counters[] = {outcome->expanded, outcome->stale_pops, outcome->max_open,
                                outcome->violations, stats->rows_read};
    bool has_path = outcome->status <= STATUS_PARTIAL;
    if (column == STATS_STATUS)
        sqlite3_result_text(result, status_name(outcome->status), -1, SQLITE_STATIC);
    else if (column == STATS_TOTAL && has_path)
        sqlite3_result_double(result, outcome->total);
    else if (column == STATS_STEPS && has_path)
        sqlite3_result_int64(result, outcome->steps);
    else if (column == STATS_ALGORITHM)
        sqlite3_result_text(result, outcome->algorithm, -1, SQLITE_STATIC);
    else if (column >= STATS_FIRST_COUNTER)
        sqlite3_result_int64(result, counters[column - STATS_FIRST_COUNTER]);
}

static void stats_clear(void *state) {
    scope_end(&((StatsRow *)state)->scope);
}

const TableFunction stats_function = {
    .name = "astar_stats",
    .usage = ENDS_USAGE,
    .required = ENDS_ARGUMENTS,
    .optional = 1,
    .columns = "status TEXT, total_cost REAL, steps INTEGER, algorithm TEXT, expanded INTEGER, "
               "stale_pops INTEGER, max_open INTEGER, heuristic_violations INTEGER, "
               "rows_read INTEGER",
    .state_size = sizeof(StatsRow),
    .run = stats_run,
    .repeat = stats_repeat,
    .column = stats_column,
    .clear = stats_clear,
};
