/* Putting the stops of a tour in order, given the cost of each leg. */
#ifndef PLAN_TOUR_ORDER_H
#define PLAN_TOUR_ORDER_H

#include "base/memory.h"

enum { ORDER_EXACT_STOPS = 16 };

/* The walk begins at stop 0, and ends at stop count - 1. */
typedef struct {
    uint32_t count; /* at least 2 */
    double *costs;  /* [from * count + to]; infinite where there is no way */
} Legs;

static inline double leg_cost(const Legs *legs, uint32_t from, uint32_t to) {
    return legs->costs[(size_t)from * legs->count + to];
}

/* Each fills order[0 .. count), unless the job fails, and gives whether every leg of that has a
 * way. The second overwrites the costs. */
bool order_exactly(Job *job, const Legs *legs, uint32_t *order);
bool order_by_search(Job *job, const Legs *legs, double effort, uint32_t *order);

#endif
