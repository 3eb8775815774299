/* Turn restrictions as a plain graph. A node is split into states, one for each prefix of a rule
 * that a mover may have just driven, so every search works on the result as it is. */
#ifndef INDEX_JUNCTIONS_H
#define INDEX_JUNCTIONS_H

#include "index/indexed_world.h"

/* To drive two or more half-edges in a row costs extra, or with INFINITY is banned. */
typedef struct {
    const HalfEdge *halves;
    size_t count;
    double cost;
} TurnRule;

typedef struct {
    Shared shared;
    VEC(TurnRule) rules; /* sorted, so that nothing depends on the order of a table's rows */
    VEC(HalfEdge) halves;
} Turns;

/* An edge of the split graph. There is one for each half-edge and each state that may enter it. */
typedef struct {
    HalfEdge half;
    double turn_cost; /* the copy's price is this, plus the half-edge's */
} EdgeCopy;

/* A node's own place is its state with no turn behind it, as at a start. */
typedef struct Junctions {
    Shared shared;
    const Graph *graph; /* borrowed */
    Turns *turns;       /* held, or NULL */
    double u_turn_cost;
    IndexedWorld *split;  /* it has a hierarchy if the graph has */
    State *first_state;   /* for each node, and one more: its other states are a run of places */
    Place *nodes;         /* for each state */
    uint32_t *first_copy; /* for each half-edge, and one more; it leaves a node's own place */
    VEC(EdgeCopy) copies;
} Junctions;

/* `turns` may be NULL, and `u_turn_cost` infinite. */
Junctions *junctions_new(Job *job, const IndexedWorld *indexed, Turns *turns, double u_turn_cost);

/* Goes through a node's states, from its own place to NO_PLACE. `junctions` may be NULL. */
static inline State junctions_next_state(const Junctions *junctions, State state) {
    if (!junctions) return NO_PLACE;
    Place node = junctions->nodes[state];
    State next = state == node ? junctions->first_state[node] : state + 1;
    return next < junctions->first_state[node + 1] ? next : NO_PLACE;
}

#endif
