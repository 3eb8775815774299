/* Searches that settle many cells: a range, a field, a matrix. */
#ifndef SEARCH_FLOOD_H
#define SEARCH_FLOOD_H

#include "search/route.h"
#include "search/spread.h"

/* Lists the cells that can be reached from the points, cheapest first; or, if `backward`, those
 * that can reach them, in no promised order. On a status of blocked, *blocked is the point. Errors
 * go to the job. */
Status flood_cells(const Scene *scene, const Point *points, size_t count, bool backward,
                   Reaches *reaches, Point *blocked);

/* The cost from the start to each goal: NAN where there is no path. */
Status flood_to_goals(const Scene *scene, Point start, const Point *goals, size_t count,
                      double *totals, Point *blocked);

#endif
