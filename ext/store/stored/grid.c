/* The tiles of a stored grid: their bytes, reading them as a search reaches them, and writing those
 * that have changed. */
#include "store/stored/map.h"

enum { LINE_COUNT = 2 * TILE_SIDE, COORDINATE_COUNT = 2 * TILE_CELLS };

/* The run that has the tile at a corner, or NULL. */
static const TileRun *stored_grid_run(const StoredMap *stored, Point corner) {
    size_t low = 0;
    for (size_t high = stored->runs.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (point_compare(stored->runs.items[middle].corner, corner) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0) return NULL;
    const TileRun *run = &stored->runs.items[low - 1];
    return point_compare(corner, run_corner(run, run->first + run->count - 1)) <= 0 ? run : NULL;
}

uint32_t stored_grid_number(const StoredMap *stored, Point corner) {
    const TileRun *run = stored_grid_run(stored, corner);
    return run ? run->first + (uint32_t)((corner.x - run->corner.x) / TILE_SIDE) : NO_TILE;
}

void stored_grid_pack_tile(Job *job, Packer *out, const Map *map, Place place) {
    const Grid *grid = map_grid(map);
    double costs[TILE_CELLS], heights[TILE_CELLS];
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        costs[cell] = grid_cost(grid, place + cell);
        heights[cell] = grid_height(grid, place + cell);
    }
    pack_numbers(job, out, costs, TILE_CELLS);
    if (grid->has_heights) pack_numbers(job, out, heights, TILE_CELLS);
    if (!map->reading->spacing) return;
    const TileCoordinates *coordinates =
        lattice_tile(&map->codec->lattice, grid_tile(grid, place)->corner);
    uint64_t lists = coordinates ? 1U + (coordinates->cells != NULL) : 0;
    pack_integer(job, out, 1, lists);
    if (lists > 0) pack_numbers(job, out, (const double *)coordinates->lines, LINE_COUNT);
    if (lists > 1) pack_numbers(job, out, (const double *)coordinates->cells, COORDINATE_COUNT);
}

/* A tile that has been unpacked. */
typedef struct {
    bool narrow; /* it has every cell, and their costs are in `bytes` and not in `costs` */
    bool lacks_cells;
    uint8_t bytes[TILE_CELLS];
    double costs[TILE_CELLS], heights[TILE_CELLS];
    TileCoordinates coordinates;
    double cells[TILE_CELLS][2]; /* for coordinates.cells to point to */
} StoredTile;

static void coordinates_unpack(StoredTile *tile, Unpacker *in, const LatticeAxis axes[2]) {
    TileCoordinates *coordinates = &tile->coordinates;
    uint64_t lists = unpack_integer(in, 1);
    in->bad |= lists > 2;
    for (int i = 0; i < TILE_SIDE; i++)
        coordinates->lines[0][i] = coordinates->lines[1][i] = NAN;
    coordinates->cells = lists == 2 ? tile->cells : NULL;
    if (lists > 0) unpack_numbers(in, (double *)coordinates->lines, LINE_COUNT);
    if (lists > 1) unpack_numbers(in, (double *)tile->cells, COORDINATE_COUNT);
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < TILE_SIDE + (lists > 1) * TILE_CELLS && !in->bad; i++) {
            Value at = {.numeric = true};
            at.real =
                i < TILE_SIDE ? coordinates->lines[axis][i] : tile->cells[i - TILE_SIDE][axis];
            in->bad = !isnan(at.real) && !lattice_takes(axes[axis].spacing, &at);
        }
    }
}

/* False if these are not the bytes of one of the map's tiles. */
static bool stored_tile_unpack(StoredTile *tile, Unpacker *in, const Map *map) {
    const StoredMap *stored = map->cached->stored;
    bool has_heights = map->reading->heights;
    tile->narrow = unpack_small_numbers(in, tile->bytes, TILE_CELLS);
    if (!tile->narrow) unpack_numbers(in, tile->costs, TILE_CELLS);
    if (has_heights) unpack_numbers(in, tile->heights, TILE_CELLS);
    if (map->reading->spacing) coordinates_unpack(tile, in, stored->axes);
    if (!unpacked_all(in)) return false;
    uint8_t least = BYTE_WALL;
    for (int cell = 0; tile->narrow && cell < TILE_CELLS; cell++)
        least = tile->bytes[cell] < least ? tile->bytes[cell] : least;
    tile->lacks_cells = false;
    for (int cell = 0; !tile->narrow && cell < TILE_CELLS; cell++) {
        if (tile->costs[cell] >= stored->least) continue;
        if (!isnan(tile->costs[cell])) return false;
        tile->lacks_cells = true;
    }
    for (int cell = 0; has_heights && cell < TILE_CELLS; cell++) {
        if (!(fabs(tile->heights[cell]) <= MAX_HEIGHT)) return false;
    }
    return least == BYTE_WALL || least >= stored->least;
}

/* Fills a tile that is empty: all at once if it has every cell and no heights. */
static bool stored_tile_put(Job *job, const StoredTile *from, Grid *grid, Place place) {
    Tile *tile = grid->tiles.items[place / TILE_CELLS];
    if (!from->lacks_cells && !grid->has_heights && plane_is_bytes(tile_plane(tile))) {
        if (from->narrow) memcpy(tile->bytes, from->bytes, TILE_CELLS);
        for (unsigned row = 0; !from->narrow && row < TILE_CELLS; row += TILE_SIDE) {
            if (!grid_put_costs(job, grid, tile, row, from->costs + row, TILE_SIDE)) return false;
        }
        tile_add_cells(tile, tile_box(tile));
        return true;
    }
    Plane costs = {from->bytes, .reals = from->narrow ? NULL : from->costs};
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        double cost = plane_at(costs, (ptrdiff_t)cell);
        double height = grid->has_heights ? from->heights[cell] : 0;
        if (!isnan(cost) && !grid_put(job, grid, place + cell, cost, height)) return false;
    }
    return true;
}

/* Puts the tiles of a run, from number `first` to before `end`, into a grid; but not those that the
 * map's own has already. False, with no error, if one is damaged. */
static bool run_read(Job *job, const Map *map, Grid *grid, const TileRun *run, uint32_t first,
                     uint32_t end) {
    AUTO_TILES TileReader tiles = tile_reader_at(job, &map->cached->stored->part, first);
    for (StoredTile tile; tiles.next < end;) {
        Point corner = run_corner(run, tiles.next);
        if (!tile_reader_next(&tiles) || !stored_tile_unpack(&tile, &tiles.in, map)) return false;
        Place place = grid_place(job, grid, corner);
        if (place == NO_PLACE) return false;
        if (grid == map_grid(map) && !grid_tile(grid, place)->unread) continue;
        if (!stored_tile_put(job, &tile, grid, place) ||
            (map->reading->spacing &&
             !lattice_put_tile(job, &map->cached->codec->lattice, corner, &tile.coordinates)))
            return false;
        grid_mark_read(grid, place / TILE_CELLS);
    }
    return job_ok(job);
}

bool stored_grid_read(Job *job, const Map *map, Grid *grid, Point corner) {
    enum { FEW_TILES = 512, TILES_AT_ONCE = 4 };
    const TileRun *run = stored_grid_run(map->cached->stored, corner);
    if (!run) return true;
    /* A long search is likely to want the neighbours too, and they come without another seek. */
    uint32_t count = grid->read_tile && grid->tiles.count > FEW_TILES ? TILES_AT_ONCE : 1;
    uint32_t along = (uint32_t)((corner.x - run->corner.x) / TILE_SIDE) / count * count;
    uint32_t end = along + count < run->count ? along + count : run->count;
    return run_read(job, map, grid, run, run->first + along, run->first + end);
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
    VEC_EACH (run, &map->cached->stored->runs) {
        if (!run_read(job, map, map_grid(map), run, run->first, run->first + run->count))
            return index_fall_back(job, map);
    }
    grid_finish(map_grid(map));
    return true;
}

static bool index_read_tile(Job *job, Map *map, Point corner) {
    enum { MAX_EMPTY_TILES = 256 };
    Grid *grid = map_grid(map);
    /* A walk over empty space makes a tile at each step, until the grid is fully loaded. */
    if (grid->tiles.count > 2 * (size_t)map->cached->stored->part.tile_count + MAX_EMPTY_TILES)
        return index_read_rest(job, map);
    return stored_grid_read(job, map, grid, corner) || index_fall_back(job, map);
}

/* It is for the table alone to say whether a bad row is an error, or the map too large. */
static bool index_patch(Job *job, Map *map) {
    bool patched = patch_from_log(job, map);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    return patched;
}

static Attempt index_open(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    const StoredMap *stored = cached->stored = stored_map_open(job, map);
    if (!stored || stored->least < map->reading->least || !map_begin_grid(job, map, true))
        return job_attempt(job, false);
    cached->stamps = (StampWatch){true, stored->stamp, .part = stored->part.id};
    cached->block_shape = stored->block_shape;
    memcpy(cached->codec->lattice.axes, stored->axes, sizeof stored->axes);
    /* Under "min_cost" the heuristic stays the user's, so that a search runs as on the table. */
    Grid *grid = map_grid(map);
    if (!read_options_allows_parts(map->reading)) {
        if (cost_is_open(stored->least)) grid->min_cost = stored->least;
        if (stored->has_stats) grid->stats = stored->stats;
        grid->counted = stored->has_stats;
    }
    return job_attempt(job, log_cursor_rewind(job, &cached->cursor, stored->part.position) &&
                                index_patch(job, map));
}

const TileSource from_index = {index_open, index_patch, index_read_tile, index_read_rest};

/* The corners of the tiles that the index lacks, or has as they were before an edit; sorted. */
static Changes tiles_to_write(Job *job, const StoredMap *stored, const Map *map) {
    const Grid *grid = map_grid(map);
    Changes corners = {0};
    if (map->cached->stored) {
        bool listed = stored_map_edits(job, map, stored->part.position, &corners);
        /* The map has been patched from the same rows. */
        assert(listed || !job_ok(job));
        for (size_t i = 0; listed && i < corners.count; i++)
            corners.items[i] = tile_corner(corners.items[i]);
    } else {
        for (size_t number = 1; number < grid->tiles.count && job_ok(job); number++)
            (void)VEC_PUSH(job, &corners, grid->tiles.items[number]->corner);
    }
    VEC_SORT_UNIQUE(&corners, point_order);
    return corners;
}

/* Gives numbers to the tiles that the map lacks. */
static void stored_grid_add_tiles(Job *job, StoredMap *stored, const Changes *corners) {
    AUTO_FREE VEC(TileRun) added = {0};
    VEC_EACH (corner, corners) {
        if (stored_grid_number(stored, *corner) != NO_TILE) continue;
        uint32_t number = stored->part.tile_count++;
        Point before = {coordinate_add(corner->x, -TILE_SIDE), corner->y, corner->z};
        if (added.count > 0 && point_equal(run_corner(&VEC_LAST(&added), number - 1), before))
            VEC_LAST(&added).count++;
        else if (!VEC_PUSH(job, &added, (TileRun){*corner, 1, number}))
            return;
    }
    VEC_APPEND(job, &stored->runs, added.items, added.count);
    VEC_SORT(&stored->runs, point_order);
}

void stored_grid_write(PartWriter *writer, StoredMap *stored, Map *map) {
    Job *job = writer->job;
    Grid *grid = map_grid(map);
    /* An edit that removes an extreme, such as the highest cost, leaves the statistics unknown. */
    if (!grid->counted && stored_grid_fits(job, stored)) map_complete(job, map);
    if (!map->cached->stored) {
        stored->rows = grid->stats.rows;
        memcpy(stored->axes, map->codec->lattice.axes, sizeof stored->axes);
    }
    AUTO_FREE Changes corners = tiles_to_write(job, stored, map);
    if (job_ok(job)) stored_grid_add_tiles(job, stored, &corners);
    VEC_EACH (corner, &corners) {
        if (!job_ok(job)) return;
        stored_grid_pack_tile(job, &writer->bytes, map, grid_reach(job, grid, *corner));
        part_write_tile(writer, stored_grid_number(stored, *corner));
    }
    stored->least = grid->counted ? grid->stats.cheapest[0].cost : grid->min_cost;
    stored->block_shape = map->cached->block_shape;
    stored->has_stats = grid->counted;
    stored->stats = grid->stats;
}
