/* The plainest path between two cells: diagonal steps and then straight ones, or down and then
 * across. It needs no search if nothing can beat it, and looks better than a path that only ties.
 */
#ifndef PLAN_BEELINE_H
#define PLAN_BEELINE_H

#include "search/target.h"

typedef struct {
    const Target *target;
    const Turning *turning;
    Point to;
    double most;  /* that it may cost */
    Steps *path;  /* to be filled as search_trace_back does, or NULL */
    double total; /* the rest are set by beeline_walk */
    int64_t steps;
    bool closed; /* one of its steps cannot be made at all */
} Beeline;

/* Whether it can be walked from the target's start for so little. It can fail the job. */
bool beeline_walk(Beeline *line);

/* Its steps to a point, or INFINITY. */
double beeline_count(const Target *target, Point to);

/* The least that any path to a lone goal can cost. It can fail the job. */
double beeline_least(const Target *target, Steps *spare);

#endif
