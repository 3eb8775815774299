/* A range or a field under turns, or from points on edges: a flood over the states of a
 * SplitPlanner, projected onto the graph's nodes. */
#include "plan/graph/routing.h"

/* Grows the flood over states. A seed's `via` is the number of its site. */
static Flood *flood_states(const SplitPlanner *split, const VirtualNodes *nodes, bool is_field,
                           Status *status) {
    const Planner *inner = &split->inner;
    double least_fee = INFINITY;
    VEC_EACH (node, nodes)
        least_fee = min_double(least_fee, node->fee);
    Point start = nodes->items->point;
    AUTO_DROP Metric *metric = is_field || point_is_on_edge(start)
                                   ? shared_hold(inner->metric)
                                   : metric_spare(split->job, inner->metric, start);
    Flood *states = metric ? flood_new(inner, metric, is_field, least_fee) : NULL;
    for (uint32_t i = 0; states && i < nodes->count; i++) {
        const VirtualNode *node = &nodes->items[i];
        Step seed = states->tree.direction == OUT
                        ? (Step){node->exit_cost, node->exit, node->site}
                        : (Step){node->entry_cost, node->entry, node->site};
        seed.cost += node->fee - least_fee;
        if (seed.cost < INFINITY && fits_budget(seed.cost, states->tree.method.max_cost) &&
            (!point_is_on_edge(node->point) || metric_stands(split->job, metric, seed.to)))
            flood_add_seed(split->job, states, seed);
    }
    return flood_grow(inner, states, status);
}

/* Offers a node the total of one of its states, with that state's parent and goal. */
static void flood_take_state(const SplitPlanner *split, const Site *sites, Flood *states,
                             Keyed reached, Flood *flood) {
    Job *job = split->job;
    Place node = split_node(split, reached.item);
    /* A path to a node may end in any of its states. One from it begins in the node's own place. */
    if (reached.key >= flood->tree.totals[node] ||
        (flood->tree.direction == IN && reached.item != node))
        return;
    Step step = flood_step(job, states, reached.item);
    size_t site = flood_goal(job, states, reached.item);
    flood->tree.totals[node] = reached.key;
    flood->tree.parents[node] =
        step.to == NO_PLACE
            ? (Step){0, NO_STATE, point_edge(sites[site].point)}
            : (Step){step.cost, split_node(split, step.to), split_edge(split, step.via)};
    uint32_t *goal = flood->is_field ? slots_at(job, &flood->goal_of, node) : NULL;
    if (goal) *goal = (uint32_t)site + 1;
}

/* The least total with which the search comes onto a half-edge from a node, with the turn into it.
 * Backwards, that node is its head, and the total includes entering it. */
static double total_onto(const SplitPlanner *split, const Tree *states, HalfEdge half, Place node) {
    const Junctions *junctions = split->junctions;
    const GraphEdge *copies = states->metric->world->graph.edges.items;
    if (states->direction == IN)
        return tree_total(states, junctions ? copies[junctions->first_copy[half]].ends[1] : node) +
               sites_cost_at(split->outer->metric->extra, (Point){node, 0, 0});
    if (!junctions) return tree_total(states, node);
    double least = INFINITY;
    for (uint32_t i = junctions->first_copy[half]; i < junctions->first_copy[half + 1]; i++) {
        double total = tree_total(states, copies[i].ends[0]);
        least = min_double(total + junctions->copies.items[i].turn_cost, least);
    }
    return least;
}

/* Adds a part if the budget runs out on a half-edge, where the search has `total` after it has
 * covered `share` of the length. */
static void flood_add_part(const SplitPlanner *split, Flood *flood, HalfEdge half, Place neighbour,
                           double total, double share) {
    double budget = flood->tree.method.max_cost;
    double price = split_price(split, half);
    if (total >= budget || fits_budget(total + price * (1 - share), budget)) return;
    share += (budget - total) / price;
    PartEdge part = {neighbour, half / 2, half % 2 == flood->tree.direction ? share : 1 - share};
    (void)VEC_PUSH(split->job, &flood->parts, part);
}

static void flood_list_parts(const SplitPlanner *split, const Tree *states, Point start,
                             Flood *flood) {
    const Graph *graph = split->graph;
    for (HalfEdge half = 0; half < 2 * graph->edges.count && job_work(split->job, 1); half++) {
        if (half_edge_cost(graph, half) == INFINITY) continue;
        HalfEdge searched = half ^ states->direction;
        if (point_edge(start) == half / 2)
            flood_add_part(split, flood, half, NO_PLACE, 0,
                           searched % 2 ? 1 - point_fraction(start) : point_fraction(start));
        Place node = half_edge_tail(graph, searched);
        if (flood->tree.totals[node] < INFINITY && !split_avoids(split, half / 2))
            flood_add_part(split, flood, half, node, total_onto(split, states, half, node), 0);
    }
}

/* A field to some sites, or a range from one. It floods the states, and gives the flood over nodes
 * that follows. */
static Flood *split_flood(const Planner *planner, const Site *sites, size_t site_count,
                          bool is_field, Status *status, Point *blocked) {
    Job *job = planner->job;
    ON_EXIT(split_planner_end) SplitPlanner split = {0};
    AUTO_FREE VirtualNodes nodes = {0};
    const Point *start = is_field ? NULL : &sites->point;
    *status = STATUS_BLOCKED_START;
    if (!split_planner_begin(&split, planner) || (start && !split_admits_start(&split, *start)))
        return NULL;
    *status = virtual_nodes_add_open(&split, sites, site_count, start,
                                     is_field == planner->query->reverse, &nodes, blocked);
    if (*status != STATUS_FOUND) return NULL;
    AUTO_DROP Flood *states = flood_states(&split, &nodes, is_field, status);
    Flood *flood = states ? flood_new(planner, planner->metric, is_field, states->least_fee) : NULL;
    if (!flood) return NULL;
    size_t count = split.graph->node_count + 1;
    flood->tree.totals = mem_alloc(job, count, sizeof(double));
    flood->tree.parents = mem_alloc(job, count, sizeof(Step));
    if (!job_ok(job)) return shared_finish(job, flood);
    for (size_t node = 0; node < count; node++)
        flood->tree.totals[node] = INFINITY;
    for (size_t page = 0;
         page < tree_page_count(&states->tree) && job_ok(job) && job_work(job, TILE_CELLS);
         page++) {
        Keyed reached[TILE_CELLS];
        for (size_t i = 0, found = tree_page_places(&states->tree, page, reached); i < found; i++)
            flood_take_state(&split, sites, states, reached[i], flood);
    }
    if (planner->query->part_edges && flood->tree.method.max_cost < INFINITY && job_ok(job))
        flood_list_parts(&split, &states->tree, sites->point, flood);
    return flood_grow(planner, flood, status);
}

Flood *planner_range(const Planner *planner, Point start, Status *status) {
    const Site site = {start, 0};
    if (!planner_needs_split(planner, &site, 1)) return flood_range(planner, start, status);
    return split_flood(planner, &site, 1, false, status, &start);
}

Flood *planner_field(const Planner *planner, const Site *goals, size_t count, Status *status,
                     Point *blocked) {
    if (!planner_needs_split(planner, goals, count))
        return flood_field(planner, goals, count, status, blocked);
    return split_flood(planner, goals, count, true, status, blocked);
}
