/* The plainest path between two cells: diagonal steps and then straight ones, or down and then
 * across. It needs no search if nothing can beat it, and looks better than a path that only ties.
 * It knows nothing of turn_cost or keys. */
#ifndef PLAN_PATH_BEELINE_H
#define PLAN_PATH_BEELINE_H

#include "metric/metric.h"

typedef struct {
    Job *job;
    Metric *metric;
    Place start;
    Point to;
    Steps *path; /* to be filled as search_trace_back does, or NULL */

    double total; /* these are set by a walk */
    int64_t steps;
    bool closed; /* one of its steps cannot be made at all */
} Beeline;

/* Whether it can be walked for so little. `rate` is that of the metric's bounds. These two can fail
 * the job. */
bool beeline_walk(Beeline *line, double rate, double most);

/* Whether it can be walked for the least that any path could cost, and within a budget. */
bool beeline_is_unbeaten(Beeline *line, double budget);

/* Its steps, or INFINITY. */
double beeline_count(const Beeline *line);

#endif
