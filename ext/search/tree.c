#include "search/tree.h"

#include "search/choice.h"

_Static_assert((int)NODE_PAGE == TILE_CELLS, "a page of either kernel fits a tile");

/* A sweep settles whole tiles, which does not pay for a budget of fewer steps than this. */
enum { FEW_STEPS = 5 };

static bool tree_is_searched(const Tree *tree) {
    return !tree->swept && !tree->totals;
}

static Attempt tree_sweep(Job *job, Tree *tree) {
    double budget = tree->method.max_cost;
    if (kernel_for_tree(tree->metric, &tree->method, &tree->turning) != KERNEL_SWEEP ||
        (tree->seed_count == 1 && budget < INFINITY && !tree->guide &&
         budget < FEW_STEPS * metric_bounds(tree->metric).typical))
        return ATTEMPT_DECLINED;
    tree->sweep = (Sweep){.job = job,
                          .work = tree->work,
                          .metric = tree->metric,
                          .backward = tree->direction == IN,
                          .seeds = tree->seeds,
                          .seed_count = tree->seed_count,
                          .max_cost = budget,
                          .weight = 1,
                          .target = tree->guide,
                          .wanted = tree->wanted,
                          .wanted_count = tree->wanted_count,
                          .reads_totals = tree->use >= TREE_TOTALS,
                          .reads_steps = tree->use >= TREE_PARENTS,
                          .turning = &tree->turning};
    return sweep_search(&tree->sweep);
}

/* Under a consistent bound, a total is final once the search's key has reached it. */
static bool tree_has_settled(const Tree *tree, Place place) {
    return place == NO_PLACE ||
           search_coarse(tree_total(tree, place)) <= search_coarse(tree->space.search.key);
}

static uint32_t tree_tile_under(const Tree *tree, size_t page) {
    uint32_t number = tree->work->pages.list.items[page].number;
    return tree->swept ? number : tree_place(tree, number * NODE_PAGE) / TILE_CELLS;
}

static void tree_search(Job *job, Tree *tree) {
    MetricSpace *space = &tree->space;
    int ends[] = {tree->turning.facing, tree->turning.goal_facing};
    bool backward = tree->direction == IN;
    Turning turning = tree->turning;
    turning.goal_facing = NO_HEADING;
    space->search = (Search){job, tree->work, .method = tree->method};
    metric_space_begin(space, tree->metric, tree->guide, &turning, tree->direction,
                       ends[!backward]);
    for (size_t i = 0; i < tree->seed_count && job_ok(job) && job_work(job, 1); i++)
        metric_space_add_source(space, tree->seeds[i].to, ends[backward], tree->seeds[i].cost);
    for (size_t settled = 0; search_next(&space->search) != NO_STATE;) {
        while (settled < tree->wanted_count && tree_has_settled(tree, tree->wanted[settled]))
            settled++;
        if (tree->wanted && settled == tree->wanted_count) break;
    }
    for (size_t page = 0;
         space->states.bits + space->states.layered > 0 && page < tree_page_count(tree); page++) {
        uint32_t *owner = slots_at(job, &tree->page_of, tree_tile_under(tree, page));
        if (owner) *owner = (uint32_t)page;
    }
}

bool tree_grow(Job *job, Tree *tree) {
    assert(!tree->work && tree->method.weight == 1);
    tree->work = pool_take(job, tree->pool);
    if (!tree->work) return false;
    if (tree->totals) return VEC_APPEND(job, &tree->kept_seeds, tree->seeds, tree->seed_count);
    Attempt attempt = tree_sweep(job, tree);
    tree->swept = attempt != ATTEMPT_DECLINED;
    if (!tree->swept) tree_search(job, tree);
    tree->outcome = tree->swept ? tree->sweep.outcome : tree->space.search.outcome;
    if (tree->outcome.status != STATUS_LIMIT) tree->outcome.status = STATUS_FOUND;
    return job_ok(job);
}

void tree_free(Tree *tree) {
    pool_give(tree->pool, tree->work);
    metric_space_end(&tree->space);
    slots_free(&tree->page_of);
    mem_free(tree->totals);
    mem_free(tree->kept_seeds.items);
    mem_free(tree->parents);
}

size_t tree_size(const Tree *tree) {
    return (tree->work ? workspace_size(tree->work) : 0) + mem_size(tree->totals) +
           mem_size(tree->parents);
}

double tree_total(const Tree *tree, Place place) {
    if (tree->swept) return sweep_total(&tree->sweep, place);
    if (place >= world_place_limit(tree->metric->world)) return INFINITY;
    State state;
    double total =
        tree->totals ? tree->totals[place] : metric_space_total(&tree->space, place, &state);
    return total_within(total, tree->method.max_cost);
}

double tree_highest(const Tree *tree) {
    /* A leaf may pay for a half turn beyond the highest total that the kernel has seen. */
    double highest = tree->space.search.key + 2 * tree->turning.cost;
    const Lanes *lanes = &tree->sweep.layout.lanes;
    if (tree->swept) highest = (tree->sweep.highest + 4 * lanes->turns[EAST]) / lanes->unit;
    for (size_t i = 0; tree->totals && i < world_place_limit(tree->metric->world); i++)
        highest = max_double(highest, tree->totals[i] < INFINITY ? tree->totals[i] : 0);
    return min_double(highest, tree->method.max_cost);
}

bool tree_is_integral(const Tree *tree) {
    const Lanes *lanes = &tree->sweep.layout.lanes;
    return tree->swept && lanes_are_integers(lanes) && lanes->unit == lanes->room;
}

size_t tree_page_count(const Tree *tree) {
    return tree->totals ? (world_place_limit(tree->metric->world) - 1) / TILE_CELLS + 1
                        : tree->work->pages.list.count;
}

uint32_t tree_page_tile(const Tree *tree, size_t page) {
    uint32_t tile = tree->totals ? (uint32_t)page : tree_tile_under(tree, page);
    const uint32_t *owner = slots_find(&tree->page_of, tile);
    return !owner || *owner == page ? tile : NO_TREE_TILE;
}

void tree_page_totals(const Tree *tree, size_t page, bool rim, double totals[TILE_CELLS]) {
    unsigned count = rim ? RIM_CELLS : TILE_CELLS;
    if (tree->swept) {
        sweep_totals(&tree->sweep, page, rim, totals);
        return;
    }
    Place first = tree_page_tile(tree, page) * TILE_CELLS;
    for (unsigned at = 0; at < count; at++)
        totals[at] = tree_total(tree, first + (rim ? rim_cell(at) : at));
}

/* The best-first search has no more runs of nodes than pages, but for the node that is no state. */
static size_t tree_list_nodes(const Tree *tree, size_t run, Keyed reached[TILE_CELLS]) {
    const MetricSpace *space = &tree->space;
    size_t count = 0;
    for (size_t i = run * NODE_PAGE + 1; i <= (run + 1) * NODE_PAGE && i < space->search.node_count;
         i++) {
        State state = search_numbered(tree->work, (uint32_t)i)->state;
        State best = NO_STATE;
        Place place = states_place(&space->states, state);
        reached[count] = (Keyed){metric_space_total(space, place, &best), place};
        count += best == state && fits_budget(reached[count].key, tree->method.max_cost);
    }
    return count;
}

size_t tree_page_places(const Tree *tree, size_t page, Keyed reached[TILE_CELLS]) {
    if (tree->swept) return sweep_reached(&tree->sweep, page, reached);
    if (!tree->totals) return tree_list_nodes(tree, page, reached);
    size_t count = 0;
    for (Place place = (Place)page * TILE_CELLS; place < (page + 1) * TILE_CELLS; place++) {
        reached[count] = (Keyed){tree_total(tree, place), place};
        count += reached[count].key < INFINITY;
    }
    return count;
}

State tree_state(const Tree *tree, Place place) {
    State state = tree->swept ? sweep_state(&tree->sweep, place) : place;
    if (tree_is_searched(tree)) metric_space_total(&tree->space, place, &state);
    return state;
}

Place tree_place(const Tree *tree, State state) {
    return tree_is_searched(tree) ? states_place(&tree->space.states, state)
                                  : state >> tree->sweep.bits;
}

double tree_state_total(const Tree *tree, State state) {
    if (tree->totals) return tree->totals[state];
    return tree->swept ? sweep_state_total(&tree->sweep, state) : search_g(tree->work, state);
}

Step tree_parent(Job *job, Tree *tree, State state) {
    assert(tree->use == TREE_PARENTS);
    if (tree->swept) return sweep_parent(job, &tree->sweep, state);
    if (!tree->totals) {
        const Node *node = search_node(tree->work, state);
        return (Step){node->cost, node->parent, node->via};
    }
    if (!tree->parents)
        tree->parents = graph_parents(job, &tree->metric->world->graph, tree->direction == IN,
                                      tree->totals, tree->kept_seeds.items, tree->kept_seeds.count);
    return tree->parents ? tree->parents[state] : (Step){0, NO_STATE, VIA_NOTHING};
}
