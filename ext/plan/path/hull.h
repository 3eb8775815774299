/* Where a string that runs from one cell over an apex to another would catch on walls, if the apex
 * let go: the convex hull of the walls' corners in that triangle. */
#ifndef PLAN_PATH_HULL_H
#define PLAN_PATH_HULL_H

#include "metric/metric.h"

/* In half cells, from the centre of the apex. */
typedef struct {
    int64_t x, y;
} HalfCells;

/* The corner of a wall, and the open cell diagonally opposite the wall. */
typedef struct {
    HalfCells at;
    Point cell;
} WallCorner;

/* Start with zeros, and set the job and the metric. mem_free its corners. */
typedef struct {
    Job *job;
    Metric *metric;
    Point apex;
    Box box;
    HalfCells first, last;
    int sense; /* 1 or -1 as the triangle turns, and 0 if it has no area */
    VEC(WallCorner) corners;
} Hull;

/* The three cells are on one floor, and the mover can stand on each. */
void hull_begin(Hull *hull, Point first, Point apex, Point last);

/* Whether a corner of the apex's own cell is in the triangle, so that the string is caught already.
 */
bool hull_holds_apex(const Hull *hull);

/* False if there are none, or the triangle is too wide to search, or the job failed. */
bool hull_find_corners(Hull *hull);

/* The first corner of the hull after NULL, and then each next one. NULL after the last. */
const WallCorner *hull_next(const Hull *hull, const WallCorner *previous);

#endif
