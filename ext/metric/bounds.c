/* Lower bounds on the steps of a metric, and what else can be said of all of them without
 * compiling any; and how far a bound under one metric holds under another. */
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
    for (int i = 0; i + 1 < CHEAPEST_COSTS_KEPT; i++) {
        const CostCount *tally = &stats->cheapest[i];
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
    /* The narrowest row is the first or the last. Until all are known, it might be on a pole. */
    const Grid *grid = &metric->world->grid;
    double width = grid->counted ? min_double(metric_cell_width(metric, grid->stats.box.low.y),
                                              metric_cell_width(metric, grid->stats.box.high.y))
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

bool price_fits_unit(double price, double unit) {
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

/* Whether `rules` differ from `relaxed`, crossings aside, only by a larger mover, fewer cut
 * corners, or links that are closed or cost more. */
static bool rules_tighten(const Rules *rules, const Rules *relaxed) {
    Rules eased = *rules;
    Point large = rules_footprint(rules);
    Point small = rules_footprint(relaxed);
    if (small.x <= large.x && small.y <= large.y) rules_set_footprint(&eased, small.x, small.y);
    eased.cut_corners = max_int64(rules->cut_corners, relaxed->cut_corners);
    eased.links = relaxed->links;
    eased.crossings = relaxed->crossings;
    if (!rules_equal(&eased, relaxed)) return false;
    if (!rules->links || rules->links == relaxed->links) return true;
    VEC_EACH (link, &rules->links->forward) {
        const Link *twin = links_find(relaxed->links, link->from, link->to);
        if (link->cost < (twin ? twin->cost : INFINITY)) return false;
    }
    return true;
}

/* The most that one step out of a cell saves. A cheapest path leaves each cell at most once. */
static double saving_from_cell(Job *job, Metric *metric, Metric *relaxed, Point point) {
    Place place = metric_stand(job, metric, point);
    AUTO_FREE Steps steps = {0};
    AUTO_FREE Steps old_steps = {0};
    if (place == NO_PLACE || !metric_steps(job, metric, place, OUT, &steps) ||
        !metric_steps(job, relaxed, place, OUT, &old_steps))
        return 0;
    double most = 0;
    VEC_EACH (step, &steps) {
        double old_cost = INFINITY;
        VEC_EACH (old, &old_steps)
            old_cost = old->to == step->to ? min_double(old_cost, old->cost) : old_cost;
        most = max_double(most, old_cost - step->cost);
    }
    return most;
}

static double saving_at_crossing(Job *job, Metric *metric, Metric *relaxed, const Link *crossing) {
    double sum = 0;
    Box parts[4];
    for (int i = metric_boxes_reading(metric, crossing->from, parts); i-- > 0;) {
        for (Point at = parts[i].low; job_work(job, 1); at = box_next(parts[i], at)) {
            sum += saving_from_cell(job, metric, relaxed, at);
            if (point_equal(at, parts[i].high)) break;
        }
    }
    return sum;
}

double metric_saving(Job *job, Metric *metric, Metric *relaxed) {
    enum { MAX_CHANGED_CROSSINGS = 256 };
    if (!rules_tighten(&metric->rules, &relaxed->rules)) return INFINITY;
    const Links *sides[] = {metric->rules.crossings, relaxed->rules.crossings};
    double saving = 0;
    int changed = 0;
    /* A step can be cheaper where a crossing is new or has a lower price, and where one is gone. */
    for (int side = 0; side < 2 && sides[0] != sides[1]; side++) {
        for (size_t i = 0; sides[side] && i < sides[side]->forward.count; i++) {
            const Link *link = &sides[side]->forward.items[i];
            const Link *twin = links_find(sides[!side], link->from, link->to);
            if (side == 0 ? link->cost >= (twin ? twin->cost : INFINITY) : twin != NULL) continue;
            if (++changed > MAX_CHANGED_CROSSINGS) return INFINITY;
            saving += saving_at_crossing(job, metric, relaxed, link);
        }
    }
    return job_ok(job) ? saving : INFINITY;
}
