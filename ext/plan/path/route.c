#include "plan/path/route.h"

#include "plan/path/any_angle.h"
#include "plan/path/beeline.h"
#include "plan/path/rows.h"
#include "plan/path/trip.h"
#include "search/choice.h"

/* Names the goal, and charges its fee. */
static void route_settle(const Goals *goals, Place end, double max_cost, Route *route) {
    const Target *target = &goals->target;
    double floors;
    double steps;
    bool arrives = route->outcome.status == STATUS_FOUND;
    const Goal *goal =
        arrives ? target_arrival(target, end)
                : target_nearest(target, world_point(target->metric->world, end), &floors, &steps);
    route->goal = goal->index;
    double fee = arrives ? goal->cost + goals->least_fee : 0;
    route->outcome.total += fee;
    if (route->waypoints.count > 0) {
        route->waypoints.items[route->waypoints.count - 1].cost += fee;
        route->waypoints.items[route->waypoints.count - 1].total += fee;
    }
    if (arrives && !fits_budget(route->outcome.total, max_cost))
        route->outcome.status = STATUS_NO_PATH;
}

/* `budget` bounds the search, and the query's own max_cost what is made of its path. */
static void route_search(const Planner *planner, Goals *goals, double budget,
                         bool straight_line_blocked, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Metric *metric = goals->target.metric;
    bool pulls = planner->metric->traits.any_angle;
    if (route->trace) route->trace->count = 0;
    Trip trip = {planner,
                 &goals->target,
                 pool_take(job, planner->pool),
                 query->method,
                 query->turning,
                 route->total_only && !pulls,
                 .events = route->trace,
                 straight_line_blocked};
    if (!trip.work) return;
    trip.method.max_cost = budget;
    trip_search(&trip);
    route->outcome = trip.outcome;
    Place end = job_ok(job) && trip.outcome.status <= STATUS_PARTIAL
                    ? trip.work->path.items[trip.work->path.count - 1].to
                    : NO_PLACE;
    if (end != NO_PLACE && !trip.total_only)
        route_list(job, metric, query, &trip.work->path, route);
    pool_give(planner->pool, trip.work);
    if (end != NO_PLACE && job_ok(job) &&
        (!pulls ||
         (any_angle_pull(job, metric, route) && route_list_lines(job, metric, query, route))))
        route_settle(goals, end, query->method.max_cost, route);
}

static void route_between(const Planner *planner, Goals *goals, bool straight_line_blocked,
                          Route *route) {
    const Query *query = planner->query;
    double budget = query->method.max_cost - goals->least_fee;
    double wider =
        planner->metric->traits.any_angle ? any_angle_budget(goals->target.metric, budget) : budget;
    if (budget < 0 && !query->partial) return;
    route_search(planner, goals, max_double(wider, 0), straight_line_blocked, route);
    /* To come near, a path that is then pulled must keep to the true budget. */
    if (wider > budget && query->partial && route->outcome.status != STATUS_FOUND &&
        job_ok(planner->job)) {
        route->waypoints.count = 0;
        route_search(planner, goals, max_double(budget, 0), straight_line_blocked, route);
    }
}

static bool route_walk_beeline(const Planner *planner, Beeline *line, Route *route) {
    Workspace *work = route->total_only ? NULL : pool_take(planner->job, planner->pool);
    line->path = work ? &work->path : NULL;
    bool taken = job_ok(planner->job) && beeline_is_unbeaten(line, planner->query->method.max_cost);
    if (taken) {
        route->outcome.status = STATUS_FOUND;
        route->outcome.total = line->total;
        route->outcome.steps = line->steps;
        if (work) route_list(planner->job, line->metric, planner->query, line->path, route);
    }
    pool_give(planner->pool, work);
    return taken;
}

/* Takes the beeline to a lone goal if nothing can beat it, before any search is set up. */
static bool route_by_beeline(const Planner *planner, Beeline *line, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Metric *metric = line->metric;
    if (route->trace || query->within > 0 || query->goal_cost || query->turning.priced ||
        metric_has_keys(metric) || !method_is_open(&query->method, &query->turning, metric->world))
        return false;
    bool taken = metric->traits.any_angle
                     ? any_angle_take_line(job, metric, world_point(metric->world, line->start),
                                           line->to, query->method.max_cost, route) &&
                           route_list_lines(job, metric, query, route)
                     : route_walk_beeline(planner, line, route);
    if (!taken) return false;
    route->goal = 0;
    route->outcome.status = STATUS_FOUND;
    route->outcome.algorithm = "beeline";
    route->outcome.work = route->outcome.steps;
    route->outcome.expanded = 1;
    return true;
}

bool route_find(const Planner *planner, Point start, const Site *sites, size_t goal_count,
                Route *route) {
    const Query *query = planner->query;
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = STATUS_BLOCKED_START, .algorithm = "none"};
    if (route->trace) route->trace->count = 0;
    Place from;
    Metric *metric = planner_start(planner, start, &from);
    Beeline line = {planner->job, metric, from, .to = goal_count == 1 ? sites->point : start};
    if (from == NO_PLACE) {
        route->blocked = start;
    } else if (goal_count != 1 || !route_by_beeline(planner, &line, route)) {
        Goals goals;
        Status status = goals_gather(&goals, planner, metric, sites, goal_count,
                                     query->partial || query->within > 0, &route->blocked);
        route->outcome.status = status == STATUS_FOUND ? STATUS_NO_PATH : status;
        goals.target.start = from;
        bool straight_line_blocked = line.closed && query->snap == 0;
        if (status == STATUS_FOUND) route_between(planner, &goals, straight_line_blocked, route);
        goals_free(&goals);
    }
    shared_drop(metric);
    return job_ok(planner->job);
}
