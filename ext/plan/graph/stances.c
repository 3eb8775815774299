#include "plan/graph/stances.h"

bool roads_apply(const Planner *planner, const Site *sites, size_t count) {
    if (!planner->metric->world->is_graph) return false;
    bool apply = planner->query->junctions || planner->query->part_edges;
    for (size_t i = 0; i < count && !apply; i++)
        apply = point_is_on_edge(sites[i].point);
    return apply;
}

/* Adds the states of a node, or the copies of an edge. */
static void roads_add_split_site(const Roads *roads, Site site, Sites *sites) {
    const Junctions *junctions = roads->junctions;
    if (point_is_on_edge(site.point)) {
        const uint32_t *first = junctions->first_copy + 2 * (size_t)point_edge(site.point);
        for (uint32_t copy = first[0]; copy < first[2]; copy++)
            (void)VEC_PUSH(
                roads->job, &sites->list,
                (Site){graph_edge_point(&junctions->split->world.graph, copy, WHOLE_EDGE),
                       site.cost});
        return;
    }
    for (Place state = (Place)site.point.x; state != NO_PLACE;
         state = junctions_next_state(junctions, state))
        (void)VEC_PUSH(roads->job, &sites->list, (Site){{state, 0, 0}, site.cost});
}

/* With `doors`, those that are shut are added too. */
static Sites *roads_split_sites(const Roads *roads, const Sites *given, const Sites *doors) {
    Sites *sites = given || doors ? sites_new(roads->job) : NULL;
    for (size_t i = 0; sites && given && i < given->list.count && job_work(roads->job, 1); i++)
        roads_add_split_site(roads, given->list.items[i], sites);
    for (size_t i = 0; sites && doors && i < doors->list.count && job_work(roads->job, 1); i++) {
        if (metric_shuts(roads->outer->metric, doors->list.items[i].point))
            roads_add_split_site(roads, doors->list.items[i], sites);
    }
    return sites;
}

bool roads_begin(Roads *roads, const Planner *planner) {
    const Query *query = planner->query;
    *roads = (Roads){planner->job,     planner, &planner->metric->world->graph,
                     query->junctions, *query,  *planner};
    roads->query.strict = roads->query.part_edges = false;
    roads->query.goal_cost = true;
    roads->query.junctions = NULL;
    roads->inner.query = &roads->query;
    if (metric_has_keys(planner->metric))
        job_record(
            roads->job, SQLITE_ERROR,
            "option \"keys\" does not go with turns, points on edges or \"part_edges\"; remove it");
    if (!roads->junctions) return job_ok(roads->job);
    roads->query.placed = false;
    roads->query.locks = NULL;
    roads->query.avoid =
        roads_split_sites(roads, query->avoid, query->locks ? query->locks->doors : NULL);
    roads->query.extra_cost = roads_split_sites(roads, query->extra_cost, NULL);
    roads->inner = (Planner){planner->job, planner->pool, roads->junctions->split, &roads->query,
                             .helpers = planner->helpers};
    return job_ok(roads->job) && planner_begin(&roads->inner);
}

void roads_end(Roads *roads) {
    if (!roads->junctions) return;
    planner_end(&roads->inner);
    shared_drop(roads->query.avoid);
    shared_drop(roads->query.extra_cost);
}

double roads_lane_cost(const Roads *roads, Lane lane) {
    return lane_cost(roads->graph, lane) +
           sites_cost_at(roads->outer->metric->extra,
                         graph_edge_point(roads->graph, lane / 2, WHOLE_EDGE));
}

bool roads_avoid_edge(const Roads *roads, uint32_t number) {
    return sites_meet(roads->outer->metric->avoid,
                      box_of(graph_edge_point(roads->graph, number, WHOLE_EDGE)));
}

/* "avoid" spares a start, but a door does not. */
Status roads_check_ends(const Roads *roads, const Point *start, const Point *goal, Point *blocked) {
    Metric *metric = roads->outer->metric;
    if (start && (start->x == NO_PLACE || (metric->locks && metric_shuts(metric, *start)))) {
        *blocked = *start;
        return STATUS_BLOCKED_START;
    }
    if (!goal || (start && point_equal(*start, *goal)) ||
        (point_is_on_edge(*goal) ? !roads_avoid_edge(roads, point_edge(*goal))
                                 : metric_stands(roads->job, metric, (Place)goal->x)))
        return STATUS_FOUND;
    *blocked = *goal;
    return STATUS_BLOCKED_GOAL;
}

static bool roads_add_lane_stances(const Roads *roads, Point point, Stance stance, bool is_start,
                                   Stances *stances) {
    const Junctions *junctions = roads->junctions;
    Metric *metric = roads->outer->metric;
    double cost = roads_lane_cost(roads, stance.lane);
    if (cost == INFINITY) return true;
    double shares[] = {point_fraction(point), 1 - point_fraction(point)};
    double before =
        roads_avoid_edge(roads, stance.lane / 2) ? INFINITY : cost * shares[stance.lane % 2];
    stance.entry = lane_tail(roads->graph, stance.lane);
    stance.onward = lane_head(roads->graph, stance.lane);
    stance.entry_cost = before;
    stance.onward_cost = !metric_stands(roads->job, metric, stance.onward)
                             ? INFINITY
                             : cost * shares[1 - stance.lane % 2] +
                                   sites_cost_at(metric->extra, (Point){stance.onward, 0, 0});
    if (!junctions) return VEC_PUSH(roads->job, stances, stance);
    const uint32_t *first = junctions->first_copy + stance.lane;
    for (uint32_t copy = first[0]; copy < (is_start ? first[0] + 1 : first[1]); copy++) {
        const Place *ends = junctions->split->world.graph.edges.items[copy].ends;
        Stance copied = {ends[0],
                         ends[1],
                         before + junctions->copies[copy].turn_cost,
                         stance.onward_cost,
                         stance.lane,
                         copy == first[0],
                         stance.site};
        if (!VEC_PUSH(roads->job, stances, copied)) return false;
    }
    return true;
}

bool roads_add_stances(const Roads *roads, Point point, size_t site, bool is_start,
                       Stances *stances) {
    Stance stance = {.lane = 2 * point_edge(point), .fresh = true, .site = site};
    if (point_is_on_edge(point)) {
        roads_add_lane_stances(roads, point, stance, is_start, stances);
        stance.lane++;
        roads_add_lane_stances(roads, point, stance, is_start, stances);
    }
    for (Place state = point_is_on_edge(point) ? NO_PLACE : (Place)point.x; state != NO_PLACE;
         state = is_start ? NO_PLACE : junctions_next_state(roads->junctions, state)) {
        stance.entry = stance.onward = state;
        (void)VEC_PUSH(roads->job, stances, stance);
        stance.fresh = false;
    }
    return job_work(roads->job, 1) && job_ok(roads->job);
}

double roads_along(const Roads *roads, Point from, Lane lane, Point to) {
    if (!point_is_on_edge(from) || from.y != to.y) return INFINITY;
    double share = (point_fraction(to) - point_fraction(from)) * (lane % 2 ? -1 : 1);
    return share > 0 && !roads_avoid_edge(roads, lane / 2) ? share * roads_lane_cost(roads, lane)
                                                           : INFINITY;
}
