/* Which kernel serves a search. The choice depends on the data and the options alone, never on what
 * has been compiled or kept. A kernel may still decline, and the next in the list then answers. */
#ifndef SEARCH_CHOICE_H
#define SEARCH_CHOICE_H

#include "metric/metric.h"
#include "search/method.h"

typedef enum {
    KERNEL_JPS,
    KERNEL_SWEEP,
    KERNEL_KEY_LAYERS,
    KERNEL_DELTA_STEPPING,
    KERNEL_BEST_FIRST
} Kernel;

/* Whether any exact means will do: no algorithm is named, and no limit on expansions can bind. */
bool method_is_open(const Method *method, const Turning *turning, const World *world);

Kernel kernel_for_path(const Metric *metric, const Method *method, const Turning *turning);

/* KERNEL_SWEEP, KERNEL_KEY_LAYERS or KERNEL_BEST_FIRST. */
Kernel kernel_for_tree(const Metric *metric, const Method *method, const Turning *turning);

/* Whether the usual search for a path asks its heuristic only about the rims of tiles. */
bool kernel_reads_only_rims(const Metric *metric);

#endif
