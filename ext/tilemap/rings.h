/* The borders of a set of cells, as the rings of valid polygons. */
#ifndef TILEMAP_RINGS_H
#define TILEMAP_RINGS_H

#include "base/memory.h"

/* The cells of row `y` from `first` up to `end`. */
typedef struct {
    int32_t y, first, end;
} Run;

typedef struct {
    int32_t x, y;
} Corner;

typedef struct {
    uint32_t polygon;
    uint32_t first, count; /* of Rings.corners. The first is not repeated at the end */
} Ring;

/* A polygon's rings follow each other, the outer one first. That runs anticlockwise if y grows
 * upwards, and the holes run the other way. All zeros is empty. */
typedef struct {
    VEC(Ring) rings;
    VEC(Corner) corners;
} Rings;

/* The runs may overlap, and be in any order. They are sorted and joined in place. The caller frees
 * the rings, on failure too. */
bool rings_trace(Job *job, Run *runs, size_t count, Rings *rings);
void rings_free(Rings *rings);

#endif
