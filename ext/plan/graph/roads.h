/* Questions whose ends may lie on edges, or that obey turns. Where neither is so, on grids too,
 * each is just the plain function that it is named for. */
#ifndef PLAN_GRAPH_ROADS_H
#define PLAN_GRAPH_ROADS_H

#include "plan/graph/stances.h"
#include "plan/path/waypoint.h"

/* As route_find, matrix_fill and route_check. */
bool roads_route(const Planner *planner, Point start, const Site *goals, size_t goal_count,
                 Route *route);
Status roads_matrix(const Planner *planner, Matrix *matrix);
bool roads_check(const Planner *planner, const Site *points, size_t count, Route *route);

/* The cheapest walk through some stops in order. A turn holds through a stop, so the best way to
 * arrive at one depends on those after it. It must not move. */
typedef struct {
    Roads roads;
    Status status;
    VEC(struct WalkVisit) visits;
    size_t next;
} RoadWalk;

/* Sets the status. road_walk_end is always due, and takes all zeros. */
bool road_walk_begin(RoadWalk *walk, const Planner *planner, const Site *stops, size_t count);
/* Gives each leg in turn, passing over those between equal stops. */
bool road_walk_next(RoadWalk *walk, Route *leg);
void road_walk_end(RoadWalk *walk);

#endif
