#include "plan/graph/spread.h"

#include "plan/graph/by_hierarchy.h"
#include "search/tree.h"

typedef struct {
    Roads roads;
    Spread *spread;
    Stances stances;
    Steps seeds;   /* one for each state, with the number of its cheapest stance as `via` */
    Slots seed_of; /* by state: its seed's index, plus 1 */
    Tree tree;
    Slots goal_of; /* by state: a site's index, plus 1, where it has been worked out */
} Spreading;

static Status spreading_gather(Spreading *run) {
    const Roads *roads = &run->roads;
    Spread *spread = run->spread;
    const Query *query = roads->outer->query;
    spread->least_fee = INFINITY;
    for (size_t i = 0; i < spread->count && job_ok(roads->job); i++) {
        const Site *site = &spread->sites[i];
        Status status = roads_check_ends(roads, spread->is_field ? NULL : &site->point,
                                         spread->is_field ? &site->point : NULL, &spread->blocked);
        if (status != STATUS_FOUND && (query->strict || !spread->is_field)) return status;
        if (status != STATUS_FOUND) continue;
        roads_add_stances(roads, site->point, i, spread->direction == OUT, &run->stances);
        spread->least_fee = min_double(spread->least_fee, query->goal_cost ? site->cost : 0);
    }
    return spread->least_fee < INFINITY ? STATUS_FOUND
           : spread->count              ? STATUS_BLOCKED_GOAL
                                        : STATUS_NO_PATH;
}

static bool spreading_seed(Spreading *run) {
    const Roads *roads = &run->roads;
    const Spread *spread = run->spread;
    for (uint32_t i = 0; i < run->stances.count; i++) {
        const Stance *stance = &run->stances.items[i];
        Point point = spread->sites[stance->site].point;
        Step seed = spread->direction == OUT ? (Step){stance->onward_cost, stance->onward, i}
                                             : (Step){stance->entry_cost, stance->entry, i};
        if (roads->outer->query->goal_cost)
            seed.cost += spread->sites[stance->site].cost - spread->least_fee;
        if (seed.cost == INFINITY || !fits_budget(seed.cost, run->tree.method.max_cost) ||
            (point_is_on_edge(point) && !metric_stands(roads->job, run->tree.metric, seed.to)))
            continue;
        uint32_t *known = slots_at(roads->job, &run->seed_of, seed.to);
        if (!known || (!*known && !VEC_PUSH(roads->job, &run->seeds, seed))) return false;
        if (!*known) *known = (uint32_t)run->seeds.count;
        if (seed.cost < run->seeds.items[*known - 1].cost) run->seeds.items[*known - 1] = seed;
    }
    return true;
}

static const Stance *spreading_root(const Spreading *run, State state) {
    return &run->stances.items[run->seeds.items[*slots_find(&run->seed_of, state) - 1].via];
}

/* A field ends at a goal as soon as to go on is no cheaper. */
static Step spreading_parent(Spreading *run, State state) {
    const uint32_t *seed = slots_find(&run->seed_of, state);
    if (seed && *seed &&
        fits_budget(run->seeds.items[*seed - 1].cost, tree_total(&run->tree, state)))
        return (Step){0, NO_STATE, VIA_NOTHING};
    return tree_parent(run->roads.job, &run->tree, state);
}

/* Each state on the way is given the goal too, so that no step is followed twice. */
static uint32_t spreading_goal(Spreading *run, State first) {
    Job *job = run->roads.job;
    uint32_t goal = 0;
    for (int marks = 0; marks < 2; marks++) {
        for (State state = first, next; state != NO_STATE && job_ok(job); state = next) {
            uint32_t *known = slots_at(job, &run->goal_of, state);
            if (known && *known) goal = *known;
            if (!known || *known) break;
            next = spreading_parent(run, state).to;
            if (next == NO_STATE && job_ok(job))
                goal = (uint32_t)spreading_root(run, state)->site + 1;
            if (marks) *known = goal;
        }
    }
    return goal;
}

/* A way to a node may end in any of its states. A way from it begins with no history. */
static void spreading_take(Spreading *run, State state, double total) {
    const Roads *roads = &run->roads;
    Spread *spread = run->spread;
    Place node = roads_node(roads, state);
    if (total >= spread->totals[node] || (spread->direction == IN && state != node)) return;
    spread->totals[node] = total;
    Step step = spreading_parent(run, state);
    if (step.to != NO_STATE)
        step = (Step){step.cost, roads_node(roads, step.to), roads_edge(roads, step.via)};
    else if (job_ok(roads->job) &&
             point_is_on_edge(spread->sites[spreading_root(run, state)->site].point))
        step.via = spreading_root(run, state)->lane / 2;
    spread->parents[node] = step;
    uint32_t *goal = spread->is_field ? slots_at(roads->job, &spread->goals, node) : NULL;
    if (goal) *goal = spread->count == 1 ? 1 : spreading_goal(run, state);
}

/* The least total with which the search enters a lane, turn included. */
static double spreading_entry(const Spreading *run, Lane lane) {
    const Roads *roads = &run->roads;
    const Junctions *junctions = roads->junctions;
    bool out = run->spread->direction == OUT;
    if (!junctions) return tree_total(&run->tree, lane_tail(roads->graph, lane ^ !out));
    const GraphEdge *copies = junctions->split->world.graph.edges.items;
    const uint32_t *first = junctions->first_copy + lane;
    if (!out) return tree_total(&run->tree, copies[first[0]].ends[1]);
    double least = INFINITY;
    for (uint32_t copy = first[0]; copy < first[1]; copy++)
        least = min_double(tree_total(&run->tree, copies[copy].ends[0]) +
                               junctions->copies[copy].turn_cost,
                           least);
    return least;
}

/* Adds a part if the budget runs out on a lane, which the search is on with some total once it has
 * covered a share of it. */
static void spreading_add_part(Spreading *run, Lane lane, Place neighbour, double total,
                               double share) {
    double budget = run->tree.method.max_cost;
    double cost = roads_lane_cost(&run->roads, lane);
    if (total >= budget || fits_budget(total + cost * (1 - share), budget)) return;
    share += (budget - total) / cost;
    bool from_source = (lane % 2 == 0) == (run->spread->direction == OUT);
    (void)VEC_PUSH(run->roads.job, &run->spread->parts,
                   (PartEdge){neighbour, lane / 2, from_source ? share : 1 - share});
}

static void spreading_list_parts(Spreading *run) {
    const Roads *roads = &run->roads;
    const Spread *spread = run->spread;
    bool out = spread->direction == OUT;
    Point start = spread->sites->point;
    for (Lane lane = 0; lane < 2 * roads->graph->edges.count && job_work(roads->job, 1); lane++) {
        Place neighbour = lane_tail(roads->graph, lane ^ !out);
        if (lane_cost(roads->graph, lane) == INFINITY) continue;
        if (point_is_on_edge(start) && point_edge(start) == lane / 2)
            spreading_add_part(run, lane, NO_PLACE, 0,
                               (lane % 2 == 0) == out ? point_fraction(start)
                                                      : 1 - point_fraction(start));
        if (spread->totals[neighbour] == INFINITY || roads_avoid_edge(roads, lane / 2)) continue;
        /* Backwards, the node is entered after the edge. */
        double toll =
            out ? 0 : sites_cost_at(roads->outer->metric->extra, (Point){neighbour, 0, 0});
        spreading_add_part(run, lane, neighbour, spreading_entry(run, lane) + toll, 0);
    }
}

static Status spreading_grow(Spreading *run) {
    const Roads *roads = &run->roads;
    Job *job = roads->job;
    Spread *spread = run->spread;
    Tree *tree = &run->tree;
    Point start = spread->sites->point;
    *tree = (Tree){.pool = roads->inner.pool,
                   .direction = spread->direction,
                   .use = TREE_PARENTS,
                   .method = roads->query.method,
                   .turning = NO_TURNING,
                   .metric = spread->is_field || point_is_on_edge(start)
                                 ? shared_hold(roads->inner.metric)
                                 : metric_spare(job, roads->inner.metric, start)};
    tree->method.max_cost -= spread->least_fee;
    if (!tree->metric || !spreading_seed(run)) return STATUS_FOUND;
    tree->seeds = run->seeds.items;
    tree->seed_count = run->seeds.count;
    tree->totals = graph_tree_totals(&roads->inner, tree->metric, tree->direction, tree->seeds,
                                     tree->seed_count);
    size_t count = roads->graph->node_count + 1;
    spread->totals = mem_alloc(job, count, sizeof(double));
    spread->parents = mem_alloc(job, count, sizeof(Step));
    if (!job_ok(job) || !tree_grow(job, tree)) return STATUS_FOUND;
    for (size_t node = 0; node < count; node++)
        spread->totals[node] = INFINITY;
    for (size_t page = 0; page < tree_page_count(tree) && job_ok(job) && job_work(job, TILE_CELLS);
         page++) {
        Keyed reached[TILE_CELLS];
        for (size_t i = 0, found = tree_page_places(tree, page, reached); i < found; i++)
            spreading_take(run, reached[i].item, reached[i].key);
    }
    if (roads->outer->query->part_edges && tree->method.max_cost < INFINITY && job_ok(job))
        spreading_list_parts(run);
    return tree->outcome.status;
}

Status spread_run(const Planner *planner, Spread *spread) {
    Spreading run = {.spread = spread};
    Status status = roads_begin(&run.roads, planner) ? spreading_gather(&run) : STATUS_FOUND;
    if (status == STATUS_FOUND && job_ok(planner->job)) status = spreading_grow(&run);
    tree_free(&run.tree);
    shared_drop(run.tree.metric);
    mem_free(run.stances.items);
    mem_free(run.seeds.items);
    slots_free(&run.seed_of);
    slots_free(&run.goal_of);
    roads_end(&run.roads);
    return status;
}
