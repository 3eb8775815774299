#include "store/map.h"

#include "store/graph/network.h"
#include "store/grid/extent.h"
#include "store/table/side_tables.h"

#include <assert.h>

/* A row costs a few times as much by tiles as in one scan. So once a share of the tiles has been
 * read, the rest are read at once, unless they prove to be far more than was thought. */
enum { FEWEST_TILES_FOR_ESTIMATE = 16, TILES_SHARE = 12, MAX_TILES_FACTOR = 32 };

/* What a tile may come to, with all that is derived from it, and room to spare. */
enum { ROOMY_TILE_BYTES = 128 * TILE_CELLS };

/* What a stored tile may come to when it is read, likewise. */
enum { ROOMY_STORED_BYTES = 64 * TILE_CELLS };

static void cached_map_clear(void *object) {
    CachedMap *cached = object;
    shared_drop(cached->indexed);
    shared_drop(cached->codec);
    shared_drop(cached->costs);
    shared_drop(cached->positions);
    shared_drop(cached->stored);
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

static bool grid_any_cell(const Grid *grid, Point *cell) {
    for (size_t number = 1; number < grid->tiles.count; number++) {
        const Tile *tile = grid->tiles.items[number];
        MASK_EACH (at, &tile->present) {
            *cell = tile_point(tile, at);
            return true;
        }
    }
    return false;
}

/* Reads all the rest, if the search has gone far enough for that to pay. */
static bool map_read_rest(Job *job, CachedMap *cached, Loader *loader, Grid *grid) {
    if (cached->tiles_read < FEWEST_TILES_FOR_ESTIMATE || grid->stats.rows == 0) return false;
    Point cell;
    if (cached->tiles_in_all == 0 && grid_any_cell(grid, &cell))
        cached->tiles_in_all = extent_estimate(loader, cell);
    if (!job_ok(job) || cached->tiles_read * TILES_SHARE < cached->tiles_in_all ||
        cached->tiles_in_all * ROOMY_TILE_BYTES > (double)job->memory->limit)
        return false;
    double most_tiles = cached->tiles_read * MAX_TILES_FACTOR;
    cached->tiles_in_all = 2 * most_tiles;
    return loader_read_rest(loader, grid, (size_t)most_tiles);
}

/* The tiles that are unread have not changed since they were stored, so the table can stand in for
 * an index that proves damaged. */
static bool map_read_stored(Job *job, Map *map, Grid *grid, const Point *corner) {
    CachedMap *cached = map->cached;
    if (corner ? stored_map_read_tile(job, cached->stored, grid, cached->codec, *corner)
               : stored_map_read_rest(job, cached->stored, grid, cached->codec))
        return true;
    /* But not during a patch, which must see each cell change. */
    Loader *loader = !map->indexed ? NULL : map_loader(job, map);
    if (loader) {
        loader->codec = cached->codec;
        if (loader_fill_unread(loader, grid)) return true;
    }
    cached->broken = true;
    return false;
}

bool map_complete(Job *job, Map *map) {
    Grid *grid = &map->indexed->world.grid;
    return !map->cached->stored || !grid->read_tile || map_read_stored(job, map, grid, NULL);
}

static bool map_read_tile(Job *job, void *reader, Grid *grid, Point corner) {
    enum { EMPTY_TILES_ALLOWED = 256 };
    Map *map = reader;
    assert(map);
    CachedMap *cached = map->cached;
    /* Only a grid that is whole can pass over empty space. */
    if (cached->stored) {
        bool strays =
            grid->tiles.count > 2 * (size_t)cached->stored->part.tile_count + EMPTY_TILES_ALLOWED;
        return map_read_stored(job, map, grid, strays ? NULL : &corner);
    }
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    loader->codec = cached->codec;
    loader->seek = &cached->seek;
    if (!map_read_rest(job, cached, loader, grid) && job_ok(job) &&
        !loader_read_tile(loader, grid, corner))
        cached->broken = true;
    cached->tiles_read++;
    return job_ok(job);
}

static bool map_load_grid(Job *job, Map *map, const Scope *scope, bool whole, CachedMap *cached) {
    const ReadOptions *reading = map->reading;
    LogCursor *mark = map->entry->log_cursor;
    if (mark && !log_cursor_restart(job, mark, scope, map->source)) return false;
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    if (map->source->ordinary && read_options_allows_parts(reading) && !whole)
        cached->seek = seek_find(job, map->source, &loader->axes, reading->where);
    loader->codec = cached->codec = codec_new(job, reading, loader->axes.by_rows, cached->serial);
    cached->indexed = indexed_world_of_grid(job, reading->heights);
    if (!job_ok(job)) return false;

    Grid *grid = &cached->indexed->world.grid;
    if (cached->seek.index && !cached->seek.cast) {
        grid->read_tile = map_read_tile;
        grid->min_cost = loader->least;
    } else if (loader_read_all(loader, grid)) {
        if (mark) mark->load_steps = map->store->scan_steps;
        grid_finish(grid);
    }
    return job_ok(job);
}

/* The changed cells that the grid has read. It first reads a stored tile that holds one. */
static Edit *map_list_edits(Job *job, const CachedMap *cached, Changes *changes) {
    Grid *grid = &cached->indexed->world.grid;
    Edit *edits = mem_alloc(job, changes->count, sizeof *edits);
    size_t kept = 0;
    for (size_t i = 0; edits && i < changes->count && job_ok(job) && !cached->broken; i++) {
        Point point = changes->items[i];
        Place place = cached->stored ? grid_reach(job, grid, point) : grid_find(grid, point);
        if (!grid->read_tile || (place != NO_PLACE && !grid_tile(grid, place)->unread))
            edits[kept++] = (Edit){.point = point};
    }
    changes->count = kept;
    if (job_ok(job) && !cached->broken) return edits;
    mem_free(edits);
    return NULL;
}

static size_t cached_rows(const CachedMap *cached) {
    const Grid *grid = &cached->indexed->world.grid;
    return cached->stored && grid->read_tile ? cached->stored->rows : grid->stats.rows;
}

static bool map_apply(Job *job, Map *map, CachedMap *cached, Edit *edits, size_t count) {
    LogCursor *mark = map->entry->log_cursor;
    size_t rows = cached_rows(cached);
    Loader *loader = log_cursor_worth_seeking(mark, rows, count) ? map_loader(job, map) : NULL;
    if (!loader) return false;
    if (!cached->seek.index)
        cached->seek = seek_find(job, map->source, &loader->axes, map->reading->where);
    loader->codec = cached->codec;
    loader->seek = &cached->seek;
    if (!cached->seek.index ||
        !loader_read_edits(loader, cached->serial, mark, rows, edits, count) ||
        !indexed_world_edit(job, &cached->indexed, edits, count))
        return false;
    Grid *grid = &cached->indexed->world.grid;
    for (size_t i = 0; i < count; i++)
        grid->min_cost = fmin(grid->min_cost, edits[i].cost);
    return true;
}

/* Reads again the cells that changed. False if the map must be read anew. */
static bool map_patch(Job *job, Map *map, const Scope *scope, CachedMap *cached) {
    Changes changes = {0};
    bool patched = log_cursor_advance(job, map->entry->log_cursor, scope, map->source,
                                      cached_rows(cached), &changes);
    /* A call that this one runs inside must keep the terrain that it has. */
    if (patched && changes.count > 0 && (patched = cached->shared.holders == 1)) {
        map->cached = cached;
        cached->indexed->world.grid.reader = map;
        Edit *edits = map_list_edits(job, cached, &changes);
        cached->indexed->world.grid.reader = NULL;
        map->cached = NULL;
        patched = edits && map_apply(job, map, cached, edits, changes.count);
        mem_free(edits);
    }
    mem_free(changes.items);
    /* It is for the table alone to say whether a bad row is an error. */
    if (cached->stored && job->code == SQLITE_ERROR) job_clear_error(job);
    if (cached->stored) job_clear_over_limit(job);
    return patched;
}

/* From the stored index, if it has one that can be brought up to date. */
static bool map_load_stored(Job *job, Map *map, const Scope *scope, CachedMap *cached) {
    Loader *loader = map_loader(job, map);
    const StoredMap *stored = cached->stored = loader ? stored_map_open(job, loader) : NULL;
    if (!stored || stored->least < loader->least) return false;
    cached->codec = codec_new(job, map->reading, loader->axes.by_rows, cached->serial);
    cached->indexed = indexed_world_of_grid(job, map->reading->heights);
    if (!job_ok(job)) return false;
    memcpy(cached->codec->lattice.axes, stored->axes, sizeof stored->axes);
    Grid *grid = &cached->indexed->world.grid;
    grid->read_tile = map_read_tile;
    /* Searches take the same course as on the table. With no open cell, any promise is true. */
    bool promised = read_options_allows_parts(map->reading) || !cost_is_open(stored->least);
    grid->min_cost = promised ? loader->least : stored->least;
    return log_cursor_rewind(job, map->entry->log_cursor, stored->part.position) &&
           map_patch(job, map, scope, cached);
}

static CachedMap *cached_map_new(Job *job, const Map *map) {
    CachedMap *cached = job_ok(job) ? shared_new(job, sizeof *cached, cached_map_clear) : NULL;
    if (!cached) return NULL;
    cached->costs = shared_hold(map->costs);
    cached->serial = ++map->store->catalog.clock;
    return cached;
}

static CachedMap *map_load(Job *job, Map *map, const Scope *scope, bool whole) {
    CachedMap *cached = cached_map_new(job, map);
    if (cached && map->entry->log_cursor) {
        if (map_load_stored(job, map, scope, cached)) return cached;
        shared_drop(cached);
        cached = cached_map_new(job, map);
    }
    if (!cached) return NULL;
    if (map->reading->kind == KIND_GRAPH)
        network_load(job, map, cached);
    else
        map_load_grid(job, map, scope, whole, cached);
    return shared_finish(job, cached);
}

/* A grid that is whole is quicker to search. So a stored one is read to its end once its calls may
 * have lost as much time as that takes. */
static bool map_should_complete(const Job *job, CachedMap *cached) {
    const Grid *grid = &cached->indexed->world.grid;
    if (!cached->stored || !grid->read_tile) return false;
    double tiles = cached->stored->part.tile_count;
    cached->tiles_read += 1 + (double)grid->tiles.count / TILES_SHARE;
    return cached->tiles_read >= tiles && tiles * ROOMY_STORED_BYTES <= (double)job->memory->limit;
}

/* Whether the cached map can serve this call, edits aside. */
static bool map_suits(Job *job, const Map *map, const Scope *scope, const Binding *binding,
                      bool whole) {
    CachedMap *cached = map->entry->data;
    if (cached->broken || scope->indexing || !costs_equal(cached->costs, map->costs) ||
        (cached->stored && !stored_map_is_current(job, cached->stored, scope, binding)))
        return false;
    shared_drop(cached->costs);
    cached->costs = shared_hold(map->costs);
    /* One that is read in parts starts afresh before it can outgrow the limit. */
    const Grid *grid = &cached->indexed->world.grid;
    return !grid->read_tile ||
           ((!whole || cached->stored) && grid_size(grid) < job->memory->limit / 4);
}

/* A join opens the same map for each of its rows. */
static Entry *map_entry_again(const Scope *scope, const CacheKey *key) {
    Entry *entry = scope->store->cache.newest;
    const CachedMap *cached = entry && entry->key.holds == HOLDS_MAP ? entry->data : NULL;
    return cached && cached->true_in == scope->id && cache_key_alike(&entry->key, key) ? entry
                                                                                       : NULL;
}

/* Takes the map's entry, and makes its data true. */
static bool map_refresh(Job *job, Map *map, Scope *scope, const Binding *binding,
                        const CacheKey *key, bool whole) {
    const ReadOptions *reading = map->reading;
    bool locates = false;
    ChangeLog *log = reading->kind == KIND_GRAPH
                         ? NULL
                         : change_log_open(job, scope, binding, reading, &locates);
    if (!job_ok(job)) return false;
    Entry *entry = map->entry =
        log ? log_cursor_entry(job, &map->store->cache, *key, log, locates ? (int)reading->kind : 0)
            : store_entry(job, scope, binding, reading, *key);
    if (!entry) return false;

    if (entry->data && (!map_suits(job, map, scope, binding, whole) ||
                        (log && !map_patch(job, map, scope, entry->data))))
        entry_set(entry, NULL);
    if (!entry->data && job_ok(job)) {
        entry_set(entry, map_load(job, map, scope, whole));
        entry->loads++;
    }
    CachedMap *cached = entry->data;
    if (!cached) return false;
    cached->broken |= scope->indexing;
    /* Inside a transaction the log must be looked at by every call. */
    bool settled =
        !cached->broken && !scope->writes.writing && world_is_loaded(&cached->indexed->world);
    cached->true_in = settled ? scope->id : 0;
    return true;
}

bool map_open(Job *job, Scope *scope, const char *name, const ReadOptions *reading, bool whole,
              Map *map) {
    map->store = scope->store;
    map->reading = reading;
    map->entry = NULL;
    map->cached = NULL;
    map->indexed = NULL;
    map->edge_rows = 0;
    map->loading = false;
    map->costs = side_costs(job, scope, reading);
    const Binding *binding = job_ok(job) ? scope_bind(job, scope, name) : NULL;
    if (!binding) return false;
    map->source = binding->source;

    CacheKey key = store_key(HOLDS_MAP, binding->source, reading, reading->heights);
    map->entry = shared_hold(map_entry_again(scope, &key));
    if (!map->entry && !map_refresh(job, map, scope, binding, &key, whole)) return false;
    map->cached = shared_hold(map->entry->data);
    map->indexed = map->cached->indexed;
    map->codec = map->cached->codec;
    map->outer_reader = map->indexed->world.grid.reader;
    map->indexed->world.grid.reader = map;
    if (scope->indexing || !map_should_complete(job, map->cached)) return true;
    /* Prices are better compiled when all their neighbours are known. */
    while (indexed_world_shrink(map->indexed)) {
    }
    return map_complete(job, map);
}

void map_close(Map *map) {
    if (map->indexed) map->indexed->world.grid.reader = map->outer_reader;
    if (map->loading) loader_end(&map->loader);
    if (map->cached && map->cached->broken) entry_set(map->entry, NULL);
    shared_drop(map->cached);
    shared_drop(map->costs);
    cache_release(&map->store->cache, map->entry);
}

LocationText map_shown(Job *job, const Map *map, Point point) {
    LocationText shown = {""};
    Axes axes;
    if (map->codec->kind != KIND_GRAPH) {
        return read_options_axes(job, map->reading, map->source, &axes)
                   ? axes_shown(&axes, map->codec, point)
                   : shown;
    }
    Digits digits;
    Value name = codec_value(map->codec, point, 0, &digits);
    sqlite3_snprintf(sizeof shown.text, shown.text, "%s", value_shown(&name).text);
    return shown;
}

bool maps_shrink(Store *store) {
    for (const Entry *entry = store->cache.oldest; entry; entry = entry->newer) {
        const CachedMap *cached = entry->key.holds == HOLDS_MAP ? entry->data : NULL;
        if (cached && indexed_world_shrink(cached->indexed)) return true;
    }
    return false;
}
