/* How a search went. */
#include "api/question.h"
#include "plan/graph/routing.h"

enum { STATS_STATUS, STATS_TOTAL, STATS_STEPS, STATS_ALGORITHM, STATS_FIRST_COUNTER };

static const Output stats_outputs[] = {
    {"status", "TEXT", 0},       {"total_cost", "REAL", 0},
    {"steps", "INTEGER", 0},     {"algorithm", "TEXT", 0},
    {"expanded", "INTEGER", 0},  {"stale_pops", "INTEGER", 0},
    {"max_open", "INTEGER", 0},  {"heuristic_violations", "INTEGER", 0},
    {"rows_read", "INTEGER", 0}, {"landmarks_used", "INTEGER", OUTPUT_HIDDEN}};

typedef struct {
    Rows rows;
    Outcome outcome;
} StatsRows;

static const char *status_name(Status status) {
    static const char *const names[] = {"found", "partial",       "no_path",
                                        "limit", "blocked_start", "blocked_goal"};
    return names[status];
}

void counters_give_json(const Outcome *outcome, int64_t rows_read, sqlite3_context *result) {
    char json[400];
    sqlite3_snprintf(sizeof json, json,
                     "{\"status\":\"%s\",\"total_cost\":%!.17g,\"steps\":%lld,\"algorithm\":"
                     "\"%s\",\"expanded\":%lld,\"stale_pops\":%lld,\"max_open\":%lld,"
                     "\"heuristic_violations\":%lld,\"rows_read\":%lld}",
                     status_name(outcome->status), outcome->total, (long long)outcome->steps,
                     outcome->algorithm, (long long)outcome->expanded,
                     (long long)outcome->stale_pops, (long long)outcome->max_open,
                     (long long)outcome->violations, (long long)rows_read);
    sqlite3_result_text(result, json, -1, SQLITE_TRANSIENT);
    json_mark_result(result);
}

/* A limit or a blocked end is no error here, but a status. */
static size_t stats_list(Call *call, void *rows) {
    /* A graph's hierarchy can give a total without knowing its steps. */
    Route route = {.total_only = call->twin->kind != KIND_GRAPH};
    if (planner_route(&call->planner, call->ends[0], &(Site){call->ends[1], 0}, 1, &route) &&
        route.outcome.status < STATUS_LIMIT)
        call_judge_route(call, &route);
    mem_free(route.waypoints.items);
    ((StatsRows *)rows)->outcome = route.outcome;
    return 1;
}

static void stats_column(void *rows, size_t row, int column, sqlite3_context *result) {
    (void)row;
    const StatsRows *stats = rows;
    const Outcome *outcome = &stats->outcome;
    const int64_t counters[] = {outcome->expanded,   outcome->stale_pops,   outcome->max_open,
                                outcome->violations, stats->rows.rows_read, outcome->landmarks};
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

const Question stats_question = {
    .name = "_stats",
    .parameters = {"start", "goal"},
    .use = USE_SUMMARY,
    OUTPUTS(stats_outputs),
    .rows_size = sizeof(StatsRows),
    .list = stats_list,
    .column = stats_column,
};
