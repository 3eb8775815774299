#include "store/grid/tile_sources.h"

/* It is for the table alone to say whether a bad row is an error, or the map too large. */
static bool index_patch(Job *job, Map *map) {
    bool patched = patch_from_log(job, map);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    return patched;
}

static Attempt index_open(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    Loader *loader = map->entry->log_cursor ? map_loader(job, map) : NULL;
    const StoredMap *stored = cached->stored = loader ? stored_map_open(job, loader) : NULL;
    if (!stored || stored->least < loader->least || !map_begin_grid(job, map, true))
        return job_attempt(job, false);
    cached->block_shape = stored->block_shape;
    memcpy(cached->codec->lattice.axes, stored->axes, sizeof stored->axes);
    /* Under "min_cost" the heuristic stays the user's, so that a search runs as on the table. */
    Grid *grid = map_grid(map);
    if (!read_options_allows_parts(map->reading)) {
        if (cost_is_open(stored->least)) grid->min_cost = stored->least;
        if (stored->has_stats) grid->stats = stored->stats;
        grid->counted = stored->has_stats;
    }
    bool patched = log_cursor_rewind(job, map->entry->log_cursor, stored->part.position) &&
                   index_patch(job, map);
    return job_attempt(job, patched);
}

static bool index_is_current(Job *job, Map *map) {
    return stored_map_is_current(job, map->cached->stored, map->scope, map->binding);
}

/* Unread tiles have not changed since they were stored, so the table can stand in for a damaged
 * index. During a patch it cannot, since the patch must see each cell's old cost. */
static bool index_fall_back(Job *job, Map *map) {
    Loader *loader = map->indexed ? map_loader(job, map) : NULL;
    if (loader && loader_read_all(loader, map_grid(map))) return true;
    map->cached->broken = true;
    return false;
}

static bool index_read_rest(Job *job, Map *map) {
    return stored_map_read_rest(job, map->cached->stored, map_grid(map), map->cached->codec) ||
           index_fall_back(job, map);
}

static bool index_read_tile(Job *job, Map *map, Point corner) {
    enum { MAX_EMPTY_TILES = 256 };
    CachedMap *cached = map->cached;
    Grid *grid = map_grid(map);
    /* A walk over empty space makes a tile at each step, until the grid is fully loaded. */
    if (grid->tiles.count > 2 * (size_t)cached->stored->part.tile_count + MAX_EMPTY_TILES)
        return index_read_rest(job, map);
    return stored_map_read_tile(job, cached->stored, grid, cached->codec, corner) ||
           index_fall_back(job, map);
}

const TileSource from_index = {index_open, index_is_current, index_patch, index_read_tile,
                               index_read_rest};
