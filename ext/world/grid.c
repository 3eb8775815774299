#include "world/grid.h"

#include <string.h>

/* The tiles that one leaf of the tree of statistics covers. */
enum { LEAF_TILES = 4 };

static bool grid_rehash(Job *job, Grid *grid) {
    size_t slot_count = grid->slot_count ? grid->slot_count * 2 : 16;
    uint32_t *slots = mem_zeroed(job, slot_count, sizeof *slots);
    if (!slots) return false;
    mem_free(grid->slots);
    grid->slots = slots;
    grid->slot_count = slot_count;
    for (uint32_t number = 1; number < grid->tiles.count; number++)
        *grid_slot(grid, grid->tiles.items[number]->corner) = number;
    return true;
}

/* Moves to the corner of a neighbouring tile. False if that overflows. */
static bool corner_beside(Point *corner, int beside) {
    return !__builtin_add_overflow(corner->x, (beside % 3 - 1) * TILE_SIDE, &corner->x) &&
           !__builtin_add_overflow(corner->y, (beside / 3 % 3 - 1) * TILE_SIDE, &corner->y) &&
           !__builtin_add_overflow(corner->z, beside / 9 - 1, &corner->z);
}

static Tile *grid_push_tile(Job *job, Grid *grid, Point corner) {
    if (grid->tiles.count == MAX_PLACES / TILE_CELLS) {
        job_record(job, SQLITE_ERROR,
                   "the map spans more than %d cells; read a part of it with the option "
                   "\"where\" or \"min_cost\"",
                   MAX_PLACES);
        return NULL;
    }
    if (grid->tiles.count * 2 >= grid->slot_count && !grid_rehash(job, grid)) return NULL;
    Tile *tile = VEC_RESERVE(job, &grid->tiles, 1) ? mem_alloc(job, 1, sizeof *tile) : NULL;
    if (!tile) return NULL;
    *tile = (Tile){.corner = corner, .unread = grid->read_tile != NULL};
    memset(tile->bytes, BYTE_WALL, sizeof tile->bytes);
    grid->tiles.items[grid->tiles.count++] = tile;
    grid->tiles_size += mem_size(tile);
    return tile;
}

static uint32_t grid_add_tile(Job *job, Grid *grid, Point corner) {
    Tile *tile = grid_push_tile(job, grid, corner);
    if (!tile) return 0;
    uint32_t number = *grid_slot(grid, corner) = (uint32_t)grid->tiles.count - 1;
    grid->floors |= corner.z != grid->tiles.items[1]->corner.z;
    for (int i = grid->floors ? 0 : 9; i < (grid->floors ? BESIDE_COUNT : 18); i++) {
        Point other = corner;
        tile->beside[i] = corner_beside(&other, i) ? *grid_slot(grid, other) : 0;
        if (tile->beside[i])
            grid->tiles.items[tile->beside[i]]->beside[BESIDE_COUNT - 1 - i] = number;
    }
    return number;
}

bool grid_init(Job *job, Grid *grid, bool has_heights) {
    *grid = (Grid){.has_heights = has_heights, .stats = cost_stats_empty()};
    /* Real corners are multiples of TILE_SIDE, so no look-up finds tile 0. */
    return grid_push_tile(job, grid, (Point){1, 1, 0}) != NULL;
}

void grid_finish(Grid *grid) {
    grid->read_tile = NULL;
    grid->stats = cost_stats_empty();
    for (size_t number = 1; number < grid->tiles.count; number++) {
        grid->tiles.items[number]->unread = false;
        cost_stats_add_tile(&grid->stats, grid->tiles.items[number]);
    }
}

void grid_free(Grid *grid) {
    for (size_t number = 0; number < grid->tiles.count; number++) {
        Tile *tile = grid->tiles.items[number];
        mem_free(tile->reals);
        mem_free(tile->heights);
        mem_free(tile);
    }
    mem_free(grid->tiles.items);
    mem_free(grid->slots);
    mem_free(grid->tree);
}

size_t grid_size(const Grid *grid) {
    return grid->tiles_size + mem_size(grid->tiles.items) + mem_size(grid->slots) +
           mem_size(grid->tree);
}

/* A plane of doubles for a tile: a copy, or with NULL zeros. */
static double *grid_add_plane(Job *job, Grid *grid, const double *from) {
    double *plane = mem_zeroed(job, TILE_CELLS, sizeof *plane);
    if (plane && from) memcpy(plane, from, TILE_CELLS * sizeof *plane);
    grid->tiles_size += mem_size(plane);
    return plane;
}

bool grid_copy(Job *job, Grid *to, const Grid *from) {
    for (size_t number = 1; number < from->tiles.count && job_ok(job); number++) {
        const Tile *old = from->tiles.items[number];
        if (!grid_add_tile(job, to, old->corner)) return false;
        Tile *tile = to->tiles.items[number];
        tile->unread = old->unread;
        tile->present = old->present;
        tile->open = old->open;
        memcpy(tile->bytes, old->bytes, sizeof tile->bytes);
        if (old->reals) tile->reals = grid_add_plane(job, to, old->reals);
        if (old->heights) tile->heights = grid_add_plane(job, to, old->heights);
    }
    to->read_tile = from->read_tile;
    to->min_cost = from->min_cost;
    to->stats = from->stats;
    return job_ok(job);
}

bool grid_select_tile(Job *job, Grid *grid, Point corner) {
    uint32_t number = *grid_slot(grid, corner);
    if (!number && !(number = grid_add_tile(job, grid, corner))) return false;
    grid->last_placed = number;
    return true;
}

bool grid_read(Job *job, Grid *grid, uint32_t number) {
    Tile *tile = grid->tiles.items[number];
    if (!tile->unread) return true;
    if (!job_ok(job) || !grid->read_tile(job, grid->reader, grid, tile->corner)) return false;
    if (tile->unread) cost_stats_add_rows(&grid->stats, tile);
    tile->unread = false;
    return true;
}

Place grid_reach_slowly(Job *job, Grid *grid, Point point) {
    Place place = grid_place(job, grid, point);
    return grid_read(job, grid, place / TILE_CELLS) ? place : NO_PLACE;
}

uint32_t grid_beside(Job *job, Grid *grid, const Tile *tile, int dx, int dy) {
    int beside = beside_index(dx, dy, 0);
    Point corner = tile->corner;
    if (tile->beside[beside] || !grid->read_tile || !corner_beside(&corner, beside))
        return tile->beside[beside];
    return grid_add_tile(job, grid, corner);
}

bool grid_put_planes(Job *job, Grid *grid, Tile *tile, unsigned cell, double cost, double height) {
    if (grid->has_heights) {
        if (!tile->heights && !(tile->heights = grid_add_plane(job, grid, NULL))) return false;
        tile->heights[cell] = height;
    }
    if (tile->reals || cost_to_byte(cost) >= 0) return true;
    double *reals = grid_add_plane(job, grid, NULL);
    for (int i = 0; reals && i < TILE_CELLS; i++)
        reals[i] = plane_at(tile_plane(tile), i);
    return (tile->reals = reals) != NULL;
}

void grid_empty_tile(Grid *grid, uint32_t number) {
    Tile *tile = grid->tiles.items[number];
    grid->tiles_size -= mem_size(tile->reals) + mem_size(tile->heights);
    mem_free(tile->reals);
    mem_free(tile->heights);
    tile->reals = tile->heights = NULL;
    tile->present = tile->open = (Mask){0};
    memset(tile->bytes, BYTE_WALL, sizeof tile->bytes);
}

/* Counts a node of the tree anew: a leaf from its tiles, and another from its two children. */
static void grid_recount(Grid *grid, size_t node) {
    CostStats *stats = &grid->tree[node];
    if (node < grid->tree_leaves) {
        *stats = grid->tree[2 * node];
        cost_stats_add(stats, &grid->tree[2 * node + 1]);
        return;
    }
    *stats = cost_stats_empty();
    size_t first = (node - grid->tree_leaves) * LEAF_TILES;
    for (size_t number = first; number < first + LEAF_TILES && number < grid->tiles.count; number++)
        cost_stats_add_tile(stats, grid->tiles.items[number]);
}

static bool grid_grow_tree(Job *job, Grid *grid) {
    size_t leaves = (grid->tiles.count + grid->tiles.count / 4) / LEAF_TILES + 1;
    CostStats *tree = mem_resize(job, grid->tree, 2 * leaves, sizeof *tree);
    if (!tree) return false;
    grid->tree = tree;
    grid->tree_leaves = leaves;
    for (size_t node = 2 * leaves - 1; node > 0; node--)
        grid_recount(grid, node);
    return true;
}

bool grid_change(Job *job, Grid *grid, Place place, double cost, double height) {
    bool was_present = !isnan(grid_cost(grid, place));
    if (!grid_put(job, grid, place, cost, height)) return false;
    if (grid->read_tile) {
        grid->stats.rows -= was_present;
        if (isnan(cost)) return true;
        grid->stats.rows++;
        grid->stats.box = box_union(grid->stats.box, box_of(grid_point(grid, place)));
        return true;
    }
    if (grid->tiles.count > grid->tree_leaves * LEAF_TILES && !grid_grow_tree(job, grid))
        return false;
    for (size_t node = grid->tree_leaves + place / TILE_CELLS / LEAF_TILES; node > 0; node /= 2)
        grid_recount(grid, node);
    grid->stats = grid->tree[1];
    return true;
}
