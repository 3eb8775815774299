/* A range or a field under turns, or from points on edges: a tree of shortest paths over the states
 * of a SplitPlanner, projected onto the graph's nodes. */
#ifndef PLAN_GRAPH_SPLIT_FLOOD_H
#define PLAN_GRAPH_SPLIT_FLOOD_H

#include "plan/graph/split_planner.h"

/* A direction of an edge on which a range's budget runs out. */
typedef struct {
    Place neighbour; /* the node that was reached, or NO_PLACE if the start lies on this edge */
    uint32_t via;
    double fraction; /* where, counted from the edge's source */
} PartEdge;

typedef VEC(PartEdge) PartEdges;

/* Fill in the first part. The arrays are the caller's to free, whatever happens. */
typedef struct {
    Direction direction;
    bool is_field;
    const Site *sites; /* the start, or the goals */
    size_t count;

    Point blocked;    /* where, if the status says so */
    double least_fee; /* of the goals; the totals leave it out */
    double *totals;   /* by node, as a Tree takes them */
    Step *parents;    /* likewise */
    Slots goals;      /* of a field, by node: a site's index, plus 1 */
    PartEdges parts;  /* under "part_edges" */
} SplitFlood;

/* Errors go to the job. */
Status split_flood_run(const Planner *planner, SplitFlood *flood);

#endif
