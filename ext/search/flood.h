/* Searches that settle many cells: a range, a field, a matrix. */
#ifndef SEARCH_FLOOD_H
#define SEARCH_FLOOD_H

#include "search/route.h"

typedef struct {
    double total;
    Cell cell;
    Cell link;   /* the neighbour on the way to the origin; NO_CELL at the origin */
    Cell origin; /* the start of a range, or a field's cheapest goal */
} Reach;

typedef VEC(Reach) Reaches;

/* Lists the cells that can be reached from the points, cheapest first, or, if `backward`, that can
 * reach them. On a status of blocked, *blocked is the point. Errors go to the job. */
Status flood_cells(const Scene *scene, const Point *points, size_t count, bool backward,
                   Reaches *reaches, Point *blocked);

/* The cost from the start to each goal: NAN where there is no path. */
Status flood_to_goals(const Scene *scene, Point start, const Point *goals, size_t count,
                      double *totals, Point *blocked);

#endif
