/* The one place where the rules say whether a step can be made, and what it costs. */
#ifndef METRIC_STRIDE_H
#define METRIC_STRIDE_H

#include "metric/window.h"

/* One move, made once for each cell of a window's tile, from the cell that lies `from` from it. */
typedef struct {
    const Metric *metric;
    Window *window;
    int move;
    Offset from;
} Stride;

/* Where the steps are open, slopes aside. */
void stride_find_open(const Stride *stride, Mask *legal);

/* Whether some step's price may be other than its length times the mean of its shares. */
bool stride_has_own_prices(const Stride *stride);

/* Prices each step that is legal. Those that are too steep then are not. */
void stride_price(const Stride *stride, Mask *legal, double prices[TILE_CELLS]);

#endif
