/* Finding a map in the cache, and deciding whether to use it as it is, patch it or read it anew. */
#include "store/blocks/rows.h"
#include "store/graph/edge_table.h"
#include "store/stored/map.h"
#include "store/table/side_tables.h"

static void cached_map_clear(void *object) {
    CachedMap *cached = object;
    shared_drop(cached->indexed);
    shared_drop(cached->codec);
    shared_drop(cached->costs);
    shared_drop(cached->edge_table);
    shared_drop(cached->stored);
    log_cursor_free(&cached->cursor);
    kept_finalize(&cached->stamps.query);
    seek_free(&cached->seek);
    mem_free((void *)cached->value.bytes);
}

static Attempt value_open(Job *job, Map *map) {
    if (!map_begin_grid(job, map, false)) return ATTEMPT_FAILED;
    Loader *loader = &map->loader;
    loader->grid = map_grid(map);
    loader->scan.rows = 1;
    if (!block_value_put(loader, map->value) || !loader_fill_missing(loader, EVERYWHERE))
        return ATTEMPT_FAILED;
    grid_finish(loader->grid);
    if (!block_check_mask(job, map->reading, loader->grid, map->source->name))
        return ATTEMPT_FAILED;
    /* If there is no room to copy the value, its map serves only this call. */
    map->cached->value = *map->value;
    map->cached->value.bytes = mem_copy(job, map->value->bytes, map->value->size);
    job_clear_over_limit(job);
    return job_attempt(job, true);
}

static const TileSource from_value = {.open = value_open};

/* NULL if the source declines, or the job fails. `log` is NULL unless the table is tracked. */
static CachedMap *map_load_from(Job *job, Map *map, ChangeLog *log, const TileSource *from) {
    AUTO_DROP CachedMap *cached =
        job_ok(job) ? shared_new(job, sizeof *cached, cached_map_clear) : NULL;
    if (!cached || (log && !log_cursor_begin(job, &cached->cursor, log, map->scope, map->reading)))
        return NULL;
    cached->from = from;
    cached->costs = shared_hold(map->costs);
    cached->serial = ++job->host->clock;
    map->cached = cached;
    Attempt attempt = from->open(job, map);
    map->cached = NULL;
    return attempt == ATTEMPT_DONE ? shared_hold(cached) : NULL;
}

static CachedMap *map_load(Job *job, Map *map, ChangeLog *log) {
    if (map->value) return map_load_from(job, map, NULL, &from_value);
    bool graph = map->reading->kind == KIND_GRAPH;
    const TileSource *stored = graph ? &from_edge_index : &from_index;
    CachedMap *cached = log ? map_load_from(job, map, log, stored) : NULL;
    return cached ? cached : map_load_from(job, map, log, graph ? &from_edge_table : &from_table);
}

/* Whether map->cached can serve this call, once it is patched. */
static bool map_suits(Job *job, Map *map, const ChangeLog *log) {
    CachedMap *cached = map->cached;
    if (cached->cursor.log != log) {
        /* The schema has changed, and may have a better index. */
        map->entry->seek_steps = 0;
        return false;
    }
    if (cached->broken || map->scope->indexing || !costs_equal(cached->costs, map->costs) ||
        (cached->stamps.seen && !map_check_stamps(job, map)))
        return false;
    /* With the same object, the next comparison is quick. */
    shared_drop(cached->costs);
    cached->costs = shared_hold(map->costs);
    /* A grid that is read lazily starts afresh before it can outgrow max_memory. */
    const Grid *grid = map_grid(map);
    return !grid->read_tile ||
           ((!map->needs_all || grid->read_rest) && grid_size(grid) < job->memory->limit / 4);
}

/* Makes the data of map->entry up to date. */
static bool map_refresh(Job *job, Map *map, ChangeLog *log) {
    Entry *entry = map->entry;
    map->cached = entry->data;
    bool serves =
        map->cached && map_suits(job, map, log) && (!log || map->cached->from->patch(job, map));
    map->cached = NULL;
    if (!serves) entry_set(entry, NULL);
    if (!serves && job_ok(job)) {
        entry_set(entry, map_load(job, map, log));
        entry->loads++;
    }
    CachedMap *cached = entry->data;
    if (!cached) return false;
    const Scope *scope = map->scope;
    cached->broken |= scope->indexing;
    /* Inside a write transaction every call must look at the log, and a lazy grid keeps growing. */
    bool settled =
        !cached->broken && !scope->writes.writing && world_is_loaded(&cached->indexed->world);
    cached->checked_in = settled ? scope->id : 0;
    return true;
}

/* Sets map->entry to the table's, with its data up to date. */
static bool map_find_table(Job *job, Map *map, const char *name) {
    const ReadOptions *reading = map->reading;
    Scope *scope = map->scope;
    const Binding *binding = map->binding = scope_bind(job, scope, name);
    if (!binding) return false;
    map->source = binding->source;
    /* A tracked graph may come in two forms: see store/graph/edge_table.h. */
    bool by_name = reading->kind == KIND_GRAPH && map->needs_all;
    CacheKey key = store_key(NULL, binding->source, reading, reading->heights || by_name);

    /* A join opens the same map for each of its rows. */
    Entry *newest = map->scope->store->cache.newest;
    const CachedMap *cached = newest ? entry_map(newest) : NULL;
    if (cached && cached->checked_in == scope->id && cache_key_alike(&newest->key, &key)) {
        map->entry = shared_hold(newest);
        return true;
    }
    AUTO_DROP ChangeLog *log = change_log_open(job, scope, binding, reading);
    if (!job_ok(job)) return false;
    if (by_name && !log) key = store_key(NULL, binding->source, reading, false);
    /* A log shows rollbacks too, so with one a map is kept even inside a write transaction. */
    map->entry = log ? cache_take(job, &map->scope->store->cache, &key)
                     : store_entry(job, scope, binding, reading, key);
    return map->entry && map_refresh(job, map, log);
}

/* The entry for the value's map. Values are compared byte for byte, and only the latest few are
 * kept, since a program may pass a new one for every frame. */
static Entry *map_value_entry(Job *job, Map *map) {
    enum { MAX_KEPT_VALUES = 8 };
    Cache *cache = &map->scope->store->cache;
    CacheKey key = store_key(NULL, NULL, map->reading, map->reading->heights);
    key.scope = map->reading->keeps_tables ? 0 : map->scope->id;
    map->scope->has_entries |= key.scope != 0;
    int kept = 0;
    for (Entry *entry = cache->newest; entry; entry = entry->older) {
        const CachedMap *cached = entry->key.source ? NULL : entry->data;
        if (!cached) continue;
        if (entry->key.scope == key.scope && cache_key_alike(&entry->key, &key) &&
            cached->value.bytes && value_identical(&cached->value, map->value))
            return cache_touch(cache, entry);
        if (++kept < MAX_KEPT_VALUES) continue;
        if (entry->shared.holders == 1) cache_remove(cache, entry);
        break;
    }
    return cache_add(job, cache, &key);
}

bool source_is_value(Job *job, Scope *scope, const Value *source) {
    enum { LONGEST_ODD_NAME = 64 };
    if (source->type != SQLITE_TEXT) return source->type == SQLITE_BLOB;
    if (!memchr(source->bytes, '\n', source->size) && !memchr(source->bytes, '\r', source->size) &&
        !json_cells_begin(source) && strncmp(source->bytes, "\xef\xbb\xbf[", 4) != 0)
        return false;
    /* A short one may also be a table's name. To look takes as long as to read a small map. */
    if (source->size > LONGEST_ODD_NAME || strlen(source->bytes) != source->size) return true;
    AUTO_DROP Source *table = source_find(job, &scope->store->catalog, source->bytes);
    return !table;
}

/* Rent or buy: a fully loaded grid is quicker to search, so the rest of a stored one is read once
 * its calls may have lost as much time as that takes. */
static bool map_should_complete(const Job *job, const Map *map) {
    /* A call loses the time of reading one tile for each so many that the grid has. */
    enum { TILES_FOR_ONE_LOST = 12 };
    CachedMap *cached = map->cached;
    const Grid *grid = map_grid(map);
    if (!cached->stored || !grid->read_tile || map->scope->indexing) return false;
    cached->tiles_read += 1 + (double)grid->tiles.count / TILES_FOR_ONE_LOST;
    return cached->tiles_read >= cached->stored->part.tile_count &&
           stored_grid_fits(job, cached->stored);
}

static bool map_begin(Job *job, Scope *scope, const ReadOptions *reading, Map *map) {
    /* The loader is large, and most calls never begin it. */
    memset(map, 0, offsetof(Map, loader));
    map->scope = scope;
    map->reading = reading;
    map->costs = side_costs(job, scope, reading);
    return job_ok(job);
}

/* Takes the data of map->entry for this call. */
static bool map_take(Job *job, Map *map) {
    map->cached = shared_hold(map->entry->data);
    map->indexed = map->cached->indexed;
    map->codec = map->cached->codec;
    map->outer_reader = map_grid(map)->reader;
    map_grid(map)->reader = map;
    if (!map_should_complete(job, map)) return true;
    /* Prices that were compiled beside unread tiles are slower to search, so they go. */
    while (indexed_world_shrink(map->indexed)) {
    }
    return map_complete(job, map);
}

bool map_open(Job *job, Scope *scope, const char *name, const ReadOptions *reading, bool needs_all,
              Map *map) {
    if (!map_begin(job, scope, reading, map)) return false;
    map->needs_all = needs_all;
    return map_find_table(job, map, name) && map_take(job, map);
}

bool map_open_value(Job *job, Scope *scope, const Value *source, const ReadOptions *reading,
                    Map *map) {
    if (!map_begin(job, scope, reading, map)) return false;
    map->source = &value_source;
    map->value = source;
    map->entry = map_value_entry(job, map);
    return map->entry && map_refresh(job, map, NULL) && map_take(job, map);
}

void map_close(Map *map) {
    if (map->indexed) map->indexed->world.grid.reader = map->outer_reader;
    if (map->loading) loader_end(&map->loader);
    if (map->cached && map->cached->broken) entry_set(map->entry, NULL);
    shared_drop(map->cached);
    shared_drop(map->costs);
    cache_release(&map->scope->store->cache, map->entry);
}

bool maps_shrink(Store *store) {
    for (const Entry *entry = store->cache.oldest; entry; entry = entry->newer) {
        CachedMap *cached = entry_map(entry);
        if (cached && indexed_world_shrink(cached->indexed)) return true;
        if (!cached || !cached->value.bytes) continue;
        /* The map then serves only the calls that are under way. */
        mem_free((void *)cached->value.bytes);
        cached->value.bytes = NULL;
        cached->broken = true;
        return true;
    }
    return false;
}
