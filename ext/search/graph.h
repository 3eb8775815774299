/* A directed graph, and the searches over it. */
#ifndef SEARCH_GRAPH_H
#define SEARCH_GRAPH_H

#include "base/keys.h"
#include "base/shared.h"
#include "search/search.h"

typedef struct {
    double cost;
    uint32_t from, to;
} Edge;

typedef struct {
    double x, y;
} Position;

/* Where nodes are, by name. */
typedef struct {
    Shared shared;
    Keys names;
    VEC(Position) positions;
} Places;

typedef struct {
    Shared shared;
    Keys names;        /* a node's number is its name's */
    VEC(bool) as_text; /* for each node: its name reads as a number, but is stored as text */
    VEC(Edge) edges;
    uint32_t *first_edge;   /* for each node, and one more */
    double lowest, highest; /* of the edges' costs */
    int mean_exponent;
    bool fractions;

    Places *places;      /* held; those that the next two were made from */
    Position *positions; /* for each node */
    double cost_per_length;
} Graph;

Places *places_new(Job *job);

/* Add names and edges, then call graph_index. */
Graph *graph_new(Job *job);
bool graph_index(Job *job, Graph *graph);
size_t graph_size(const Graph *graph);

/* Readies the estimate. *unplaced is a node that `places` lacks, or KEY_NONE. */
bool graph_place(Job *job, Graph *graph, Places *places, uint32_t *unplaced);

static inline double graph_length(const Graph *graph, uint32_t a, uint32_t b) {
    double dx = graph->positions[a].x - graph->positions[b].x;
    double dy = graph->positions[a].y - graph->positions[b].y;
    return sqrt(dx * dx + dy * dy);
}

typedef struct {
    Job *job;
    const Graph *graph;
    State goal;
} GraphWorld;

/* A search that is ready to begin. If `placed`, it uses the positions. */
Search graph_search(GraphWorld *world, const Method *method, bool placed);

/* Answers such a search, once begun, with a kernel if that fits. *last is then the goal's node, or
 * NO_NODE if there is no path. */
bool graph_shortcut(Search *search, State start, uint32_t *last);

#endif
