#include "plan/flood.h"

static void flood_clear(void *object) {
    Flood *flood = object;
    tree_free(&flood->tree);
    mem_free(flood->seeds.items);
    mem_free(flood->places);
    mem_free(flood->parts.items);
    slots_free(&flood->seed_of);
    slots_free(&flood->goal_of);
    shared_drop(flood->tree.metric);
}

Flood *flood_new(const Planner *planner, Metric *metric, bool is_field, double least_fee) {
    Flood *flood = shared_new(planner->job, sizeof *flood, flood_clear);
    if (!flood) return NULL;
    flood->is_field = is_field;
    flood->least_fee = least_fee;
    Tree *tree = &flood->tree;
    tree->pool = planner->pool;
    tree->metric = shared_hold(metric);
    tree->direction = is_field != planner->query->reverse ? IN : OUT;
    tree->use = TREE_PARENTS;
    tree->method = planner->query->method;
    tree->method.max_cost -= least_fee;
    tree->turning = planner->query->turning;
    return flood;
}

/* NULL if there is none. */
static Step *flood_seed_at(const Flood *flood, Place place) {
    if (flood->seeds.count == 0) return NULL;
    Step *seed = &flood->seeds.items[slots_get(&flood->seed_of, place)];
    return seed->to == place ? seed : NULL;
}

void flood_add_seed(Job *job, Flood *flood, Step seed) {
    size_t count = flood->seeds.count;
    flood->one_goal = count == 0 || (flood->one_goal && seed.via == flood->seeds.items->via);
    Step *old = flood_seed_at(flood, seed.to);
    if (old && (seed.cost < old->cost || (seed.cost == old->cost && seed.via < old->via)))
        *old = seed;
    if (old || !VEC_PUSH(job, &flood->seeds, seed) || count == 0) return;
    uint32_t *index = slots_at(job, &flood->seed_of, seed.to);
    if (index) *index = (uint32_t)count;
}

Flood *flood_grow(const Planner *planner, Flood *flood, Status *status) {
    Job *job = planner->job;
    if (!flood || !job_ok(job)) return shared_finish(job, flood);
    Tree *tree = &flood->tree;
    tree->seeds = flood->seeds.items;
    tree->seed_count = flood->seeds.count;
    Kernel kernel = kernel_for_path(tree->metric, &tree->method, &tree->turning);
    if (kernel == KERNEL_KEY_LAYERS) key_layers_range(job, tree);
    if (kernel == KERNEL_DELTA_STEPPING && !tree->totals)
        tree->totals = graph_tree_totals(planner, tree->metric, tree->direction, tree->seeds,
                                         tree->seed_count);
    bool grown = job_ok(job) && tree_grow(job, tree);
    *status = tree->outcome.status;
    if (grown && *status == STATUS_FOUND) return flood;
    shared_drop(flood);
    return NULL;
}

Flood *flood_range(const Planner *planner, Point start, Status *status) {
    *status = STATUS_BLOCKED_START;
    Place place;
    AUTO_DROP Metric *metric = planner_start(planner, start, &place);
    Flood *flood = place != NO_PLACE ? flood_new(planner, metric, false, 0) : NULL;
    if (flood) flood_add_seed(planner->job, flood, (Step){0, place, 0});
    return flood_grow(planner, flood, status);
}

/* Seeds the open cells that are near enough to a goal. */
static void flood_seed_near(Job *job, Flood *flood, const Target *target, const Goal *goal) {
    Metric *metric = target->metric;
    AUTO_FREE TileNumbers tiles = {0};
    metric_tiles_near(job, metric, goal->point, target->within, &tiles);
    for (size_t i = 0; i < tiles.count && job_work(job, TILE_SIDE); i++) {
        Mask cells = {{0}};
        target_mark_near(target, metric->world->grid.tiles.items[tiles.items[i]], goal, &cells);
        MASK_EACH (cell, &cells) {
            Place place = tiles.items[i] * TILE_CELLS + cell;
            if (metric_stands(job, metric, place))
                flood_add_seed(job, flood, (Step){goal->cost, place, goal->index});
        }
    }
}

Flood *flood_field(const Planner *planner, const Site *sites, size_t count, Status *status,
                   Point *blocked) {
    Job *job = planner->job;
    bool near = planner->query->within > 0;
    ON_EXIT(target_end) Target target;
    *status = planner_target(planner, planner->metric, sites, count, near, &target, blocked);
    if (*status != STATUS_FOUND) return NULL;
    Flood *flood = flood_new(planner, planner->metric, true, target.least_fee);
    VEC_EACH (goal, &target.goals) {
        if (!job_ok(job) || !job_work(job, 1)) break;
        if (near)
            flood_seed_near(job, flood, &target, goal);
        else
            flood_add_seed(job, flood, (Step){goal->cost, goal->place, goal->index});
    }
    return flood_grow(planner, flood, status);
}

size_t flood_size(const Flood *flood) {
    return mem_size(flood) + tree_size(&flood->tree) + mem_size(flood->places) +
           mem_size(flood->seeds.items) + flood->seed_of.size;
}

uint32_t flood_page_totals(const Flood *flood, size_t page, double totals[TILE_CELLS]) {
    tree_page_totals(&flood->tree, page, false, totals);
    for (unsigned cell = 0; flood->least_fee != 0 && cell < TILE_CELLS; cell++)
        totals[cell] += flood->least_fee;
    return tree_page_tile(&flood->tree, page);
}

const Place *flood_places(Job *job, Flood *flood, size_t *count) {
    if (!flood->places)
        flood->places = tree_places(job, &flood->tree, !flood->is_field, &flood->place_count);
    *count = flood->place_count;
    return flood->places;
}

/* A way ends at a seed as soon as to go on is no cheaper than its fee. Under turn_cost a state may
 * owe a turn to stop there, so the tree alone decides. */
static Step flood_parent(Job *job, Flood *flood, State state) {
    Tree *tree = &flood->tree;
    bool may_stop = !tree->turning.priced && !flood->one_goal;
    const Step *seed = may_stop ? flood_seed_at(flood, tree_place(tree, state)) : NULL;
    if (seed && fits_budget(seed->cost, tree_total(tree, seed->to)))
        return (Step){0, NO_STATE, VIA_NOTHING};
    return tree_parent(job, tree, state);
}

Step flood_step(Job *job, Flood *flood, Place place) {
    Step step = flood_parent(job, flood, tree_state(&flood->tree, place));
    step.to = step.to == NO_STATE ? NO_PLACE : tree_place(&flood->tree, step.to);
    return step;
}

size_t flood_goal(Job *job, Flood *flood, Place place) {
    if (flood->one_goal) return flood->seeds.items->via;
    /* Each state on the way is given the goal too, so that no step is followed twice. */
    const Tree *tree = &flood->tree;
    Steps *way = &tree->work->path;
    way->count = 0;
    uint32_t goal = 0;
    for (State state = tree_state(tree, place); !goal;) {
        const uint32_t *known = slots_at(job, &flood->goal_of, state);
        if (!known || !VEC_PUSH(job, way, (Step){.to = state}) || !job_work(job, 1)) return 0;
        goal = *known;
        if (goal) break;
        State next = flood_parent(job, flood, state).to;
        if (!job_ok(job)) return 0;
        if (next == NO_STATE) {
            const Step *root = flood_seed_at(flood, tree_place(tree, state));
            assert(root);
            goal = root->via + 1;
        }
        state = next;
    }
    VEC_EACH (step, way)
        *slots_find(&flood->goal_of, step->to) = goal;
    return goal - 1;
}
