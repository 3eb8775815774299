/* What a world tells a search: the steps from one numbered state to others. */
#ifndef BASE_STEP_H
#define BASE_STEP_H

#include "base/memory.h"

#include <math.h>

typedef uint32_t State;

typedef struct {
    double cost;
    State to;
    int8_t heading; /* the world's own note, handed back with the path */
    bool turn;      /* it changes the state, but does not count as a step taken */
} Step;

typedef VEC(Step) Steps;

/* Sums of fractions are trusted to this relative error. */
#define TOLERANCE 1e-9

/* Whether a sum is within a budget: exactly for whole numbers, and within TOLERANCE otherwise. */
static inline bool fits_budget(double sum, double budget) {
    if (sum <= budget) return true;
    return sum - budget <= budget * TOLERANCE && (sum != floor(sum) || budget != floor(budget));
}

#endif
