/* What the user may choose of any search, and how it went. */
#ifndef SEARCH_METHOD_H
#define SEARCH_METHOD_H

#include "base/step.h"

enum { ALGORITHM_AUTO, ALGORITHM_ASTAR, ALGORITHM_DIJKSTRA, ALGORITHM_RANDOM };

typedef struct {
    int algorithm;
    double weight;
    double max_cost;      /* INFINITY for none */
    int64_t max_expanded; /* INT64_MAX for none */
} Method;

#define DEFAULT_METHOD ((Method){ALGORITHM_AUTO, 1, INFINITY, INT64_MAX})

typedef enum {
    STATUS_FOUND,
    STATUS_PARTIAL,
    STATUS_NO_PATH,
    STATUS_LIMIT,
    STATUS_BLOCKED_START,
    STATUS_BLOCKED_GOAL
} Status;

typedef struct {
    Status status;
    const char *algorithm;
    double total;
    int64_t steps;
    int64_t expanded, stale_pops, max_open, violations;
    int64_t landmarks; /* how many guided it */
    int64_t work;      /* in the time that a sweep takes for a cell */
} Outcome;

enum { WORK_OF_A_NODE = 32 };

/* Adds the counters of one search to those of another. */
static inline void outcome_add(Outcome *sum, const Outcome *part) {
    sum->expanded += part->expanded;
    sum->stale_pops += part->stale_pops;
    sum->max_open = max_int64(sum->max_open, part->max_open);
    sum->work += part->work;
}

/* The total, or INFINITY if it is beyond the budget. */
static inline double total_within(double total, double budget) {
    return fits_budget(total, budget) ? total : INFINITY;
}

static inline bool search_is_finite(Job *job, double total) {
    return total < INFINITY || job_fail(job, "a total cost is too large to be finite; scale the "
                                             "costs down, and mark walls with NULL");
}

#endif
