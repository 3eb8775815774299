/* The questions again, so that they obey turns and their ends may lie on edges. Where neither comes
 * into it, on grids too, each is just route_find, matrix_fill, route_check, flood_range or
 * flood_field. */
#ifndef PLAN_GRAPH_ROUTING_H
#define PLAN_GRAPH_ROUTING_H

#include "plan/flood.h"
#include "plan/graph/split_planner.h"
#include "plan/path/route.h"

bool planner_route(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                   Route *route);
Status planner_matrix(const Planner *planner, Matrix *matrix);
bool planner_check(const Planner *planner, const Site *points, size_t count, Route *route);
Flood *planner_range(const Planner *planner, Point start, Status *status);
Flood *planner_field(const Planner *planner, const Site *goals, size_t count, Status *status,
                     Point *blocked);

/* The cheapest walk through some stops of a graph, in order. A turn holds through a stop, so the
 * legs cannot be found one by one. legs[n], which starts as zeros, gets the path into stops[n]
 * unless that is the same as the stop before. Errors go to the job. */
Status planner_route_through(const Planner *planner, const Site *stops, size_t count, Route *legs);

#endif
