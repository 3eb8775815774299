/* Where a string that runs from one cell over an apex to another would catch on walls, if the apex
 * let go: the convex hull of the walls' corners in that triangle. */
#ifndef PLAN_PATH_HULL_H
#define PLAN_PATH_HULL_H

#include "metric/metric.h"

typedef VEC(Point) HullCells;

/* Appends the open cell opposite each corner of the hull, in order; none if the triangle is too
 * wide to search. The three cells are on one floor, and the mover can stand on each. False if the
 * string is caught on the apex's own cell already, or the job failed. */
bool hull_find(Job *job, Metric *metric, Point first, Point apex, Point last, HullCells *cells);

#endif
