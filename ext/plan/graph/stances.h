/* Turns, and points on edges, as a question about plain nodes. The search runs on the graph with
 * its junctions split, or if there are no turns on the graph itself. Its places are called states.
 */
#ifndef PLAN_GRAPH_STANCES_H
#define PLAN_GRAPH_STANCES_H

#include "index/junctions.h"
#include "plan/planner.h"

/* It must not move. */
typedef struct {
    Job *job;
    const Planner *outer;
    const Graph *graph;
    const Junctions *junctions; /* or NULL */
    Query query;                /* not strict, and with fees */
    Planner inner;              /* on the states */
} Roads;

/* Whether a question between these points needs more than a plain search. */
bool roads_apply(const Planner *planner, const Site *sites, size_t count);

/* roads_end is due even if this fails. */
bool roads_begin(Roads *roads, const Planner *planner);
void roads_end(Roads *roads);

static inline Place roads_node(const Roads *roads, Place state) {
    return roads->junctions ? roads->junctions->nodes[state] : state;
}

static inline uint32_t roads_edge(const Roads *roads, uint32_t via) {
    return roads->junctions && via != VIA_NOTHING ? roads->junctions->copies[via].lane / 2 : via;
}

/* A lane's price with its edge's "extra_cost", and whether "avoid" closes its edge. */
double roads_lane_cost(const Roads *roads, Lane lane);
bool roads_avoid_edge(const Roads *roads, uint32_t number);

/* STATUS_FOUND; or if there is no such start, or the goal is a wall to a mover from `start`, that
 * status with *blocked set. Either point may be NULL. */
Status roads_check_ends(const Roads *roads, const Point *start, const Point *goal, Point *blocked);

/* One way to be at a point: in a state of a node, or on a copy of a lane of an edge. */
typedef struct {
    Place entry, onward;            /* the last state before it, and the first after it */
    double entry_cost, onward_cost; /* from the one, and to the other; either may be infinite */
    Lane lane;
    bool fresh;  /* it has no history, as at a start */
    size_t site; /* the caller's number for the point */
} Stance;

typedef VEC(Stance) Stances;

/* Appends a point's stances, or for a start only the fresh ones. */
bool roads_add_stances(const Roads *roads, Point point, size_t site, bool is_start,
                       Stances *stances);

/* The price of going on along a lane from one point on its edge to another, or INFINITY. */
double roads_along(const Roads *roads, Point from, Lane lane, Point to);

#endif
