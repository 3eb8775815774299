#include "plan/key_layers.h"

/* Past these, it pays to drop dominated states, as the best-first search does. */
enum { MAX_KEY_LAYERS = 4096, MAX_KEY_SPOTS = 1024 };

/* A place where the mover takes some keys. */
typedef struct {
    Place place;
    uint64_t keys;
} KeySpot;

/* A cheapest way to a place, and the last leg of it. Indexes count from 1, and 0 is none. */
typedef struct {
    Place place;
    double total;
    uint32_t next;     /* in its layer */
    uint32_t before;   /* the pickup where the leg begins */
    size_t first, end; /* the leg's steps, last first */
} Pickup;

typedef struct {
    uint64_t held;
    uint32_t pickups; /* the first of those that seed it */
    Metric *metric;   /* held */
} KeyLayer;

typedef struct {
    Sweep sweep;    /* of the layer in hand */
    Metric *metric; /* with every door open that has a key */
    Tree *tree;     /* of a range, or NULL */
    VEC(KeySpot) spots;
    VEC(KeyLayer) layers;
    Keys by_held; /* the layers' indexes */
    VEC(Pickup) pickups;
    Steps seeds, legs;
    Pickup best; /* the cheapest arrival at a goal, with its fee */
    Outcome outcome;
} KeySearch;

static bool key_search_find_spots(KeySearch *search) {
    Job *job = search->sweep.job;
    Metric *metric = search->metric;
    Point size = metric->traits.footprint;
    const Sites *keys = metric->locks->keys;
    if (keys->list.count * (size_t)(size.x * size.y) > MAX_KEY_SPOTS) return false;
    VEC_EACH (key, &keys->list) {
        for (int64_t i = 0; i < size.x * size.y; i++) {
            Point point = key->point;
            Place place = metric_shift(metric, &point, -(i % size.x), -(i / size.x), 0)
                              ? metric_stand(job, metric, point)
                              : NO_PLACE;
            if (place != NO_PLACE)
                (void)VEC_PUSH(job, &search->spots,
                               (KeySpot){place, metric_keys_at(metric, point)});
        }
    }
    return true;
}

/* Reads the leg to a pickup back from the sweep of a layer. False if that cannot be done. */
static bool key_search_trace(KeySearch *search, uint32_t pickups, Pickup *pickup) {
    Job *job = search->sweep.job;
    Place place = pickup->place;
    pickup->first = search->legs.count;
    for (Step step; (step = sweep_parent(job, &search->sweep, place)).to != NO_STATE;
         place = step.to) {
        uint32_t via =
            step.via < MAX_MOVES ? (uint32_t)search->metric->moves->list[step.via].back : step.via;
        if (!VEC_PUSH(job, &search->legs, (Step){step.cost, place, via}) || !job_work(job, 1))
            return false;
    }
    pickup->end = search->legs.count;
    while (pickups && search->pickups.items[pickups - 1].place != place)
        pickups = search->pickups.items[pickups - 1].next;
    pickup->before = pickups;
    return pickups != 0;
}

/* Seeds the layer for some keys, if this is the cheapest way to the place so far. `from` is the
 * layer that was swept last, or has no metric for the start. False to decline. */
static bool key_search_offer(KeySearch *search, KeyLayer from, uint64_t held, Pickup pickup) {
    Job *job = search->sweep.job;
    uint32_t index = keys_add(job, &search->by_held, (Key){&held, sizeof held, 0});
    if (index >= MAX_KEY_LAYERS || !VEC_RESERVE(job, &search->layers, 1)) return false;
    KeyLayer *layer = &search->layers.items[index];
    if (index == search->layers.count) {
        *layer = (KeyLayer){held, 0, metric_holding(job, search->metric, held, from.metric)};
        search->layers.count++;
    }
    uint32_t old = layer->pickups;
    while (old && search->pickups.items[old - 1].place != pickup.place)
        old = search->pickups.items[old - 1].next;
    if (old && search->pickups.items[old - 1].total <= pickup.total) return true;
    if (from.metric && !search->tree && !key_search_trace(search, from.pickups, &pickup))
        return false;
    pickup.next = old ? search->pickups.items[old - 1].next : layer->pickups;
    if (old)
        search->pickups.items[old - 1] = pickup;
    else if (VEC_PUSH(job, &search->pickups, pickup))
        layer->pickups = (uint32_t)search->pickups.count;
    return job_ok(job);
}

/* Whether a path with this total at a place may yet be the best. */
static bool key_search_wants(const KeySearch *search, Place place, double total) {
    const Sweep *sweep = &search->sweep;
    double least = total + (sweep->target ? target_estimate(sweep->target, place) : 0);
    return least < search->best.total && fits_budget(least * (1 - 2 * TOLERANCE), sweep->max_cost);
}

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

/* A sweep that stops at a goal has settled every key from which a cheaper path might go on. */
static bool key_search_sweep(KeySearch *search, KeyLayer layer) {
    Sweep *sweep = &search->sweep;
    search->seeds.count = 0;
    for (uint32_t at = layer.pickups; at; at = search->pickups.items[at - 1].next) {
        const Pickup *pickup = &search->pickups.items[at - 1];
        if (key_search_wants(search, pickup->place, pickup->total))
            (void)VEC_PUSH(sweep->job, &search->seeds,
                           (Step){pickup->total, pickup->place, VIA_NOTHING});
    }
    if (search->seeds.count == 0 || !job_ok(sweep->job)) return job_ok(sweep->job);
    sweep->metric = layer.metric;
    sweep->seeds = search->seeds.items;
    sweep->seed_count = search->seeds.count;
    if (sweep_search(sweep) != ATTEMPT_DONE || (search->tree && !key_search_merge_range(search)))
        return false;
    search->outcome.expanded += sweep->outcome.expanded;
    search->outcome.work += sweep->outcome.work;
    search->outcome.stale_pops += sweep->outcome.stale_pops;
    if (sweep->outcome.max_open > search->outcome.max_open)
        search->outcome.max_open = sweep->outcome.max_open;
    Pickup end = {sweep->end, .total = INFINITY};
    if (end.place != NO_PLACE)
        end.total = sweep_total(sweep, end.place) + target_arrival(sweep->target, end.place)->cost;
    if (end.total < search->best.total) {
        if (!key_search_trace(search, layer.pickups, &end)) return false;
        search->best = end;
        sweep->max_cost = min_double(sweep->max_cost, end.total);
    }
    VEC_EACH (spot, &search->spots) {
        Pickup pickup = {spot->place, .total = sweep_total(sweep, spot->place)};
        if (spot->keys & ~layer.held && key_search_wants(search, pickup.place, pickup.total) &&
            !key_search_offer(search, layer, layer.held | spot->keys, pickup))
            return false;
    }
    return true;
}

/* The least that a path could cost if the mover had every key, or 0 if that is not known. */
static double key_search_floor(KeySearch *search, Place start) {
    Sweep *sweep = &search->sweep;
    Step seed = {0, start, VIA_NOTHING};
    sweep->metric = search->metric;
    sweep->seeds = &seed;
    sweep->seed_count = 1;
    bool found = sweep_search(sweep) == ATTEMPT_DONE && sweep->end != NO_PLACE;
    sweep->seeds = NULL;
    return found ? sweep_total(sweep, sweep->end) + target_arrival(sweep->target, sweep->end)->cost
                 : 0;
}

static Attempt key_search_run(KeySearch *search, Place start) {
    const Metric *metric = search->metric;
    search->best.total = INFINITY;
    bool sound = key_search_find_spots(search) &&
                 key_search_offer(search, (KeyLayer){0},
                                  metric_keys_at(metric, world_point(metric->world, start)),
                                  (Pickup){.place = start});
    double floor = -1;
    size_t swept = 0;
    for (int count = 0; sound && swept < search->layers.count && search->best.total > floor;
         count++) {
        for (size_t i = 0; sound && i < search->layers.count; i++) {
            if (__builtin_popcountll(search->layers.items[i].held) != count) continue;
            sound = key_search_sweep(search, search->layers.items[i]);
            swept++;
        }
        if (sound && floor < 0 && search->best.place != NO_PLACE &&
            swept + 1 < search->layers.count)
            floor = key_search_floor(search, start);
    }
    return job_attempt(search->sweep.job, sound);
}

static void key_search_free(KeySearch *search) {
    VEC_EACH (layer, &search->layers)
        shared_drop(layer->metric);
    mem_free(search->layers.items);
    mem_free(search->spots.items);
    mem_free(search->pickups.items);
    mem_free(search->seeds.items);
    mem_free(search->legs.items);
    keys_free(&search->by_held);
}

Attempt key_layers_path(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    Job *job = target->job;
    /* A seed does not tell how many steps led to it, so they could not settle ties. */
    if (target->bounds.has_zero_costs) return ATTEMPT_DECLINED;
    KeySearch search = {{job, work, .max_cost = max_cost, .weight = 1, .target = target,
                         .reads_totals = true, .reads_steps = true},
                        target->metric,
                        .outcome = {.status = STATUS_NO_PATH, .algorithm = "sweeps"}};
    Attempt attempt = key_search_run(&search, target->start);
    Steps *path = &work->path;
    if (attempt == ATTEMPT_DONE && search.best.place != NO_PLACE) {
        path->count = 0;
        for (const Pickup *leg = &search.best; leg->before;
             leg = &search.pickups.items[leg->before - 1]) {
            for (size_t i = leg->first; i < leg->end; i++)
                (void)VEC_PUSH(job, path, search.legs.items[i]);
        }
        (void)VEC_PUSH(job, path, (Step){0, target->start, VIA_NOTHING});
        steps_reverse(path);
        search.outcome.status = STATUS_FOUND;
        search.outcome.total = steps_total(path);
        search.outcome.steps = (int64_t)path->count - 1;
    }
    *outcome = search.outcome;
    key_search_free(&search);
    return job_attempt(job, attempt == ATTEMPT_DONE);
}

Attempt key_layers_range(Job *job, Tree *tree) {
    /* The answer is as large as the map, which a range that covers less of it does not pay for. */
    enum { CELLS_FOR_ONE_REACHED = 64 };
    World *world = tree->metric->world;
    double side = 2 * tree->method.max_cost / metric_bounds(tree->metric).typical;
    if (side * side * CELLS_FOR_ONE_REACHED < (double)world_open_count(world) ||
        !grid_read_rest(job, &world->grid) || !world_is_loaded(world))
        return job_attempt(job, false);
    size_t limit = world_place_limit(world);
    tree->totals = mem_alloc(job, limit, sizeof *tree->totals);
    tree->parents = mem_alloc(job, limit, sizeof *tree->parents);
    for (size_t i = 0; tree->totals && i < limit; i++)
        tree->totals[i] = INFINITY;
    KeySearch search = {{job, pool_take(job, tree->pool), .max_cost = tree->method.max_cost,
                         .weight = 1, .reads_totals = true, .reads_steps = true},
                        tree->metric,
                        .tree = tree};
    Attempt attempt = job_ok(job) ? key_search_run(&search, tree->seeds->to) : ATTEMPT_FAILED;
    pool_give(tree->pool, search.sweep.work);
    key_search_free(&search);
    if (attempt == ATTEMPT_DONE) return attempt;
    mem_free(tree->totals);
    mem_free(tree->parents);
    tree->totals = NULL;
    tree->parents = NULL;
    return attempt;
}
