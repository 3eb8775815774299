/* Paths and ranges under `keys`, by one tile sweep for each set of keys that the mover can gather.
 * Keys are never lost, so the sets are swept from the smallest up, and each is seeded where the
 * smaller ones took a key. It declines where the best-first search over States is the better. */
#include "plan/planner.h"

/* Past these, it pays to drop dominated states, as the best-first search does. */
enum { MAX_KEY_LAYERS = 4096, MAX_KEY_SPOTS = 1024 };

/* A place where the mover takes some keys. */
typedef struct {
    Place place;
    uint64_t keys;
} KeySpot;

/* A cheapest way to a place, and the last leg of it. */
typedef struct Pickup {
    Place place;
    double total;
    const struct Pickup *before; /* where the leg begins, in a layer that has been swept; or NULL */
    size_t first, end;           /* the leg's steps, last first */
} Pickup;

/* The world for a mover with one set of keys, and the ways into it. */
typedef struct {
    Metric *metric; /* held */
    VEC(Pickup) pickups;
} KeyLayer;

typedef struct {
    Sweep sweep;    /* of the layer in hand */
    Metric *metric; /* with every door open that has a key */
    Tree *tree;     /* of a range, or NULL */
    VEC(KeySpot) spots;
    VEC(KeyLayer) layers;
    Keys by_held; /* the layers' indexes */
    Steps seeds, legs;
    Pickup best; /* the cheapest arrival at a goal, with its fee */
    Outcome outcome;
} KeySearch;

static void key_search_free(KeySearch *search) {
    VEC_EACH (layer, &search->layers) {
        shared_drop(layer->metric);
        mem_free(layer->pickups.items);
    }
    mem_free(search->layers.items);
    mem_free(search->spots.items);
    mem_free(search->seeds.items);
    mem_free(search->legs.items);
    keys_free(&search->by_held);
}

/* The functions below that give a bool give false to decline, or if the job failed. */

static bool key_search_find_spots(KeySearch *search) {
    Job *job = search->sweep.job;
    Metric *metric = search->metric;
    Point size = metric->traits.footprint;
    const Sites *keys = metric->locks->keys;
    if (keys->list.count * (size_t)(size.x * size.y) > MAX_KEY_SPOTS) return false;
    VEC_EACH (key, &keys->list) {
        for (int64_t i = 0; i < size.x * size.y; i++) {
            Point point = key->point;
            if (!metric_shift(metric, &point, -(i % size.x), -(i / size.x), 0)) continue;
            KeySpot spot = {metric_stand(job, metric, point),
                            metric_keys_in(metric, box_of(point))};
            if (spot.place != NO_PLACE) (void)VEC_PUSH(job, &search->spots, spot);
        }
    }
    return job_ok(job);
}

static Pickup *layer_pickup_at(const KeyLayer *layer, Place place) {
    for (size_t i = 0; i < layer->pickups.count; i++) {
        if (layer->pickups.items[i].place == place) return &layer->pickups.items[i];
    }
    return NULL;
}

/* Reads the leg to a pickup back from the sweep of a layer. */
static bool key_search_trace(KeySearch *search, const KeyLayer *layer, Pickup *pickup) {
    pickup->first = search->legs.count;
    Place place = sweep_list_leg(&search->sweep, pickup->place, &search->legs);
    pickup->end = search->legs.count;
    pickup->before = layer_pickup_at(layer, place);
    return pickup->before != NULL;
}

/* Seeds the layer for some keys, if this is the cheapest way to the place so far. `from` is the
 * layer that was swept last, or NULL for the start. */
static bool key_search_offer(KeySearch *search, const KeyLayer *from, uint64_t held,
                             Pickup pickup) {
    Job *job = search->sweep.job;
    uint32_t index = keys_add(job, &search->by_held, (Key){&held, sizeof held, 0});
    if (index >= MAX_KEY_LAYERS || !VEC_EXTEND(job, &search->layers, index + 1)) return false;
    KeyLayer *layer = &search->layers.items[index];
    if (!layer->metric)
        layer->metric = metric_holding(job, search->metric, held, from ? from->metric : NULL);
    /* A layer with more keys has not been swept, so no `before` points into its pickups yet. */
    assert(!from || __builtin_popcountll(held) > __builtin_popcountll(from->metric->held));
    Pickup *old = layer_pickup_at(layer, pickup.place);
    if (old && old->total <= pickup.total) return true;
    if (from && !search->tree && !key_search_trace(search, from, &pickup)) return false;
    if (old) *old = pickup;
    return (old || VEC_PUSH(job, &layer->pickups, pickup)) && job_ok(job);
}

/* Whether a path through a pickup may yet be the best. */
static bool key_search_wants(const KeySearch *search, const Pickup *pickup) {
    const Sweep *sweep = &search->sweep;
    double least =
        pickup->total + (sweep->target ? target_estimate(sweep->target, pickup->place) : 0);
    return least < search->best.total && fits_budget(least * (1 - 2 * TOLERANCE), sweep->max_cost);
}

/* Sweeps from the seeds, and gives the cheapest arrival at a goal. */
static bool key_search_sweep(KeySearch *search, Metric *metric, Pickup *arrival) {
    Sweep *sweep = &search->sweep;
    sweep->metric = metric;
    sweep->seeds = search->seeds.items;
    sweep->seed_count = search->seeds.count;
    if (!job_ok(sweep->job) || sweep_search(sweep) != ATTEMPT_DONE) return false;
    outcome_add(&search->outcome, &sweep->outcome);
    *arrival = (Pickup){sweep->end, .total = INFINITY};
    if (sweep->end != NO_PLACE)
        arrival->total =
            sweep_total(sweep, sweep->end) + target_arrival(sweep->target, sweep->end)->cost;
    return true;
}

/* Lowers the totals of a range to those of the last sweep. */
static bool key_search_merge_range(KeySearch *search) {
    const Sweep *sweep = &search->sweep;
    Tree *tree = search->tree;
    for (size_t page = 0; page < sweep->work->pages.list.count; page++) {
        Keyed reached[TILE_CELLS];
        for (size_t i = sweep_reached(sweep, page, reached); i-- > 0;) {
            Place place = reached[i].item;
            if (reached[i].key >= tree->totals[place] * (1 - 0x1p-48)) continue;
            tree->totals[place] = reached[i].key;
            tree->parents[place] = sweep_parent(sweep->job, sweep, place);
        }
        if (!job_ok(sweep->job) || !job_work(sweep->job, TILE_SIDE)) return false;
    }
    return true;
}

/* Sweeps a layer, and seeds those that it leads to. A sweep that stops at a goal has settled every
 * key from which a cheaper path might go on. */
static bool key_search_explore(KeySearch *search, KeyLayer layer) {
    Sweep *sweep = &search->sweep;
    search->seeds.count = 0;
    VEC_EACH (pickup, &layer.pickups) {
        if (key_search_wants(search, pickup))
            (void)VEC_PUSH(sweep->job, &search->seeds,
                           (Step){pickup->total, pickup->place, VIA_NOTHING});
    }
    if (search->seeds.count == 0) return job_ok(sweep->job);
    Pickup arrival;
    if (!key_search_sweep(search, layer.metric, &arrival) ||
        (search->tree && !key_search_merge_range(search)))
        return false;
    if (arrival.total < search->best.total) {
        if (!key_search_trace(search, &layer, &arrival)) return false;
        search->best = arrival;
        sweep->max_cost = min_double(sweep->max_cost, arrival.total);
    }
    uint64_t held = layer.metric->held;
    VEC_EACH (spot, &search->spots) {
        Pickup pickup = {spot->place, .total = sweep_total(sweep, spot->place)};
        if (spot->keys & ~held && key_search_wants(search, &pickup) &&
            !key_search_offer(search, &layer, held | spot->keys, pickup))
            return false;
    }
    return true;
}

static bool key_search_run(KeySearch *search, Place start) {
    Metric *metric = search->metric;
    uint64_t held = metric_keys_in(metric, box_of(world_point(metric->world, start)));
    search->best.total = INFINITY;
    if (!key_search_find_spots(search) ||
        !key_search_offer(search, NULL, held, (Pickup){.place = start}))
        return false;
    /* No path beats that of a mover with every key, so one that equals it ends the search. Its
     * total is -1 until it is worth a sweep to find, and 0 if that sweep finds nothing. */
    Pickup ideal = {.total = -1};
    size_t swept = 0;
    for (int keys = 0; swept < search->layers.count && search->best.total > ideal.total; keys++) {
        for (size_t i = 0; i < search->layers.count; i++) {
            if (__builtin_popcountll(search->layers.items[i].metric->held) != keys) continue;
            if (!key_search_explore(search, search->layers.items[i])) return false;
            swept++;
        }
        if (ideal.total >= 0 || !search->best.place || swept + 1 >= search->layers.count) continue;
        search->seeds.items[0] = (Step){0, start, VIA_NOTHING};
        search->seeds.count = 1;
        if (!key_search_sweep(search, metric, &ideal) || !ideal.place) ideal.total = 0;
    }
    return job_ok(search->sweep.job);
}

Attempt key_layers_path(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    Job *job = target->job;
    /* A seed does not tell how many steps led to it, so they could not settle ties. */
    if (target->bounds.has_zero_costs) return ATTEMPT_DECLINED;
    ON_EXIT(key_search_free)
    KeySearch search = {{job, work, .max_cost = max_cost, .weight = 1, .target = target,
                         .reads_totals = true, .reads_steps = true},
                        target->metric,
                        .outcome = {.status = STATUS_NO_PATH, .algorithm = "sweeps"}};
    bool done = key_search_run(&search, target->start);
    *outcome = search.outcome;
    if (!done || search.best.place == NO_PLACE) return job_attempt(job, done);
    Steps *path = &work->path;
    path->count = 0;
    for (const Pickup *leg = &search.best; leg->before; leg = leg->before) {
        for (size_t i = leg->first; i < leg->end; i++)
            (void)VEC_PUSH(job, path, search.legs.items[i]);
    }
    (void)VEC_PUSH(job, path, (Step){0, target->start, VIA_NOTHING});
    steps_reverse(path);
    outcome->status = STATUS_FOUND;
    outcome->total = steps_total(path);
    outcome->steps = (int64_t)path->count - 1;
    return job_attempt(job, true);
}

void key_layers_range(Job *job, Tree *tree) {
    /* The answer is as large as the map, which a range that covers less of it does not pay for. */
    enum { CELLS_FOR_ONE_REACHED = 64 };
    World *world = tree->metric->world;
    double side = 2 * tree->method.max_cost / metric_bounds(tree->metric).typical;
    if (side * side * CELLS_FOR_ONE_REACHED < (double)world_open_count(world) ||
        !grid_read_rest(job, &world->grid) || !world_is_loaded(world))
        return;
    size_t limit = world_place_limit(world);
    tree->totals = mem_alloc(job, limit, sizeof *tree->totals);
    tree->parents = mem_alloc(job, limit, sizeof *tree->parents);
    for (size_t i = 0; tree->totals && i < limit; i++)
        tree->totals[i] = INFINITY;
    ON_EXIT(key_search_free)
    KeySearch search = {{job, pool_take(job, tree->pool), .max_cost = tree->method.max_cost,
                         .weight = 1, .reads_totals = true, .reads_steps = true},
                        tree->metric,
                        .tree = tree};
    bool done = job_ok(job) && key_search_run(&search, tree->seeds->to);
    pool_give(tree->pool, search.sweep.work);
    if (done) return;
    mem_free(tree->totals);
    mem_free(tree->parents);
    tree->totals = NULL;
    tree->parents = NULL;
}
