/* Several loopless paths between two nodes of a graph. */
#ifndef PLAN_ALTERNATIVES_ALTERNATIVES_H
#define PLAN_ALTERNATIVES_ALTERNATIVES_H

#include "plan/itinerary.h"

/* Lists up to `count` paths, cheapest first, of which `best` is the first. None shares more than
 * `overlap` of its cost with an earlier one. With an overlap of 1 they are exactly the cheapest. */
void alternatives_find(const Planner *planner, const Route *best, size_t count, double overlap,
                       Itinerary *paths);

#endif
