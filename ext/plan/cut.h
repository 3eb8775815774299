/* The fewest places that part some starts from some goals. */
#ifndef PLAN_CUT_H
#define PLAN_CUT_H

#include "plan/endpoints.h"

typedef VEC(Place) PlaceList;

typedef struct {
    PlaceList places;  /* of equally few, those nearest the starts; in no order */
    Place start, goal; /* where no cut exists: a pair with no place between them. Else 0 */
} Cut;

/* The world must be whole. Blocked points are left out. Start with zeros, and free cut->places. */
bool cut_find(const Endpoints *endpoints, Cut *cut);

#endif
