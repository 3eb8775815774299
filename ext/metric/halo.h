/* A tile and the cells round it, as the mover meets them: seams joined, `avoid` applied, and each
 * cell with the highest cost under a large mover. Cells are counted from the tile's corner. */
#ifndef METRIC_HALO_H
#define METRIC_HALO_H

#include "metric/metric.h"

enum { MAX_REACH = 2, HALO_ROWS = TILE_SIDE + 2 * MAX_REACH, HALO_LAYERS = 3 };

/* Row y of layer z is at [z + 1][y + MAX_REACH], and cell x is its bit x + MAX_REACH. */
typedef uint32_t HaloBits[HALO_LAYERS][HALO_ROWS];

/* An extra cost at a cell, or a crossing from it. */
typedef struct {
    int x, y, z;
    int move; /* NO_MOVE for an extra cost */
    double cost;
} Mark;

typedef struct {
    /* Set by the caller. */
    bool wants_cell_costs;
    bool guesses; /* take the cells of other tiles to be open, and do not read them */

    HaloBits open;
    HaloBits *closed;         /* by crossings, for each move from a cell; or NULL */
    VEC(Mark) marks;          /* crossings that have a price, and extra costs */
    double *cell_costs;       /* at the tile's corner; NULL unless it is wanted */
    double *heights;          /* likewise, if the rules read them */
    double widths[HALO_ROWS]; /* under `degrees`, of row y at y + MAX_REACH */
    int stride, layer;
    double *block;
} Halo;

/* Start with zeros. halo_free is due even if this fails. */
bool halo_read(Job *job, Halo *halo, const Metric *metric, const Tile *tile);
void halo_free(Halo *halo);

/* For each cell of the tile's row y, the bit of the cell that lies `by` from it. */
static inline uint32_t halo_row(HaloBits bits, Offset by, int y) {
    return bits[by.z + 1][y + by.y + MAX_REACH] >> (by.x + MAX_REACH);
}

static inline int halo_at(const Halo *halo, int x, int y, int z) {
    return z * halo->layer + y * halo->stride + x;
}

#endif
