/* Reads a Halo from the grid, and from the tables of the rules and the overlay. */
#include "metric/halo.h"

/* A part of the halo that lies in one tile of the grid, and on one side of any seam. */
typedef struct {
    int x, y, z; /* in the halo */
    int width, height;
    Point from; /* in the grid */
} Piece;

/* How many cells of an axis from a coordinate on, at most `most`, come before a seam or the end of
 * their tile. */
static int run_length(int64_t from, int64_t period, int most) {
    int length = TILE_SIDE - (int)(from & (TILE_SIDE - 1));
    if (period && from >= 0 && period - from < length) length = (int)(period - from);
    return min_int(length, most);
}

/* The links between tiles save a look in the hash table. */
static uint32_t piece_tile(Job *job, const Piece *piece, Grid *grid, const Tile *centre) {
    int64_t dx = (piece->from.x >> TILE_SHIFT) - (centre->corner.x >> TILE_SHIFT);
    int64_t dy = (piece->from.y >> TILE_SHIFT) - (centre->corner.y >> TILE_SHIFT);
    if (grid->read_tile || dx < -1 || dx > 1 || dy < -1 || dy > 1)
        return grid_reach(job, grid, piece->from) / TILE_CELLS;
    return centre->beside[beside_index((int)dx, (int)dy, piece->z)];
}

/* With no tile, the cells are guessed to be open. */
static void halo_copy(Halo *halo, const Piece *piece, const Tile *tile) {
    int first = (int)tile_cell(piece->from);
    for (int y = 0; y < piece->height; y++) {
        int cell = first + y * TILE_SIDE;
        if (halo->metric->rules.size == 1) {
            uint32_t bits =
                tile ? (uint32_t)tile->open.rows[cell / TILE_SIDE] >> cell % TILE_SIDE : UINT32_MAX;
            halo->open[piece->z + 1][piece->y + y + MAX_REACH] |=
                (bits & ((1U << piece->width) - 1)) << (piece->x + MAX_REACH);
        }
        if (!halo->cell_costs) continue;
        int at = halo_at(halo, piece->x, piece->y + y, piece->z);
        for (int x = 0; x < piece->width; x++)
            halo->cell_costs[at + x] = tile ? plane_at(tile_plane(tile), cell + x) : 0;
        for (int x = 0; halo->heights && x < piece->width; x++)
            halo->heights[at + x] = tile && tile->heights ? tile->heights[cell + x] : 0;
    }
}

static void bits_set(HaloBits bits, int x, int y, int z, bool on) {
    uint32_t *row = &bits[z + 1][y + MAX_REACH];
    *row = (*row & ~(1U << (x + MAX_REACH))) | (uint32_t)on << (x + MAX_REACH);
}

/* A cost at a point of a piece, in the halo's coordinates. */
static Charge piece_charge(const Piece *piece, Point point, double cost) {
    return (Charge){piece->x + (int)(point.x - piece->from.x),
                    piece->y + (int)(point.y - piece->from.y), piece->z, NO_MOVE, cost};
}

static void close_move(Job *job, HaloBits **closed, Charge from, int move) {
    if (!*closed) *closed = mem_zeroed(job, MAX_MOVES, sizeof(HaloBits));
    if (*closed) bits_set((*closed)[move], from.x, from.y, from.z, true);
}

static void halo_add_crossing(Job *job, Halo *halo, Charge from, int move) {
    Offset by = halo->metric->moves->list[move].to;
    if (halo->metric->moves->reach > 1) close_move(job, &halo->closed_to_knights, from, move);
    if (!cost_is_open(from.cost))
        close_move(job, &halo->closed, from, move);
    else
        (void)VEC_PUSH(job, &halo->charges,
                       (Charge){from.x + by.x, from.y + by.y, from.z + by.z, move, from.cost});
}

/* Under a large mover, halo_spread sets the bits later. */
static void halo_add_wall(Halo *halo, const Piece *piece, Point point) {
    Charge at = piece_charge(piece, point, COST_WALL);
    halo->cell_costs[halo_at(halo, at.x, at.y, at.z)] = COST_WALL;
    if (halo->metric->rules.size == 1) bits_set(halo->open, at.x, at.y, at.z, false);
}

/* Applies what the options' tables say of a piece. */
static void halo_overlay(Job *job, Halo *halo, const Piece *piece) {
    const Metric *metric = halo->metric;
    Box box = box_from(piece->from, (Point){piece->width, piece->height, 1});
    BoxWalk walk = sites_in(metric->avoid, box);
    for (const Site *site; (site = box_walk_next(&walk));) {
        if (!sites_meet(metric->spared, box_of(site->point)))
            halo_add_wall(halo, piece, site->point);
    }
    walk = sites_in(metric->locks ? metric->locks->doors : NULL, box);
    for (const Site *door; (door = box_walk_next(&walk));) {
        if (door_is_shut(door, metric->held)) halo_add_wall(halo, piece, door->point);
    }
    walk = sites_in(metric->extra, box);
    for (const Site *site; (site = box_walk_next(&walk));)
        (void)VEC_PUSH(job, &halo->charges, piece_charge(piece, site->point, site->cost));
    walk = links_in(metric->rules.crossings, false, box);
    for (const Link *link; (link = box_walk_next(&walk));) {
        uint32_t moves = moves_leading(metric->moves, &metric->rules, link->from, link->to);
        for (; moves; moves &= moves - 1)
            halo_add_crossing(job, halo, piece_charge(piece, link->from, link->cost),
                              __builtin_ctz(moves));
    }
}

static void halo_read_layer(Job *job, Halo *halo, const Tile *centre, int z) {
    Grid *grid = &halo->metric->world->grid;
    const Rules *rules = &halo->metric->rules;
    int first = -halo->metric->moves->reach;
    int end = first + halo->stride;
    Piece piece = {.z = z};
    for (piece.y = first; piece.y < end && job_ok(job); piece.y += piece.height) {
        Point line = centre->corner;
        bool line_exists = rules_shift(rules, &line, 0, piece.y, z);
        piece.height = run_length(line.y, rules->wrap.y, end - piece.y);
        for (piece.x = first; piece.x < end; piece.x += piece.width) {
            piece.from = (Point){centre->corner.x, line.y, line.z};
            bool exists = rules_shift(rules, &piece.from, piece.x, 0, 0) && line_exists;
            piece.width = run_length(piece.from.x, rules->wrap.x, end - piece.x);
            bool guessed = halo->guesses && (piece.x || piece.y || z);
            uint32_t tile = exists && !guessed ? piece_tile(job, &piece, grid, centre) : 0;
            halo_copy(halo, &piece, guessed ? NULL : grid->tiles.items[tile]);
            if (exists && halo->cell_costs) halo_overlay(job, halo, &piece);
        }
    }
}

/* Gives each cell the highest cost under a large mover there: a maximum filter, whose side doubles
 * in each round. */
static void halo_spread(Halo *halo, int reach, Point footprint, int z) {
    double *cells = halo->cell_costs + halo_at(halo, -reach, -reach, z);
    for (int axis = 0; axis < 2; axis++) {
        int size = (int)point_along(&footprint, axis);
        for (int side = 1, by; side < size; side += by) {
            by = min_int(side, size - side);
            int apart = axis ? by * halo->stride : by;
            for (int i = 0; i + apart < halo->layer; i++)
                cells[i] = max_double(cells[i], cells[i + apart]);
        }
    }
    for (int y = -reach; y < TILE_SIDE + reach; y++) {
        for (int x = -reach; x < TILE_SIDE + reach; x++)
            bits_set(halo->open, x, y, z, cost_is_open(halo->cell_costs[halo_at(halo, x, y, z)]));
    }
}

/* On a large map the nine tiles are mostly out of the processor's cache. */
static void halo_prefetch(const Halo *halo, const Grid *grid, const Tile *centre) {
    for (int i = 0; i < 9 && halo->cell_costs; i++) {
        const Tile *tile = grid->tiles.items[centre->beside[beside_index(i % 3 - 1, i / 3 - 1, 0)]];
        size_t first = i < 3 ? TILE_CELLS - TILE_SIDE : 0;
        size_t count = i / 3 == 1 ? TILE_CELLS : TILE_SIDE;
        prefetch(&tile->open, sizeof tile->open);
        if (tile->reals) prefetch(tile->reals + first, count * sizeof(double));
        if (tile->floats) prefetch(tile->floats + first, count * sizeof(float));
    }
}

bool halo_read(Job *job, Halo *halo, const Tile *tile) {
    const Metric *metric = halo->metric;
    const Rules *rules = &metric->rules;
    int reach = metric->moves->reach;
    int depth = rules_leave_floor(rules);
    halo->stride = TILE_SIDE + 2 * reach + (int)rules->size - 1;
    halo->layer = halo->stride * halo->stride;
    if (halo->wants_cell_costs) {
        int cells = halo->layer * (2 * depth + 1);
        halo->block = mem_alloc(job, (size_t)cells, sizeof(double) * (rules->heights ? 2 : 1));
        if (!halo->block) return false;
        halo->cell_costs = halo->block + halo_at(halo, reach, reach, depth);
        if (rules->heights) halo->heights = halo->cell_costs + cells;
    }
    for (int y = -reach; rules_in_degrees(rules) && y < TILE_SIDE + reach; y++)
        halo->widths[y + MAX_REACH] = rules_row_width(rules, (double)tile->corner.y + y);
    halo_prefetch(halo, &metric->world->grid, tile);
    for (int z = -depth; z <= depth; z++) {
        halo_read_layer(job, halo, tile, z);
        if (rules->size > 1 && job_ok(job)) halo_spread(halo, reach, metric->traits.footprint, z);
    }
    return job_ok(job);
}

void halo_free(Halo *halo) {
    mem_free(halo->closed);
    mem_free(halo->closed_to_knights);
    mem_free(halo->charges.items);
    mem_free(halo->block);
}
