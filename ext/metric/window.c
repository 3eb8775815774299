#include "metric/window.h"

#include <string.h>

/* A part of the window that lies in one tile of the grid, and on one side of any seam. */
typedef struct {
    int x, y, z; /* in the window */
    int width, height;
    Point from; /* in the grid */
    bool exists;
} Piece;

Box window_box(const Metric *metric, Box box) {
    box = ruler_box_within(&metric->rules, box, metric->moves->reach);
    box.high.x = coordinate_add(box.high.x, metric->rules.size - 1);
    box.high.y = coordinate_add(box.high.y, metric->rules.size - 1);
    return box;
}

/* How many cells of an axis, at most `most`, lie together from a coordinate on. */
static int run_length(int64_t from, int64_t period, int most) {
    int length = TILE_SIDE - (int)(from & (TILE_SIDE - 1));
    if (period && from >= 0 && period - from < length) length = (int)(period - from);
    return length < most ? length : most;
}

static const Tile *piece_tile(Job *job, const Piece *piece, Grid *grid, const Tile *centre) {
    if (!piece->exists) return grid->tiles.items[0];
    /* The links between tiles save a look in the hash table. */
    int64_t dx = (piece->from.x >> TILE_SHIFT) - (centre->corner.x >> TILE_SHIFT);
    int64_t dy = (piece->from.y >> TILE_SHIFT) - (centre->corner.y >> TILE_SHIFT);
    if (grid->read_tile || dx < -1 || dx > 1 || dy < -1 || dy > 1)
        return grid_tile(grid, grid_reach(job, grid, piece->from));
    return grid->tiles.items[centre->beside[beside_index((int)dx, (int)dy, piece->z)]];
}

static void window_copy(Window *window, const Piece *piece, const Tile *tile, bool with_bits) {
    int first = (int)tile_cell(piece->from);
    for (int y = 0; y < piece->height; y++) {
        int cell = first + y * TILE_SIDE;
        if (with_bits) {
            uint32_t bits =
                tile ? (uint32_t)tile->open.rows[cell / TILE_SIDE] >> cell % TILE_SIDE : UINT32_MAX;
            window->open[piece->z + 1][piece->y + y + MOST_REACH] |=
                (bits & ((1U << piece->width) - 1)) << (piece->x + MOST_REACH);
        }
        if (!window->ground) continue;
        int at = window_at(window, piece->x, piece->y + y, piece->z);
        for (int x = 0; x < piece->width; x++)
            window->ground[at + x] = tile ? plane_at(tile_plane(tile), cell + x) : 0;
        for (int x = 0; window->heights && x < piece->width; x++)
            window->heights[at + x] = tile && tile->heights ? tile->heights[cell + x] : 0;
    }
}

static Mark piece_mark(const Piece *piece, Point point, int move, double cost) {
    return (Mark){piece->x + (int)(point.x - piece->from.x),
                  piece->y + (int)(point.y - piece->from.y), piece->z, move, cost};
}

static void bits_set(WindowBits bits, Mark mark, bool on) {
    uint32_t *row = &bits[mark.z + 1][mark.y + MOST_REACH];
    *row = (*row & ~(1U << (mark.x + MOST_REACH))) | (uint32_t)on << (mark.x + MOST_REACH);
}

static void window_add_crossing(Job *job, Window *window, Mark mark) {
    if (cost_is_open(mark.cost)) {
        (void)VEC_PUSH(job, &window->marks, mark);
        return;
    }
    if (!window->closed) window->closed = mem_zeroed(job, MOST_MOVES, sizeof(WindowBits));
    if (window->closed) bits_set(window->closed[mark.move], mark, true);
}

/* Applies what the options' tables say of a piece. */
static void window_overlay(Job *job, Window *window, const Metric *metric, const Piece *piece) {
    Box box = {
        piece->from,
        {piece->from.x + (piece->width - 1), piece->from.y + (piece->height - 1), piece->from.z}};
    BoxWalk walk = sites_in(metric->avoid, box);
    for (const Site *site; (site = box_walk_next(&walk));) {
        if (sites_meet(metric->spared, box_of(site->point))) continue;
        Mark mark = piece_mark(piece, site->point, NO_MOVE, 0);
        window->ground[window_at(window, mark.x, mark.y, mark.z)] = COST_WALL;
        if (metric->rules.size == 1) bits_set(window->open, mark, false);
    }
    walk = sites_in(metric->extra, box);
    for (const Site *site; (site = box_walk_next(&walk));)
        (void)VEC_PUSH(job, &window->marks, piece_mark(piece, site->point, NO_MOVE, site->cost));
    walk = links_in(metric->rules.crossings, false, box);
    for (const Link *link; (link = box_walk_next(&walk));) {
        uint32_t moves = moves_leading(metric->moves, &metric->rules, link->from, link->to);
        for (; moves; moves &= moves - 1)
            window_add_crossing(job, window,
                                piece_mark(piece, link->from, __builtin_ctz(moves), link->cost));
    }
}

static void window_read_layer(Job *job, Window *window, const Metric *metric, const Tile *centre,
                              int z) {
    const Rules *rules = &metric->rules;
    int first = -metric->moves->reach;
    int end = first + window->stride;
    Piece piece = {.z = z};
    for (piece.y = first; piece.y < end && job_ok(job); piece.y += piece.height) {
        Point line = centre->corner;
        bool exists = rules_shift(rules, &line, 0, piece.y, z);
        piece.height = run_length(line.y, rules->wrap.y, end - piece.y);
        for (piece.x = first; piece.x < end; piece.x += piece.width) {
            piece.from = (Point){centre->corner.x, line.y, line.z};
            piece.exists = rules_shift(rules, &piece.from, piece.x, 0, 0) && exists;
            piece.width = run_length(piece.from.x, rules->wrap.x, end - piece.x);
            bool guessed = window->guesses && (piece.x || piece.y || z);
            window_copy(window, &piece,
                        guessed ? NULL : piece_tile(job, &piece, &metric->world->grid, centre),
                        rules->size == 1);
            if (piece.exists && window->ground) window_overlay(job, window, metric, &piece);
        }
    }
}

/* Gives each cell the cost of the dearest under a mover there. The square that each cell speaks for
 * doubles in each round. */
static void window_spread(Window *window, int reach, int size, int z) {
    double *cells = window->ground + window_at(window, -reach, -reach, z);
    for (int side = 1, by; side < size; side += by) {
        by = side < size - side ? side : size - side;
        for (int apart = by, round = 0; round < 2; round++, apart *= window->stride) {
            for (int i = 0; i + apart < window->layer; i++)
                cells[i] = greater(cells[i], cells[i + apart]);
        }
    }
    for (int y = -reach; y < TILE_SIDE + reach; y++) {
        for (int x = -reach; x < TILE_SIDE + reach; x++)
            bits_set(window->open, (Mark){.x = x, .y = y, .z = z},
                     cost_is_open(window->ground[window_at(window, x, y, z)]));
    }
}

bool window_read(Job *job, Window *window, const Metric *metric, const Tile *tile) {
    const Rules *rules = &metric->rules;
    int reach = metric->moves->reach;
    int depth = rules_leave_floor(rules);
    window->stride = TILE_SIDE + 2 * reach + (int)rules->size - 1;
    window->layer = window->stride * window->stride;
    if (window->wants_ground) {
        int cells = window->layer * (2 * depth + 1);
        window->block = mem_alloc(job, (size_t)cells, sizeof(double) * (rules->heights ? 2 : 1));
        if (!window->block) return false;
        window->ground = window->block + window_at(window, reach, reach, depth);
        if (rules->heights) window->heights = window->ground + cells;
    }
    for (int z = -depth; z <= depth; z++) {
        window_read_layer(job, window, metric, tile, z);
        if (rules->size > 1 && job_ok(job)) window_spread(window, reach, (int)rules->size, z);
    }
    return job_ok(job);
}

void window_free(Window *window) {
    mem_free(window->closed);
    mem_free(window->marks.items);
    mem_free(window->block);
}
