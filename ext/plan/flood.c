#include "plan/flood.h"

#include "base/sort.h"
#include "metric/tile_walk.h"
#include "plan/goals.h"
#include "plan/graph/by_hierarchy.h"
#include "plan/key_layers.h"
#include "search/choice.h"

#include <assert.h>

struct Flood {
    Shared shared;
    Tree tree;   /* its totals and its budget leave out the goals' least fee */
    Goals goals; /* of a field */
    VEC(Place) places;
    PartEdges parts;
    bool is_field, listed;
    Slots goal_of; /* by state: an index plus 1, where it has been worked out */
};

static void flood_clear(void *object) {
    Flood *flood = object;
    goals_free(&flood->goals);
    tree_free(&flood->tree);
    mem_free(flood->places.items);
    mem_free(flood->parts.items);
    slots_free(&flood->goal_of);
    shared_drop(flood->tree.metric);
}

static Flood *flood_new(const Planner *planner, Metric *metric, bool is_field) {
    Flood *flood = shared_new(planner->job, sizeof *flood, flood_clear);
    if (!flood) return NULL;
    Tree *tree = &flood->tree;
    tree->pool = planner->pool;
    tree->metric = shared_hold(metric);
    flood->is_field = is_field;
    tree->direction = is_field != planner->query->reverse ? IN : OUT;
    tree->use = TREE_PARENTS;
    tree->method = planner->query->method;
    tree->turning = planner->query->turning;
    return flood;
}

static Status flood_run(Flood *flood, const Planner *planner, const Step *seeds, size_t count) {
    Tree *tree = &flood->tree;
    tree->method.max_cost -= flood->goals.least_fee;
    tree->seeds = seeds;
    tree->seed_count = count;
    Kernel kernel = kernel_for_path(tree->metric, &tree->method, &tree->turning);
    if (kernel == KERNEL_KEY_LAYERS) key_layers_range(planner->job, tree);
    if (kernel == KERNEL_DELTA_STEPPING)
        tree->totals = graph_tree_totals(planner, tree->metric, tree->direction, seeds, count);
    if (job_ok(planner->job)) tree_grow(planner->job, tree);
    return tree->outcome.status;
}

static Flood *flood_finish(Job *job, Flood *flood, Status status) {
    if (job_ok(job) && status == STATUS_FOUND) return flood;
    shared_drop(flood);
    return NULL;
}

/* Under turns, or from points on edges, the tree is handed all its totals and parents. */
static Flood *flood_spread(const Planner *planner, bool is_field, const Site *sites, size_t count,
                           Status *status, Point *blocked) {
    Flood *flood = flood_new(planner, planner->metric, is_field);
    if (!flood) return NULL;
    Spread spread = {flood->tree.direction, is_field, sites, .count = count};
    *status = spread_run(planner, &spread);
    *blocked = spread.blocked;
    flood->tree.totals = spread.totals;
    flood->tree.parents = spread.parents;
    flood->goal_of = spread.goals;
    flood->parts = spread.parts;
    flood->goals.least_fee = spread.least_fee;
    flood->tree.method.max_cost -= spread.least_fee;
    if (*status == STATUS_FOUND && job_ok(planner->job)) tree_grow(planner->job, &flood->tree);
    return flood_finish(planner->job, flood, *status);
}

Flood *flood_range(const Planner *planner, Point start, Status *status) {
    Site site = {start, 0};
    if (roads_apply(planner, &site, 1))
        return flood_spread(planner, false, &site, 1, status, &start);
    Step seed = {0, NO_PLACE, VIA_NOTHING};
    Metric *metric = planner_start(planner, start, &seed.to);
    Flood *flood = seed.to != NO_PLACE ? flood_new(planner, metric, false) : NULL;
    shared_drop(metric);
    *status = flood ? flood_run(flood, planner, &seed, 1) : STATUS_BLOCKED_START;
    return flood_finish(planner->job, flood, *status);
}

/* Adds the open cells that are near enough to a goal, with its fee. */
static void flood_seed_round(Job *job, const Target *target, const Goal *goal, Steps *seeds) {
    Metric *metric = target->metric;
    TileWalk walk;
    tile_walk_near(&walk, metric, goal->point, target->within);
    for (uint32_t tile; (tile = tile_walk_next(job, &walk));) {
        Mask cells = {{0}};
        target_mark_near(target, metric->world->grid.tiles.items[tile], goal, &cells);
        if (!job_work(job, TILE_SIDE + target->goals.count)) return;
        MASK_EACH (cell, &cells) {
            Place place = tile * TILE_CELLS + cell;
            if (metric_stands(job, metric, place) && target_arrival(target, place) == goal)
                (void)VEC_PUSH(job, seeds, (Step){goal->cost, place, VIA_NOTHING});
        }
    }
}

Flood *flood_field(const Planner *planner, const Site *goals, size_t count, Status *status,
                   Point *blocked) {
    Job *job = planner->job;
    if (roads_apply(planner, goals, count))
        return flood_spread(planner, true, goals, count, status, blocked);
    Flood *flood = flood_new(planner, planner->metric, true);
    *status = STATUS_NO_PATH;
    if (!flood) return NULL;
    const Target *target = &flood->goals.target;
    *status = goals_gather(&flood->goals, planner, planner->metric, goals, count,
                           planner->query->within > 0, blocked);
    Steps seeds = {0};
    for (size_t i = 0;
         *status == STATUS_FOUND && i < target->goals.count && job_ok(job) && job_work(job, 1);
         i++) {
        const Goal *goal = &target->goals.items[i];
        if (target->within > 0)
            flood_seed_round(job, target, goal, &seeds);
        else
            (void)VEC_PUSH(job, &seeds, (Step){goal->cost, goal->place, VIA_NOTHING});
    }
    if (*status == STATUS_FOUND && job_ok(job))
        *status = flood_run(flood, planner, seeds.items, seeds.count);
    mem_free(seeds.items);
    return flood_finish(job, flood, *status);
}

size_t flood_size(const Flood *flood) {
    return mem_size(flood) + tree_size(&flood->tree) + mem_size(flood->places.items);
}

const PartEdge *flood_parts(const Flood *flood, size_t *count) {
    *count = flood->parts.count;
    return flood->parts.items;
}

double flood_budget(const Flood *flood) {
    return flood->tree.method.max_cost;
}

double flood_total(const Flood *flood, Place place) {
    return tree_total(&flood->tree, place) + flood->goals.least_fee;
}

size_t flood_page_count(const Flood *flood) {
    return tree_page_count(&flood->tree);
}

uint32_t flood_page_totals(const Flood *flood, size_t page, double totals[TILE_CELLS]) {
    uint32_t tile = tree_page_tile(&flood->tree, page);
    if (tile == NO_TREE_TILE) return tile;
    tree_page_totals(&flood->tree, page, false, totals);
    for (unsigned cell = 0; flood->goals.least_fee != 0 && cell < TILE_CELLS; cell++)
        totals[cell] += flood->goals.least_fee;
    return tile;
}

/* A counting sort by totals, into bands of them. A field has one band. */
typedef struct {
    uint32_t *ends;
    size_t count;
    double scale;
} Bands;

/* Counts each band's places, or if `places` is given, puts them there. */
static void flood_deal(Job *job, const Flood *flood, Bands *bands, Place *places) {
    double last = (int32_t)bands->count - 1;
    for (size_t page = 0; page < flood_page_count(flood) && job_work(job, TILE_SIDE); page++) {
        Keyed reached[TILE_CELLS];
        size_t count = tree_page_places(&flood->tree, page, reached);
        for (size_t i = 0; i < count; i++) {
            size_t band = (size_t)(int32_t)min_double(reached[i].key * bands->scale, last);
            uint32_t at = bands->ends[band + !places]++;
            if (places) places[at] = reached[i].item;
        }
    }
}

static void flood_sort_bands(Job *job, Flood *flood, const Bands *bands) {
    VEC(Keyed) keyed = {0};
    for (size_t band = 0, first = 0; band < bands->count; first = bands->ends[band++]) {
        Place *places = flood->places.items + first;
        size_t count = bands->ends[band] - first;
        if (count < 2) continue;
        if (!VEC_RESERVE(job, &keyed, 2 * count) || !job_work(job, count)) break;
        assert(keyed.items);
        for (size_t i = 0; i < count; i++)
            keyed.items[i] = (Keyed){tree_total(&flood->tree, places[i]), places[i]};
        keyed_sort(keyed.items, count, keyed.items + count);
        for (size_t i = 0; i < count; i++)
            places[i] = keyed.items[i].item;
    }
    mem_free(keyed.items);
}

static bool flood_list(Job *job, Flood *flood) {
    enum { BANDS_FOR_A_PAGE = 16, MAX_BANDS = 1 << 15 };
    size_t wanted = flood_page_count(flood) * BANDS_FOR_A_PAGE;
    Bands bands = {.count = flood->is_field ? 1 : wanted < MAX_BANDS ? wanted + 1 : MAX_BANDS};
    double highest = tree_highest(&flood->tree);
    /* Integer totals that each get a band need no more sorting. */
    bool sorted =
        flood->is_field || (tree_is_integral(&flood->tree) && highest < (double)bands.count - 1);
    bands.scale = sorted ? 1 : min_double((double)bands.count / highest, 0x1p1000);
    bands.ends = mem_zeroed(job, bands.count + 1, sizeof *bands.ends);
    if (!bands.ends) return false;
    flood_deal(job, flood, &bands, NULL);
    for (size_t band = 1; band <= bands.count; band++)
        bands.ends[band] += bands.ends[band - 1];
    if (job_ok(job) && VEC_RESERVE(job, &flood->places, bands.ends[bands.count] + 1))
        flood_deal(job, flood, &bands, flood->places.items);
    if (job_ok(job) && !sorted) flood_sort_bands(job, flood, &bands);
    if (job_ok(job)) flood->places.count = bands.ends[bands.count];
    mem_free(bands.ends);
    return job_ok(job);
}

const Place *flood_places(Job *job, Flood *flood, size_t *count) {
    flood->listed = flood->listed || flood_list(job, flood);
    *count = flood->places.count;
    return flood->listed ? flood->places.items : NULL;
}

/* A field ends on a goal as soon as to go on is no cheaper than its fee. Under turn_cost a
 * state may owe a turn to stop there, so the tree alone decides. */
static Step flood_parent(Job *job, Flood *flood, State state) {
    Tree *tree = &flood->tree;
    const Goal *goal = flood->goals.has_fees && !tree->turning.priced
                           ? target_arrival(&flood->goals.target, tree_place(tree, state))
                           : NULL;
    if (goal && fits_budget(goal->cost, tree_state_total(tree, state)))
        return (Step){0, NO_STATE, VIA_NOTHING};
    return tree_parent(job, tree, state);
}

Step flood_step(Job *job, Flood *flood, Place place) {
    Step step = flood_parent(job, flood, tree_state(&flood->tree, place));
    step.to = step.to == NO_STATE ? NO_PLACE : tree_place(&flood->tree, step.to);
    return step;
}

size_t flood_goal(Job *job, Flood *flood, Place place) {
    const Target *target = &flood->goals.target;
    const Tree *tree = &flood->tree;
    if (target->goals.count == 1) return target->goals.items->index;
    /* Each state on the way is given the goal too, so that no step is followed twice. */
    Steps *way = &tree->work->path;
    way->count = 0;
    uint32_t goal = 0;
    for (State state = tree_state(tree, place); !goal;) {
        const uint32_t *known = slots_at(job, &flood->goal_of, state);
        if (!known || !VEC_PUSH(job, way, (Step){.to = state}) || !job_work(job, 1)) return 0;
        State next = *known ? NO_STATE : flood_parent(job, flood, state).to;
        if (!job_ok(job)) return 0;
        if (next == NO_STATE)
            goal = *known ? *known : target_arrival(target, tree_place(tree, state))->index + 1;
        state = next;
    }
    VEC_EACH (step, way)
        *slots_find(&flood->goal_of, step->to) = goal;
    return goal - 1;
}
