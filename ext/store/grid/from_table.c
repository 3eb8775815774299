#include "store/blocks/rows.h"
#include "store/grid/extent.h"
#include "store/grid/tile_sources.h"
#include "store/grid/window.h"

/* Rent or buy: a row costs a few times as much by tiles as in one scan. So once one tile in
 * TILES_SHARE has been read, the rest are read at once, unless they prove to be more than
 * MAX_TILES_FACTOR times as many. */
enum { FEWEST_TILES_FOR_ESTIMATE = 16, TILES_SHARE = 12, MAX_TILES_FACTOR = 32 };

/* A generous bound on the memory of a tile and all that is derived from it. */
enum { TILE_BUDGET_BYTES = 128 * TILE_CELLS };

static Attempt table_open(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    LogCursor *cursor = map->entry->log_cursor;
    if (cursor) log_cursor_restart(job, cursor, map->scope, map->source);
    Loader *loader = map_loader(job, map);
    if (!loader) return ATTEMPT_FAILED;
    if (map->source->ordinary && read_options_allows_parts(map->reading) && !map->needs_all)
        cached->seek = seek_find(job, map->source, &loader->axes, map->reading->where);
    bool lazy = cached->seek.index && !cached->seek.cast;
    if (map_begin_grid(job, map, lazy) && !lazy && loader_read_all(loader, map_grid(map))) {
        if (cursor) cursor->load_steps = map->store->scan_steps;
        if (map->reading->blocks)
            block_check_mask(job, map->reading, map_grid(map), map->source->name);
    }
    return job_attempt(job, true);
}

static Point grid_first_cell(const Grid *grid) {
    Tile *const *tile = grid->tiles.items;
    while (mask_next(&(*tile)->present, 0) == TILE_CELLS)
        tile++;
    return tile_point(*tile, mask_next(&(*tile)->present, 0));
}

static Attempt table_read_rest_if_cheaper(Job *job, CachedMap *cached, Loader *loader, Grid *grid) {
    if (cached->tiles_read < FEWEST_TILES_FOR_ESTIMATE || grid->stats.rows == 0)
        return ATTEMPT_DECLINED;
    if (cached->tiles_in_all == 0)
        cached->tiles_in_all = extent_estimate(loader, grid_first_cell(grid));
    if (!job_ok(job) || cached->tiles_read * TILES_SHARE < cached->tiles_in_all ||
        cached->tiles_in_all * TILE_BUDGET_BYTES > (double)job->memory->limit)
        return job_attempt(job, false);
    double most_tiles = cached->tiles_read * MAX_TILES_FACTOR;
    cached->tiles_in_all = 2 * most_tiles;
    return loader_try_rest(loader, grid, (size_t)most_tiles);
}

/* The tiles that meet the block at a tile's corner, so that a block is not decoded for each. */
static Box table_tiles_of_block(const Loader *loader, Point corner) {
    const Point reach = {256, 256, 16}; /* however large blocks may be */
    Point row = loader_rows_meeting(loader, box_of(corner), NULL).low;
    Box around = box_grown(box_of(corner), reach);
    Box box = box_union(box_of(corner),
                        box_intersection(block_row_box(loader->reading, row, (Point){0}), around));
    return (Box){tile_corner(box.low), box_part_from(EVERYWHERE, box.high).high};
}

static bool table_read_near(Job *job, Map *map, Loader *loader, Point corner) {
    const ReadOptions *reading = map->reading;
    Grid *grid = map_grid(map);
    Box box =
        reading->blocks ? table_tiles_of_block(loader, corner) : box_part_from(EVERYWHERE, corner);
    if (box_is_empty(box_intersection(box, reading->bounds))) return true;
    if (!(reading->blocks ? block_rows_read(loader, map->cached->serial, grid, box)
                          : loader_read_tile(loader, grid, corner)) ||
        !window_fill(job, reading, map->cached->codec, grid, box))
        return false;
    BOX_EACH_PART(part, box)
    grid_mark_read(grid, grid_place(job, grid, part.low) / TILE_CELLS);
    return job_ok(job);
}

static bool table_read_tile(Job *job, Map *map, Point corner) {
    CachedMap *cached = map->cached;
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    if (table_read_rest_if_cheaper(job, cached, loader, map_grid(map)) == ATTEMPT_DECLINED &&
        !table_read_near(job, map, loader, corner))
        cached->broken = true;
    cached->tiles_read++;
    return job_ok(job);
}

const TileSource from_table = {
    .open = table_open, .patch = patch_from_log, .read_tile = table_read_tile};
