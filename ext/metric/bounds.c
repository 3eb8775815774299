/* What can be said of every step of a metric without compiling it. */
#include "metric/metric.h"

/* The cheapest cells count as outliers while there are no more than this, nor one in so many. */
enum { MAX_OUTLIERS = 16, CELLS_FOR_AN_OUTLIER = 256 };

static void bounds_count_table(Bounds *bounds, const Links *links) {
    if (!links) return;
    bounds->least = min_double(bounds->least, links->cheapest);
    bounds->zero_cost_steps += (double)links->zero_cost_count;
}

/* A path need enter no cell twice, so an outlier can save it only so much. */
static void bounds_discount_outliers(Bounds *bounds, const CostStats *stats, double longest) {
    size_t outliers = 0;
    for (const CostCount *tally = stats->cheapest;
         tally < stats->cheapest + CHEAPEST_COSTS_KEPT - 1; tally++) {
        outliers += tally->cells;
        if (outliers > MAX_OUTLIERS || outliers > stats->open / CELLS_FOR_AN_OUTLIER ||
            !cost_is_open(tally[1].cost))
            break;
        bounds->discount += (double)outliers * (tally[1].cost - tally->cost) * longest;
        bounds->usual_rate = tally[1].cost;
    }
}

static Bounds bounds_of_cells(const Metric *metric) {
    const Grid *grid = &metric->world->grid;
    const CostStats *stats = &grid->stats;
    bool counted = grid->counted && stats->open > 0;
    double lowest = counted ? stats->cheapest[0].cost : grid->min_cost;
    Bounds bounds = {lowest, lowest, 0, lowest, 0, lowest == 0, 4 * lowest};
    if (bounds.has_zero_costs) bounds.zero_cost_steps = INFINITY;
    if (!counted) return bounds;
    bounds.typical = stats->sum / (double)stats->open;
    if (bounds.has_zero_costs) {
        bounds.zero_cost_steps = (double)stats->cheapest[0].cells;
        bounds.least = stats->cheapest[1].cost / MAX_SHARES;
    }
    /* A knight can pass over one cell many times. */
    if (metric->moves->reach == 1)
        bounds_discount_outliers(&bounds, stats, metric->lengths.longest);
    return bounds;
}

/* No move costs less than this times its length times the cheapest of its cells. */
static double bounds_least_factor(const Metric *metric) {
    const Rules *rules = &metric->rules;
    if (!metric->traits.bounded) return 0;
    double factor = rules->heights ? rules_least_slope_factor(rules) : 1;
    if (!rules_in_degrees(rules)) return factor;
    /* The narrowest row is the first or the last. Until the map is counted, it might be on a pole.
     */
    const Box *box = &metric->world->grid.stats.box;
    double width = metric->world->grid.counted
                       ? min_double(rules_row_width(rules, (double)box->low.y),
                                    rules_row_width(rules, (double)box->high.y))
                       : rules_row_width(rules, INFINITY);
    return factor * min_double(width / rules->cell_size[0], 1);
}

Bounds metric_bounds(const Metric *metric) {
    const World *world = metric->world;
    const Rules *rules = &metric->rules;
    if (world->is_graph)
        return (Bounds){.has_zero_costs = world->graph.lowest == 0, .typical = world->graph.mean};
    Bounds bounds = bounds_of_cells(metric);
    double factor = bounds_least_factor(metric);
    double shortest =
        min_double(min_double(rules->cell_size[0], rules->cell_size[1]), rules->cell_size[2]);
    bounds.rate = min_double(bounds.rate * factor, metric->shortcuts->crossing_rate);
    bounds.usual_rate = min_double(bounds.usual_rate * factor, metric->shortcuts->crossing_rate);
    bounds.discount *= factor;
    bounds.least = factor > 0 ? bounds.least * factor * shortest : 0;
    bounds.typical *= shortest;
    if (factor == 0) bounds.zero_cost_steps = INFINITY;
    bounds_count_table(&bounds, rules->links);
    bounds_count_table(&bounds, rules->crossings);
    return bounds;
}

double metric_reversal_toll(const Metric *metric, double one_cost) {
    const Move *moves = metric->moves->list;
    if (!metric->traits.reversible) return NAN;
    const Move *first = &moves[__builtin_ctz(metric->moves->used)];
    if (first->share_count > 1 || !isnan(one_cost)) return 0;
    for (uint32_t left = metric->moves->used; left; left &= left - 1) {
        if (moves[__builtin_ctz(left)].length != first->length) return NAN;
    }
    return first->length;
}

static bool price_fits_unit(double price, double unit) {
    return price / unit == floor(price / unit) && (price >= unit || price == 0);
}

static bool links_prices_fit_unit(const Links *links, double unit) {
    for (size_t i = 0; links && i < links->forward.count; i++) {
        if (!price_fits_unit(links->forward.items[i].cost, unit)) return false;
    }
    return true;
}

bool metric_prices_fit_unit(const Metric *metric, double unit) {
    for (uint32_t left = metric->moves->used; left; left &= left - 1) {
        const Move *move = &metric->moves->list[__builtin_ctz(left)];
        if (!price_fits_unit(move->length / move->share_count, unit)) return false;
    }
    return metric->traits.uniform && links_prices_fit_unit(metric->rules.links, unit) &&
           links_prices_fit_unit(metric->rules.crossings, unit);
}
