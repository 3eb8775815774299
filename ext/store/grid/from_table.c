/* A table or view as a source of tiles: read in one scan, or under "min_cost" a tile at a time. */
#include "store/blocks/rows.h"
#include "store/map.h"
#include "store/tracking/sql_schema.h"

/* Rent or buy: a row costs a few times as much by tiles as in one scan. So once one tile in
 * TILES_SHARE has been read, the rest are read at once, unless they prove to be more than
 * MAX_TILES_FACTOR times as many. */
enum { FEWEST_TILES_FOR_ESTIMATE = 16, TILES_SHARE = 12, MAX_TILES_FACTOR = 32 };

/* A generous bound on the memory of a tile and all that is derived from it. */
enum { TILE_BUDGET_BYTES = 128 * TILE_CELLS };

static sqlite3_stmt *table_prepare_seek(Job *job, Map *map, bool tile, KeptStatement *kept) {
    const Seek *seek = &map->cached->seek;
    AUTO_FREE char *condition = seek_condition(job, seek, tile);
    return scan_prepare(&map->loader.scan, map->reading->where, seek->index, condition, kept);
}

/* The query for one row is kept between calls, since to prepare it takes a third as long as a short
 * search. */
static sqlite3_stmt *table_seek_query(Job *job, Map *map, bool tile) {
    KeptStatement *kept = &store_of(job)->cell_query;
    if (tile) {
        if (!map->loader.tile_query)
            map->loader.tile_query = table_prepare_seek(job, map, true, NULL);
        return map->loader.tile_query;
    }
    if (store_of(job)->cell_query_map != map->cached->serial) kept_finalize(kept);
    store_of(job)->cell_query_map = map->cached->serial;
    if (!kept->statement) table_prepare_seek(job, map, false, kept);
    if (!job_ok(job)) kept_finalize(kept);
    return kept->statement;
}

bool table_seek(Job *job, Map *map, Point point, bool tile) {
    sqlite3_stmt *query = table_seek_query(job, map, tile);
    for (int axis = 0; query && axis < (int)axes_kind(&map->loader.axes); axis++)
        sqlite3_bind_int64(query, axis + 1, point_along(&point, axis));
    return scan_run(&map->loader.scan, query);
}

bool table_read_box(Job *job, Map *map, Grid *grid, Box box) {
    const ReadOptions *reading = map->reading;
    Loader *loader = &map->loader;
    assert(map->loading);
    loader->grid = grid;
    loader->clip = box_intersection(box, reading->bounds);
    Box rows = rows_of_cells(reading, box, loader->largest_block);
    if (!reading->blocks) {
        table_seek(job, map, box.low, true);
    } else if (!reading->format.rank || !map->cached->seek.index) {
        loader_scan_box(loader, rows);
    } else {
        Point at = rows.low;
        while (table_seek(job, map, at, false) && !point_equal(at, rows.high))
            at = box_next(rows, at);
    }
    return job_ok(job) && loader_fill_missing(loader, box);
}

static Attempt table_open(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    Loader *loader = map_loader(job, map);
    if (!loader) return ATTEMPT_FAILED;
    if (map->source->ordinary && read_options_allows_parts(map->reading) && !map->needs_all)
        cached->seek = seek_find(job, map->source, &loader->axes, map->reading->where);
    bool lazy = cached->seek.index && !seek_casts(&loader->axes, 0);
    if (map_begin_grid(job, map, lazy) && !lazy && loader_read_all(loader, map_grid(map))) {
        cached->load_steps = map->loader.scan.steps;
        if (map->reading->blocks)
            block_check_mask(job, map->reading, map_grid(map), map->source->name);
    }
    return job_attempt(job, true);
}

/* At least 1. Some cell must have been read. */
static double table_estimate_tiles(Job *job, const Map *map) {
    enum { MIN_ROW_BYTES = 8 };
    const ReadOptions *reading = map->reading;
    Tile *const *tile = map_grid(map)->tiles.items;
    while (mask_next(&(*tile)->present, 0) == TILE_CELLS)
        tile++;
    Point cell = tile_point(*tile, mask_next(&(*tile)->present, 0));
    Point row = rows_of_cells(reading, box_of(cell), NULL).high;
    double cells = seek_estimate_rows(job, &map->cached->seek, map->source, reading->where, row);
    if (reading->blocks) cells *= format_cells(&reading->format);
    /* One far-off row would make any map seem endless, but for the size of its file. */
    double pages = (double)table_ask(job, map->source, "PRAGMA {db}.page_count");
    double bytes = pages * (double)table_ask(job, map->source, "PRAGMA {db}.page_size");
    return max_double(min_double(cells, bytes / MIN_ROW_BYTES) / TILE_CELLS, 1);
}

/* It declines, leaving the tiles unread, unless it is time to read the rest, and that succeeds. */
static Attempt table_try_rest(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    Loader *loader = &map->loader;
    Grid *grid = map_grid(map);
    if (cached->tiles_read < FEWEST_TILES_FOR_ESTIMATE || grid->stats.rows == 0)
        return ATTEMPT_DECLINED;
    if (cached->tiles_in_all == 0) cached->tiles_in_all = table_estimate_tiles(job, map);
    if (!job_ok(job) || cached->tiles_read * TILES_SHARE < cached->tiles_in_all ||
        cached->tiles_in_all * TILE_BUDGET_BYTES > (double)job->memory->limit)
        return job_attempt(job, false);
    double most_tiles = cached->tiles_read * MAX_TILES_FACTOR;
    cached->tiles_in_all = 2 * most_tiles;
    if (map->reading->missing && box_tile_count(map->reading->bounds) > most_tiles)
        return ATTEMPT_DECLINED;
    loader->tile_limit = grid->tiles.count + (size_t)most_tiles;
    loader->row_limit = loader->scan.rows + (int64_t)most_tiles * TILE_CELLS;
    bool all_read = loader_read_all(loader, grid);
    loader->tile_limit = 0;
    if (all_read) return ATTEMPT_DONE;
    /* A bad row is an error only for a search that reaches it. */
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    grid_empty_unread(grid);
    return job_attempt(job, false);
}

/* Reads the tiles that meet the row at a tile's corner, so that a block is not decoded for each. */
static bool table_read_near(Job *job, Map *map, Point corner) {
    const Point reach = {256, 256, 16}; /* however large blocks may be */
    const ReadOptions *reading = map->reading;
    Grid *grid = map_grid(map);
    Point row = rows_of_cells(reading, box_of(corner), NULL).low;
    Box box =
        box_intersection(cells_of_row(reading, row, (Point){0}), box_grown(box_of(corner), reach));
    box = box_union(box, box_of(corner));
    box = (Box){tile_corner(box.low), box_part_from(EVERYWHERE, box.high).high};
    if (box_is_empty(box_intersection(box, reading->bounds))) return true;
    if (!table_read_box(job, map, grid, box)) return false;
    BOX_EACH_PART(part, box) {
        grid_mark_read(grid, grid_place(job, grid, part.low) / TILE_CELLS);
    }
    return job_ok(job);
}

static bool table_read_tile(Job *job, Map *map, Point corner) {
    if (!map_loader(job, map)) return false;
    if (table_try_rest(job, map) == ATTEMPT_DECLINED && !table_read_near(job, map, corner))
        map->cached->broken = true;
    map->cached->tiles_read++;
    return job_ok(job);
}

const TileSource from_table = {
    .open = table_open, .patch = patch_from_log, .read_tile = table_read_tile};
