/* Paths, matrices, checks, ranges and fields that obey a graph's turns, and whose ends may lie on
 * edges. With neither, and on grids, each just calls route_find, matrix_fill, route_check,
 * flood_range or flood_field. */
#ifndef PLAN_GRAPH_ROUTING_H
#define PLAN_GRAPH_ROUTING_H

#include "index/junctions.h"
#include "plan/flood.h"
#include "plan/path/route.h"

/* Unlike route_find, it adds the goal's fee to the last waypoint. */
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

/* The rest is for this folder. It reduces such a question to one about plain nodes. Turns are dealt
 * with by searching the graph with its junctions split, whose places are called states here; with
 * no turns, the states are the nodes. A point is joined to the states by virtual nodes. */

/* Whether a question about these points must be reduced. It is false on a grid. */
bool planner_needs_split(const Planner *planner, const Site *sites, size_t count);

/* A planner over the states, beside the one over the nodes. It must not move. */
typedef struct {
    Job *job;
    const Planner *outer;
    const Graph *graph;
    const Junctions *junctions; /* or NULL */
    Query query;                /* of `inner`: not strict, and with goals' fees */
    Planner inner;              /* on the states */
} SplitPlanner;

/* split_planner_end is due even if this fails. */
bool split_planner_begin(SplitPlanner *split, const Planner *planner);
void split_planner_end(SplitPlanner *split);

/* The node of a state, and the edge of a step between states. */
static inline Place split_node(const SplitPlanner *split, State state) {
    return split->junctions ? split->junctions->nodes[state] : state;
}

static inline uint32_t split_edge(const SplitPlanner *split, uint32_t via) {
    return split->junctions ? split->junctions->copies.items[via].half / 2 : via;
}

/* The price of a half-edge with its "extra_cost", whether or not it is avoided. */
double split_price(const SplitPlanner *split, HalfEdge half);
bool split_avoids(const SplitPlanner *split, uint32_t edge);

/* "avoid" spares a start, but a door does not. A goal is admitted if it is open, or is the same as
 * `start`, which may be NULL. */
bool split_admits_start(const SplitPlanner *split, Point start);
bool split_admits_goal(const SplitPlanner *split, const Point *start, Point goal);

/* One way to be at a point: in one state of a node, or on one copy of a half-edge. */
typedef struct {
    Point point;
    uint32_t site;                /* the caller's number for the point */
    HalfEdge half;                /* if the point is on an edge */
    State entry, exit;            /* the last state before it, and the first after it */
    double entry_cost, exit_cost; /* from `entry`, and to `exit`; either may be infinite */
    double fee;                   /* for a path that starts or ends here */
    Step arrival; /* on a walk through stops: the least total here, and `to` the node before */
} VirtualNode;

typedef VEC(VirtualNode) VirtualNodes;

/* Appends the virtual nodes of sites[site], of which there is at least one. Where a path begins, no
 * turn lies behind it, so `at_start` takes only the first of a node or of each half-edge. */
void virtual_nodes_add(const SplitPlanner *split, const Site *sites, size_t site, bool at_start,
                       VirtualNodes *nodes);

/* Appends those of the goals that split_admits_goal admits. Gives STATUS_FOUND, STATUS_NO_PATH if
 * there are no goals, or STATUS_BLOCKED_GOAL with *blocked. */
Status virtual_nodes_add_open(const SplitPlanner *split, const Site *goals, size_t count,
                              const Point *start, bool at_start, VirtualNodes *nodes,
                              Point *blocked);

#endif
