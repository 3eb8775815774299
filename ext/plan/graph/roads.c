#include "plan/graph/roads.h"

#include "plan/matrix.h"
#include "plan/path/route.h"

/* A path from a stance at one point to a stance at another. */
typedef struct {
    Point from, to;
    Stance leaving, arriving;
    double before;    /* is paid with its first step, as for a U-turn */
    double fee;       /* and with its last */
    const Route *way; /* between their states, or NULL if it stays on one edge */
} Leg;

static void route_add_step(Job *job, Route *route, Point point, double cost, uint32_t via) {
    route->outcome.total += cost;
    (void)VEC_PUSH(job, &route->waypoints,
                   (Waypoint){point, cost, route->outcome.total, NO_HEADING, via,
                              (uint32_t)route->waypoints.count});
}

/* The last step of a route has the goal's fee in its cost. This is the cost without it. */
static double roads_last_step_cost(const Roads *roads, const Waypoint *last) {
    const Metric *metric = roads->inner.metric;
    const Graph *graph = &metric->world->graph;
    const GraphEdge *edge = &graph->edges.items[last->via];
    return edge->costs[edge->ends[1] != last->point.x] +
           sites_cost_at(metric->extra, graph_edge_point(graph, last->via, WHOLE_EDGE)) +
           sites_cost_at(metric->extra, last->point);
}

static bool leg_list(const Roads *roads, const Leg *leg, Route *route) {
    Job *job = roads->job;
    route->waypoints.count = 0;
    route->outcome.status = STATUS_FOUND;
    route->outcome.total = 0;
    route_add_step(job, route, leg->from, 0, VIA_NOTHING);
    const Route *way = leg->way;
    if (!way && !point_equal(leg->from, leg->to))
        route_add_step(job, route, leg->to,
                       leg->before + roads_along(roads, leg->from, leg->leaving.lane, leg->to),
                       leg->leaving.lane / 2);
    if (way && point_is_on_edge(leg->from)) {
        route_add_step(job, route, (Point){roads_node(roads, leg->leaving.onward), 0, 0},
                       leg->before + leg->leaving.onward_cost, leg->leaving.lane / 2);
    }
    for (size_t i = 1; way && i < way->waypoints.count; i++) {
        const Waypoint *step = &way->waypoints.items[i];
        route_add_step(job, route, (Point){roads_node(roads, (Place)step->point.x), 0, 0},
                       i + 1 < way->waypoints.count ? step->cost
                                                    : roads_last_step_cost(roads, step),
                       roads_edge(roads, step->via));
    }
    if (way && point_is_on_edge(leg->to))
        route_add_step(job, route, leg->to, leg->arriving.entry_cost, leg->arriving.lane / 2);
    if (!job_ok(job)) return false;
    Waypoint *last = &route->waypoints.items[route->waypoints.count - 1];
    last->cost += leg->fee;
    last->total = route->outcome.total += leg->fee;
    route->outcome.steps = (int64_t)route->waypoints.count - 1;
    return search_is_finite(job, last->total);
}

/* One search for a path to the cheapest of some goals. */
typedef struct {
    Roads roads;
    const Site *goals;
    Stances starts, ends;
    VEC(Site) entries; /* of `ends`, with the rest of the way as their fees */
    Route ways[2];
    Leg best;
    double least;
} RoadTrip;

static double road_trip_fee(const RoadTrip *trip, size_t goal) {
    return trip->roads.outer->query->goal_cost ? trip->goals[goal].cost : 0;
}

static void road_trip_offer(RoadTrip *trip, double total, const Stance *leaving,
                            const Stance *arriving, const Route *way) {
    total += road_trip_fee(trip, arriving->site);
    if (total >= trip->least) return;
    trip->least = total;
    trip->best = (Leg){trip->best.from,
                       trip->goals[arriving->site].point,
                       *leaving,
                       *arriving,
                       0,
                       road_trip_fee(trip, arriving->site),
                       way};
}

/* Lists the goals' stances, and offers those on the start's own edge. */
static Status road_trip_gather(RoadTrip *trip, Point start, size_t count, Point *blocked) {
    const Roads *roads = &trip->roads;
    bool any = count == 0;
    for (size_t goal = 0; goal < count && job_ok(roads->job); goal++) {
        Point point = trip->goals[goal].point;
        if (roads_check_ends(roads, &start, &point, blocked) != STATUS_FOUND) {
            if (roads->outer->query->strict) return STATUS_BLOCKED_GOAL;
            continue;
        }
        any = true;
        Stance here = {.site = goal};
        if (point_equal(start, point)) road_trip_offer(trip, 0, &here, &here, NULL);
        VEC_EACH (leaving, &trip->starts)
            road_trip_offer(trip, roads_along(roads, start, leaving->lane, point), leaving, &here,
                            NULL);
        roads_add_stances(roads, point, goal, false, &trip->ends);
    }
    VEC_EACH (end, &trip->ends)
        (void)VEC_PUSH(
            roads->job, &trip->entries,
            (Site){{end->entry, 0, 0}, end->entry_cost + road_trip_fee(trip, end->site)});
    return any ? STATUS_NO_PATH : STATUS_BLOCKED_GOAL;
}

static void road_trip_search(RoadTrip *trip, Route *route) {
    Roads *roads = &trip->roads;
    double budget = roads->query.method.max_cost;
    for (size_t i = 0; i < trip->starts.count && trip->ends.count > 0; i++) {
        const Stance *leaving = &trip->starts.items[i];
        Route *way = &trip->ways[i];
        if (leaving->onward_cost == INFINITY) continue;
        way->total_only = route->total_only;
        roads->query.method.max_cost = min_double(budget, trip->least) - leaving->onward_cost;
        if (!route_find(&roads->inner, (Point){leaving->onward, 0, 0}, trip->entries.items,
                        trip->entries.count, way))
            return;
        route->outcome.algorithm = way->outcome.algorithm;
        route->outcome.landmarks = way->outcome.landmarks;
        route->outcome.expanded += way->outcome.expanded;
        if (way->outcome.status == STATUS_LIMIT) route->outcome.status = STATUS_LIMIT;
        if (way->outcome.status != STATUS_FOUND) continue;
        const Stance *arriving = &trip->ends.items[way->goal];
        road_trip_offer(
            trip, leaving->onward_cost + way->outcome.total - road_trip_fee(trip, arriving->site),
            leaving, arriving, way);
    }
    if (route->outcome.status == STATUS_LIMIT || trip->least == INFINITY ||
        !fits_budget(trip->least, budget))
        return;
    route->goal = trip->best.arriving.site;
    route->outcome.status = STATUS_FOUND;
    route->outcome.total = trip->least;
    if (!route->total_only) leg_list(roads, &trip->best, route);
}

bool roads_route(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                 Route *route) {
    if (!roads_apply(planner, goals, goal_count) && !roads_apply(planner, &(Site){start, 0}, 1))
        return route_find(planner, start, goals, goal_count, route);
    if (route->trace)
        return job_fail(planner->job,
                        "a trace cannot show turns, or points on edges; leave them out");
    RoadTrip trip = {.goals = goals, .best.from = start, .least = INFINITY};
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = STATUS_BLOCKED_START, .algorithm = "none"};
    if (roads_begin(&trip.roads, planner) &&
        roads_check_ends(&trip.roads, &start, NULL, &route->blocked) == STATUS_FOUND &&
        roads_add_stances(&trip.roads, start, 0, true, &trip.starts))
        route->outcome.status = road_trip_gather(&trip, start, goal_count, &route->blocked);
    if (route->outcome.status == STATUS_NO_PATH && job_ok(planner->job))
        road_trip_search(&trip, route);
    for (size_t i = 0; i < COUNT_OF(trip.ways); i++)
        mem_free(trip.ways[i].waypoints.items);
    mem_free(trip.starts.items);
    mem_free(trip.ends.items);
    mem_free(trip.entries.items);
    roads_end(&trip.roads);
    return job_ok(planner->job);
}

/* The totals from the onward states of some stances to the entries of others, from mem_alloc. NULL
 * if a search met its limit, or the job failed. */
static double *roads_between(const Roads *roads, const Stance *starts, size_t start_count,
                             const Stances *ends) {
    Job *job = roads->job;
    Site *sites = mem_alloc(job, start_count + ends->count, sizeof *sites);
    double *totals = sites ? mem_alloc(job, start_count * ends->count, sizeof *totals) : NULL;
    for (size_t i = 0; totals && i < start_count + ends->count; i++)
        sites[i] = (Site){
            {i < start_count ? starts[i].onward : ends->items[i - start_count].entry, 0, 0}, 0};
    Matrix matrix = {sites, sites + start_count, start_count, ends->count, .totals = totals};
    bool filled = totals && matrix_fill(&roads->inner, &matrix) == STATUS_FOUND && job_ok(job);
    mem_free(sites);
    if (filled) return totals;
    mem_free(totals);
    return NULL;
}

static Status roads_check_matrix(const Roads *roads, Matrix *matrix) {
    Status status = STATUS_FOUND;
    for (size_t i = 0; i < matrix->start_count && status == STATUS_FOUND; i++) {
        /* A goal that is open to one start is open to all, unless it is that start. */
        size_t goals = i == 0 || !point_equal(matrix->starts[i].point, matrix->starts[0].point)
                           ? matrix->goal_count
                           : 0;
        status = roads_check_ends(roads, &matrix->starts[i].point, NULL, &matrix->blocked);
        for (size_t j = 0;
             j < goals && status == STATUS_FOUND && (i == 0 || roads->outer->metric->avoid); j++)
            status = roads_check_ends(roads, &matrix->starts[i].point, &matrix->goals[j].point,
                                      &matrix->blocked);
    }
    return status;
}

/* A few million totals between states at a time. */
static bool roads_fill_matrix(const Roads *roads, const Stances *starts, const Stances *ends,
                              Matrix *matrix) {
    size_t rows = 1 + (1U << 22) / (ends->count + 1);
    for (size_t first = 0; first < starts->count; first += rows) {
        size_t count = starts->count - first < rows ? starts->count - first : rows;
        double *totals = roads_between(roads, starts->items + first, count, ends);
        if (!totals) return false;
        for (size_t i = 0; i < count && job_work(roads->job, ends->count); i++) {
            const Stance *leaving = &starts->items[first + i];
            for (size_t j = 0; j < ends->count; j++) {
                const Stance *arriving = &ends->items[j];
                double *total =
                    &matrix->totals[leaving->site * matrix->goal_count + arriving->site];
                double along = roads_along(roads, matrix->starts[leaving->site].point,
                                           leaving->lane, matrix->goals[arriving->site].point);
                double least = min_double(leaving->onward_cost + totals[i * ends->count + j] +
                                              arriving->entry_cost,
                                          along);
                if (fits_budget(least, roads->query.method.max_cost))
                    *total = min_double(least, *total);
            }
        }
        mem_free(totals);
    }
    return true;
}

Status roads_matrix(const Planner *planner, Matrix *matrix) {
    if (!roads_apply(planner, matrix->starts, matrix->start_count) &&
        !roads_apply(planner, matrix->goals, matrix->goal_count))
        return matrix_fill(planner, matrix);
    Job *job = planner->job;
    Roads roads;
    Stances starts = {0};
    Stances ends = {0};
    Status status = roads_begin(&roads, planner) && planner->query->strict
                        ? roads_check_matrix(&roads, matrix)
                        : STATUS_FOUND;
    for (size_t i = 0; i < matrix->start_count && job_ok(job) && job_work(job, matrix->goal_count);
         i++) {
        Point start = matrix->starts[i].point;
        Point blocked;
        bool stands = roads_check_ends(&roads, &start, NULL, &blocked) == STATUS_FOUND;
        if (stands) roads_add_stances(&roads, start, i, true, &starts);
        for (size_t j = 0; j < matrix->goal_count; j++)
            matrix->totals[i * matrix->goal_count + j] =
                stands && point_equal(start, matrix->goals[j].point) ? 0 : INFINITY;
    }
    for (size_t j = 0; j < matrix->goal_count && job_ok(job); j++)
        roads_add_stances(&roads, matrix->goals[j].point, j, false, &ends);
    if (status == STATUS_FOUND && job_ok(job) && !roads_fill_matrix(&roads, &starts, &ends, matrix))
        status = STATUS_LIMIT;
    mem_free(starts.items);
    mem_free(ends.items);
    roads_end(&roads);
    return job_ok(job) ? status : STATUS_FOUND;
}

/* A stance at a stop, and the cheapest way to it. Each stop's visits follow those of the last. */
typedef struct WalkVisit {
    Point point;
    Stance stance;
    double total;
    size_t parent; /* a visit of the stop before; or of this one, if the mover turns round on its
                      edge */
    size_t child;  /* on the cheapest walk */
    bool along;    /* it came without leaving the edge */
} WalkVisit;

static double roads_u_turn_cost(const Roads *roads) {
    return roads->junctions ? roads->junctions->u_turn_cost : 0;
}

/* The price of one step between two states, or of none if a point on an edge makes the step. */
static double roads_single_step(const Roads *roads, const WalkVisit *from, const WalkVisit *to,
                                Steps *steps) {
    int on_edges = point_is_on_edge(from->point) + point_is_on_edge(to->point);
    if (on_edges > 0)
        return on_edges == 1 && from->stance.onward == to->stance.entry ? 0 : INFINITY;
    double least = INFINITY;
    steps->count = 0;
    metric_steps(roads->job, roads->inner.metric, from->stance.onward, OUT, steps);
    VEC_EACH (step, steps)
        least = step->to == to->stance.entry ? min_double(step->cost, least) : least;
    return least;
}

/* Prices the visits from `first` on, by those from `before` on. `totals` are between their states,
 * or NULL if each leg is a single step. */
static void road_walk_relax(RoadWalk *walk, size_t before, size_t first, const double *totals) {
    const Roads *roads = &walk->roads;
    WalkVisit *visits = walk->visits.items;
    size_t count = walk->visits.count;
    Steps steps = {0};
    for (WalkVisit *to = visits + first; to < visits + count; to++) {
        for (size_t i = before; i < first && job_work(roads->job, 1); i++) {
            const WalkVisit *from = &visits[i];
            double between =
                totals ? totals[(i - before) * (count - first) + (size_t)(to - visits) - first]
                       : roads_single_step(roads, from, to, &steps);
            double round = from->stance.onward_cost + between + to->stance.entry_cost;
            bool same_copy =
                from->stance.lane == to->stance.lane && from->stance.entry == to->stance.entry;
            double along = same_copy ? roads_along(roads, from->point, from->stance.lane, to->point)
                                     : INFINITY;
            if (from->total + min_double(round, along) >= to->total) continue;
            *to = (WalkVisit){to->point, to->stance, from->total + min_double(round, along),
                              i,         0,          along <= round};
        }
    }
    mem_free(steps.items);
}

/* Adds a visit, and its stance, for turning round into each lane at a stop on an edge. */
static void road_walk_turn_round(RoadWalk *walk, size_t first, Stances *stances) {
    const Roads *roads = &walk->roads;
    size_t end = walk->visits.count;
    for (size_t i = first; i < end && point_is_on_edge(walk->visits.items[i].point); i++) {
        WalkVisit turned = walk->visits.items[i];
        turned.total = INFINITY;
        for (size_t arrived = first; arrived < end && turned.stance.fresh; arrived++) {
            const WalkVisit *visit = &walk->visits.items[arrived];
            if (visit->stance.lane == turned.stance.lane ||
                visit->total + roads_u_turn_cost(roads) >= turned.total)
                continue;
            turned.total = visit->total + roads_u_turn_cost(roads);
            turned.parent = arrived;
        }
        if (turned.total < INFINITY && VEC_PUSH(roads->job, &walk->visits, turned))
            (void)VEC_PUSH(roads->job, stances, turned.stance);
    }
}

/* Gives the last visit of the cheapest walk, or NULL. `legs` counts the stops that are moves. */
static const WalkVisit *road_walk_plan(RoadWalk *walk, const Site *stops, size_t count,
                                       bool single_steps, int64_t *legs) {
    const Roads *roads = &walk->roads;
    Job *job = roads->job;
    Stances stances[2] = {0};
    size_t first = 0;
    for (size_t stop = 0; stop < count && walk->status == STATUS_FOUND && job_ok(job); stop++) {
        Point point = stops[stop].point;
        if (stop > 0 && point_equal(point, stops[stop - 1].point)) continue;
        size_t before = first;
        first = walk->visits.count;
        Stances *last = &stances[*legs % 2];
        Stances *here = &stances[(*legs += stop > 0) % 2];
        here->count = 0;
        roads_add_stances(roads, point, stop, stop == 0, here);
        VEC_EACH (stance, here)
            (void)VEC_PUSH(job, &walk->visits,
                           (WalkVisit){point, *stance, stop ? INFINITY : 0, SIZE_MAX, 0, false});
        if (stop == 0 || !job_ok(job)) continue;
        double *totals = single_steps ? NULL : roads_between(roads, last->items, last->count, here);
        if (single_steps || totals)
            road_walk_relax(walk, before, first, totals);
        else
            walk->status = STATUS_LIMIT;
        mem_free(totals);
        road_walk_turn_round(walk, first, here);
    }
    mem_free(stances[0].items);
    mem_free(stances[1].items);
    const WalkVisit *best = NULL;
    for (size_t i = first; i < walk->visits.count && job_ok(job) && walk->status == STATUS_FOUND;
         i++) {
        if (walk->visits.items[i].total < (best ? best->total : INFINITY))
            best = &walk->visits.items[i];
    }
    return best;
}

bool road_walk_begin(RoadWalk *walk, const Planner *planner, const Site *stops, size_t count) {
    int64_t legs = 0;
    *walk = (RoadWalk){.status = STATUS_FOUND};
    const WalkVisit *last = roads_begin(&walk->roads, planner)
                                ? road_walk_plan(walk, stops, count, false, &legs)
                                : NULL;
    if (!last && legs > 0 && walk->status == STATUS_FOUND) walk->status = STATUS_NO_PATH;
    WalkVisit *visits = walk->visits.items;
    for (walk->next = last ? (size_t)(last - visits) : 0;
         last && visits[walk->next].parent != SIZE_MAX; walk->next = visits[walk->next].parent)
        visits[visits[walk->next].parent].child = walk->next;
    return job_ok(planner->job);
}

bool road_walk_next(RoadWalk *walk, Route *leg) {
    const Roads *roads = &walk->roads;
    const WalkVisit *visits = walk->visits.items;
    const WalkVisit *from = &visits[walk->next];
    bool turns_round = visits[from->child].stance.site == from->stance.site;
    if (turns_round) from = &visits[from->child];
    const WalkVisit *to = &visits[walk->next = from->child];
    Route way = {0};
    Leg taken = {from->point,
                 to->point,
                 from->stance,
                 to->stance,
                 turns_round ? roads_u_turn_cost(roads) : 0,
                 0,
                 to->along ? NULL : &way};
    if (to->along || route_find(&roads->inner, (Point){from->stance.onward, 0, 0},
                                &(Site){{to->stance.entry, 0, 0}, 0}, 1, &way))
        leg->outcome.status = way.outcome.status;
    if (job_ok(roads->job) && leg->outcome.status == STATUS_FOUND) leg_list(roads, &taken, leg);
    mem_free(way.waypoints.items);
    return job_ok(roads->job);
}

void road_walk_end(RoadWalk *walk) {
    mem_free(walk->visits.items);
    roads_end(&walk->roads);
}

bool roads_check(const Planner *planner, const Site *points, size_t count, Route *route) {
    if (count == 0 || !roads_apply(planner, points, count))
        return route_check(planner, points, count, route);
    Outcome *outcome = &route->outcome;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .total = INFINITY};
    RoadWalk walk = {.status = STATUS_FOUND};
    Point blocked;
    bool stands = roads_begin(&walk.roads, planner) &&
                  roads_check_ends(&walk.roads, &points->point, NULL, &blocked) == STATUS_FOUND;
    const WalkVisit *last =
        stands ? road_walk_plan(&walk, points, count, true, &outcome->steps) : NULL;
    if (last || (stands && outcome->steps == 0)) outcome->total = last ? last->total : 0;
    if (outcome->total < INFINITY && fits_budget(outcome->total, planner->query->method.max_cost))
        outcome->status = STATUS_FOUND;
    road_walk_end(&walk);
    return job_ok(planner->job);
}
