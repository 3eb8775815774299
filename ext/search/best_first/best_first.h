/* Best-first search over numbered states: A* (Hart, Nilsson and Raphael, 1968), and Dijkstra's
 * where there is no estimate. It serves any world, facings, queries, traces and the named
 * algorithms, and is the reference for the other kernels.
 *
 * Fill in the first part of a Search, begin it, add sources, and call search_next until it gives a
 * goal, or all that you wanted, or NO_STATE. */
#ifndef SEARCH_BEST_FIRST_BEST_FIRST_H
#define SEARCH_BEST_FIRST_BEST_FIRST_H

#include "search/best_first/nodes.h"

/* It can fail the job. */
void search_begin(Search *search);
bool search_add_source(Search *search, State state, double g);

/* Expands the state it gave last, and closes the next. NO_STATE at the end, at the limit and on an
 * error. A state is given again if a cheaper way reopens it. */
State search_next(Search *search);

/* Lists the steps from a source to `last` in work->path. The first is to the source, and costs 0.
 */
bool search_trace_back(Search *search, State last);

#endif
