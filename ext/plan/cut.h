/* The fewest places that part some starts from some goals. */
#ifndef PLAN_CUT_H
#define PLAN_CUT_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

/* A start and a goal with no place between them. `goal` is NO_PLACE if there is no such pair. */
typedef struct {
    Place start, goal;
} Inseparable;

/* Lists the cut in point_order, unless it finds such a pair. Of equally small cuts, it is the one
 * nearest the starts. The world must be fully loaded. Blocked points are left out. */
Inseparable cut_find(const Endpoints *endpoints, Itinerary *cut);

#endif
