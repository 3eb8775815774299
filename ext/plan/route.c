#include "plan/route.h"

#include "plan/any_angle.h"
#include "plan/trip.h"

/* Turns the steps of a path into waypoints. The turn at the end is paid with the step before. */
static bool route_list(const Trip *trip, Route *route) {
    const Metric *metric = trip->target->metric;
    const World *world = metric->world;
    const Steps *path = &trip->work->path;
    if (!VEC_RESERVE(trip->planner->job, &route->waypoints, path->count)) return false;
    Waypoint here = {.facing = trip->turning.facing};
    Waypoint *next = route->waypoints.items;
    for (const Step *step = path->items; step < path->items + path->count; step++) {
        here.total += step->cost;
        if (step->via == VIA_TURN) {
            next[-1].cost += step->cost;
            next[-1].total = here.total;
            continue;
        }
        if (!world->is_graph && step->via < MOST_MOVES) {
            int heading =
                (int)metric->moves->list[step->via].heading[moves_line(&metric->rules, here.point)];
            if (heading != NO_HEADING) here.facing = heading;
        }
        here.point = world_point(world, step->to);
        here.cost = step->cost;
        here.via = step->via;
        *next++ = here;
    }
    if (route->outcome.status == STATUS_FOUND && trip->turning.goal_facing != NO_HEADING)
        next[-1].facing = trip->turning.goal_facing;
    route->waypoints.count = (size_t)(next - route->waypoints.items);
    return true;
}

/* Names the goal, and charges its fee. */
static void route_settle(const Goals *goals, Place end, double max_cost, Route *route) {
    const Target *target = &goals->target;
    double floors;
    double steps;
    bool arrives = route->outcome.status == STATUS_FOUND;
    const Beacon *goal =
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

static bool route_take_trace(Job *job, const World *world, const Events *events, Trace *trace) {
    if (!VEC_RESERVE(job, trace, events->count)) return false;
    for (const Event *event = events->items; event < events->items + events->count; event++) {
        trace->items[trace->count++] = (TraceEvent){world_point(world, event->state),
                                                    world_point(world, event->parent),
                                                    event->g,
                                                    event->h,
                                                    event->expands,
                                                    event->parent != NO_PLACE};
    }
    return true;
}

/* `budget` bounds the search, and the query's own max_cost what is made of its path. */
static void route_search(const Planner *planner, Goals *goals, double budget, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Metric *metric = goals->target.metric;
    bool pulls = query->rules.moves == MOVES_ANY;
    Events events = {0};
    Trip trip = {planner,
                 &goals->target,
                 pool_take(job, planner->pool),
                 query->method,
                 query->turning,
                 route->total_only && !pulls,
                 .events = route->trace ? &events : NULL};
    if (!trip.work) return;
    trip.method.max_cost = budget;
    trip_search(&trip);
    route->outcome = trip.outcome;
    if (route->trace) {
        route->trace->count = 0;
        if (job_ok(job) && events.count > 0)
            route_take_trace(job, metric->world, &events, route->trace);
        mem_free(events.items);
    }
    Place end = job_ok(job) && trip.outcome.status <= STATUS_PARTIAL
                    ? trip.work->path.items[trip.work->path.count - 1].to
                    : NO_PLACE;
    if (end != NO_PLACE && !trip.total_only) route_list(&trip, route);
    pool_give(planner->pool, trip.work);
    if (end != NO_PLACE && job_ok(job) && (!pulls || any_angle_pull(job, metric, route)))
        route_settle(goals, end, query->method.max_cost, route);
}

static void route_between(const Planner *planner, Goals *goals, Route *route) {
    const Query *query = planner->query;
    double budget = query->method.max_cost - goals->least_fee;
    double wider =
        query->rules.moves == MOVES_ANY ? any_angle_budget(goals->target.metric, budget) : budget;
    if (budget < 0 && !query->partial) return;
    route_search(planner, goals, greater(wider, 0), route);
    /* To come near, a path that is then pulled must keep to the true budget. */
    if (wider > budget && query->partial && route->outcome.status != STATUS_FOUND &&
        job_ok(planner->job)) {
        route->waypoints.count = 0;
        route_search(planner, goals, greater(budget, 0), route);
    }
}

bool route_find(const Planner *planner, Point start, const Site *sites, size_t goal_count,
                Route *route) {
    const Query *query = planner->query;
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = STATUS_BLOCKED_START, .algorithm = "none"};
    route->blocked = start;
    if (route->trace) route->trace->count = 0;
    Place from;
    Metric *metric = planner_start(planner, start, &from);
    if (from != NO_PLACE) {
        Goals goals;
        Status status = goals_gather(&goals, planner, metric, sites, goal_count,
                                     query->partial || query->within > 0, &route->blocked);
        route->outcome.status = status == STATUS_FOUND ? STATUS_NO_PATH : status;
        goals.target.start = from;
        if (status == STATUS_FOUND) route_between(planner, &goals, route);
        goals_free(&goals);
    }
    shared_drop(metric);
    return job_ok(planner->job);
}
