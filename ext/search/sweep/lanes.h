/* How a sweep holds totals: as 32-bit whole numbers of some unit while they fit, else as doubles.
 */
#ifndef SEARCH_SWEEP_LANES_H
#define SEARCH_SWEEP_LANES_H

#include "metric/metric.h"

/* Not reached, or not legal, in a narrow lane. The sum of two such does not wrap round. */
#define NARROW_INFINITY 0x7fffffffU
/* Larger totals are left to the best-first search, which tells when they are no longer finite. */
#define WIDE_MOST 1e280
/* In narrow lanes with a bias, totals are multiples of this, plus their steps. */
#define BIAS_ROOM 0x1p16

typedef struct {
    bool wide;
    bool exact;        /* no factor was rounded */
    bool steps;        /* every step must raise a total, so that paths can be read back */
    double unit;       /* a price of 1 */
    double bound_unit; /* the same for a lower bound */
    double bias; /* added to each step where some are free, so that the fewest steps settle ties */
    double factors[FLAT_MOVES], most_factor; /* on the sum of a move's shares */
    Bounds bounds;
} Lanes;

/* False if lanes of this width cannot serve, whatever the costs are. */
bool lanes_choose(Lanes *lanes, const Metric *metric, bool wide, bool exact_totals, bool steps);

/* Whether they have served a search whose totals that matter went so high. */
bool lanes_hold(const Lanes *lanes, double top);

/* No total within a budget is higher in lanes. */
double lanes_limit(const Lanes *lanes, double budget);

/* A price in lanes, without the bias. NaN if they cannot hold it. */
double lanes_of(const Lanes *lanes, double price);

static inline double lanes_total(const Lanes *lanes, double total) {
    return lanes->wide
               ? total
               : (lanes->bias > 0 ? floor(total / BIAS_ROOM) * BIAS_ROOM : total) / lanes->unit;
}

static inline size_t lanes_size(const Lanes *lanes) {
    return lanes->wide ? sizeof(double) : sizeof(uint32_t);
}

#endif
