/* Straight lines between the centres of cells: whether a mover can follow one, and at what price.
 */
#ifndef METRIC_SIGHT_H
#define METRIC_SIGHT_H

#include "metric/metric.h"

/* The price of the line from a cell where the mover stands, under MOVES_ANY. INFINITY if it is
 * closed, or the job failed. A link is no line. */
double sight_price(Job *job, Metric *metric, Point from, Point to);

/* A cell that a line crosses between its ends, and the line's price up to half way through it. */
typedef VEC(Site) CrossedCells;

/* These two append the crossed cells of a line that is open, and of a knight's move that is. What
 * was `paid` for the move beyond its price, as for a turn, counts from its start. */
bool sight_list_cells(Job *job, Metric *metric, Point from, Point to, CrossedCells *cells);
bool sight_list_leap(Job *job, Metric *metric, Place from, int move, double paid,
                     CrossedCells *cells);

static inline double sight_length(const Metric *metric, double across, double down) {
    return rules_length_at(&metric->rules, metric->rules.cell_size[0], across, down);
}

#endif
