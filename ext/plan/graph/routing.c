#include "plan/graph/routing.h"

/* The price of going from one virtual node to another without passing a state, or INFINITY. */
static double direct_cost(const SplitPlanner *split, const VirtualNode *from,
                          const VirtualNode *to) {
    if (from->entry != to->entry || from->half != to->half) return INFINITY;
    if (point_equal(from->point, to->point)) return 0;
    double share = point_fraction(to->point) - point_fraction(from->point);
    if ((share < 0) != from->half % 2 || split_avoids(split, from->half / 2)) return INFINITY;
    return fabs(share) * split_price(split, from->half);
}

/* Replaces the route if it is cheaper to go between these two: directly, or if `inner` is given by
 * that path between their states. `total` includes both their fees. */
static void route_offer(const SplitPlanner *split, const VirtualNode *from, const VirtualNode *to,
                        const Route *inner, double total, Route *route) {
    Job *job = split->job;
    if (total >= route->outcome.total || !fits_budget(total, split->outer->query->method.max_cost))
        return;
    route->goal = to->site;
    route->outcome.status = STATUS_FOUND;
    route->outcome.total = total;
    route->fee = to->fee;
    if (route->total_only) return;
    route->waypoints.count = 0;
    route_append(job, route, from->point, 0, VIA_NOTHING);
    if (!inner && !point_equal(from->point, to->point))
        route_append(job, route, to->point, from->fee + direct_cost(split, from, to), to->half / 2);
    if (inner && point_is_on_edge(from->point))
        route_append(job, route, (Point){split_node(split, from->exit), 0, 0},
                     from->fee + from->exit_cost, from->half / 2);
    for (size_t i = 1; inner && i < inner->waypoints.count; i++) {
        const Waypoint *step = &inner->waypoints.items[i];
        route_append(job, route, (Point){split_node(split, (State)step->point.x), 0, 0}, step->cost,
                     split_edge(split, step->via));
    }
    if (inner && point_is_on_edge(to->point))
        route_append(job, route, to->point, to->entry_cost, to->half / 2);
    route->outcome.total += to->fee;
    search_is_finite(job, route->outcome.total);
}

/* The cheapest path from any of a few virtual nodes to any of some others: a search from each. */
static void route_between(SplitPlanner *split, const VirtualNode *starts, size_t start_count,
                          const VirtualNode *goals, size_t goal_count, Route *route) {
    Outcome *outcome = &route->outcome;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "none", .total = INFINITY};
    AUTO_FREE Site *entries = mem_alloc(split->job, goal_count, sizeof *entries);
    for (size_t i = 0; entries && i < goal_count; i++) {
        const VirtualNode *to = &goals[i];
        entries[i] = (Site){{to->entry_cost < INFINITY ? to->entry : NO_PLACE, 0, 0},
                            to->entry_cost + to->fee};
        for (const VirtualNode *from = starts; from < starts + start_count; from++)
            route_offer(split, from, to, NULL, from->fee + direct_cost(split, from, to) + to->fee,
                        route);
    }
    Route inner = {.total_only = route->total_only};
    for (const VirtualNode *from = starts; from < starts + start_count; from++) {
        if (from->exit_cost == INFINITY || outcome->status == STATUS_LIMIT) continue;
        split->query.method.max_cost =
            min_double(split->outer->query->method.max_cost, outcome->total) - from->exit_cost;
        if (!job_ok(split->job) ||
            !route_find(&split->inner, (Point){from->exit, 0, 0}, entries, goal_count, &inner))
            break;
        outcome->algorithm = inner.outcome.algorithm;
        outcome->landmarks = inner.outcome.landmarks;
        outcome->expanded += inner.outcome.expanded;
        if (inner.outcome.status == STATUS_LIMIT) outcome->status = STATUS_LIMIT;
        if (inner.outcome.status == STATUS_FOUND)
            route_offer(split, from, &goals[inner.goal], &inner,
                        from->fee + from->exit_cost + inner.outcome.total, route);
    }
    mem_free(inner.waypoints.items);
}

/* As route_find. */
static bool split_route(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                        Route *route) {
    if (route->trace)
        return job_fail(planner->job,
                        "a trace cannot show turns, or points on edges; leave them out");
    ON_EXIT(split_planner_end) SplitPlanner split = {0};
    AUTO_FREE VirtualNodes starts = {0};
    AUTO_FREE VirtualNodes ends = {0};
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = STATUS_BLOCKED_START, .algorithm = "none"};
    route->blocked = start;
    if (!split_planner_begin(&split, planner) || !split_admits_start(&split, start))
        return job_ok(planner->job);
    virtual_nodes_add(&split, &(Site){start, 0}, 0, true, &starts);
    route->outcome.status =
        virtual_nodes_add_open(&split, goals, goal_count, &start, false, &ends, &route->blocked);
    if (route->outcome.status == STATUS_FOUND)
        route_between(&split, starts.items, starts.count, ends.items, ends.count, route);
    return job_ok(planner->job);
}

bool planner_route(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                   Route *route) {
    bool splits = planner->metric->world->is_graph &&
                  (point_is_on_edge(start) || planner_needs_split(planner, goals, goal_count));
    if (!(splits ? split_route : route_find)(planner, start, goals, goal_count, route))
        return false;
    if (route->waypoints.count > 0) {
        VEC_LAST(&route->waypoints).cost += route->fee;
        VEC_LAST(&route->waypoints).total += route->fee;
    }
    return true;
}

/* The totals from the exits of some virtual nodes to the entries of others, by rows, from
 * mem_alloc. NULL if a search met its limit, or the job failed. */
static double *totals_between(const SplitPlanner *split, const VirtualNode *starts,
                              size_t start_count, const VirtualNode *goals, size_t goal_count) {
    AUTO_FREE Site *sites = mem_alloc(split->job, start_count + goal_count, sizeof *sites);
    if (!sites) return NULL;
    for (size_t i = 0; i < start_count; i++)
        sites[i] = (Site){{starts[i].exit, 0, 0}, 0};
    for (size_t i = 0; i < goal_count; i++)
        sites[start_count + i] = (Site){{goals[i].entry, 0, 0}, 0};
    double *totals = mem_alloc(split->job, start_count * goal_count, sizeof *totals);
    Matrix matrix = {sites, sites + start_count, start_count, goal_count, .totals = totals};
    if (totals && matrix_fill(&split->inner, &matrix) == STATUS_FOUND && job_ok(split->job))
        return totals;
    mem_free(totals);
    return NULL;
}

/* The total between two virtual nodes, given that between their states. */
static double leg_total(const SplitPlanner *split, const VirtualNode *from, const VirtualNode *to,
                        double between) {
    return min_double(from->exit_cost + between + to->entry_cost, direct_cost(split, from, to));
}

/* Appends the virtual nodes of a matrix's starts. Under "strict" it stops at the first blocked end.
 * Only "avoid" can block a goal for some starts and not for others. */
static Status matrix_add_starts(const SplitPlanner *split, Matrix *matrix, VirtualNodes *starts) {
    bool strict = split->outer->query->strict;
    for (size_t i = 0; i < matrix->start_count && job_ok(split->job); i++) {
        Point start = matrix->blocked = matrix->starts[i].point;
        if (split_admits_start(split, start))
            virtual_nodes_add(split, matrix->starts, i, true, starts);
        else if (strict)
            return STATUS_BLOCKED_START;
        bool checks_goals = strict && (i == 0 || split->outer->metric->avoid);
        for (size_t j = 0; checks_goals && j < matrix->goal_count && job_work(split->job, 1); j++) {
            matrix->blocked = matrix->goals[j].point;
            if (!split_admits_goal(split, &start, matrix->blocked)) return STATUS_BLOCKED_GOAL;
        }
    }
    return STATUS_FOUND;
}

Status planner_matrix(const Planner *planner, Matrix *matrix) {
    enum { TOTALS_AT_A_TIME = 1 << 22 };
    if (!planner_needs_split(planner, matrix->starts, matrix->start_count) &&
        !planner_needs_split(planner, matrix->goals, matrix->goal_count))
        return matrix_fill(planner, matrix);
    Job *job = planner->job;
    ON_EXIT(split_planner_end) SplitPlanner split = {0};
    if (!split_planner_begin(&split, planner)) return STATUS_FOUND;
    AUTO_FREE VirtualNodes starts = {0};
    AUTO_FREE VirtualNodes goals = {0};
    Status status = matrix_add_starts(&split, matrix, &starts);
    if (status != STATUS_FOUND) return status;
    for (size_t i = 0; i < matrix->goal_count && job_ok(job); i++)
        virtual_nodes_add(&split, matrix->goals, i, false, &goals);
    for (size_t i = 0; i < matrix->start_count * matrix->goal_count; i++)
        matrix->totals[i] = INFINITY;
    size_t rows = 1 + TOTALS_AT_A_TIME / (goals.count + 1);
    for (size_t first = 0; first < starts.count && job_ok(job); first += rows) {
        const VirtualNode *from = starts.items + first;
        rows = min_size(rows, starts.count - first);
        AUTO_FREE double *totals = totals_between(&split, from, rows, goals.items, goals.count);
        if (!totals) return job_ok(job) ? STATUS_LIMIT : STATUS_FOUND;
        const double *between = totals;
        for (; from < starts.items + first + rows && job_work(job, goals.count); from++) {
            VEC_EACH (to, &goals) {
                double total = leg_total(&split, from, to, *between++);
                double *least = &matrix->totals[from->site * matrix->goal_count + to->site];
                if (total < *least && fits_budget(total, split.query.method.max_cost))
                    *least = total;
            }
        }
    }
    return STATUS_FOUND;
}

/* The cheapest walk through stops, by dynamic programming over their virtual nodes (Viterbi). */
typedef struct {
    SplitPlanner split;
    bool single_steps;  /* each leg must be one step, as in a path that is checked */
    VirtualNodes nodes; /* of each stop in turn */
    Steps scratch;
} Trellis;

static void trellis_end(Trellis *trellis) {
    split_planner_end(&trellis->split);
    mem_free(trellis->nodes.items);
    mem_free(trellis->scratch.items);
}

/* The total between two virtual nodes' states, if they are to be one step apart. The part of an
 * edge beside a point on it counts as that step. */
static double trellis_single_step(Trellis *trellis, const VirtualNode *from,
                                  const VirtualNode *to) {
    int on_edges = point_is_on_edge(from->point) + point_is_on_edge(to->point);
    if (on_edges > 0) return on_edges == 1 && from->exit == to->entry ? 0 : INFINITY;
    double least = INFINITY;
    trellis->scratch.count = 0;
    metric_steps(trellis->split.job, trellis->split.inner.metric, from->exit, OUT,
                 &trellis->scratch);
    VEC_EACH (step, &trellis->scratch)
        least = step->to == to->entry ? min_double(step->cost, least) : least;
    return least;
}

/* Sets the arrivals at the last stop, whose nodes begin at `first`, from the nodes that begin at
 * `before`. False if a search met its limit, or the job failed. */
static bool trellis_arrive(Trellis *trellis, size_t before, size_t first) {
    const SplitPlanner *split = &trellis->split;
    VirtualNode *nodes = trellis->nodes.items;
    size_t count = trellis->nodes.count - first;
    bool searches = !trellis->single_steps;
    AUTO_FREE double *totals =
        searches ? totals_between(split, nodes + before, first - before, nodes + first, count)
                 : NULL;
    if (searches && !totals) return false;
    for (size_t j = 0; j < count; j++) {
        VirtualNode *to = &nodes[first + j];
        to->arrival.cost = INFINITY;
        for (size_t i = before; i < first && job_work(split->job, 1); i++) {
            double between = searches ? totals[(i - before) * count + j]
                                      : trellis_single_step(trellis, &nodes[i], to);
            double total = nodes[i].arrival.cost + leg_total(split, &nodes[i], to, between);
            if (total < to->arrival.cost) to->arrival = (Step){total, (State)i, VIA_NOTHING};
        }
    }
    return job_ok(split->job);
}

/* At a stop on an edge, the mover may turn round. That leads to a second node of the same stop,
 * like the first one on the other half-edge, whose fee is the price of the U-turn. */
static void trellis_turn_round(const SplitPlanner *split, VirtualNodes *nodes, size_t first) {
    for (size_t i = first, end = nodes->count; i < end; i++) {
        VirtualNode turned = nodes->items[i];
        if (i > first && turned.half == nodes->items[i - 1].half) continue;
        turned.fee = split->junctions ? split->junctions->u_turn_cost : 0;
        turned.arrival.cost = INFINITY;
        for (size_t j = first; j < end; j++) {
            double total = nodes->items[j].arrival.cost + turned.fee;
            if (nodes->items[j].half != turned.half && total < turned.arrival.cost)
                turned.arrival = (Step){total, (State)j, VIA_TURN};
        }
        if (turned.arrival.cost < INFINITY) (void)VEC_PUSH(split->job, nodes, turned);
    }
}

/* Sets *last to the node where the cheapest walk ends, if the status is STATUS_FOUND. */
static Status trellis_fill(Trellis *trellis, const Site *stops, size_t count,
                           const VirtualNode **last) {
    const SplitPlanner *split = &trellis->split;
    VirtualNodes *nodes = &trellis->nodes;
    size_t first = 0;
    virtual_nodes_add(split, stops, 0, true, nodes);
    for (size_t stop = 1; stop < count; stop++) {
        if (point_equal(stops[stop].point, stops[stop - 1].point)) continue;
        size_t before = first;
        first = nodes->count;
        virtual_nodes_add(split, stops, stop, false, nodes);
        if (!job_ok(split->job) || !trellis_arrive(trellis, before, first)) return STATUS_LIMIT;
        trellis_turn_round(split, nodes, first);
    }
    if (!job_ok(split->job)) return STATUS_NO_PATH;
    *last = &nodes->items[first];
    for (const VirtualNode *node = *last; node <= &VEC_LAST(nodes); node++)
        *last = node->arrival.cost < (*last)->arrival.cost ? node : *last;
    return (*last)->arrival.cost < INFINITY ? STATUS_FOUND : STATUS_NO_PATH;
}

Status planner_route_through(const Planner *planner, const Site *stops, size_t count, Route *legs) {
    ON_EXIT(trellis_end) Trellis trellis = {0};
    if (!split_planner_begin(&trellis.split, planner)) return STATUS_NO_PATH;
    const VirtualNode *to = NULL;
    Status status = trellis_fill(&trellis, stops, count, &to);
    for (const VirtualNode *from; status == STATUS_FOUND && job_ok(planner->job) && to->site > 0;
         to = from) {
        from = &trellis.nodes.items[to->arrival.to];
        if (to->arrival.via == VIA_TURN) continue;
        route_between(&trellis.split, from, 1, to, 1, &legs[to->site]);
        status = legs[to->site].outcome.status;
    }
    return status;
}

bool planner_check(const Planner *planner, const Site *points, size_t count, Route *route) {
    if (count == 0 || !planner_needs_split(planner, points, count))
        return route_check(planner, points, count, route);
    ON_EXIT(trellis_end) Trellis trellis = {.single_steps = true};
    route->outcome = (Outcome){.status = STATUS_NO_PATH, .total = INFINITY};
    const VirtualNode *last;
    if (split_planner_begin(&trellis.split, planner) &&
        split_admits_start(&trellis.split, points->point) &&
        trellis_fill(&trellis, points, count, &last) == STATUS_FOUND &&
        fits_budget(last->arrival.cost, planner->query->method.max_cost))
        route->outcome = (Outcome){STATUS_FOUND, .total = last->arrival.cost};
    return job_ok(planner->job);
}
