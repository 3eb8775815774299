/* How a sweep holds totals in the lanes, or elements, of a vector. The narrower the lanes, the
 * faster it is, so it tries each kind in turn until one holds every total exactly.
 *
 * Where some steps cost nothing, the fewest steps must break ties. Each step then pays a `bias`,
 * which is too small to outweigh any difference in cost. */
#ifndef SEARCH_SWEEP_LANES_H
#define SEARCH_SWEEP_LANES_H

#include "metric/metric.h"

typedef enum {
    LANES_UINT16, /* counted from a base for each tile */
    LANES_UINT32,
    LANES_BIASED_INTEGERS, /* in doubles, for totals that the bias makes too large for 32 bits */
    LANES_BIASED_REALS,
    LANES_REALS,
    LANE_KINDS
} LaneKind;

/* These stand for "not reached" and "not legal". Sums saturate at 16 bits, and at 32 the sum of two
 * does not wrap. */
#define INFINITY_16 UINT16_MAX
#define INFINITY_32 0x7fffffffU

/* What lanes are chosen for. */
typedef struct {
    const Moves *moves;
    const Turning *turning; /* NULL if turns are free */
    Bounds bounds;
    double highest; /* the highest cost that is known of */
    bool exact_totals;
    bool fewest_steps; /* some steps cost nothing, and parents will be read */
} LaneNeeds;

typedef struct {
    LaneKind kind;
    size_t size;             /* of a lane, in bytes */
    double most, most_price; /* totals and prices stay below these */
    double most_key;         /* a search that goes beyond this needs other lanes */
    bool exact;              /* no factor was rounded */
    double unit, bound_unit; /* a price of 1; and a lower bound of 1, which is never rounded up */
    double bias;
    double room; /* integer lanes hold a multiple of this, plus the bias of each step */
    double factors[FLAT_MOVES], most_factor; /* on the sum of a move's shares */
    double turns[FLAT_MOVES];                /* between each move and the next one clockwise */
} Lanes;

/* False if this kind is of no use, whatever the tiles hold. */
bool lanes_choose(Lanes *lanes, LaneKind kind, const LaneNeeds *needs);

/* Whether a search was exact, given the highest total that matters. */
bool lanes_hold(const Lanes *lanes, const LaneNeeds *needs, double top);

/* No total within a budget is higher in lanes. */
double lanes_limit(const Lanes *lanes, const LaneNeeds *needs, double budget);

/* A price in lanes, without the bias. NaN if they cannot hold it. */
double lanes_of(const Lanes *lanes, double price);

/* The price of turning from one flat move to another, the short way round. */
double lanes_turn(const Lanes *lanes, int from, int to);

static inline bool lanes_are_integers(const Lanes *lanes) {
    return lanes->kind < LANES_BIASED_REALS;
}

/* The nearest whole number of units, with room for the bias. */
static inline double lanes_round(const Lanes *lanes, double units) {
    return (double)(int64_t)min_double(units + 0.5, 0x1p62) * lanes->room;
}

/* The cost that a total in lanes stands for. */
static inline double lanes_cost(const Lanes *lanes, double total) {
    return (lanes->room > 1 ? floor(total / lanes->room) * lanes->room : total) / lanes->unit;
}

/* Reads a lane of any size, as a number or INFINITY. */
static inline double lanes_get(const Lanes *lanes, const void *array, size_t at) {
    if (lanes->size == sizeof(double)) return ((const double *)array)[at];
    int32_t lane = lanes->size == sizeof(uint16_t) ? ((const uint16_t *)array)[at]
                                                   : ((const int32_t *)array)[at];
    static const double beyond[2] = {0, INFINITY}; /* a branch would often be mispredicted */
    return lane + beyond[lane == lanes->most];
}

/* False if the total does not fit. */
static inline bool lanes_set(const Lanes *lanes, void *array, size_t at, double total) {
    if (!(total >= 0 && total < lanes->most)) return false;
    if (lanes->size == sizeof(uint16_t))
        ((uint16_t *)array)[at] = (uint16_t)total;
    else if (lanes->size == sizeof(uint32_t))
        ((int32_t *)array)[at] = (int32_t)total;
    else
        ((double *)array)[at] = total;
    return true;
}

#endif
