/* One path: the cheapest to any of some goals, or a given one. */
#ifndef PLAN_PATH_ROUTE_H
#define PLAN_PATH_ROUTE_H

#include "plan/path/waypoint.h"

bool route_find(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                Route *route);

/* The cheapest way to visit exactly these points, each one step from the last, or the same. */
bool route_check(const Planner *planner, const Site *points, size_t count, Route *route);

#endif
