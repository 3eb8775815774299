/* Finds the jumps from a vertex. A sweep's runs cross each tile together, as a mask of lines. */
#include "search/jump_graph.h"

#include "base/compiler.h"

/* The jumps that it finds are the last of the graph's words, and name places until it ends. */
typedef struct {
    JumpView *view;
    int extent[SIDE_MOVES];
} Scanner;

typedef struct {
    const JumpTile *tile;
    uint32_t number;
    int across, down; /* in tiles, from the vertex */
} Spot;

/* False once a scan has gone too far in the direction of a side move. */
SPECIALISED bool scanner_extend(Scanner *scan, int move, int tiles) {
    scan->extent[move / 2] = most_of(scan->extent[move / 2], tiles);
    return tiles <= scan->view->reach;
}

SPECIALISED bool scanner_enter(Scanner *scan, Spot *at, int dx, int dy) {
    at->across += dx;
    at->down += dy;
    bool near = !dx || scanner_extend(scan, dx > 0 ? EAST : WEST, dx * at->across);
    near &= !dy || scanner_extend(scan, dy > 0 ? SOUTH : NORTH, dy * at->down);
    at->number = at->tile->beside[move_toward(dx, dy)];
    return near && (at->tile = jump_view_tile(scan->view, at->number));
}

/* Adds the jump to the first stop from a cell on. There is one in the tile. */
SPECIALISED void scanner_add(Scanner *scan, const Spot *at, int move, int cell) {
    const Mask *stops = &at->tile->table->stops[move];
    unsigned row = stops->rows[cell / TILE_SIDE];
    if (move == EAST) cell += __builtin_ctz(row >> cell % TILE_SIDE);
    if (move == WEST) cell -= __builtin_clz(row << (31 - cell % TILE_SIDE));
    while (move % 4 == SOUTH && !mask_has(stops, (unsigned)cell))
        cell += move_dy(move) * TILE_SIDE;
    Place place = at->number * TILE_CELLS + (Place)cell;
    (void)VEC_PUSH(scan->view->job, &scan->view->graph->words, place * JUMP_WAYS + (uint32_t)move / 2);
}

/* Follows the runs that leave a tile on some lines. */
SPECIALISED void scanner_lines(Scanner *scan, Spot at, int move, unsigned lines) {
    int entry = move < WEST ? 0 : TILE_SIDE - 1;
    while (lines && scanner_enter(scan, &at, move_dx(move), move_dy(move))) {
        for (unsigned met = lines & at.tile->meets[move / 2]; met; met &= met - 1) {
            int line = __builtin_ctz(met);
            scanner_add(scan, &at, move,
                        move_dx(move) ? line * TILE_SIDE + entry : entry * TILE_SIDE + line);
        }
        lines &= at.tile->passes[move / 2];
    }
}

/* Follows a run to the end of its first tile. Returns the bit of its line if it leaves. */
SPECIALISED unsigned scanner_run(Scanner *scan, const Spot *at, int move, int x, int y) {
    const JumpTable *table = at->tile->table;
    if (table->finds[move / 2].rows[y] >> x & 1)
        scanner_add(scan, at, move, (y + move_dy(move)) * TILE_SIDE + x + move_dx(move));
    return (table->leaves[move / 2].rows[y] >> x & 1U) << (move_dx(move) ? y : x);
}

/* How many steps a coordinate can take inside its tile. */
static inline int coordinate_room(int coordinate, int step) {
    return step > 0 ? TILE_SIDE - 1 - coordinate : step < 0 ? coordinate : TILE_SIDE;
}

static inline unsigned lines_between(int a, int b) {
    return a < b ? (2U << b) - (1U << a) : (2U << a) - (1U << b);
}

/* Returns its length. */
SPECIALISED int scanner_sweep(Scanner *scan, Spot at, int move, int x, int y) {
    const int dx = move_dx(move);
    const int dy = move_dy(move);
    const int left = move_turned(move, move % 2 - 2);
    const int right = move_turned(move, 2 - move % 2);
    unsigned lefts = 0;
    unsigned rights = 0;
    int length = 0;
    while (jump_table_usual(at.tile->table, move, x, y) & 1) {
        x += dx;
        y += dy;
        if ((x | y) & -TILE_SIDE) {
            scanner_lines(scan, at, left, lefts);
            scanner_lines(scan, at, right, rights);
            lefts = rights = 0;
            if (!scanner_enter(scan, &at, x >> TILE_SHIFT, y >> TILE_SHIFT)) break;
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
        length++;
        if (at.tile->clear) {
            int steps = least_of(coordinate_room(x, dx), coordinate_room(y, dy));
            unsigned columns = lines_between(x, x + steps * dx);
            unsigned rows = lines_between(y, y + steps * dy);
            lefts |= move_dx(left) ? rows : columns;
            rights |= move_dx(right) ? rows : columns;
            x += steps * dx;
            y += steps * dy;
            length += steps;
        } else if (at.tile->table->stops[move].rows[y] >> x & 1) {
            scanner_add(scan, &at, move, y * TILE_SIDE + x);
            break;
        } else {
            lefts |= scanner_run(scan, &at, left, x, y);
            rights |= scanner_run(scan, &at, right, x, y);
        }
    }
    scanner_lines(scan, at, left, lefts);
    scanner_lines(scan, at, right, rights);
    return length;
}

Fan *jump_scan(JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    Place place = jump_end(graph, jump)->place;
    Spot at = {jump_view_tile(view, place / TILE_CELLS), place / TILE_CELLS, 0, 0};
    if (!at.tile || !VEC_RESERVE(view->job, &graph->words, FAN_WORDS)) return NULL;
    size_t first = graph->words.count;
    graph->words.count += FAN_WORDS;
    bool diagonals = graph->usual.diagonals;
    int x = (int)(place % TILE_SIDE);
    int y = (int)(place % TILE_CELLS / TILE_SIDE);
    unsigned onward = jump_table_onward(at.tile->table, diagonals, jump % JUMP_WAYS, x, y);
    Scanner scan = {view, {0}};
    Fan head = {.stamp = graph->stamp, .odd = at.tile->table->odd.rows[y] >> x & 1};
#pragma GCC unroll 8
    for (int move = 0; move < FLAT_MOVES; move++) {
        if (!(onward >> move & 1)) continue;
        uint16_t *sweeps = head.sweeps[move_dy(move) < 0];
        if (move % 2 || move_sweeps(move, diagonals))
            sweeps[move_dx(move) < 0] = sweeps[move_dx(move) <= 0] =
                (uint16_t)scanner_sweep(&scan, at, move, x, y);
        else
            scanner_lines(&scan, at, move, scanner_run(&scan, &at, move, x, y));
    }
    for (int i = 0; i < SIDE_MOVES; i++) {
        head.extent[i] = (uint8_t)scan.extent[i];
        head.farthest = (uint8_t)most_of(head.farthest, scan.extent[i]);
    }
    head.clipped = head.farthest > view->reach;
    head.count = (uint16_t)(graph->words.count - first - FAN_WORDS);
    graph->words.count = first;
    Fan *fan = (Fan *)&graph->words.items[first];
    *fan = head;
    for (uint32_t *found = fan->jumps; found < fan->jumps + fan->count; found++)
        *found = jump_to(view->job, graph, *found / JUMP_WAYS, *found % JUMP_WAYS);
    return job_work(view->job, 1 + (size_t)head.farthest) && job_ok(view->job) ? fan : NULL;
}
