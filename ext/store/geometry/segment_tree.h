/* The nearest point of an open edge, by a packed R-tree of the segments of all shapes. */
#ifndef STORE_GEOMETRY_SEGMENT_TREE_H
#define STORE_GEOMETRY_SEGMENT_TREE_H

#include "store/geometry/shapes.h"

typedef struct {
    uint32_t edge;
    double fraction, distance;
    Position position;
} Snap;

/* Of edges that are equally near, it takes the one with the least id. False if no edge is open, or
 * the job failed. The tree is built on first use, and kept with the shapes. */
bool shapes_snap(Job *job, Shapes *shapes, const Map *map, Position position, bool degrees,
                 Snap *snap);

#endif
