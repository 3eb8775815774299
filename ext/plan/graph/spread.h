/* A range or a field under turns, or from points on edges: a tree over states, brought down to
 * nodes. */
#ifndef PLAN_GRAPH_SPREAD_H
#define PLAN_GRAPH_SPREAD_H

#include "plan/graph/stances.h"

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
    double least_fee; /* which the totals leave out */
    double *totals;   /* by node, as a Tree takes them, */
    Step *parents;    /* and these */
    Slots goals;      /* of a field, by node: a site's index, plus 1 */
    PartEdges parts;  /* under "part_edges" */
} Spread;

/* Errors go to the job. */
Status spread_run(const Planner *planner, Spread *spread);

#endif
