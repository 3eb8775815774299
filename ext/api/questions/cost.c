/* The total of the cheapest path, and of a given one. */
#include "api/question.h"
#include "plan/graph/routing.h"

static void cost_finish(bool judged, Route *route, sqlite3_context *result) {
    if (judged && route->outcome.status <= STATUS_PARTIAL)
        sqlite3_result_double(result, route->outcome.total);
    mem_free(route->waypoints.items);
}

static void cost_give(Call *call, sqlite3_context *result) {
    Route route = {.total_only = true};
    cost_finish(call_route(call, &route), &route, result);
}

static void check_give(Call *call, sqlite3_context *result) {
    /* A table would not do, since its rows have no order. */
    const Points *points = call_points(call, 0, POINTS_NOT_A_TABLE | POINTS_UNNAMED);
    if (!points) return;
    const Sites *sites = &points->sites;
    Route route = {.total_only = true, .outcome.status = STATUS_NO_PATH};
    cost_finish(planner_check(&call->planner, sites->list.items, sites->list.count, &route), &route,
                result);
}

const Question cost_question = {
    .name = "_cost", .parameters = {"start", "goal"}, .use = USE_SUMMARY, .give = cost_give};

const Question check_question = {
    .name = "_check", .parameters = {"path"}, .use = USE_CHECK, .give = check_give};
