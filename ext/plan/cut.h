/* The fewest places that part some starts from some goals. */
#ifndef PLAN_CUT_H
#define PLAN_CUT_H

#include "plan/endpoints.h"

typedef VEC(Place) PlaceList;

typedef struct {
    PlaceList places;  /* of equally few, those nearest the starts; in no order */
    Place start, goal; /* where no cut exists: a pair with no place between them. Else 0 */
} Cut;

/* A step that needs open cells beside it joins nothing that side steps do not. */
static inline bool cut_goes_by_side_steps(const Rules *rules) {
    return rules->moves == MOVES_26 || (rules->moves == MOVES_8 && rules->cut_corners < 2);
}

/* The world must be whole. Blocked points are left out. Start with zeros, and free cut->places. */
bool cut_find(const Endpoints *endpoints, Cut *cut);

#endif
