/* The order in which to make a tour's stops, from the costs between them. */
#ifndef PLAN_TOUR_ORDER_H
#define PLAN_TOUR_ORDER_H

#include "base/memory.h"

enum { ORDER_EXACT_STOPS = 16 };

/* A walk from stop 0 to stop count - 1, through all the others. */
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
