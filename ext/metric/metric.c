#include "metric/metric.h"

/* A metric that is no overlay owns these, and its overlays point to them. */
typedef struct {
    Metric metric;
    Moves moves;
    Shortcuts shortcuts;
} BaseMetric;

/* Empties a slot of the metric's pages. */
static void metric_release(Metric *metric, Prices **slot) {
    if (*slot && (*slot)->owner == metric) {
        metric->compiled_size -= (*slot)->size;
        prices_free(*slot);
    }
    *slot = NULL;
}

static void metric_clear(void *object) {
    Metric *metric = object;
    for (size_t i = 0; i < metric->pages.count; i++) {
        for (size_t at = 0; metric->pages.items[i] && at < METRIC_PAGE; at++)
            metric_release(metric, &metric->pages.items[i][at]);
        mem_free(metric->pages.items[i]);
    }
    mem_free(metric->pages.items);
    if (!metric->base) mem_free(metric->shortcuts->list.items);
    if (!metric->changed) {
        slots_free(&metric->marked);
        shared_drop(metric->avoid);
        shared_drop(metric->extra);
        shared_drop(metric->locks);
    }
    rules_drop(&metric->rules);
    void *held[] = {metric->index, metric->changed, metric->like, metric->older, metric->base};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        shared_drop(held[i]);
}

size_t metric_size(const Metric *metric) {
    size_t size = mem_size(metric) + mem_size(metric->pages.items) + metric->compiled_size;
    if (!metric->base) size += mem_size(metric->shortcuts->list.items);
    if (metric->older) size += metric_size(metric->older);
    return metric->index ? size + metric->index->size(metric->index) : size;
}

Metric *metric_new(Job *job, World *world, const Rules *rules) {
    BaseMetric *base = shared_new(job, sizeof *base, metric_clear);
    if (!base) return NULL;
    Metric *metric = &base->metric;
    metric->world = world;
    metric->rules = *rules;
    metric->traits = traits_of(rules);
    metric->held = EVERY_KEY;
    rules_hold(rules);
    moves_init(&base->moves, rules);
    metric->moves = &base->moves;
    metric->steps = distance_of_moves(&metric->rules, metric->moves, true);
    metric->lengths = distance_of_moves(&metric->rules, metric->moves, false);
    metric->shortcuts = &base->shortcuts;
    shortcuts_find(job, &base->shortcuts, &metric->lengths);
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

bool metric_tiles_near(Job *job, const Metric *metric, Point point, int64_t steps,
                       TileNumbers *tiles) {
    Grid *grid = &metric->world->grid;
    Box boxes[4];
    for (int i = metric_boxes_within(metric, box_of(point), steps, boxes); i-- > 0;) {
        /* For a very large box it is quicker to look at every tile, once all have been read. */
        bool scans = false;
        BOX_EACH_PART(part, boxes[i]) {
            scans = !grid->read_tile && box_tile_count(boxes[i]) > 4 * (double)grid->tiles.count;
            if (scans || !job_ok(job) || !job_work(job, 1)) break;
            uint32_t tile = grid_reach(job, grid, part.low) / TILE_CELLS;
            if (tile) (void)VEC_PUSH(job, tiles, tile);
        }
        for (uint32_t tile = 1; scans && tile < grid->tiles.count && job_work(job, 1); tile++) {
            if (!box_is_empty(box_intersection(boxes[i], tile_box(grid->tiles.items[tile]))))
                (void)VEC_PUSH(job, tiles, tile);
        }
    }
    return job_ok(job);
}

/* The boxes that a mover covers within so many steps of a box. Gives how many. */
static int metric_footprints(const Metric *metric, Box box, int64_t steps, Box parts[4]) {
    box.high = box_from(box.high, metric->traits.footprint).high;
    return metric_boxes_within(metric, box, steps, parts);
}

/* Whether the steps of some cell of a box depend on one of the sites. Takes NULL. */
static bool metric_reads(const Metric *metric, const Sites *sites, Box box) {
    if (!sites) return false;
    Box parts[4];
    for (int i = metric_footprints(metric, box, metric->moves->reach, parts); i-- > 0;) {
        if (sites_meet(sites, parts[i])) return true;
    }
    return false;
}

/* The names, as bits, of the doors or keys that a mover covers within so many steps of a box. */
static uint64_t metric_names(const Metric *metric, const Sites *sites, Box box, int64_t steps) {
    uint64_t names = 0;
    Box parts[4];
    for (int i = metric_footprints(metric, box, steps, parts); i-- > 0;) {
        BoxWalk walk = sites_in(sites, parts[i]);
        for (const Site *site; (site = box_walk_next(&walk));)
            names |= site->cost == NO_KEY ? 0 : (uint64_t)1 << (int)site->cost;
    }
    return names;
}

uint64_t metric_keys_in(const Metric *metric, Box box) {
    return metric_has_keys(metric) ? metric_names(metric, metric->locks->keys, box, 0) : 0;
}

bool metric_admits_start(const Metric *metric, Point point) {
    return !metric_has_keys(metric) ||
           !(metric_names(metric, metric->locks->doors, box_of(point), 0) &
             ~metric_keys_in(metric, box_of(point)));
}

bool metric_alters(const Metric *metric, Box box) {
    return metric_reads(metric, metric->avoid, box) || metric_reads(metric, metric->extra, box) ||
           (metric->locks && metric_reads(metric, metric->locks->doors, box));
}

/* An overlay that so far is the same as its base. It holds the base, and so borrows its lists. */
static Metric *metric_derive(Job *job, Metric *base, Sites *changed) {
    Metric *metric = shared_new(job, sizeof *metric, metric_clear);
    if (!metric) return NULL;
    size_t first = offsetof(Metric, world);
    memcpy((char *)metric + first, (const char *)base + first, sizeof *metric - first);
    metric->base = shared_hold(base);
    metric->changed = shared_hold(changed);
    rules_hold(&metric->rules);
    return metric;
}

Metric *metric_overlay(Job *job, Metric *base, Sites *avoid, Sites *extra, Locks *locks) {
    assert(!base->base);
    Metric *metric = metric_derive(job, base, NULL);
    if (!metric) return NULL;
    metric->avoid = shared_hold(avoid);
    metric->extra = shared_hold(extra);
    metric->locks = shared_hold(locks);
    Sites *lists[] = {avoid, extra, locks ? locks->doors : NULL};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!lists[i] || !sites_index(job, lists[i]) || !metric->world->is_graph) continue;
        VEC_EACH (site, &lists[i]->list) {
            uint32_t *mark = slots_at(job, &metric->marked, (Place)site->point.x);
            if (mark) *mark = 1;
        }
    }
    return shared_finish(job, metric);
}

Sites *metric_avoided_under(Job *job, const Metric *metric, const Site *starts, size_t count) {
    Sites *under = NULL;
    for (size_t n = 0; metric->avoid && n < count && job_ok(job) && job_work(job, 1); n++) {
        Box parts[4];
        for (int i = metric_footprints(metric, box_of(starts[n].point), 0, parts); i-- > 0;) {
            BoxWalk walk = sites_in(metric->avoid, parts[i]);
            for (const Site *site; (site = box_walk_next(&walk));) {
                if (!under) under = sites_new(job);
                if (under) (void)VEC_PUSH(job, &under->list, *site);
            }
        }
    }
    if (under) sites_index(job, under);
    return shared_finish(job, under);
}

Metric *metric_spare(Job *job, Metric *metric, Point start) {
    assert(!metric->spared);
    AUTO_DROP Sites *spared = metric_avoided_under(job, metric, &(Site){start, 0}, 1);
    if (!spared) return job_ok(job) ? shared_hold(metric) : NULL;
    Metric *layer = metric_derive(job, metric, spared);
    if (layer) layer->spared = spared;
    return layer;
}

Metric *metric_holding(Job *job, Metric *metric, uint64_t held, Metric *like) {
    assert(metric->held == EVERY_KEY && (!like || like->base == metric));
    Metric *layer = metric_derive(job, metric, metric->locks->doors);
    if (!layer) return NULL;
    layer->held = held;
    layer->like = shared_hold(like);
    return layer;
}

/* Another metric that prices the steps of a box just as this overlay does, and so can lend it its
 * Prices; or NULL. */
static Metric *metric_lender(const Metric *metric, Box box) {
    Metric *base = metric->base;
    if (!metric->changed) return metric_alters(metric, box) ? NULL : base;
    if (metric->changed == metric->spared)
        return metric_reads(metric, metric->spared, box) ? NULL : base;
    uint64_t doors = metric_names(metric, metric->locks->doors, box, metric->moves->reach);
    if (!(doors & ~metric->held)) return base;
    return metric->like && !(doors & (metric->held ^ metric->like->held)) ? metric->like : NULL;
}

static Prices **metric_slot(Job *job, Metric *metric, size_t at) {
    if (!VEC_EXTEND(job, &metric->pages, at / METRIC_PAGE + 1)) return NULL;
    Prices ***page = &metric->pages.items[at / METRIC_PAGE];
    if (!*page) {
        *page = mem_zeroed(job, METRIC_PAGE, sizeof(Prices *));
        metric->compiled_size += mem_size(*page);
    }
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
    Prices *prices = job_work(job, TILE_SIDE) ? prices_compile(job, metric, tile, direction) : NULL;
    if (prices) metric->compiled_size += prices->size;
    return *slot = prices;
}

Metric *metric_for_helper(Job *job, const Metric *metric) {
    assert(world_is_loaded(metric->world) && !metric->changed);
    AUTO_DROP Metric *base = metric->base ? metric_for_helper(job, metric->base) : NULL;
    if (!job_ok(job)) return NULL;
    Metric *copy = base ? metric_overlay(job, base, metric->avoid, metric->extra, metric->locks)
                        : metric_new(job, metric->world, &metric->rules);
    for (size_t i = 0; copy && i < metric->pages.count; i++) {
        Prices **slot = metric->pages.items[i] ? metric_slot(job, copy, i * METRIC_PAGE) : NULL;
        if (slot) memcpy(slot, metric->pages.items[i], METRIC_PAGE * sizeof(Prices *));
    }
    return shared_finish(job, copy);
}

int metric_boxes_reading(const Metric *metric, Point point, Box parts[4]) {
    int64_t more = metric->rules.size - 1;
    Box box = {{coordinate_add(point.x, -more), coordinate_add(point.y, -more), point.z}, point};
    return metric_boxes_within(metric, box, metric->moves->reach, parts);
}

void metric_forget(Metric *metric, Point point) {
    assert(!metric->base);
    /* Its own tile may borrow the grid's costs, wherever the seams are. */
    Box boxes[5] = {box_of(point)};
    for (int i = 1 + metric_boxes_reading(metric, point, boxes + 1); i-- > 0;) {
        if (metric->index) metric->index->forget(metric->index, boxes[i]);
        BOX_EACH_PART(part, boxes[i]) {
            size_t at = (size_t)grid_find(&metric->world->grid, part.low) / TILE_CELLS * 2;
            Prices **page = metric_page(metric, at);
            if (!page) continue;
            metric_release(metric, &page[at % METRIC_PAGE + OUT]);
            metric_release(metric, &page[at % METRIC_PAGE + IN]);
        }
    }
}
