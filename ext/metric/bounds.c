/* What can be said of every step of a metric without compiling it. A rule that can make a step
 * cheaper than its ground must be counted here. */
#include "metric/metric.h"

/* Cells are odd, and not the usual cheapest, if there are no more than this, nor one in so many. */
enum { MOST_ODD_CELLS = 16, CELLS_FOR_AN_ODD_ONE = 256 };

static void bounds_count_table(Bounds *bounds, const Links *links) {
    if (!links) return;
    bounds->least = lesser(bounds->least, links->cheapest);
    bounds->free_steps += (double)links->free;
}

/* A path need enter no cell twice, so an odd cell can save it only so much. */
static void bounds_discount_odd_cells(Bounds *bounds, const Census *census, double longest) {
    size_t odd = 0;
    for (const Tally *tally = census->cheapest; tally < census->cheapest + CENSUS_COSTS - 1;
         tally++) {
        odd += tally->cells;
        if (odd > MOST_ODD_CELLS || odd > census->open / CELLS_FOR_AN_ODD_ONE ||
            !cost_is_open(tally[1].cost))
            break;
        bounds->discount += (double)odd * (tally[1].cost - tally->cost) * longest;
        bounds->usual_rate = tally[1].cost;
    }
}

static Bounds bounds_of_cells(const Metric *metric) {
    const Grid *grid = &metric->world->grid;
    const Census *census = &grid->census;
    bool counted = !grid->read_tile && census->open > 0;
    double lowest = counted ? census->cheapest[0].cost : grid->promise;
    Bounds bounds = {lowest, lowest, 0, lowest, 0, lowest == 0, 4 * lowest};
    if (bounds.free_cells) bounds.free_steps = INFINITY;
    if (!counted) return bounds;
    bounds.typical = census->sum / (double)census->open;
    if (bounds.free_cells) {
        bounds.free_steps = (double)census->cheapest[0].cells;
        bounds.least = census->cheapest[1].cost / MOST_SHARES;
    }
    /* A knight can pass over one cell many times. */
    if (metric->moves->reach == 1)
        bounds_discount_odd_cells(&bounds, census, metric->lengths.longest);
    return bounds;
}

Bounds metric_bounds(const Metric *metric) {
    const World *world = metric->world;
    const Rules *rules = &metric->rules;
    if (world->is_graph)
        return (Bounds){.free_cells = world->graph.lowest == 0, .typical = world->graph.mean};
    Bounds bounds = bounds_of_cells(metric);
    double factor = rules->heights ? rules_least_slope_factor(rules) : 1;
    double shortest = lesser(lesser(rules->cell_size[0], rules->cell_size[1]), rules->cell_size[2]);
    bounds.rate = lesser(bounds.rate * factor, metric->cheapest_crossing);
    bounds.usual_rate = lesser(bounds.usual_rate * factor, metric->cheapest_crossing);
    bounds.discount *= factor;
    bounds.least = factor > 0 ? bounds.least * factor * shortest : 0;
    bounds.typical *= shortest;
    if (factor == 0) bounds.free_steps = INFINITY;
    bounds_count_table(&bounds, rules->links);
    bounds_count_table(&bounds, rules->crossings);
    return bounds;
}
