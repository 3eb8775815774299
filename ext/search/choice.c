/* Chooses the kernel for a search. */
#include "search/jps/jps.h"
#include "search/sweep/sweep.h"

bool method_is_open(const Method *method, const Turning *turning, const World *world) {
    /* A search that reopens nothing expands each state once at most. */
    double states = (double)world_open_count(world) * (turning->priced ? HEADINGS : 1);
    return method->algorithm == ALGORITHM_AUTO &&
           (method->max_expanded == INT64_MAX ||
            ((world->is_graph || world->grid.counted) && (double)method->max_expanded >= states));
}

Kernel kernel_for_tree(const Metric *metric, const Method *method, const Turning *turning) {
    bool sweeps = turning->priced ? sweep_suits_turning(metric) : sweep_suits(metric);
    if (!sweeps || !method_is_open(method, turning, metric->world)) return KERNEL_BEST_FIRST;
    if (!metric_has_keys(metric)) return KERNEL_SWEEP;
    /* A limit that cannot bind without keys can bind with them. */
    return turning->priced || method->max_expanded != INT64_MAX ? KERNEL_BEST_FIRST
                                                                : KERNEL_KEY_LAYERS;
}

Kernel kernel_for_path(const Metric *metric, const Method *method, const Turning *turning) {
    if (metric->world->is_graph) {
        bool exact = method->weight == 1 && !metric_has_keys(metric) &&
                     method_is_open(method, turning, metric->world);
        return exact ? KERNEL_DELTA_STEPPING : KERNEL_BEST_FIRST;
    }
    Kernel kernel = kernel_for_tree(metric, method, turning);
    return kernel == KERNEL_SWEEP && !turning->priced && world_is_loaded(metric->world) &&
                   jps_suit(metric)
               ? KERNEL_JPS
               : kernel;
}
