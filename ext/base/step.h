/* States and the steps between them, which are all that a search knows of a world. */
#ifndef BASE_STEP_H
#define BASE_STEP_H

#include "base/memory.h"

typedef uint32_t State;

#define NO_STATE UINT32_MAX

/* `via` tells how a step is made: on a grid it is the number of a move, and on a graph of an edge.
 * A turn changes the state, but does not count as a step taken. */
#define VIA_NOTHING UINT32_MAX
#define VIA_TURN (UINT32_MAX - 1)
#define VIA_LINK (UINT32_MAX - 2)

typedef struct {
    double cost;
    State to;
    uint32_t via;
} Step;

typedef VEC(Step) Steps;

static inline double steps_total(const Steps *steps) {
    double total = 0;
    for (size_t i = 0; i < steps->count; i++)
        total += steps->items[i].cost;
    return total;
}

static inline void steps_reverse(Steps *steps) {
    for (size_t i = 0, j = steps->count; i + 1 < j--; i++) {
        Step step = steps->items[i];
        steps->items[i] = steps->items[j];
        steps->items[j] = step;
    }
}

/* The relative error that is allowed in a sum of costs that are not integers. */
#define TOLERANCE 1e-9

/* Whether a sum is within a budget, give or take TOLERANCE. Doubles add integers exactly up to
 * 2^53, so there the allowance on an integer budget stops short of the next integer. */
static inline bool fits_budget(double sum, double budget) {
    if (sum <= budget) return true;
    return sum - budget <= fabs(budget) * TOLERANCE &&
           (sum - budget < 1 || budget != floor(budget) || budget > 0x1p53);
}

#endif
