/* Jump point search, for maps where nearly every cell has one cost. */
#ifndef SEARCH_JPS_JPS_H
#define SEARCH_JPS_JPS_H

#include "search/target.h"

/* Whether jumps are right, and likely the fastest, under a metric. It depends on the census and the
 * rules alone, never on what has been compiled. */
bool jps_suit(const Metric *metric);

/* A cheapest path, fee included, of at most `max_cost`. It sets the outcome, whose total leaves out
 * the fee, and lists the steps in work->path as search_trace_back does; if `total_only`, it may
 * list just the last. */
Attempt jps_find(const Target *target, Workspace *work, double max_cost, bool total_only,
                 Outcome *outcome);

/* Whether what earlier searches have kept shows that a stretch from a place meets a wall. The place
 * becomes its end, or NO_PLACE if that is not known. */
bool jps_know_closed(Metric *metric, Place *place, Segment stretch);

#endif
