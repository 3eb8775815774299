/* Questions that a graph's hierarchy answers. Each declines on a grid, and wherever the hierarchy
 * is missing or would not help. The caller must be free to use any exact method. */
#ifndef PLAN_GRAPH_BY_HIERARCHY_H
#define PLAN_GRAPH_BY_HIERARCHY_H

#include "plan/planner.h"
#include "search/target.h"

/* Sets the outcome, and lists its path in the workspace: under `total_only`, perhaps just the last
 * step. The target must have been aimed. */
Attempt path_by_hierarchy(const Planner *planner, Target *target, Workspace *work, double max_cost,
                          bool total_only, Outcome *outcome);

/* Fills in the totals. Without an index, a matrix that is large enough builds its own hierarchy. */
Attempt matrix_by_hierarchy(const Planner *planner, Matrix *matrix);

/* The total of each place, OUT from some seeds or IN to them, from mem_alloc; without a hierarchy,
 * by delta-stepping. NULL if it declines, or the job failed. */
double *graph_tree_totals(const Planner *planner, Metric *metric, Direction direction,
                          const Step *seeds, size_t seed_count);

#endif
