/* Where jump point search is right, and pays. */
#include "search/jump_table.h"
#include "search/jumps.h"

/* Sweeps are faster where there is an odd step, or the corner of a wall, for so few open cells. */
enum { CELLS_FOR_AN_ODD_STEP = 256, CELLS_FOR_TWO_CORNERS = 5 };

/* Beside a dearer usual cost, a search's units could not tell whole costs apart. */
enum { DEAREST_AMONG_ODD = 1 << 24 };

static Tally census_commonest(const Census *census) {
    Tally most = census->cheapest[0];
    for (int i = 1; i < CENSUS_COSTS; i++) {
        if (census->cheapest[i].cells > most.cells) most = census->cheapest[i];
    }
    return most;
}

Usual usual_of(const Metric *metric) {
    return (Usual){census_commonest(&metric->world->grid.census).cost, metric->lengths.saving > 0};
}

bool jumps_suit(const Metric *metric) {
    const Ruler *ruler = &metric->lengths;
    const Rules *rules = &metric->rules;
    if (metric->world->is_graph || !world_is_whole(metric->world) || !ruler->simple ||
        rules->heights)
        return false;
    const Census *census = &metric->world->grid.census;
    Tally usual = census_commonest(census);
    size_t odd = census->open - usual.cells + (rules->links ? rules->links->forward.count : 0) +
                 (metric->extra ? metric->extra->list.count : 0);
    if (odd > (usual.cost < DEAREST_AMONG_ODD ? census->open / CELLS_FOR_AN_ODD_STEP : 0) ||
        census->corners > 2 * census->open / CELLS_FOR_TWO_CORNERS)
        return false;

    /* The pruning rules need steps of like lengths, and no diagonal shorter than a side. */
    double shortest = lesser(ruler->across, ruler->down);
    double longest = greater(ruler->across, ruler->down);
    double diagonal = metric->moves->list[SOUTH_EAST].length;
    if (!(usual.cost * shortest > 0x1p-500 && usual.cost * longest < 0x1p500) ||
        longest > 64 * shortest)
        return false;
    if (diagonal == 0 || diagonal > (ruler->across + ruler->down) * 1.001) return true;
    /* A diagonal as long as its two sides saves only a step. */
    if (ruler->saving == 0) return !metric_bounds(metric).free_cells;
    return diagonal >= longest && ruler->saving > shortest / 1000;
}
