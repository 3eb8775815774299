/* A* on a graph, a bucket of nodes at a time. Keys are rounded to buckets, and a bucket's nodes are
 * expanded together, as in delta-stepping (Meyer and Sanders, 2003), so that their cache misses
 * overlap. A node may be expanded again, so the total is exact. */
#ifndef SEARCH_DELTA_STEPPING_H
#define SEARCH_DELTA_STEPPING_H

#include "search/target.h"

/* Lists the path in the workspace, if there is one. False if the best-first search must answer, or
 * the job failed. */
bool delta_stepping_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome);

/* The total of every node, OUT from some seeds or IN to them, from mem_alloc. NULL likewise. */
double *delta_stepping_flood(const Worker *worker, Direction direction, const Step *seeds,
                             size_t seed_count);

/* Makes the stamp of every node's visit less than the workspace's, as a rule without touching one.
 * A caller may then use that stamp, and the next. */
bool visits_forget(Job *job, Workspace *work, size_t node_count);

#endif
