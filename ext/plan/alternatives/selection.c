#include "plan/alternatives/selection.h"

void candidate_begin(Selection *selection) {
    selection->steps.count = selection->kept;
    selection->candidates++;
}

bool candidate_extend(Selection *selection, Step step) {
    uint32_t *visit = slots_at(selection->job, &selection->visits, step.to);
    if (!visit || *visit == selection->candidates || !job_work(selection->job, 1)) return false;
    *visit = selection->candidates;
    return job_ok(selection->job) && VEC_PUSH(selection->job, &selection->steps, step);
}

bool candidate_follow(Selection *selection, const Route *route) {
    for (size_t n = selection->steps.count > selection->kept; n < route->waypoints.count; n++) {
        const Waypoint *at = &route->waypoints.items[n];
        if (!candidate_extend(selection, (Step){at->cost, (Place)at->point.x, at->via}))
            return false;
    }
    return true;
}

PathSpan candidate_span(const Selection *selection) {
    PathSpan path = {0, selection->kept, selection->steps.count - selection->kept};
    for (size_t n = 1; n < path.count; n++)
        path.total += selection->steps.items[path.first + n].cost;
    return path;
}

static void mark_edges(Selection *selection, PathSpan path, bool on) {
    for (uint32_t n = 1; n < path.count; n++) {
        uint32_t edge = selection->steps.items[path.first + n].via;
        uint32_t *index = slots_at(selection->job, &selection->edges, edge);
        if (index) *index = on ? n : 0;
    }
}

/* The rule limits the share of the costlier path, so it does not matter which was chosen first. */
static bool is_too_like(const Selection *selection, PathSpan marked, PathSpan other) {
    const Step *steps = selection->steps.items;
    double shared = 0;
    size_t count = 1;
    for (size_t n = other.first + 1; n < other.first + other.count; n++) {
        const uint32_t *index = slots_find(&selection->edges, steps[n].via);
        if (!index || !*index) continue;
        shared += max_double(steps[n].cost, steps[marked.first + *index].cost);
        count++;
    }
    return (count == other.count && count == marked.count) ||
           shared > selection->overlap * max_double(marked.total, other.total);
}

void selection_offer(Selection *selection, PathSpan path) {
    Job *job = selection->job;
    bool fits = search_is_finite(job, path.total) && fits_budget(path.total, selection->max_cost);
    if (selection->overlap < 1) {
        mark_edges(selection, path, true);
        VEC_EACH (other, &selection->chosen)
            fits = fits && job_work(job, other->count / 4) && !is_too_like(selection, path, *other);
        mark_edges(selection, path, false);
    }
    if (fits && VEC_PUSH(job, &selection->chosen, path))
        selection->kept = max_size(selection->kept, path.first + path.count);
}
