/* The shapes of a graph's edges: their geometries, or else straight lines between their nodes. */
#ifndef STORE_GEOMETRY_SHAPES_H
#define STORE_GEOMETRY_SHAPES_H

#include "store/geometry/lines.h"
#include "store/map.h"

typedef VEC(Position) Polyline;

typedef struct {
    uint32_t first, count; /* of vertices; none for an edge that is straight */
} VertexRange;

typedef struct {
    Shared shared;
    Lines lines;
    VertexRange *ranges;               /* by edge; NULL if the table has no geometry */
    CoordinateSystem of_lines, system; /* of the geometries, and of those with the nodes */
    char *crs;                         /* the name of that system, or NULL; see lines_system */
    uint32_t straight;                 /* some edge that has no geometry, or UINT32_MAX */
    void *positions;                   /* held, or NULL: the table of nodes that was last used */
    void *tree;                        /* held, or NULL: see segment_tree.h */
} Shapes;

/* Held for the caller. `nodes` is that option, or NULL. The graph must be fully loaded. */
Shapes *shapes_of_map(Job *job, const Map *map, const Json *nodes);

/* The vertices of an edge that is not deleted, from its source. They may be in `spare`. */
static inline const Position *shapes_line(const Shapes *shapes, const Graph *graph, uint32_t edge,
                                          Position spare[2], size_t *count) {
    *count = shapes->ranges ? shapes->ranges[edge].count : 0;
    if (*count > 0) return shapes->lines.vertices.items + shapes->ranges[edge].first;
    for (; *count < 2; ++*count)
        spare[*count] = graph->positions[graph->edges.items[edge].ends[*count]];
    return spare;
}

/* Appends the piece of an edge between two fractions of its length, in that order, leaving out a
 * vertex that repeats the last. */
bool shapes_append(Job *job, const Shapes *shapes, const Graph *graph, uint32_t edge, double from,
                   double to, bool degrees, Polyline *line);

#endif
