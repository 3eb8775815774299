#include "plan/path/trip.h"

/* Takes the straight way to a lone goal if nothing can beat it, before any search is set up. */
static bool trip_go_straight(Trip *trip, Point goal) {
    const Query *query = trip->query;
    const Metric *metric = trip->metric;
    Route *route = trip->route;
    bool lines = metric->traits.any_angle;
    if (route->trace || query->within > 0 || query->goal_cost || query->turning.priced ||
        metric_has_keys(metric) ||
        !method_is_open(&query->method, &query->turning, metric->world) ||
        !(lines ? any_angle_take_line(trip, goal) : beeline_take_unbeaten(trip, goal)))
        return false;
    route->goal = 0;
    route->outcome.status = STATUS_FOUND;
    route->outcome.algorithm = "beeline";
    route->outcome.work = route->outcome.steps;
    route->outcome.expanded = 1;
    if (lines)
        trip_list_lines(trip);
    else if (trip->lists)
        trip_list_steps(trip, query->rows);
    return true;
}

/* Searches within a budget, lists the path, and names its goal and the fee. It is the query's
 * own max_cost that the result must fit. */
static void trip_find(Trip *trip, double budget) {
    Route *route = trip->route;
    Outcome *outcome = &route->outcome;
    bool lines = trip->metric->traits.any_angle;
    route->waypoints.count = 0;
    route->fee = 0;
    if (route->trace) route->trace->count = 0;
    *trip->turning = trip->query->turning;
    trip->method->max_cost = max_double(budget, 0);
    trip_search(trip);
    if (!job_ok(trip->job) || outcome->status > STATUS_PARTIAL) return;
    if (trip->lists) trip_list_steps(trip, lines ? ROWS_STEPS : trip->query->rows);
    if (lines && job_ok(trip->job)) any_angle_pull(trip);
    if (lines && job_ok(trip->job)) trip_list_lines(trip);
    if (outcome->status == STATUS_PARTIAL) {
        route->goal = target_nearest(trip->target, trip->end).goal->index;
        return;
    }
    const Goal *goal = target_arrival(trip->target, trip->end);
    route->goal = goal->index;
    route->fee = goal->cost + trip->target->least_fee;
    outcome->total += route->fee;
    if (!fits_budget(outcome->total, trip->query->method.max_cost))
        outcome->status = STATUS_NO_PATH;
}

static void trip_go_to_goals(Trip *trip, const Site *sites, size_t count) {
    const Query *query = trip->query;
    Route *route = trip->route;
    Status status =
        planner_target(trip->planner, trip->metric, sites, count,
                       query->partial || query->within > 0, trip->target, &route->blocked);
    route->outcome.status = status == STATUS_FOUND ? STATUS_NO_PATH : status;
    double budget = query->method.max_cost - trip->target->least_fee;
    if (status != STATUS_FOUND || (budget < 0 && !query->partial)) return;
    trip->target->start = trip->start;
    double wider = trip->metric->traits.any_angle ? any_angle_budget(trip->metric, budget) : budget;
    trip_find(trip, wider);
    /* To come near, a path that is then pulled must keep to the true budget. */
    if (wider > budget && query->partial && route->outcome.status != STATUS_FOUND &&
        job_ok(trip->job))
        trip_find(trip, budget);
}

bool route_find(const Planner *planner, Point start, const Site *sites, size_t goal_count,
                Route *route) {
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = STATUS_BLOCKED_START, .algorithm = "none"};
    route->blocked = start;
    route->fee = 0;
    if (route->trace) route->trace->count = 0;
    Place from;
    AUTO_DROP Metric *metric = planner_start(planner, start, &from);
    if (from == NO_PLACE) return job_ok(planner->job);
    Trip trip = {planner->job,
                 planner,
                 planner->query,
                 metric,
                 from,
                 route,
                 pool_take(planner->job, planner->pool),
                 .lists = !route->total_only || metric->traits.any_angle};
    if (trip.work && (goal_count != 1 || !trip_go_straight(&trip, sites->point))) {
        ON_EXIT(target_end) Target target;
        Method method = planner->query->method;
        trip.target = &target;
        trip.method = &method;
        trip.turning = &(Turning){0};
        trip_go_to_goals(&trip, sites, goal_count);
    }
    pool_give(planner->pool, trip.work);
    return job_ok(planner->job);
}
