/* A directed graph, with the edges out of and into each node in compressed rows. Nodes are the
 * places from 1 to node_count. Ties go by their numbers, so these must not follow a table's order
 * of rows. */
#ifndef WORLD_GRAPH_H
#define WORLD_GRAPH_H

#include "base/compiler.h"
#include "base/step.h"
#include "world/point.h"

typedef struct {
    double cost; /* finite */
    Place from, to;
    uint32_t via; /* the caller's number for it; of equal parallel edges the least is taken */
} Edge;

typedef struct {
    double x, y;
} Position;

typedef struct {
    uint32_t *first; /* for each place, and one more */
    Step *steps;
} Adjacency;

/* Sends for a node's first few edges, which as a rule are all. */
ALWAYS_INLINE void adjacency_prefetch(const Adjacency *adjacency, Place node) {
    prefetch(adjacency->steps + adjacency->first[node], 4 * sizeof(Step) + 1);
}

typedef struct {
    size_t node_count, edge_count;
    Adjacency adjacency[2]; /* out, and once graph_reverse has been called, in */
    double lowest, mean;    /* of the edges' costs */
    Position *positions;    /* for each place, or NULL */
    double cost_per_length; /* no edge costs less for the distance between its ends */
} Graph;

/* Start with zeros. graph_free is due even if this fails. */
bool graph_build(Job *job, Graph *graph, size_t node_count, const Edge *edges, size_t edge_count);
bool graph_reverse(Job *job, Graph *graph);
void graph_free(Graph *graph);
size_t graph_size(const Graph *graph);

/* Takes over node_count + 1 positions from mem_alloc. */
void graph_place(Graph *graph, Position *positions);

static inline double graph_length(const Graph *graph, Place a, Place b) {
    double dx = graph->positions[a].x - graph->positions[b].x;
    double dy = graph->positions[a].y - graph->positions[b].y;
    return sqrt(dx * dx + dy * dy);
}

#endif
