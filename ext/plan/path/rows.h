/* The waypoints of a path, as the option "rows" asks for them. */
#ifndef PLAN_PATH_ROWS_H
#define PLAN_PATH_ROWS_H

#include "plan/path/waypoint.h"

/* Lists a path's steps as the route's waypoints. A turn at the end is paid with the step before. */
bool route_list(Job *job, Metric *metric, const Query *query, const Steps *path, Route *route);

/* For waypoints that are joined by straight lines: leaves only the corners or
 * adds the cells between, if the query says so. */
bool route_list_lines(Job *job, Metric *metric, const Query *query, Route *route);

#endif
