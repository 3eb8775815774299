/* Jump point search, for maps where nearly every cell has one cost. */
#ifndef SEARCH_JPS_JPS_H
#define SEARCH_JPS_JPS_H

#include "search/target.h"

/* Whether jumps are right, and likely the fastest, under a metric. It depends on the map's
 * CostStats and the rules alone, never on what has been compiled. jps_find also needs the map fully
 * loaded. */
bool jps_suit(const Metric *metric);

/* A cheapest path, fee included, of at most `max_cost`. It sets the outcome, whose total leaves out
 * the fee, and lists the steps in work->path as search_trace_back does, but by segments. */
Attempt jps_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome);

#endif
