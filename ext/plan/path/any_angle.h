/* Paths of straight lines, for MOVES_ANY. */
#ifndef PLAN_PATH_ANY_ANGLE_H
#define PLAN_PATH_ANY_ANGLE_H

#include "metric/sight.h"
#include "plan/path/waypoint.h"

/* Turns the waypoints of a path of eight moves under this metric into turning points, and sets
 * their costs and the outcome's total and steps. The path keeps its ends, and never costs more. A
 * line has any `via` but VIA_LINK. */
bool any_angle_pull(Job *job, Metric *metric, Route *route);

/* On a map of one cost, takes the straight line between two cells if it is open and within the
 * budget, since nothing can beat that. It can fail the job. */
bool any_angle_take_line(Job *job, Metric *metric, Point from, Point to, double max_cost,
                         Route *route);

/* No path of eight moves that costs more than this can be pulled to within `max_cost`. */
double any_angle_budget(const Metric *metric, double max_cost);

#endif
