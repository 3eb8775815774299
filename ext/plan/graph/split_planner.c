/* The planner over the states of a split graph, and the virtual nodes that join points to those. */
#include "plan/graph/routing.h"

bool planner_needs_split(const Planner *planner, const Site *sites, size_t count) {
    if (!planner->metric->world->is_graph) return false;
    bool needs = planner->query->junctions || planner->query->part_edges;
    for (size_t i = 0; i < count && !needs; i++)
        needs = point_is_on_edge(sites[i].point);
    return needs;
}

/* Adds a site for each state of a node, or for each copy of an edge. */
static void split_add_site(const SplitPlanner *split, Site site, Sites *sites) {
    const Junctions *junctions = split->junctions;
    if (point_is_on_edge(site.point)) {
        const uint32_t *first = junctions->first_copy + 2 * (size_t)point_edge(site.point);
        for (uint32_t copy = first[0]; copy < first[2]; copy++) {
            site.point = graph_edge_point(&junctions->split->world.graph, copy, WHOLE_EDGE);
            (void)VEC_PUSH(split->job, &sites->list, site);
        }
        return;
    }
    for (State state = (Place)site.point.x; state; state = junctions_next_state(junctions, state))
        (void)VEC_PUSH(split->job, &sites->list, (Site){{state, 0, 0}, site.cost});
}

/* The sites as the split graph has them, with those of `doors` that are shut. Each may be NULL. */
static Sites *split_sites(const SplitPlanner *split, const Sites *given, const Sites *doors) {
    Sites *sites = given || doors ? sites_new(split->job) : NULL;
    for (size_t i = 0; sites && given && i < given->list.count && job_work(split->job, 1); i++)
        split_add_site(split, given->list.items[i], sites);
    for (size_t i = 0; sites && doors && i < doors->list.count && job_work(split->job, 1); i++) {
        if (metric_shuts(split->outer->metric, doors->list.items[i].point))
            split_add_site(split, doors->list.items[i], sites);
    }
    return sites;
}

bool split_planner_begin(SplitPlanner *split, const Planner *planner) {
    Job *job = planner->job;
    const Query *query = planner->query;
    if (metric_has_keys(planner->metric))
        return job_fail(job, "option \"keys\" does not go with turns, points on edges or "
                             "\"part_edges\"; remove it");
    *split = (SplitPlanner){job,    planner, &planner->metric->world->graph, query->junctions,
                            *query, *planner};
    split->query.strict = split->query.part_edges = false;
    split->query.goal_cost = true;
    split->query.junctions = NULL;
    split->inner.query = &split->query;
    if (!split->junctions) return job_ok(job);
    split->query.placed = false;
    split->query.locks = NULL;
    split->query.avoid =
        split_sites(split, query->avoid, query->locks ? query->locks->doors : NULL);
    split->query.extra_cost = split_sites(split, query->extra_cost, NULL);
    split->inner = (Planner){job, planner->pool, split->junctions->split, &split->query,
                             .helpers = planner->helpers};
    return job_ok(job) && planner_begin(&split->inner);
}

void split_planner_end(SplitPlanner *split) {
    if (!split->junctions) return;
    planner_end(&split->inner);
    shared_drop(split->query.avoid);
    shared_drop(split->query.extra_cost);
}

double split_price(const SplitPlanner *split, HalfEdge half) {
    Point edge = graph_edge_point(split->graph, half / 2, WHOLE_EDGE);
    return half_edge_cost(split->graph, half) + sites_cost_at(split->outer->metric->extra, edge);
}

bool split_avoids(const SplitPlanner *split, uint32_t edge) {
    return sites_meet(split->outer->metric->avoid,
                      box_of(graph_edge_point(split->graph, edge, WHOLE_EDGE)));
}

bool split_admits_start(const SplitPlanner *split, Point start) {
    return start.x != NO_PLACE && !metric_shuts(split->outer->metric, start);
}

bool split_admits_goal(const SplitPlanner *split, const Point *start, Point goal) {
    if (start && point_equal(*start, goal)) return true;
    return point_is_on_edge(goal) ? !split_avoids(split, point_edge(goal))
                                  : metric_stands(split->job, split->outer->metric, (Place)goal.x);
}

/* Adds `node`, which has its point and its half-edge, on each copy of that half-edge. */
static void virtual_nodes_add_on_edge(const SplitPlanner *split, VirtualNode node, bool at_start,
                                      VirtualNodes *nodes) {
    const Junctions *junctions = split->junctions;
    Metric *metric = split->outer->metric;
    double price = split_price(split, node.half);
    if (price == INFINITY) return;
    const double shares[] = {point_fraction(node.point), 1 - point_fraction(node.point)};
    node.entry = half_edge_tail(split->graph, node.half);
    node.exit = half_edge_head(split->graph, node.half);
    node.entry_cost = split_avoids(split, node.half / 2) ? INFINITY : price * shares[node.half % 2];
    node.exit_cost =
        price * shares[1 - node.half % 2] + sites_cost_at(metric->extra, (Point){node.exit, 0, 0});
    if (!metric_stands(split->job, metric, node.exit)) node.exit_cost = INFINITY;
    if (!junctions) {
        (void)VEC_PUSH(split->job, nodes, node);
        return;
    }
    const uint32_t *first = junctions->first_copy + node.half;
    for (uint32_t copy = first[0]; copy < (at_start ? first[0] + 1 : first[1]); copy++) {
        VirtualNode copied = node;
        copied.entry = junctions->split->world.graph.edges.items[copy].ends[0];
        copied.exit = junctions->split->world.graph.edges.items[copy].ends[1];
        copied.entry_cost += junctions->copies.items[copy].turn_cost;
        (void)VEC_PUSH(split->job, nodes, copied);
    }
}

void virtual_nodes_add(const SplitPlanner *split, const Site *sites, size_t site, bool at_start,
                       VirtualNodes *nodes) {
    Point point = sites[site].point;
    VirtualNode node = {point, (uint32_t)site, 2 * point_edge(point),
                        .fee = split->outer->query->goal_cost ? sites[site].cost : 0};
    size_t before = nodes->count;
    for (int side = 0; side < 2 && point_is_on_edge(point); side++, node.half++)
        virtual_nodes_add_on_edge(split, node, at_start, nodes);
    for (State state = point_is_on_edge(point) ? NO_PLACE : (Place)point.x; state != NO_PLACE;
         state = at_start ? NO_PLACE : junctions_next_state(split->junctions, state)) {
        node.entry = node.exit = state;
        (void)VEC_PUSH(split->job, nodes, node);
    }
    /* A point on a closed edge is joined to nothing, but a path can still start and end there. */
    node.half = 2 * point_edge(point);
    node.entry_cost = node.exit_cost = INFINITY;
    if (nodes->count == before) (void)VEC_PUSH(split->job, nodes, node);
    job_work(split->job, 1);
}

Status virtual_nodes_add_open(const SplitPlanner *split, const Site *goals, size_t count,
                              const Point *start, bool at_start, VirtualNodes *nodes,
                              Point *blocked) {
    for (size_t i = 0; i < count && job_ok(split->job); i++) {
        if (split_admits_goal(split, start, goals[i].point)) {
            virtual_nodes_add(split, goals, i, at_start, nodes);
            continue;
        }
        *blocked = goals[i].point;
        if (split->outer->query->strict) return STATUS_BLOCKED_GOAL;
    }
    if (count == 0 || !job_ok(split->job)) return STATUS_NO_PATH;
    return nodes->count > 0 ? STATUS_FOUND : STATUS_BLOCKED_GOAL;
}
