/* Forwards to plan/graph/routing.h. */
#ifndef PLAN_GRAPH_ROADS_H
#define PLAN_GRAPH_ROADS_H

#include "plan/graph/routing.h"

#define roads_route planner_route
#define roads_matrix planner_matrix
#define roads_check planner_check
#define roads_apply planner_needs_split

typedef struct {
    Status status;
    Route *legs;
    size_t count, next;
} RoadWalk;

static inline bool road_walk_begin(RoadWalk *walk, const Planner *planner, const Site *stops,
                                   size_t count) {
    *walk = (RoadWalk){STATUS_FOUND, mem_zeroed(planner->job, count, sizeof(Route)), count, 0};
    if (walk->legs) walk->status = planner_route_through(planner, stops, count, walk->legs);
    return job_ok(planner->job);
}

static inline bool road_walk_next(RoadWalk *walk, Route *leg) {
    while (walk->legs[walk->next].waypoints.count == 0)
        walk->next++;
    Route old = *leg;
    *leg = walk->legs[walk->next];
    walk->legs[walk->next++] = old;
    return true;
}

static inline void road_walk_end(RoadWalk *walk) {
    for (size_t i = 0; walk->legs && i < walk->count; i++)
        mem_free(walk->legs[i].waypoints.items);
    mem_free(walk->legs);
}

#endif
