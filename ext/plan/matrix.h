/* The cost from each of some starts to each of some goals. */
#ifndef PLAN_MATRIX_H
#define PLAN_MATRIX_H

#include "plan/planner.h"

/* STATUS_FOUND, STATUS_LIMIT, or under "strict" a blocked end. Errors go to the job. */
Status matrix_fill(const Planner *planner, Matrix *matrix);

#endif
