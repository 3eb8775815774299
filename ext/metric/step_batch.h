/* The one place where the rules say whether a step can be made, and what it costs. */
#ifndef METRIC_STEP_BATCH_H
#define METRIC_STEP_BATCH_H

#include "metric/halo.h"

/* One move, made once for each cell of a halo's tile, from the cell that lies `from` from it. */
typedef struct {
    const Metric *metric;
    Halo *halo;
    int move;
    Offset from;
} StepBatch;

/* Where the steps are open, slopes aside. */
void step_batch_find_open(const StepBatch *batch, Mask *legal);

/* Whether some step's price may be other than its length times the mean of its shares. */
bool step_batch_has_own_prices(const StepBatch *batch);

/* Prices each step that is legal. Those that are too steep then are not. */
void step_batch_price(const StepBatch *batch, Mask *legal, double prices[TILE_CELLS]);

#endif
