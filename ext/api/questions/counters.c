#include "api/questions/counters.h"

#include "host/json.h"

const char *status_name(Status status) {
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
