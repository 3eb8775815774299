#include "plan/graph/split_flood.h"

#include "plan/graph/by_hierarchy.h"
#include "search/tree.h"

typedef struct {
    SplitPlanner split;
    SplitFlood *flood;
    VirtualNodes nodes; /* of the flood's sites */
    Steps seeds;        /* one for each state, with its cheapest virtual node as `via` */
    Slots seed_of;      /* by state: its seed's index, plus 1 */
    Slots goal_of;      /* by state: a site's index, plus 1, where it has been worked out */
    Tree tree;
} StateFlood;

static void state_flood_end(StateFlood *run) {
    tree_free(&run->tree);
    shared_drop(run->tree.metric);
    mem_free(run->nodes.items);
    mem_free(run->seeds.items);
    slots_free(&run->seed_of);
    slots_free(&run->goal_of);
    split_planner_end(&run->split);
}

static void state_flood_seed(StateFlood *run) {
    Job *job = run->split.job;
    for (uint32_t i = 0; i < run->nodes.count; i++) {
        const VirtualNode *node = &run->nodes.items[i];
        Step seed = run->flood->direction == OUT ? (Step){node->exit_cost, node->exit, i}
                                                 : (Step){node->entry_cost, node->entry, i};
        seed.cost += node->fee - run->flood->least_fee;
        if (seed.cost == INFINITY || !fits_budget(seed.cost, run->tree.method.max_cost) ||
            (point_is_on_edge(node->point) && !metric_stands(job, run->tree.metric, seed.to)))
            continue;
        uint32_t *known = slots_at(job, &run->seed_of, seed.to);
        if (!known || (!*known && !VEC_PUSH(job, &run->seeds, seed))) return;
        if (!*known) *known = (uint32_t)run->seeds.count;
        if (seed.cost < run->seeds.items[*known - 1].cost) run->seeds.items[*known - 1] = seed;
    }
}

/* The step from a state to its parent. At a root `to` is NO_STATE, and `via` is the number of its
 * virtual node. A field ends at a goal as soon as to go on is no cheaper. */
static Step state_flood_parent(StateFlood *run, State state) {
    const uint32_t *index = slots_find(&run->seed_of, state);
    if (!index || !*index) return tree_parent(run->split.job, &run->tree, state);
    Step seed = run->seeds.items[*index - 1];
    Step step = {0, NO_STATE, VIA_NOTHING};
    if (!fits_budget(seed.cost, tree_total(&run->tree, state)))
        step = tree_parent(run->split.job, &run->tree, state);
    if (step.to == NO_STATE) step.via = seed.via;
    return step;
}

/* The site at the root above a state, plus 1. A second pass gives it to each state on the way, so
 * that no later call follows those steps again. */
static uint32_t state_flood_goal(StateFlood *run, State first) {
    Job *job = run->split.job;
    uint32_t goal = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (State state = first; state != NO_STATE;) {
            uint32_t *known = slots_at(job, &run->goal_of, state);
            if (known && *known) goal = *known;
            if (!known || *known) break;
            *known = goal;
            Step step = state_flood_parent(run, state);
            if (step.to == NO_STATE && job_ok(job)) goal = run->nodes.items[step.via].site + 1;
            state = step.to;
        }
    }
    return goal;
}

/* A path to a node may end in any of its states. One from it begins in the node's own place. */
static void state_flood_project(StateFlood *run, State state, double total) {
    const SplitPlanner *split = &run->split;
    SplitFlood *flood = run->flood;
    Place node = split_node(split, state);
    if (total >= flood->totals[node] || (flood->direction == IN && state != node)) return;
    Step step = state_flood_parent(run, state);
    if (!job_ok(split->job)) return;
    if (step.to != NO_STATE)
        step = (Step){step.cost, split_node(split, step.to), split_edge(split, step.via)};
    else
        step.via = point_edge(run->nodes.items[step.via].point);
    flood->totals[node] = total;
    flood->parents[node] = step;
    uint32_t *goal = flood->is_field ? slots_at(split->job, &flood->goals, node) : NULL;
    if (goal) *goal = flood->count == 1 ? 1 : state_flood_goal(run, state);
}

/* The least total with which the search comes onto a half-edge, with the turn into it. Backwards,
 * it comes on at the head, and pays for entering that node. */
static double state_flood_onto(const StateFlood *run, HalfEdge half, Place neighbour) {
    const Junctions *junctions = run->split.junctions;
    const GraphEdge *copies = run->tree.metric->world->graph.edges.items;
    if (run->flood->direction == IN) {
        State head = junctions ? copies[junctions->first_copy[half]].ends[1] : neighbour;
        return tree_total(&run->tree, head) +
               sites_cost_at(run->split.outer->metric->extra, (Point){neighbour, 0, 0});
    }
    if (!junctions) return tree_total(&run->tree, neighbour);
    double least = INFINITY;
    for (uint32_t i = junctions->first_copy[half]; i < junctions->first_copy[half + 1]; i++) {
        double total = tree_total(&run->tree, copies[i].ends[0]);
        least = min_double(total + junctions->copies.items[i].turn_cost, least);
    }
    return least;
}

/* Adds a part if the budget runs out on a half-edge, where the search has `total` after it has
 * covered `share` of the length. */
static void state_flood_add_part(StateFlood *run, HalfEdge half, Place neighbour, double total,
                                 double share) {
    double budget = run->tree.method.max_cost;
    double price = split_price(&run->split, half);
    if (total >= budget || fits_budget(total + price * (1 - share), budget)) return;
    share += (budget - total) / price;
    PartEdge part = {neighbour, half / 2, half % 2 == run->flood->direction ? share : 1 - share};
    (void)VEC_PUSH(run->split.job, &run->flood->parts, part);
}

static void state_flood_list_parts(StateFlood *run) {
    const SplitPlanner *split = &run->split;
    Point start = run->flood->sites->point;
    for (HalfEdge half = 0; half < 2 * split->graph->edges.count && job_work(split->job, 1);
         half++) {
        if (half_edge_cost(split->graph, half) == INFINITY) continue;
        HalfEdge searched = half ^ run->flood->direction;
        if (point_edge(start) == half / 2)
            state_flood_add_part(run, half, NO_PLACE, 0,
                                 searched % 2 ? 1 - point_fraction(start) : point_fraction(start));
        Place neighbour = half_edge_tail(split->graph, searched);
        if (run->flood->totals[neighbour] < INFINITY && !split_avoids(split, half / 2))
            state_flood_add_part(run, half, neighbour, state_flood_onto(run, half, neighbour), 0);
    }
}

static bool state_flood_grow(StateFlood *run) {
    const Planner *inner = &run->split.inner;
    SplitFlood *flood = run->flood;
    Tree *tree = &run->tree;
    Point start = flood->sites->point;
    *tree = (Tree){.pool = inner->pool,
                   .direction = flood->direction,
                   .use = TREE_PARENTS,
                   .method = inner->query->method,
                   .turning = NO_TURNING,
                   .metric = flood->is_field || point_is_on_edge(start)
                                 ? shared_hold(inner->metric)
                                 : metric_spare(inner->job, inner->metric, start)};
    if (!tree->metric) return false;
    flood->least_fee = INFINITY;
    VEC_EACH (node, &run->nodes)
        flood->least_fee = min_double(flood->least_fee, node->fee);
    tree->method.max_cost -= flood->least_fee;
    state_flood_seed(run);
    tree->seeds = run->seeds.items;
    tree->seed_count = run->seeds.count;
    tree->totals =
        graph_tree_totals(inner, tree->metric, tree->direction, tree->seeds, tree->seed_count);
    return job_ok(inner->job) && tree_grow(inner->job, tree);
}

Status split_flood_run(const Planner *planner, SplitFlood *flood) {
    Job *job = planner->job;
    ON_EXIT(state_flood_end) StateFlood run = {.flood = flood};
    if (!split_planner_begin(&run.split, planner)) return STATUS_NO_PATH;
    bool out = flood->direction == OUT;
    Status status = STATUS_FOUND;
    if (flood->is_field)
        status = virtual_nodes_add_goals(&run.split, flood->sites, flood->count, NULL, out,
                                         &run.nodes, &flood->blocked);
    else if (split_admits_start(&run.split, flood->sites->point))
        virtual_nodes_add(&run.split, flood->sites, 0, out, &run.nodes);
    else
        return STATUS_BLOCKED_START;
    if (status != STATUS_FOUND || !state_flood_grow(&run)) return status;

    size_t count = run.split.graph->node_count + 1;
    flood->totals = mem_alloc(job, count, sizeof(double));
    flood->parents = mem_alloc(job, count, sizeof(Step));
    if (!job_ok(job)) return status;
    for (size_t node = 0; node < count; node++)
        flood->totals[node] = INFINITY;
    for (size_t page = 0; page < tree_page_count(&run.tree) && job_work(job, TILE_CELLS); page++) {
        Keyed reached[TILE_CELLS];
        for (size_t i = 0, found = tree_page_places(&run.tree, page, reached); i < found; i++)
            state_flood_project(&run, reached[i].item, reached[i].key);
    }
    if (planner->query->part_edges && run.tree.method.max_cost < INFINITY && job_ok(job))
        state_flood_list_parts(&run);
    return run.tree.outcome.status;
}
