#include "world/grid.h"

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
    int64_t side = TILE_SIDE;
    return point_move(
        corner, (Point){(beside % 3 - 1) * side, (beside / 3 % 3 - 1) * side, beside / 9 - 1});
}

static Tile *grid_push_tile(Job *job, Grid *grid, Point corner) {
    if (grid->tiles.count == MAX_PLACES / TILE_CELLS) {
        job_fail(job,
                 "the map spans more than %d cells; read a part of it with the option "
                 "\"window\", \"where\" or \"min_cost\"",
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

static uint32_t grid_look_beside(const Grid *grid, Point corner, int beside) {
    return corner_beside(&corner, beside) ? *grid_slot(grid, corner) : 0;
}

/* The tiles to the west and north, if there are any, know most of a new tile's other neighbours,
 * which saves looking those up. */
static void grid_link_tile(Grid *grid, Tile *tile, uint32_t number) {
    Tile *const *tiles = grid->tiles.items;
    uint32_t west = grid_look_beside(grid, tile->corner, beside_index(-1, 0, 0));
    uint32_t north = west ? tiles[west]->beside[beside_index(1, -1, 0)]
                          : grid_look_beside(grid, tile->corner, beside_index(0, -1, 0));
    for (int dz = -grid->floors; dz <= grid->floors; dz++) {
        UNROLLED(9)
        for (int i = 0; i < 9; i++) {
            int dx = i % 3 - 1;
            int dy = i / 3 - 1;
            int beside = beside_index(dx, dy, dz);
            uint32_t other = beside == BESIDE_SELF ? number
                             : west && dx <= 0  ? tiles[west]->beside[beside_index(dx + 1, dy, dz)]
                             : north && dy <= 0 ? tiles[north]->beside[beside_index(dx, dy + 1, dz)]
                                                : grid_look_beside(grid, tile->corner, beside);
            tile->beside[beside] = other;
            if (other) tiles[other]->beside[BESIDE_COUNT - 1 - beside] = number;
        }
    }
}

static uint32_t grid_add_tile(Job *job, Grid *grid, Point corner) {
    Tile *tile = grid_push_tile(job, grid, corner);
    if (!tile) return 0;
    uint32_t number = *grid_slot(grid, corner) = (uint32_t)grid->tiles.count - 1;
    grid->floors |= corner.z != grid->tiles.items[1]->corner.z;
    grid_link_tile(grid, tile, number);
    return number;
}

bool grid_init(Job *job, Grid *grid, bool has_heights) {
    *grid = (Grid){.has_heights = has_heights, .stats = cost_stats_empty()};
    /* Real corners are multiples of TILE_SIDE, so no look-up finds tile 0. */
    return grid_push_tile(job, grid, (Point){1, 1, 0}) != NULL;
}

void grid_finish(Grid *grid) {
    grid->read_tile = NULL;
    grid->read_rest = NULL;
    grid->changed_tile = 0;
    grid->counted = true;
    grid->stats = cost_stats_empty();
    for (size_t number = 1; number < grid->tiles.count; number++) {
        grid->tiles.items[number]->unread = false;
        cost_stats_add_tile(&grid->stats, grid->tiles.items[number]);
    }
}

/* Frees a plane of a tile, and gives NULL to put in its place. */
static void *grid_drop_plane(Grid *grid, void *plane) {
    grid->tiles_size -= mem_size(plane);
    mem_free(plane);
    return NULL;
}

void grid_free(Grid *grid) {
    for (size_t number = 0; number < grid->tiles.count; number++) {
        Tile *tile = grid->tiles.items[number];
        mem_free(tile->floats);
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

/* One number of `size` bytes for each cell of a tile, not yet set. */
static void *grid_add_plane(Job *job, Grid *grid, size_t size) {
    void *plane = mem_alloc(job, TILE_CELLS, size);
    grid->tiles_size += mem_size(plane);
    return plane;
}

static void *grid_copy_plane(Job *job, Grid *grid, const void *from, size_t size) {
    void *plane = from ? grid_add_plane(job, grid, size) : NULL;
    return plane ? memcpy(plane, from, TILE_CELLS * size) : NULL;
}

bool grid_copy(Job *job, Grid *to, const Grid *from) {
    assert(to->tiles.count == 1);
    for (size_t number = 1; number < from->tiles.count && job_ok(job); number++) {
        const Tile *old = from->tiles.items[number];
        Tile *tile = grid_push_tile(job, to, old->corner);
        if (!tile) return false;
        *grid_slot(to, old->corner) = (uint32_t)number;
        *tile = *old;
        tile->floats = grid_copy_plane(job, to, old->floats, sizeof(float));
        tile->reals = grid_copy_plane(job, to, old->reals, sizeof(double));
        tile->heights = grid_copy_plane(job, to, old->heights, sizeof(double));
    }
    to->floors = from->floors;
    to->read_tile = from->read_tile;
    to->read_rest = from->read_rest;
    to->min_cost = from->min_cost;
    to->counted = from->counted;
    to->stats = from->stats;
    return job_ok(job);
}

bool grid_select_tile(Job *job, Grid *grid, Point corner) {
    uint32_t number = *grid_slot(grid, corner);
    grid->last_placed = number ? number : grid_add_tile(job, grid, corner);
    return grid->last_placed != 0;
}

void grid_mark_read(Grid *grid, uint32_t number) {
    Tile *tile = grid->tiles.items[number];
    if (tile->unread && !grid->counted) cost_stats_add_rows(&grid->stats, tile);
    tile->unread = false;
}

bool grid_read(Job *job, Grid *grid, uint32_t number) {
    Tile *tile = grid->tiles.items[number];
    if (!tile->unread) return true;
    if (!job_ok(job) || !grid->read_tile(job, grid->reader, tile->corner)) return false;
    grid_mark_read(grid, number);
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

bool grid_add_heights(Job *job, Grid *grid, Tile *tile) {
    static const double level[TILE_CELLS];
    if (!tile->heights) tile->heights = grid_copy_plane(job, grid, level, sizeof(double));
    return tile->heights != NULL;
}

/* These two do not branch on walls, which are hard to predict. */
bool costs_to_bytes(const double *costs, int count, uint8_t *bytes) {
    bool fit = true;
    for (int x = 0; x < count && fit; x++) {
        /* Adding 2^52 rounds to an integer, which is then the low bits of the double. */
        double sum = costs[x] + 0x1p52;
        uint64_t bits;
        memcpy(&bits, &sum, sizeof bits);
        bool wall = !(sum < COST_WALL);
        fit = ((sum - 0x1p52 == costs[x]) & (costs[x] < BYTE_WALL)) | wall;
        bytes[x] = (uint8_t)(bits | -(uint64_t)wall);
    }
    return fit;
}

bool costs_to_floats(const double *costs, int count, float *floats) {
    bool fit = true;
    for (int x = 0; x < count && fit; x++) {
        floats[x] = (float)costs[x];
        fit = floats[x] == costs[x];
    }
    return fit;
}

bool grid_put_costs(Job *job, Grid *grid, Tile *tile, unsigned cell, const double *costs,
                    int count) {
    if (plane_is_bytes(tile_plane(tile))) {
        if (costs_to_bytes(costs, count, &tile->bytes[cell])) return true;
        float *floats = tile->floats = grid_add_plane(job, grid, sizeof(float));
        if (!floats) return false;
        for (int i = 0; i < TILE_CELLS; i++)
            floats[i] = tile->bytes[i] == BYTE_WALL ? INFINITY : (float)tile->bytes[i];
    }
    if (tile->floats) {
        if (costs_to_floats(costs, count, &tile->floats[cell])) return true;
        tile->reals = grid_add_plane(job, grid, sizeof(double));
        if (!tile->reals) return false;
        for (int i = 0; i < TILE_CELLS; i++)
            tile->reals[i] = tile->floats[i];
        tile->floats = grid_drop_plane(grid, tile->floats);
    }
    memcpy(&tile->reals[cell], costs, (size_t)count * sizeof *costs);
    return true;
}

/* A bit for each of 8 bytes that is not BYTE_WALL. */
static unsigned bytes_open(const uint8_t *bytes) {
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fU;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ~__builtin_bswap64(word) : ~word;
    uint64_t nonzero = (((word & low_bits) + low_bits) | word) & ~low_bits;
    return (unsigned)((nonzero >> 7) * 0x0102040810204080U >> 56);
}

void tile_add_cells(Tile *tile, Box part) {
    Mask cells = part_mask(part);
    Plane plane = tile_plane(tile);
    for (int y = 0; y < TILE_SIDE; y++) {
        if (!cells.rows[y]) continue;
        unsigned open = 0;
        const uint8_t *bytes = &tile->bytes[(ptrdiff_t)y * TILE_SIDE];
        if (plane_is_bytes(plane)) open = bytes_open(bytes) | bytes_open(bytes + 8) << 8;
        for (int x = 0; plane.floats && x < TILE_SIDE; x++)
            open |= (unsigned)(plane.floats[y * TILE_SIDE + x] < INFINITY) << x;
        for (int x = 0; plane.reals && x < TILE_SIDE; x++)
            open |= (unsigned)(plane.reals[y * TILE_SIDE + x] < COST_WALL) << x;
        tile->present.rows[y] |= cells.rows[y];
        tile->open.rows[y] = (uint16_t)open;
    }
}

bool grid_fill(Job *job, Grid *grid, Box box, double cost) {
    int byte = cost_to_byte(cost);
    BOX_EACH_PART(part, box) {
        Place first = grid_place(job, grid, tile_corner(part.low));
        if (first == NO_PLACE || !job_work(job, TILE_SIDE)) return false;
        Tile *tile = grid->tiles.items[first / TILE_CELLS];
        if (grid->read_tile && !tile->unread) continue;
        Mask absent = part_mask(part);
        for (unsigned y = 0; y < TILE_SIDE; y++) {
            absent.rows[y] &= (uint16_t)~tile->present.rows[y];
            if (absent.rows[y] != UINT16_MAX || byte < 0 || !plane_is_bytes(tile_plane(tile)))
                continue;
            memset(&tile->bytes[(size_t)y * TILE_SIDE], byte, TILE_SIDE);
            absent.rows[y] = 0;
        }
        MASK_EACH (cell, &absent)
            grid_put_costs(job, grid, tile, cell, &cost, 1);
        tile_add_cells(tile, part);
    }
    return job_ok(job);
}

void grid_empty_unread(Grid *grid) {
    for (size_t number = 1; number < grid->tiles.count; number++) {
        Tile *tile = grid->tiles.items[number];
        if (!tile->unread) continue;
        tile->floats = grid_drop_plane(grid, tile->floats);
        tile->reals = grid_drop_plane(grid, tile->reals);
        tile->heights = grid_drop_plane(grid, tile->heights);
        tile->present = tile->open = (Mask){0};
        memset(tile->bytes, BYTE_WALL, sizeof tile->bytes);
    }
}

/* Counts a node of the tree anew: a leaf from its tiles, and another from its two children. */
static void grid_recount_node(Grid *grid, size_t node) {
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
        grid_recount_node(grid, node);
    return true;
}

static CostStats tile_stats(const Tile *tile) {
    CostStats stats = cost_stats_empty();
    cost_stats_add_tile(&stats, tile);
    return stats;
}

/* A loaded grid sums its tree again. A lazy one cannot, so it takes the tile's old statistics from
 * the whole and adds the new, and ceases to be `counted` if that is not exact. */
void grid_recount(Grid *grid) {
    uint32_t number = grid->changed_tile;
    grid->changed_tile = 0;
    if (!number) return;
    if (!grid->read_tile) {
        for (size_t node = grid->tree_leaves + number / LEAF_TILES; node > 0; node /= 2)
            grid_recount_node(grid, node);
        grid->stats = grid->tree[1];
        return;
    }
    CostStats after = tile_stats(grid->tiles.items[number]);
    if (!grid->counted) {
        grid->stats.rows += after.rows - grid->before_change.rows;
        grid->stats.box = box_union(grid->stats.box, after.box);
    } else if (!cost_stats_replace(&grid->stats, &grid->before_change, &after)) {
        grid->counted = false;
        grid->stats = cost_stats_empty();
        for (size_t other = 1; other < grid->tiles.count; other++)
            cost_stats_add_rows(&grid->stats, grid->tiles.items[other]);
    }
}

bool grid_change(Job *job, Grid *grid, Place place, double cost, double height) {
    uint32_t number = place / TILE_CELLS;
    assert(number != 0 && !grid->tiles.items[number]->unread);
    if (number != grid->changed_tile) {
        grid_recount(grid);
        if (grid->read_tile)
            grid->before_change = tile_stats(grid->tiles.items[number]);
        else if (grid->tiles.count > grid->tree_leaves * LEAF_TILES && !grid_grow_tree(job, grid))
            return false;
        grid->changed_tile = number;
    }
    return grid_put(job, grid, place, cost, height);
}

/* Euclid's algorithm, on a divisor and the distance between two coordinates. */
static uint64_t pitch_refine(uint64_t divisor, int64_t a, int64_t b) {
    uint64_t gap = a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
    while (divisor) {
        uint64_t rest = gap % divisor;
        gap = divisor;
        divisor = rest;
    }
    return gap;
}

Pitch grid_pitch(const Grid *grid) {
    Pitch pitch = {0, 0};
    Point first = {0};
    bool begun = false;
    for (size_t number = 1; number < grid->tiles.count; number++) {
        const Tile *tile = grid->tiles.items[number];
        MASK_EACH (cell, &tile->present) {
            Point point = tile_point(tile, cell);
            if (!begun) first = point;
            begun = true;
            pitch.x = pitch_refine(pitch.x, point.x, first.x);
            pitch.y = pitch_refine(pitch.y, point.y, first.y);
            if (pitch.x == 1 || pitch.y == 1) return pitch;
        }
    }
    return pitch;
}
