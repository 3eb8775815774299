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
    VertexRange *ranges;      /* by edge; NULL if the table has no geometry */
    CoordinateSystem system;  /* of the lines, and of the nodes if their positions are needed */
    uint32_t straight;        /* some edge that has no geometry, or NO_EDGE */
    void *positions;          /* held, or NULL: the table of nodes that was last used */
    struct SegmentTree *tree; /* held, or NULL: for shapes_snap */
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

typedef struct {
    uint32_t edge;
    double fraction, distance;
    Position position;
} Snap;

/* The nearest point of an open edge; of edges that are equally near, that with the least id. False
 * if no edge is open, or the job failed. */
bool shapes_snap(Job *job, Shapes *shapes, const Map *map, Position position, bool degrees,
                 Snap *snap);

#endif
