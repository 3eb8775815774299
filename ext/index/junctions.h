/* Turn restrictions as a plain graph. A node is split into states, one for each beginning of a rule
 * that a mover may have just driven, so every search works on the result as it is. */
#ifndef INDEX_JUNCTIONS_H
#define INDEX_JUNCTIONS_H

#include "index/indexed_world.h"

/* One direction of an edge: twice its number, plus the side that it leaves. */
typedef uint32_t Lane;

static inline Place lane_tail(const Graph *graph, Lane lane) {
    return graph->edges.items[lane / 2].ends[lane % 2];
}

static inline Place lane_head(const Graph *graph, Lane lane) {
    return lane_tail(graph, lane ^ 1);
}

static inline double lane_cost(const Graph *graph, Lane lane) {
    return graph->edges.items[lane / 2].costs[lane % 2];
}

/* To drive two or more lanes in a row costs extra, or with INFINITY is banned. */
typedef struct {
    const Lane *lanes;
    size_t count;
    double cost;
} TurnRule;

typedef struct {
    Shared shared;
    VEC(TurnRule) rules; /* sorted, so that nothing depends on the order of a table's rows */
    VEC(Lane) lanes;
} Turns;

/* The split graph has a one-way edge, a copy, for each lane and each state that may enter it. */
typedef struct {
    Lane lane;
    double turn_cost; /* its price is this, plus the lane's */
} LaneCopy;

/* A node's own place is its state with no history, as at a start. The graph must outlive it. */
typedef struct Junctions {
    Shared shared;
    Turns *turns; /* held, or NULL */
    double u_turn_cost;
    IndexedWorld *split;  /* it has a hierarchy if the graph has */
    Place *first_state;   /* for each node, and one more: its other states are a run of places */
    Place *nodes;         /* for each state */
    uint32_t *first_copy; /* for each lane, and one more. The first is from the node's own place */
    const LaneCopy *copies;
} Junctions;

/* `turns` may be NULL, and `u_turn_cost` infinite. */
Junctions *junctions_new(Job *job, const IndexedWorld *indexed, Turns *turns, double u_turn_cost);

/* Goes through a node's states, from its own place to NO_PLACE. Takes NULL. */
static inline Place junctions_next_state(const Junctions *junctions, Place state) {
    if (!junctions) return NO_PLACE;
    Place node = junctions->nodes[state];
    Place next = state == node ? junctions->first_state[node] : state + 1;
    return next < junctions->first_state[node + 1] ? next : NO_PLACE;
}

#endif
