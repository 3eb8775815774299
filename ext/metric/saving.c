#include "metric/saving.h"

#include "world/tile_parts.h"

enum { MAX_CHANGED_CROSSINGS = 256 };

typedef struct {
    Job *job;
    Metric *metrics[2]; /* the one in question, and the relaxed one */
    Steps steps[2];
} Comparison;

/* The most that one step out of a cell saves. A cheapest path leaves each cell at most once. */
static double saving_from_cell(Comparison *comparison, Point point) {
    Job *job = comparison->job;
    Place place = metric_stand(job, comparison->metrics[0], point);
    if (place == NO_PLACE) return 0;
    for (int i = 0; i < 2; i++) {
        comparison->steps[i].count = 0;
        if (!metric_steps(job, comparison->metrics[i], place, OUT, &comparison->steps[i]))
            return INFINITY;
    }
    double most = 0;
    VEC_EACH (step, &comparison->steps[0]) {
        double old_cost = INFINITY;
        VEC_EACH (old, &comparison->steps[1])
            old_cost = old->to == step->to ? min_double(old_cost, old->cost) : old_cost;
        most = max_double(most, old_cost - step->cost);
    }
    return most;
}

static double saving_at_crossing(Comparison *comparison, const Link *crossing) {
    double sum = 0;
    Box parts[4];
    for (int i = metric_boxes_reading(comparison->metrics[0], crossing->from, parts); i-- > 0;) {
        for (Point at = parts[i].low; job_work(comparison->job, 1); at = box_next(parts[i], at)) {
            sum += saving_from_cell(comparison, at);
            if (point_equal(at, parts[i].high)) break;
        }
    }
    return sum;
}

static const Link *links_find(const Links *links, const Link *wanted) {
    BoxWalk walk = links_in(links, false, box_of(wanted->from));
    const Link *link = box_walk_next(&walk);
    while (link && !point_equal(link->to, wanted->to))
        link = box_walk_next(&walk);
    return link;
}

double metric_saving(Job *job, Metric *metric, Metric *relaxed) {
    Rules rest = metric->rules;
    rest.crossings = relaxed->rules.crossings;
    if (!rules_tighten(&rest, &relaxed->rules)) return INFINITY;
    if (metric_crossings(metric) == metric_crossings(relaxed)) return 0;

    Comparison comparison = {.job = job, .metrics = {metric, relaxed}};
    double saving = 0;
    int changed = 0;
    /* A step can be cheaper where a crossing is new or has a lower price, and where one is gone. */
    for (int side = 0; side < 2; side++) {
        const Links *crossings = metric_crossings(comparison.metrics[side]);
        for (size_t i = 0; crossings && i < crossings->forward.count && saving < INFINITY; i++) {
            const Link *link = &crossings->forward.items[i];
            const Link *twin = links_find(metric_crossings(comparison.metrics[!side]), link);
            if (side == 0 ? link->cost >= (twin ? twin->cost : INFINITY) : twin != NULL) continue;
            saving += ++changed > MAX_CHANGED_CROSSINGS ? INFINITY
                                                        : saving_at_crossing(&comparison, link);
        }
    }
    mem_free(comparison.steps[0].items);
    mem_free(comparison.steps[1].items);
    return job_ok(job) ? saving : INFINITY;
}
