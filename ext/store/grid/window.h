/* The options "window" and "missing", in terms of a grid's cells. */
#ifndef STORE_GRID_WINDOW_H
#define STORE_GRID_WINDOW_H

#include "store/coords/point_codec.h"
#include "world/grid.h"

/* With no bound on an axis that the option leaves out. Under "spacing", every row must have been
 * read. */
Box window_cells(const ReadOptions *reading, PointCodec *codec);

/* Under "missing", gives that cost to the window's absent cells in a box. */
bool window_fill(Job *job, const ReadOptions *reading, PointCodec *codec, Grid *grid, Box box);

/* The cost of a cell that has no row: COST_ABSENT, or the option "missing". */
static inline double window_missing_cost(const ReadOptions *reading, Point cell) {
    return reading->missing && box_has(reading->bounds, cell) ? fabs(reading->missing->value.real)
                                                              : COST_ABSENT;
}

#endif
