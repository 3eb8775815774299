/* The topology of a graph, or of a piece of one, as ordering sees it: undirected, and without
 * prices or loops. */
#ifndef INDEX_HIERARCHY_SKELETON_H
#define INDEX_HIERARCHY_SKELETON_H

#include "world/graph.h"

#define NO_VERTEX UINT32_MAX

/* Its vertices are numbered from 0. It is one block, for mem_free. */
typedef struct {
    uint32_t count;
    uint32_t *first; /* for each vertex, and one more */
    uint32_t *neighbours;
    Place *places; /* the node that each vertex is */
} Skeleton;

/* NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name being declared. */
#define EACH_NEIGHBOUR(at, skeleton, vertex)                                                       \
    for (const uint32_t *at = (skeleton)->neighbours + (skeleton)->first[vertex],                  \
                        *at##_end = (skeleton)->neighbours + (skeleton)->first[(vertex) + 1];      \
         at < at##_end; at++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t skeleton_degree(const Skeleton *skeleton, uint32_t vertex) {
    return skeleton->first[vertex + 1] - skeleton->first[vertex];
}

/* A node's vertex is its place less 1. Closed edges count, so that opening one changes no topology.
 * Parallel edges are all there. */
Skeleton *skeleton_of_graph(Job *job, const Graph *graph);

/* A part of a skeleton. `vertices` lists those in it, and `numbers` gives each its index there,
 * or NO_VERTEX for a neighbour that is left out. With `contract`, the neighbours of such a one are
 * joined instead; it must have at most 3, none of them left out. Parallel edges are merged. */
Skeleton *skeleton_part(Job *job, const Skeleton *whole, const uint32_t *vertices, uint32_t count,
                        const uint32_t *numbers, bool contract);

/* Marks in `cut` a small set of vertices, of at most `most`, that leaves no part of a connected
 * skeleton with over three quarters of it. The last vertex should be far from the first. False
 * if it finds none so small, or the job failed. */
bool skeleton_separate(Job *job, const Skeleton *skeleton, uint32_t most, bool *cut);

#endif
