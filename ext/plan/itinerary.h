/* The rows of a plan: a tour's one walk, a walk for each unit of a fleet or for each alternative,
 * or the points of a cut. */
#ifndef PLAN_ITINERARY_H
#define PLAN_ITINERARY_H

#include "plan/path/route.h"

#define NO_ITEM UINT32_MAX

typedef struct {
    Waypoint waypoint; /* its step is 0 where a walk begins */
    uint32_t item;     /* the index of the unit, the path or the stop made here, or NO_ITEM */
    bool left;         /* the unit is gone after this tick */
    bool forward;      /* of an alternative: the step goes from its edge's source */
} Visit;

typedef VEC(Visit) Itinerary;

#endif
