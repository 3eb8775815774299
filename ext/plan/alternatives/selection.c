#include "plan/alternatives/selection.h"

#include <string.h>

/* The rule limits the share of the costlier path, so it does not matter which was chosen first. */
static bool is_too_like(const Selection *selection, const PathSpan *other, const Step *steps,
                        const PathSpan *path) {
    double shared = 0;
    size_t count = 1;
    for (size_t n = 1; n < other->count; n++) {
        const Step *step = &selection->steps.items[other->first + n];
        const uint32_t *index = slots_find(&selection->edges, step->via);
        if (!index || !*index) continue;
        shared += max_double(step->cost, steps[*index].cost);
        count++;
    }
    return (count == other->count && count == path->count) ||
           shared > selection->overlap * max_double(path->total, other->total);
}

bool selection_extend(Selection *selection, Steps *candidate, Step step) {
    selection->candidates += candidate->count == 0;
    uint32_t *visit = slots_at(selection->job, &selection->visits, step.to);
    if (!visit || *visit == selection->candidates || !job_work(selection->job, 1)) return false;
    *visit = selection->candidates;
    return VEC_PUSH(selection->job, candidate, step);
}

static void mark_edges(Selection *selection, const Step *steps, size_t count, bool on) {
    for (uint32_t n = 1; n < count; n++) {
        uint32_t *index = slots_at(selection->job, &selection->edges, steps[n].via);
        if (index) *index = on ? n : 0;
    }
}

void selection_offer(Selection *selection, const Step *steps, size_t count) {
    Job *job = selection->job;
    PathSpan path = {0, selection->steps.count, count};
    for (size_t n = 1; n < count; n++)
        path.total += steps[n].cost;
    bool fits = search_is_finite(job, path.total) && fits_budget(path.total, selection->max_cost);
    if (selection->overlap < 1) {
        mark_edges(selection, steps, count, true);
        VEC_EACH (other, &selection->chosen)
            fits = fits && job_work(job, other->count / 4) &&
                   !is_too_like(selection, other, steps, &path);
        mark_edges(selection, steps, count, false);
    }
    if (!fits || !VEC_RESERVE(job, &selection->steps, count) ||
        !VEC_PUSH(job, &selection->chosen, path))
        return;
    memcpy(selection->steps.items + path.first, steps, count * sizeof *steps);
    selection->steps.count += count;
}
