/* Straight lines between the centres of cells: whether a mover can follow one, and at what price.
 */
#ifndef METRIC_SIGHT_H
#define METRIC_SIGHT_H

#include "metric/metric.h"

/* The price of the line from a cell where the mover stands, under MOVES_ANY. INFINITY if it is
 * closed, or the job failed. A link is no line. */
double sight_price(Job *job, Metric *metric, Point from, Point to);

static inline double sight_length(const Metric *metric, double across, double down) {
    return rules_length_at(&metric->rules, metric->rules.cell_size[0], across, down);
}

#endif
