#include "metric/metric.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Metric metric;
    Moves moves;
    Shortcuts shortcuts;
} BaseMetric;

static void metric_clear(void *object) {
    Metric *metric = object;
    for (size_t i = 0; i < metric->pages.count; i++) {
        Prices **page = metric->pages.items[i];
        for (size_t at = 0; page && at < METRIC_PAGE; at++) {
            if (page[at] && page[at]->owner == metric) prices_free(page[at], metric->moves);
        }
        mem_free(page);
    }
    mem_free(metric->pages.items);
    if (!metric->base) mem_free(metric->shortcuts->list.items);
    slots_free(&metric->marked);
    shared_drop(metric->index);
    rules_drop(&metric->rules);
    shared_drop(metric->avoid);
    shared_drop(metric->extra);
    shared_drop(metric->spared);
    shared_drop(metric->locks);
    shared_drop(metric->like);
    shared_drop(metric->older);
    shared_drop(metric->base);
}

size_t metric_size(const Metric *metric) {
    size_t size = mem_size(metric) + mem_size(metric->pages.items);
    if (!metric->base) size += mem_size(metric->shortcuts->list.items);
    if (metric->older) size += metric_size(metric->older);
    if (metric->index) size += metric->index->size(metric->index);
    for (size_t i = 0; i < metric->pages.count; i++) {
        Prices *const *page = metric->pages.items[i];
        size += mem_size(page);
        for (size_t at = 0; page && at < METRIC_PAGE; at++) {
            if (page[at] && page[at]->owner == metric) size += prices_size(page[at], metric->moves);
        }
    }
    return size;
}

Metric *metric_new(Job *job, World *world, const Rules *rules) {
    BaseMetric *base = shared_new(job, sizeof *base, metric_clear);
    if (!base) return NULL;
    Metric *metric = &base->metric;
    metric->world = world;
    metric->rules = *rules;
    metric->traits = traits_of(rules);
    rules_hold(rules);
    moves_init(&base->moves, rules);
    metric->moves = &base->moves;
    metric->steps = distance_of_steps(&metric->rules);
    metric->lengths = distance_of_lengths(&metric->rules, metric->moves);
    metric->cheapest_crossing = INFINITY;
    for (size_t i = 0; rules->crossings && i < rules->crossings->forward.count; i++) {
        const Link *link = &rules->crossings->forward.items[i];
        double length = distance_between(&metric->lengths, link->from, link->to);
        if (length > 0)
            metric->cheapest_crossing = min_double(metric->cheapest_crossing, link->cost / length);
    }
    metric->shortcuts = &base->shortcuts;
    shortcuts_find(job, &base->shortcuts, rules->links, &metric->lengths);
    return shared_finish(job, metric);
}

bool metric_adopt_rules(Metric *metric, const Rules *rules) {
    if (!rules_equal(&metric->rules, rules)) return false;
    if (metric->rules.links == rules->links && metric->rules.crossings == rules->crossings)
        return true;
    rules_hold(rules);
    rules_drop(&metric->rules);
    metric->rules = *rules;
    return true;
}

int metric_footprints(const Metric *metric, Box box, int64_t steps, Box parts[4]) {
    box.high.x = coordinate_add(box.high.x, metric->traits.footprint.x - 1);
    box.high.y = coordinate_add(box.high.y, metric->traits.footprint.y - 1);
    return metric_boxes_within(metric, box, steps, parts);
}

/* An overlay that so far is the same as its base. */
static Metric *metric_derive(Job *job, Metric *base) {
    Metric *metric = shared_new(job, sizeof *metric, metric_clear);
    if (!metric) return NULL;
    *metric = (Metric){metric->shared,
                       base->world,
                       base->rules,
                       base->traits,
                       base->moves,
                       base->shortcuts,
                       base->steps,
                       base->lengths,
                       base->cheapest_crossing,
                       shared_hold(base),
                       shared_hold(base->avoid),
                       shared_hold(base->extra),
                       shared_hold(base->spared),
                       shared_hold(base->locks),
                       .held = EVERY_KEY};
    rules_hold(&metric->rules);
    return metric;
}

static bool metric_mark(Job *job, Metric *metric, Sites *sites) {
    if (!sites) return true;
    for (size_t i = 0; metric->world->is_graph && i < sites->list.count; i++) {
        uint32_t *mark = slots_at(job, &metric->marked, (Place)sites->list.items[i].point.x);
        if (!mark) return false;
        *mark = 1;
    }
    return sites_index(job, sites);
}

Metric *metric_overlay(Job *job, Metric *base, Sites *avoid, Sites *extra, Locks *locks) {
    assert(!base->base);
    Metric *metric = metric_derive(job, base);
    if (!metric) return NULL;
    metric->avoid = shared_hold(avoid);
    metric->extra = shared_hold(extra);
    metric->locks = shared_hold(locks);
    if (metric_mark(job, metric, avoid) && metric_mark(job, metric, extra) && locks)
        metric_mark(job, metric, locks->doors);
    return shared_finish(job, metric);
}

Metric *metric_spare(Job *job, Metric *metric, Point start) {
    assert(!metric->spared);
    if (!metric->avoid) return shared_hold(metric);
    Box parts[4];
    Sites *spared = NULL;
    for (int i = metric_footprints(metric, box_of(start), 0, parts); i-- > 0;) {
        BoxWalk walk = sites_in(metric->avoid, parts[i]);
        for (const Site *site; (site = box_walk_next(&walk));) {
            if (!spared) spared = sites_new(job);
            if (spared) (void)VEC_PUSH(job, &spared->list, *site);
        }
    }
    if (!spared) return job_ok(job) ? shared_hold(metric) : NULL;
    Metric *layer = sites_index(job, spared) ? metric_derive(job, metric) : NULL;
    if (layer) layer->changed = layer->spared = shared_hold(spared);
    shared_drop(spared);
    return shared_finish(job, layer);
}

uint64_t metric_keys_at(const Metric *metric, Point point) {
    uint64_t found = 0;
    Box parts[4];
    for (int i = metric_footprints(metric, box_of(point), 0, parts); i-- > 0;) {
        BoxWalk walk = sites_in(metric->locks->keys, parts[i]);
        for (const Site *key; (key = box_walk_next(&walk));)
            found |= (uint64_t)1 << (int)key->cost;
    }
    return found;
}

Metric *metric_holding(Job *job, Metric *metric, uint64_t held, Metric *like) {
    Metric *layer = metric_derive(job, metric);
    if (!layer) return NULL;
    layer->held = held;
    layer->like = shared_hold(like);
    layer->changed = metric->locks->doors;
    return layer;
}

bool metric_admits_start(Job *job, Metric *metric, Place place) {
    if (!metric_has_keys(metric)) return true;
    Metric *layer = metric_holding(job, metric,
                                   metric_keys_at(metric, world_point(metric->world, place)), NULL);
    bool stands = layer && metric_stands(job, layer, place);
    shared_drop(layer);
    return stands;
}

/* Whether the steps of some cell of a box depend on one of the sites. */
static bool metric_reads(const Metric *metric, const Sites *sites, Box box) {
    Box parts[4];
    for (int i = sites ? metric_footprints(metric, box, metric->moves->reach, parts) : 0;
         i-- > 0;) {
        if (sites_meet(sites, parts[i])) return true;
    }
    return false;
}

bool metric_alters(const Metric *metric, Box box) {
    return metric_reads(metric, metric->avoid, box) || metric_reads(metric, metric->extra, box) ||
           (metric->locks && metric_reads(metric, metric->locks->doors, box));
}

/* Whether two metrics shut the same doors, of those that the steps of a box depend on. */
static bool metric_shuts_alike(const Metric *metric, const Metric *other, Box box) {
    Box parts[4];
    for (int i = metric->locks ? metric_footprints(metric, box, metric->moves->reach, parts) : 0;
         i-- > 0;) {
        BoxWalk walk = sites_in(metric->locks->doors, parts[i]);
        for (const Site *door; (door = box_walk_next(&walk));) {
            if (door_is_shut(door, metric->held) !=
                (other->locks && door_is_shut(door, other->held)))
                return false;
        }
    }
    return true;
}

/* A metric that prices a tile just as an overlay does, or NULL. */
static Metric *metric_lender(const Metric *metric, Box box) {
    const Metric *base = metric->base;
    if (base->base
            ? metric->spared != base->spared && metric_reads(metric, metric->spared, box)
            : metric_reads(metric, metric->avoid, box) || metric_reads(metric, metric->extra, box))
        return NULL;
    if (metric_shuts_alike(metric, base, box)) return metric->base;
    return metric->like && metric_shuts_alike(metric, metric->like, box) ? metric->like : NULL;
}

static Prices **metric_slot(Job *job, Metric *metric, size_t at) {
    while (metric->pages.count <= at / METRIC_PAGE) {
        if (!VEC_PUSH(job, &metric->pages, NULL)) return NULL;
    }
    Prices ***page = &metric->pages.items[at / METRIC_PAGE];
    if (!*page) *page = mem_zeroed(job, METRIC_PAGE, sizeof(Prices *));
    return *page ? *page + at % METRIC_PAGE : NULL;
}

const Prices *metric_compile(Job *job, Metric *metric, uint32_t tile, Direction direction) {
    assert(tile != 0);
    Grid *grid = &metric->world->grid;
    Prices **slot = metric_slot(job, metric, (size_t)tile * 2 + direction);
    if (!slot || !grid_read(job, grid, tile)) return NULL;
    Metric *lender = metric->base ? metric_lender(metric, tile_box(grid->tiles.items[tile])) : NULL;
    if (lender) {
        if (!metric_prices(job, lender, tile, direction)) return NULL;
        return *slot = metric_known(lender, tile, direction);
    }
    if (!job_work(job, TILE_SIDE)) return NULL;
    Prices *prices = prices_compile(job, metric, tile, direction);
    /* A call from a progress handler may have compiled it meanwhile. */
    if (prices && *slot) prices_free(prices, metric->moves);
    if (!*slot) *slot = prices;
    return prices ? *slot : NULL;
}

static void metric_borrow(Job *job, Metric *copy, const Metric *metric) {
    for (size_t i = 0; i < metric->pages.count; i++) {
        Prices **page = metric->pages.items[i];
        Prices **slot = page ? metric_slot(job, copy, i * METRIC_PAGE) : NULL;
        if (slot) memcpy(slot, page, METRIC_PAGE * sizeof(Prices *));
    }
}

Metric *metric_for_helper(Job *job, const Metric *metric) {
    assert(world_is_loaded(metric->world) && !metric->changed);
    const Metric *base = metric->base ? metric->base : metric;
    assert(!base->base);
    Metric *copy = metric_new(job, base->world, &base->rules);
    if (copy) metric_borrow(job, copy, base);
    if (!copy || metric == base) return shared_finish(job, copy);
    Metric *overlay = metric_overlay(job, copy, metric->avoid, metric->extra, metric->locks);
    shared_drop(copy);
    if (overlay) metric_borrow(job, overlay, metric);
    return shared_finish(job, overlay);
}

static void metric_forget_box(Metric *metric, Box box) {
    Point first = tile_corner(box.low);
    if (metric->index) metric->index->forget(metric->index, box);
    for (int64_t z = 0; z <= box.high.z - first.z; z++) {
        for (int64_t y = 0; y <= box.high.y - first.y; y += TILE_SIDE) {
            for (int64_t x = 0; x <= box.high.x - first.x; x += TILE_SIDE) {
                Point corner = {first.x + x, first.y + y, first.z + z};
                uint32_t tile = grid_find(&metric->world->grid, corner) / TILE_CELLS;
                for (Direction direction = OUT; direction <= IN; direction++) {
                    Prices *prices = metric_known(metric, tile, direction);
                    if (!prices) continue;
                    prices_free(prices, metric->moves);
                    size_t at = (size_t)tile * 2 + direction;
                    metric->pages.items[at / METRIC_PAGE][at % METRIC_PAGE] = NULL;
                }
            }
        }
    }
}

int metric_boxes_reading(const Metric *metric, Point point, Box parts[4]) {
    int64_t more = metric->rules.size - 1;
    Box box = {{coordinate_add(point.x, -more), coordinate_add(point.y, -more), point.z}, point};
    return metric_boxes_within(metric, box, metric->moves->reach, parts);
}

void metric_forget(Metric *metric, Point point) {
    Box parts[4];
    for (int i = metric_boxes_reading(metric, point, parts); i-- > 0;)
        metric_forget_box(metric, parts[i]);
    /* Its own tile may borrow the grid's costs, wherever the seams are. */
    metric_forget_box(metric, box_of(point));
}
