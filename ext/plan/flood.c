#include "plan/flood.h"

#include "base/sort.h"
#include "metric/tile_walk.h"
#include "plan/path/trip.h"
#include "search/best_first/metric_space.h"
#include "search/sweep/sweep.h"

#include <assert.h>

/* A sweep settles whole tiles, which does not pay for a budget of fewer steps than this. */
enum { FEW_STEPS = 5 };

struct Flood {
    Shared shared;
    IndexedWorld *indexed;
    Metric *metric;
    Pool *pool;
    Workspace *work;
    bool backward, swept;
    Place start;       /* of a range */
    Goals goals;       /* of a field */
    double budget;     /* with the least fee taken off, as the search's totals are */
    int heading;       /* that a total includes the turn to, or from */
    Sweep sweep;       /* if `swept` */
    MetricSpace space; /* if not */
    VEC(Place) places;
    bool listed;
    Slots goal_of; /* an index plus 1, where it has been worked out */
};

static void flood_clear(void *object) {
    Flood *flood = object;
    goals_free(&flood->goals);
    pool_give(flood->pool, flood->work);
    mem_free(flood->places.items);
    slots_free(&flood->goal_of);
    shared_drop(flood->metric);
    shared_drop(flood->indexed);
}

static Flood *flood_new(const Planner *planner, Metric *metric, bool backward) {
    Flood *flood = shared_new(planner->job, sizeof *flood, flood_clear);
    if (!flood) return NULL;
    flood->indexed = shared_hold(planner->indexed);
    flood->metric = shared_hold(metric);
    flood->pool = planner->pool;
    flood->work = pool_take(planner->job, planner->pool);
    flood->backward = backward;
    flood->heading =
        backward ? planner->query->turning.facing : planner->query->turning.goal_facing;
    return shared_finish(planner->job, flood);
}

static Status flood_run(Flood *flood, const Planner *planner, const Step *seeds, size_t count) {
    Job *job = planner->job;
    const Query *query = planner->query;
    flood->budget = query->method.max_cost - flood->goals.least_fee;
    flood->sweep =
        (Sweep){job,           flood->work, flood->metric,        flood->backward,    seeds, count,
                flood->budget, 1,           .reads_totals = true, .reads_steps = true};
    bool small = count == 1 && flood->budget < FEW_STEPS * metric_bounds(flood->metric).typical;
    flood->swept = !small && query_takes_kernels(query, flood->metric->world) &&
                   sweep_suits(flood->metric) && sweep_run(&flood->sweep);
    if (flood->swept || !job_ok(job)) return STATUS_FOUND;

    Search *search = &flood->space.search;
    *search = (Search){job, flood->work, .method = query->method};
    search->method.max_cost = flood->budget;
    metric_space_begin(&flood->space, flood->metric, NULL, &query->turning,
                       flood->backward ? IN : OUT);
    for (size_t i = 0; i < count; i++)
        metric_space_add_source(
            &flood->space, seeds[i].to,
            flood->backward ? query->turning.goal_facing : query->turning.facing, seeds[i].cost);
    while (search_next(search) != NO_STATE) {
    }
    return search->outcome.status == STATUS_LIMIT ? STATUS_LIMIT : STATUS_FOUND;
}

static Flood *flood_finish(Job *job, Flood *flood, Status status) {
    if (job_ok(job) && status == STATUS_FOUND) return flood;
    shared_drop(flood);
    return NULL;
}

Flood *flood_range(const Planner *planner, Point start, Status *status) {
    Step seed = {0, NO_PLACE, VIA_NOTHING};
    Metric *metric = planner_start(planner, start, &seed.to);
    Flood *flood = seed.to != NO_PLACE ? flood_new(planner, metric, false) : NULL;
    shared_drop(metric);
    if (flood) flood->start = seed.to;
    *status = flood ? flood_run(flood, planner, &seed, 1) : STATUS_BLOCKED_START;
    return flood_finish(planner->job, flood, *status);
}

/* Adds the open cells that are near enough to a goal, with its fee. */
static void flood_seed_round(Job *job, const Target *target, const Goal *goal, Steps *seeds) {
    Metric *metric = target->metric;
    TileWalk walk;
    tile_walk_begin(&walk, &metric->world->grid, &metric->rules,
                    distance_box_within(&metric->rules, box_of(goal->point), target->within));
    for (uint32_t tile; (tile = tile_walk_next(job, &walk));) {
        Mask cells = {{0}};
        target_mark_near(target, metric->world->grid.tiles.items[tile], goal, &cells);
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
    Flood *flood = flood_new(planner, planner->metric, true);
    *status = STATUS_NO_PATH;
    if (!flood) return NULL;
    const Target *target = &flood->goals.target;
    *status = goals_gather(&flood->goals, planner, flood->metric, goals, count,
                           planner->query->within > 0, blocked);
    Steps seeds = {0};
    for (size_t i = 0; *status == STATUS_FOUND && i < target->goals.count && job_ok(job); i++) {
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
    return mem_size(flood) + workspace_size(flood->work) + mem_size(flood->places.items);
}

static double flood_within_budget(const Flood *flood, double total) {
    return total < INFINITY && fits_budget(total, flood->budget) ? total : INFINITY;
}

/* With the least fee taken off. */
static double flood_shifted(const Flood *flood, Place place) {
    State state;
    return flood_within_budget(
        flood, flood->swept ? sweep_total(&flood->sweep, place)
                            : metric_space_total(&flood->space, place, flood->heading, &state));
}

double flood_total(const Flood *flood, Place place) {
    return flood_shifted(flood, place) + flood->goals.least_fee;
}

/* A page is a tile of a sweep, or a run of the best-first search's nodes. */
static size_t flood_page_count(const Flood *flood) {
    return flood->swept ? flood->work->pages.list.count : flood->work->nodes.list.count;
}

/* Gives the places of a page that were reached, with their totals. Returns how many. */
static size_t flood_page(const Flood *flood, size_t page, Keyed reached[TILE_CELLS]) {
    size_t count = 0;
    if (flood->swept) {
        size_t near = sweep_reached(&flood->sweep, page, reached);
        if (flood->budget == INFINITY) return near;
        for (size_t i = 0; i < near; i++) {
            reached[count] = reached[i];
            count += fits_budget(reached[i].key, flood->budget);
        }
        return count;
    }
    const MetricSpace *space = &flood->space;
    uint32_t end = (uint32_t)(page + 1) * NODE_PAGE;
    for (uint32_t i = page ? end - NODE_PAGE : 1; i < end && i < space->search.node_count; i++) {
        State state = search_numbered(flood->work, i)->state;
        State best = NO_STATE;
        Place place = metric_space_place(space, state);
        reached[count] = (Keyed){metric_space_total(space, place, flood->heading, &best), place};
        count += best == state && fits_budget(reached[count].key, flood->budget);
    }
    return count;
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
        size_t count = flood_page(flood, page, reached);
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
            keyed.items[i] = (Keyed){flood_shifted(flood, places[i]), places[i]};
        keyed_sort(keyed.items, count, keyed.items + count);
        for (size_t i = 0; i < count; i++)
            places[i] = keyed.items[i].item;
    }
    mem_free(keyed.items);
}

static bool flood_list(Job *job, Flood *flood) {
    enum { BANDS_FOR_A_PAGE = 16, MAX_BANDS = 1 << 15 };
    size_t wanted = flood_page_count(flood) * BANDS_FOR_A_PAGE;
    Bands bands = {.count = flood->backward ? 1 : wanted < MAX_BANDS ? wanted + 1 : MAX_BANDS};
    double highest = min_double(
        flood->swept ? sweep_highest(&flood->sweep) : flood->space.search.key, flood->budget);
    const Lanes *lanes = &flood->sweep.lanes;
    /* Whole totals that each get a band need no more sorting. */
    bool sorted = flood->backward || (flood->swept && !lanes->wide && lanes->unit == 1 &&
                                      highest < (double)bands.count - 1);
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

Step flood_step(Job *job, Flood *flood, Place place) {
    Step end = {0, NO_PLACE, VIA_NOTHING};
    if (!flood->swept) {
        State state = NO_STATE;
        metric_space_total(&flood->space, place, flood->heading, &state);
        const Node *node = search_node(flood->work, state);
        return node->parent == NO_STATE
                   ? end
                   : (Step){node->cost, metric_space_place(&flood->space, node->parent), node->via};
    }
    const Goal *goal = flood->backward ? target_arrival(&flood->goals.target, place) : NULL;
    if (place == flood->start || (goal && fits_budget(goal->cost, flood_shifted(flood, place))))
        return end;
    return sweep_step(job, &flood->sweep, place, VIA_NOTHING);
}

/* The state that a field leads to from another, or NO_STATE. A swept field's states are places. */
static State flood_onward(Job *job, Flood *flood, State state) {
    if (!flood->swept) return search_node(flood->work, state)->parent;
    Place next = flood_step(job, flood, state).to;
    return next == NO_PLACE ? NO_STATE : next;
}

size_t flood_goal(Job *job, Flood *flood, Place place) {
    const Target *target = &flood->goals.target;
    if (target->goals.count == 1) return target->goals.items->index;
    State state = place;
    if (!flood->swept) metric_space_total(&flood->space, place, flood->heading, &state);
    /* The way there is kept, so that no step is followed twice. */
    Steps *way = &flood->work->path;
    way->count = 0;
    uint32_t goal = 0;
    while (!goal) {
        const uint32_t *known = slots_at(job, &flood->goal_of, state);
        if (!known || !VEC_PUSH(job, way, (Step){.to = state})) return 0;
        State next = *known ? NO_STATE : flood_onward(job, flood, state);
        if (!job_ok(job)) return 0;
        if (next == NO_STATE)
            goal = *known ? *known
                          : target_arrival(target, flood->swept
                                                       ? state
                                                       : metric_space_place(&flood->space, state))
                                    ->index +
                                1;
        state = next;
    }
    for (size_t i = 0; i < way->count; i++)
        *slots_find(&flood->goal_of, way->items[i].to) = goal;
    return goal - 1;
}
