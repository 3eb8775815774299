/* The making of a tile's Prices: halo.c reads the cells round it, step_batch.c applies the rules to
 * those, and compile.c keeps the result. */
#ifndef METRIC_HALO_H
#define METRIC_HALO_H

#include "metric/metric.h"

enum { MAX_REACH = 2, HALO_ROWS = TILE_SIDE + 2 * MAX_REACH, HALO_LAYERS = 3 };

/* Row y of layer z is at [z + 1][y + MAX_REACH], and cell x is its bit x + MAX_REACH. */
typedef uint32_t HaloBits[HALO_LAYERS][HALO_ROWS];

/* A charge for entering a cell: an extra cost, or the price of a crossing. */
typedef struct {
    int x, y, z;
    int move; /* that of the crossing, or NO_MOVE */
    double cost;
} Charge;

/* A tile and the cells round it, as the mover meets them: seams joined, `avoid` applied, and each
 * cell with the highest cost under a large mover. Cells are counted from the tile's corner. */
typedef struct {
    /* Set by the caller, who leaves the rest zeros. */
    const Metric *metric;
    bool wants_cell_costs;
    bool guesses; /* take the cells of other tiles to be open, and do not read them */

    HaloBits open;
    /* For each move, the cells from which a crossing closes it; and from which one closes it to a
     * knight, which would leap its price. Each may be NULL. */
    HaloBits *closed, *closed_to_knights;
    VEC(Charge) charges;
    double *cell_costs;       /* at the tile's corner; NULL unless it is wanted */
    double *heights;          /* likewise, if the rules read them */
    double widths[HALO_ROWS]; /* under `degrees`, of row y at y + MAX_REACH */
    int stride, layer;
    double *block; /* what those point into */
} Halo;

/* halo_free is due even if this fails. */
bool halo_read(Job *job, Halo *halo, const Tile *tile);
void halo_free(Halo *halo);

/* For each cell of the tile's row y, the bit of the cell that lies `by` from it. */
static inline uint32_t halo_row(HaloBits bits, Offset by, int y) {
    return bits[by.z + 1][y + by.y + MAX_REACH] >> (by.x + MAX_REACH);
}

static inline int halo_at(const Halo *halo, int x, int y, int z) {
    return z * halo->layer + y * halo->stride + x;
}

/* One move, made once for each cell of a halo's tile, from the cell that lies `from` from it. */
typedef struct {
    Halo *halo;
    const Move *move;
    Offset from;
} StepBatch;

/* Where the steps are open, slopes aside. */
void step_batch_find_open(const StepBatch *batch, Mask *legal);

/* Prices each step that is legal. Those that are too steep then are not. It does nothing, and gives
 * false, if every price is just the move's length times the mean of its shares. */
bool step_batch_price(const StepBatch *batch, Mask *legal, double prices[TILE_CELLS]);

#endif
