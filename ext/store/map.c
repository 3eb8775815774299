#include "store/map.h"

#include "store/sides.h"

#include <stdlib.h>

static void cached_map_clear(void *object) {
    CachedMap *cached = object;
    shared_drop(cached->terrain);
    shared_drop(cached->costs);
    seek_free(&cached->seek);
}

/* Most calls read nothing, so the loader begins only when it is needed. */
static Loader *map_loader(Job *job, Map *map) {
    if (!map->loading) {
        map->loading = true;
        loader_begin(&map->loader, job, map->store, map->source, map->reading, map->costs);
    }
    return job_ok(job) ? &map->loader : NULL;
}

static bool map_read_block(Job *job, void *reader, Grid *grid, Box block) {
    Map *map = reader;
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    loader->seek = &map->cached->seek;
    if (!loader_read_block(loader, grid, block)) map->cached->broken = true;
    return job_ok(job);
}

static CachedMap *map_load(Job *job, Map *map, const Scope *scope, bool whole) {
    const Reading *reading = map->reading;
    Bookmark *mark = map->entry->bookmark;
    if (mark && !bookmark_restart(job, mark, scope, map->source)) return NULL;
    Loader *loader = map_loader(job, map);
    CachedMap *cached = loader ? shared_new(job, sizeof *cached, cached_map_clear) : NULL;
    if (!cached) return NULL;
    cached->costs = shared_hold(map->costs);
    cached->by_rows = loader->axes.by_rows;
    if (map->source->ordinary && reading->min_cost && !whole)
        cached->seek = seek_find(job, map->source, &loader->axes, reading->where);
    cached->terrain = terrain_new(job, reading->heights);
    if (!cached->terrain) return shared_finish(job, cached);

    Grid *grid = &cached->terrain->grid;
    if (cached->seek.index && !cached->seek.cast) {
        grid->read_block = map_read_block;
        grid->survey = (Survey){.box = EMPTY_BOX, .lowest = loader->least, .highest = COST_WALL};
    } else if (loader_read_all(loader, grid)) {
        if (mark) mark->load_steps = map->store->scan_steps;
        terrain_finish(job, cached->terrain);
    }
    return shared_finish(job, cached);
}

/* The distinct cells among the changes that the grid has read, for mem_free. */
static Edit *map_list_edits(Job *job, const Grid *grid, const Point *changes, size_t *count) {
    Edit *edits = mem_alloc(job, *count, sizeof *edits);
    if (!edits) return NULL;
    for (size_t i = 0; i < *count; i++)
        edits[i] = (Edit){.point = changes[i]};
    qsort(edits, *count, sizeof *edits, point_order);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (kept > 0 && point_equal(edits[kept - 1].point, edits[i].point)) continue;
        if (!grid->read_block || grid_find(grid, edits[i].point) != NO_CELL)
            edits[kept++] = edits[i];
    }
    *count = kept;
    return edits;
}

static bool map_apply(Job *job, Map *map, CachedMap *cached, Edit *edits, size_t count) {
    Bookmark *mark = map->entry->bookmark;
    size_t rows = cached->terrain->grid.survey.rows;
    Loader *loader = bookmark_worth_seeking(mark, rows, count) ? map_loader(job, map) : NULL;
    if (!loader) return false;
    if (!cached->seek.index)
        cached->seek = seek_find(job, map->source, &loader->axes, map->reading->where);
    loader->seek = &cached->seek;
    return cached->seek.index && loader_read_edits(loader, mark, rows, edits, count) &&
           terrain_edit(job, &cached->terrain, edits, count);
}

/* Reads again the cells that changed. False if the map must be read anew. */
static bool map_patch(Job *job, Map *map, const Scope *scope, CachedMap *cached) {
    const Grid *grid = &cached->terrain->grid;
    Changes changes = {0};
    bool patched = bookmark_advance(job, map->entry->bookmark, scope, map->source,
                                    grid->survey.rows, &changes);
    if (patched && changes.count > 0) {
        /* A grid that is read in parts cannot be copied, so one that is in use is left alone. */
        bool in_use =
            cached->shared.holders > 1 || (grid->read_block && cached->terrain->shared.holders > 1);
        Edit *edits = in_use ? NULL : map_list_edits(job, grid, changes.items, &changes.count);
        patched = edits && map_apply(job, map, cached, edits, changes.count);
        mem_free(edits);
    }
    mem_free(changes.items);
    return patched;
}

/* Whether the cached map can serve this call, edits aside. */
static bool map_suits(const Job *job, const Map *map, CachedMap *cached, bool whole) {
    if (cached->broken || !costs_equal(cached->costs, map->costs)) return false;
    shared_drop(cached->costs);
    cached->costs = shared_hold(map->costs);
    /* One that is read in parts starts afresh before it can outgrow the limit. */
    const Grid *grid = &cached->terrain->grid;
    return !grid->read_block || (!whole && grid_size(grid) < job->memory->limit / 4);
}

bool map_open(Job *job, Scope *scope, const char *name, const Reading *reading, bool whole,
              Map *map) {
    map->store = scope->store;
    map->reading = reading;
    map->entry = NULL;
    map->cached = NULL;
    map->terrain = NULL;
    map->loading = false;
    map->costs = sides_costs(job, scope, reading);
    const Binding *binding = job_ok(job) ? scope_bind(job, scope, name) : NULL;
    if (!binding) return false;
    map->source = binding->source;

    Holds holds = reading->heights ? HOLDS_CELLS_AND_HEIGHTS : HOLDS_CELLS;
    ChangeLog *log = change_log_open(job, scope, binding, reading);
    if (!job_ok(job)) return false;
    CacheKey key = store_key(holds, binding->source, reading);
    Entry *entry = map->entry = log ? bookmark_entry(job, &map->store->cache, key, log)
                                    : store_entry(job, scope, binding, reading, holds);
    if (!entry) return false;

    if (entry->data && (!map_suits(job, map, entry->data, whole) ||
                        (log && !map_patch(job, map, scope, entry->data))))
        entry_set(entry, NULL);
    if (!entry->data && job_ok(job)) {
        entry_set(entry, map_load(job, map, scope, whole));
        entry->loads++;
    }
    if (!entry->data) return false;
    map->cached = shared_hold(entry->data);
    map->terrain = map->cached->terrain;
    map->outer_reader = map->terrain->grid.reader;
    map->terrain->grid.reader = map;
    return true;
}

void map_close(Map *map) {
    if (map->terrain) map->terrain->grid.reader = map->outer_reader;
    if (map->loading) loader_end(&map->loader);
    if (map->cached && map->cached->broken) entry_set(map->entry, NULL);
    shared_drop(map->cached);
    shared_drop(map->costs);
    cache_release(&map->store->cache, map->entry);
}
