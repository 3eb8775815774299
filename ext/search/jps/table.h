/* Where jumps stop in one tile. A step is usual if it has the price that the map's commonest cost
 * gives it. Jumps are made of usual steps, and stop wherever a cheapest path may have to leave
 * them.
 *
 * A trunk is a jump that looks to both sides at each cell: a diagonal one, or a vertical one if
 * there are no usual diagonals. Any other jump is a run, and goes straight on. */
#ifndef SEARCH_JPS_TABLE_H
#define SEARCH_JPS_TABLE_H

#include "metric/metric.h"

/* The way in which a jump comes to a cell is its last move / 2. It is ANY_WAY for the start and for
 * the end of an odd step, from which a path may go on in any direction. */
enum { SIDE_MOVES = FLAT_MOVES / 2, ANY_WAY = SIDE_MOVES };

/* Tiles are marked and stamped by their coordinates modulo this. */
enum { TORUS = 64 };

typedef struct {
    double cost;
    bool diagonals; /* are cheaper than two side steps; if not, none is usual */
} Usual;

Usual usual_of(const Metric *metric);

typedef struct {
    /* By a side move / 2: the cells from which a run finds a stop in the tile, or leaves it. */
    Mask finds[SIDE_MOVES], leaves[SIDE_MOVES];
    Mask stops[FLAT_MOVES]; /* for a jump that comes by this move */
    Mask odd;               /* cells with a step that is not usual, and may be needed */
    uint32_t entries[FLAT_MOVES][TILE_SIDE + 2]; /* usual steps into the tile, and its rim */
} JumpTable;

/* What it takes to cross a tile is kept apart from its table, and small. */
typedef struct {
    JumpTable *table;
    uint32_t beside[FLAT_MOVES];
    /* By a side move / 2. Of the lines that a run may enter on: those where it meets a stop, and
     * those where it passes right through. */
    uint16_t meets[SIDE_MOVES], passes[SIDE_MOVES];
    uint8_t x, y; /* on the torus */
} JumpTile;

static inline bool move_is_trunk(int move, bool diagonals) {
    return diagonals ? move % 2 != 0 : move % 4 == SOUTH;
}

/* The coordinate at which steps of 1 or -1 enter a tile. */
static inline int line_entry(int step) {
    return step > 0 ? 0 : TILE_SIDE - 1;
}

/* Bit x says whether the move is a usual step from (x + dx, y), to the tile or its rim. */
static inline uint32_t jump_table_usual(const JumpTable *table, int move, int dx, int y) {
    return table->entries[move][y + move_dy(move) + 1] >> (dx + move_dx(move) + 1);
}

/* Fills in the tile and the table that it points to. The cells of `arrivals`, which may be NULL,
 * count as odd. */
bool jump_tile_derive(Job *job, JumpTile *tile, Metric *metric, Usual usual, uint32_t number,
                      const Mask *arrivals);

/* Whether every jump passes through. All such tables are the same. */
bool jump_table_is_clear(const JumpTable *table, bool diagonals);

/* A bit for each move that a cheapest path may need after a jump has come to a cell. */
unsigned jump_table_onward(const JumpTable *table, bool diagonals, unsigned way, int x, int y);

#endif
