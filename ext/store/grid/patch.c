/* Bringing a cached grid up to date from its table's change log. */
#include "store/grid/tile_sources.h"

static size_t patch_map_rows(const Map *map) {
    const Grid *grid = map_grid(map);
    return map->cached->stored && grid->read_tile ? map->cached->stored->rows : grid->stats.rows;
}

/* Keeps the changed cells whose tiles have been read. A stored tile is read first, since it would
 * otherwise bring the old cell later. */
static bool patch_drop_unread(Job *job, Map *map, Changes *changes) {
    Grid *grid = map_grid(map);
    if (!grid->read_tile) return true;
    size_t kept = 0;
    grid->reader = map;
    for (size_t i = 0; i < changes->count && job_ok(job) && !map->cached->broken; i++) {
        Point point = changes->items[i];
        Place place = map->cached->stored ? grid_reach(job, grid, point) : grid_find(grid, point);
        if (!grid->read_tile || (place != NO_PLACE && !grid_tile(grid, place)->unread))
            changes->items[kept++] = point;
    }
    grid->reader = NULL;
    changes->count = kept;
    return job_ok(job) && !map->cached->broken;
}

/* False, with no error, once it is cheaper to read the whole map. */
static bool patch_read_cells(Job *job, Map *map, const Changes *changes, Edits *edits) {
    LogCursor *cursor = map->entry->log_cursor;
    size_t rows = patch_map_rows(map);
    for (size_t i = 0; i < changes->count; i++) {
        Loader *loader = log_cursor_worth_seeking(cursor, rows, changes->count - i)
                             ? map_loader(job, map)
                             : NULL;
        if (loader && !loader->seek->index)
            map->cached->seek = seek_find(job, map->source, &loader->axes, map->reading->where);
        if (!loader || !loader->seek->index ||
            !VEC_PUSH(job, edits, (Edit){changes->items[i], 0, 0}) ||
            !loader_read_cell(loader, map->cached->serial, &edits->items[i]))
            return false;
        cursor->seek_steps = map->store->scan_steps;
    }
    return true;
}

static bool patch_apply(Job *job, Map *map, const Edits *edits) {
    if (!indexed_world_edit(job, &map->cached->indexed, edits->items, edits->count)) return false;
    Grid *grid = map_grid(map);
    VEC_EACH (edit, edits)
        grid->min_cost = fmin(grid->min_cost, edit->cost);
    return true;
}

bool patch_from_log(Job *job, Map *map) {
    Changes changes = {0};
    Edits edits = {0};
    bool patched = log_cursor_advance(job, map->entry->log_cursor, map->scope, map->source,
                                      patch_map_rows(map), &changes);
    if (patched && changes.count > 0) {
        /* With another holder, an outer call is searching the grid, which must not change. */
        patched = map->cached->shared.holders == 1 && patch_drop_unread(job, map, &changes) &&
                  patch_read_cells(job, map, &changes, &edits) && patch_apply(job, map, &edits);
    }
    mem_free(changes.items);
    mem_free(edits.items);
    return patched;
}
