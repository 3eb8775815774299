/* The cost from each of some starts to each of some goals. */
#ifndef PLAN_MATRIX_H
#define PLAN_MATRIX_H

#include "plan/planner.h"

typedef struct {
    const Site *starts, *goals;
    size_t start_count, goal_count;
    double
        *totals;   /* the caller's room for a row for each start; INFINITY where there is no path */
    Point blocked; /* where, if the status says so */
} Matrix;

/* STATUS_FOUND, STATUS_LIMIT, or under "strict" a blocked end. Errors go to the job. */
Status matrix_fill(const Planner *planner, Matrix *matrix);

#endif
