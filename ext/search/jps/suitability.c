/* Where jump point search is right, and pays. */
#include "search/jps/jps.h"
#include "search/jps/table.h"

/* Sweeps are faster where there is an odd step, or the corner of a wall, for so few open cells. */
enum { CELLS_FOR_AN_ODD_STEP = 256, CELLS_FOR_TWO_CORNERS = 5 };

/* If the usual cost is higher, Units are too coarse to tell odd integer costs apart. */
enum { MAX_USUAL_COST = 1 << 24 };

static CostCount cost_stats_commonest(const CostStats *stats) {
    CostCount most = stats->cheapest[0];
    for (int i = 1; i < CHEAPEST_COSTS_KEPT; i++) {
        if (stats->cheapest[i].cells > most.cells) most = stats->cheapest[i];
    }
    return most;
}

Usual usual_of(const Metric *metric) {
    return (Usual){cost_stats_commonest(&metric->world->grid.stats).cost,
                   metric->lengths.saving > 0};
}

bool jps_suit(const Metric *metric) {
    const Distance *distance = &metric->lengths;
    const Links *links = metric_links(metric);
    if (!metric->world->grid.counted || !distance->simple || !metric->traits.uniform) return false;
    const CostStats *stats = &metric->world->grid.stats;
    CostCount usual = cost_stats_commonest(stats);
    size_t odd = stats->open - usual.cells + (links ? links->forward.count : 0) +
                 (metric->extra ? metric->extra->list.count : 0);
    if (odd > (usual.cost < MAX_USUAL_COST ? stats->open / CELLS_FOR_AN_ODD_STEP : 0) ||
        stats->corners > 2 * stats->open / CELLS_FOR_TWO_CORNERS)
        return false;

    /* The pruning rules need steps of like lengths, and no diagonal shorter than a side. */
    double shortest = min_double(distance->across, distance->down);
    double longest = max_double(distance->across, distance->down);
    double diagonal = metric->moves->list[SOUTH_EAST].length;
    if (!(usual.cost * shortest > 0x1p-500 && usual.cost * longest < 0x1p500) ||
        longest > 64 * shortest)
        return false;
    if (diagonal == 0 || diagonal > (distance->across + distance->down) * 1.001) return true;
    /* A diagonal as long as its two sides saves only a step. */
    if (distance->saving == 0) return !metric_bounds(metric).has_zero_costs;
    return diagonal >= longest && distance->saving > shortest / 1000;
}
