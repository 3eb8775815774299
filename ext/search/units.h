/* Costs in whole units, in which the kernels count so that equal sums tie exactly. Whole costs are
 * their own units. Others are rounded to one part in 2^31 of the lowest, well inside TOLERANCE. */
#ifndef SEARCH_UNITS_H
#define SEARCH_UNITS_H

#include "base/compiler.h"
#include "grid/grid.h"
#include "grid/rules.h"

#include <string.h>

/* The units in a cost of 1. Below 1 if the costs are too large to be rounded so. */
double units_scale(bool whole, double lowest);

static inline uint64_t units_of(double cost, double scale) {
    return (uint64_t)(int64_t)(cost * scale + 0.5);
}

typedef struct {
    double scales[2]; /* for a straight step, and a diagonal one: by heading % 2 */
    uint64_t lowest;  /* a straight step into the cheapest cell */
    uint64_t veer;    /* what the heuristic adds for a diagonal step over a straight one */
    uint64_t dearest; /* the dearest step */
} Units;

/* False unless the grid is packed, the rules are plain, no cell is free and the costs fit. */
bool units_choose(Units *units, const Grid *grid, const Rules *rules);

/* What a kernel needs to price the steps round a cell. */
typedef struct {
    const uint8_t *codes;
    const double *costs;
    double scales[2];
    Cell offsets[HEADINGS];
    int open_sides; /* that a diagonal step needs */
    uint64_t of_code[2][PALETTE_SIZE];
} Prices;

void prices_init(Prices *prices, const Units *units, const Grid *grid, const Rules *rules);

static inline Cell heading_offset(int heading, uint32_t stride) {
    return (Cell)heading_dy(heading) * stride + (Cell)heading_dx(heading);
}

/* A step into the cell, or 0 for a wall. `narrow` says that the grid has codes. */
SPECIALISED uint64_t prices_entry(const Prices *prices, Cell cell, int heading, bool narrow) {
    if (narrow) return prices->of_code[heading % 2][prices->codes[cell]];
    /* Through the bits, so that there is no branch: NaN's are above those of infinity. */
    uint64_t bits;
    double cost;
    memcpy(&bits, &prices->costs[cell], sizeof bits);
    bits &= -(uint64_t)(bits < (uint64_t)0x7ff << 52);
    memcpy(&cost, &bits, sizeof cost);
    return units_of(cost, prices->scales[heading % 2]);
}

/* The step to each neighbour, or 0 where there is none. Without `eight`, only the straight ones. */
SPECIALISED void prices_round(const Prices *prices, Cell cell, uint64_t steps[HEADINGS], bool eight,
                              bool narrow) {
#pragma GCC unroll 4
    for (int heading = 0; heading < HEADINGS; heading += 2)
        steps[heading] = prices_entry(prices, cell + prices->offsets[heading], heading, narrow);
    if (!eight) return;
#pragma GCC unroll 4
    for (int heading = 1; heading < HEADINGS; heading += 2) {
        int sides = (steps[heading - 1] != 0) + (steps[heading_turned(heading, 1)] != 0);
        steps[heading] = prices_entry(prices, cell + prices->offsets[heading], heading, narrow) &
                         -(uint64_t)(sides >= prices->open_sides);
    }
}

#endif
