/* How far a lower bound under one metric holds under another on the same world. */
#include "metric/metric.h"

enum { MAX_CHANGED_CROSSINGS = 256 };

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
