/* Local search on one order of stops, whose first and last stay where they are. */
#ifndef PLAN_TOUR_LIN_KERNIGHAN_H
#define PLAN_TOUR_LIN_KERNIGHAN_H

#include "base/rng.h"
#include "plan/tour/order.h"

enum { NEAR_STOPS = 10 };
#define NO_STOP UINT32_MAX

/* Stops that are cheap to go to, and to come from, cheapest first. NO_STOP ends a short list. */
typedef struct {
    uint32_t to[NEAR_STOPS], from[NEAR_STOPS];
} NearStops;

typedef struct {
    Legs legs; /* all finite */
    const NearStops *near;
    double tolerance; /* a smaller gain may be an error of rounding */
    uint32_t *order, *position;
    double *reversal; /* [n]: what the first n legs would cost more if each were walked backwards */
    double cost;
    uint32_t *active, active_count; /* stops beside a changed leg, still to be looked at */
    bool *is_active;
    uint32_t *spare;
    uint64_t work;
} Ordering;

/* Replaces the order, and works out its cost. */
void ordering_adopt(Ordering *ordering, const uint32_t *order);
/* Clears the stop's don't-look bit (Bentley, 1992), so that the next descent looks at it. */
void ordering_activate(Ordering *ordering, uint32_t stop);
/* Makes moves that gain, until no active stop has one. */
bool ordering_descend(Job *job, Ordering *ordering);
/* Makes a random change that no single move undoes. */
void ordering_kick(Ordering *ordering, Rng *rng);

#endif
