/* Bringing a cached grid up to date from its table's change log. */
#include "store/blocks/rows.h"
#include "store/stored/map.h"

/* A block's cell is read some 16 times as fast as a row, and edited 64 times as slowly as that. */
enum { BLOCK_CELLS_PER_ROW = 16, BLOCK_CELLS_PER_EDIT = 64, FEW_EDITS = 4096 };

typedef struct {
    Job *job;
    Map *map;
    size_t cells; /* of the whole map */
    VEC(Edit) edits;
} Patch;

/* Whether a point's tile has been read, so that it needs patching. A stored tile is read now, since
 * it would otherwise bring the old cells later. */
static bool patch_needs(const Patch *patch, Point point) {
    Grid *grid = map_grid(patch->map);
    if (!grid->read_tile) return true;
    if (patch->map->cached->broken) return false;
    grid->reader = patch->map;
    Place place =
        patch->map->cached->stored ? grid_reach(patch->job, grid, point) : grid_find(grid, point);
    grid->reader = NULL;
    return !grid->read_tile || (place != NO_PLACE && !grid_tile(grid, place)->unread);
}

static bool patch_read_cell(Patch *patch, Point point) {
    Map *map = patch->map;
    Edit edit = {point, COST_ABSENT, 0};
    map->loader.edit = &edit;
    table_seek(patch->job, map, point, false);
    map->loader.edit = NULL;
    if (isnan(edit.cost) && map->reading->missing)
        edit.cost = fabs(map->reading->missing->value.real);
    return job_ok(patch->job) && VEC_PUSH(patch->job, &patch->edits, edit);
}

/* Lists the cells of a part of a tile that differ in `fresh`. */
static bool patch_compare(Patch *patch, const Grid *fresh, Box part) {
    const Grid *grid = map_grid(patch->map);
    Point corner = tile_corner(part.low);
    Place from = grid_find(grid, corner);
    Place to = grid_find(fresh, corner);
    const Tile *old = grid_tile(grid, from);
    const Tile *new = grid_tile(fresh, to);
    Mask cells = part_mask(part);
    bool bytes =
        !grid->has_heights && plane_is_bytes(tile_plane(old)) && plane_is_bytes(tile_plane(new));
    for (size_t y = 0; bytes && y < TILE_SIDE; y++) {
        if (old->present.rows[y] == new->present.rows[y] &&
            memcmp(&old->bytes[y * TILE_SIDE], &new->bytes[y * TILE_SIDE], TILE_SIDE) == 0)
            cells.rows[y] = 0;
    }
    MASK_EACH (cell, &cells) {
        Edit edit = {{corner.x + cell % TILE_SIDE, corner.y + cell / TILE_SIDE, corner.z},
                     grid_cost(fresh, to + cell),
                     grid_height(fresh, to + cell)};
        if (edit_effect(&edit, grid, from + cell) != EDIT_NOTHING)
            (void)VEC_PUSH(patch->job, &patch->edits, edit);
    }
    return job_ok(patch->job) && job_work(patch->job, TILE_SIDE);
}

/* Reads a changed block's cells into a grid of their own, and compares. A block may be gone or
 * smaller, so all the cells that it could have had are read, with those of other blocks among them.
 * False, with no error, if the map is better read anew. */
static bool patch_read_block(Patch *patch, Point coordinates) {
    Job *job = patch->job;
    Map *map = patch->map;
    const ReadOptions *reading = map->reading;
    Point largest = map->cached->block_shape;
    Box box = cells_of_row(reading, coordinates, largest);
    if (box_tile_count(box) > (double)patch->cells / TILE_CELLS + FEW_EDITS) return false;
    ON_EXIT(grid_free) Grid fresh = {0};
    if (!grid_init(job, &fresh, reading->heights) || !table_read_box(job, map, &fresh, box))
        return false;
    if (!reading->format.rank && !point_equal(largest, map->cached->block_shape))
        return patch_read_block(patch, coordinates);
    box = box_intersection(box, reading->bounds);
    BOX_EACH_PART(part, box) {
        if (patch_needs(patch, part.low) && !patch_compare(patch, &fresh, part)) return false;
    }
    return job_ok(job) && patch->edits.count <= patch->cells / BLOCK_CELLS_PER_EDIT + FEW_EDITS;
}

/* Whether to seek so many cells is cheaper than to read a map of `rows`. An index without the
 * columns of "where" finds the cell of every level, and the seek then passes over all but one. Each
 * of those is a jump to another page, and worth several steps of a scan. */
static bool is_worth_seeking(const Map *map, size_t rows, size_t cells) {
    enum { PLAIN_SEEK_STEPS = 64, STEPS_A_ROW = 6, JUMP_WEIGHT = 8 };
    uint64_t seek = map->entry->seek_steps;
    uint64_t load = map->cached->load_steps ? map->cached->load_steps : rows * STEPS_A_ROW;
    return seek <= PLAIN_SEEK_STEPS || (seek - PLAIN_SEEK_STEPS) * cells * JUMP_WEIGHT <= load;
}

/* False, with no error, once it is cheaper to read the whole map. */
static bool patch_read(Patch *patch, Changes *changes, size_t rows) {
    Map *map = patch->map;
    const ReadOptions *reading = map->reading;
    size_t count = 0;
    VEC_EACH (row, changes) {
        if (reading->blocks || (box_has(reading->bounds, *row) && patch_needs(patch, *row)))
            changes->items[count++] = *row;
    }
    if (count == 0 || map->cached->broken) return !map->cached->broken;
    if (!map_loader(patch->job, map)) return false;
    Seek *seek = &map->cached->seek;
    if (!seek->index && (!reading->blocks || reading->format.rank))
        *seek = seek_find(patch->job, map->source, &map->loader.axes, reading->where);
    if (!seek->index && !reading->blocks) return false;
    for (size_t i = 0; i < count; i++) {
        if (!is_worth_seeking(map, rows, count - i) ||
            !(reading->blocks ? patch_read_block : patch_read_cell)(patch, changes->items[i]))
            return false;
        map->entry->seek_steps = map->loader.scan.steps;
    }
    return true;
}

static bool patch_apply(const Patch *patch) {
    Map *map = patch->map;
    if (map->cached->broken || !job_ok(patch->job) ||
        !indexed_world_edit(patch->job, &map->cached->indexed, patch->edits.items,
                            patch->edits.count))
        return false;
    Grid *grid = map_grid(map);
    grid_recount(grid);
    VEC_EACH (edit, &patch->edits)
        grid->min_cost = fmin(grid->min_cost, edit->cost);
    return !map->reading->blocks || map->cached->stored ||
           block_check_mask(patch->job, map->reading, grid, map->source->name);
}

bool patch_from_log(Job *job, Map *map) {
    const Grid *grid = map_grid(map);
    const StoredMap *stored = map->cached->stored;
    Patch patch = {job, map, .cells = stored && grid->read_tile ? stored->rows : grid->stats.rows};
    size_t rows = map->reading->blocks ? patch.cells / BLOCK_CELLS_PER_ROW : patch.cells;
    AUTO_FREE Changes changes = {0};
    if (!log_cursor_catch_up(job, &map->cached->cursor, map->scope, rows, &changes)) return false;
    if (changes.count == 0) return true;
    /* With another holder, an outer call is searching the grid, which must not change. */
    bool patched = map->cached->shared.holders == 1 && patch_read(&patch, &changes, rows) &&
                   patch_apply(&patch);
    mem_free(patch.edits.items);
    return patched;
}
