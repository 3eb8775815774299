/* astar_cost and astar_check: the total of the cheapest path, and of a given one. */
#include "api/call.h"
#include "api/functions.h"

static void cost_give(const Call *call, Route *route, sqlite3_context *result) {
    if (job_ok(call->job) && route->outcome.status <= STATUS_PARTIAL)
        sqlite3_result_double(result, route->outcome.total);
    mem_free(route->waypoints.items);
}

static void cost_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Call call;
    Point ends[2];
    if (call_begin(&call, job, connection_scalar_scope(job, result), arguments[ENDS_ARGUMENTS],
                   USE_PATH, "astar_cost") &&
        call_open_ends(&call, arguments, ends)) {
        Route route = {.total_only = true};
        if (route_find(&call.scene, ends[0], &ends[1], 1, &route))
            call_judge(&call, route.outcome.status, route.blocked);
        cost_give(&call, &route, result);
    }
    call_end(&call);
}

static void check_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    enum { SOURCE, POINTS, OPTIONS };
    Call call;
    if (call_begin(&call, job, connection_scalar_scope(job, result), arguments[OPTIONS], USE_CHECK,
                   "astar_check") &&
        call_open_map(&call, arguments[SOURCE], false)) {
        /* A table would not do, since its rows have no order. */
        const Points *points = call_points(&call, arguments[POINTS], "the path", false);
        Route route = {.outcome.status = STATUS_NO_PATH};
        if (points) route_follow(&call.scene, points->list.items, points->list.count, &route);
        cost_give(&call, &route, result);
    }
    call_end(&call);
}

const ScalarFunction cost_function = {"astar_cost", ENDS_ARGUMENTS, 1, 0, cost_run};
const ScalarFunction check_function = {"astar_check", 2, 1, 0, check_run};
