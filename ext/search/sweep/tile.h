/* What a sweep keeps for a tile, and what its driver and its vector kernels ask of each other. */
#ifndef SEARCH_SWEEP_TILE_H
#define SEARCH_SWEEP_TILE_H

#include "search/sweep/sweep.h"

/* A side's opposite is side ^ 1, and it lies along a column if side & 2. Corners go by rows. */
enum { TOP, BOTTOM, LEFT, RIGHT, SIDES, CORNERS = 4 };
enum { ALL_SIDES = (1 << SIDES) - 1, SEEDED = 1 << SIDES };

static inline int side_x(int side) {
    return side == LEFT ? -1 : side == RIGHT;
}

static inline int side_y(int side) {
    return side == TOP ? -1 : side == BOTTOM;
}

/* It is followed by lanes: for each side the neighbour's totals along it; for each side what those
 * must fall below to improve this tile; the tile's own; and then, as floats, a guide's bounds. */
typedef struct {
    _Alignas(PAGE_ALIGNMENT) const Tile *tile;
    double key; /* in the queue, or INFINITY */
    double bounds[CORNERS];
    uint32_t number;
    uint16_t reached;
    uint16_t lowered; /* the rows where a cell has been given a total from outside the passes */
    uint8_t pending;  /* the sides from which a pass may change something, and SEEDED */
    bool visited, has_totals, has_arrivals;
    double
        corners[CORNERS]; /* offers from the tiles diagonally beside it, before its first visit */
} SweptTile;

enum { TOTAL_LANES = 2 * SIDES * TILE_SIDE, TILE_LANES = TOTAL_LANES + TILE_CELLS };

typedef struct SweepKernel {
    /* Relaxes a tile and offers its edges. False if nothing changed. */
    bool (*visit)(Sweep *sweep, SweptTile *swept, const Prices *prices);
    /* Relaxes the lanes of a tile's cells, with nothing offered from outside. */
    void (*inside)(const Sweep *sweep, const Prices *prices, void *totals);
    /* Sets so many lanes, a multiple of a row, to infinity. */
    void (*clear)(void *lanes, size_t count);
} SweepKernel;

static inline bool sweep_leaps(const Sweep *sweep) {
    return sweep->metric->moves->reach > 1;
}

const SweepKernel *sweep_kernel(const Sweep *sweep);

static inline float *swept_heuristic(SweptTile *swept, bool wide) {
    return (float *)(void *)((char *)(swept + 1) +
                             TILE_LANES * (wide ? sizeof(double) : sizeof(uint32_t)));
}

/* In lanes, or INFINITY. Takes NULL. */
static inline double swept_total(const Sweep *sweep, const SweptTile *swept, unsigned cell) {
    if (!swept || !swept->has_totals) return INFINITY;
    if (sweep->lanes.wide) return ((const double *)(swept + 1))[TOTAL_LANES + cell];
    uint32_t total = ((const uint32_t *)(swept + 1))[TOTAL_LANES + cell];
    return total == NARROW_INFINITY ? INFINITY : (double)(int32_t)total;
}

static inline double sweep_lanes_at(const Sweep *sweep, Place place) {
    return swept_total(sweep, pages_find(&sweep->work->pages, place / TILE_CELLS),
                       place % TILE_CELLS);
}

/* Gives a place a total, if that is lower and can matter, and queues its tile. */
void sweep_offer(Sweep *sweep, Place place, double total);

/* Notes the cheapest arrival in a tile. */
void sweep_arrive(Sweep *sweep, SweptTile *swept);

/* For a tile that the sweep has not met. NULL if the job failed. */
SweptTile *sweep_meet(Sweep *sweep, uint32_t number);

void sweep_queue(Sweep *sweep, SweptTile *swept, double key);

/* Whether an offer with this g + h can matter. */
static inline bool sweep_wants(const Sweep *sweep, double least) {
    return least < sweep->best && least <= sweep->limit;
}

#endif
