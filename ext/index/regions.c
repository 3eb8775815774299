/* Strongly connected components by the path-based method (Gabow, 2000), with stacks of its own in
 * place of recursion. */
#include "index/regions.h"

/* Until a place's region is complete, its label is this bit with its index in `waiting`. */
#define WAITING 0x80000000U
/* In `work`, this bit with such an index marks the end of the depth-first search from that place.
 */
#define LEAVING 0x80000000U

/* The waiting places from `first` on, up to the next such run, can all reach each other. */
typedef struct {
    uint32_t first;
    bool leaks;
} Run;

typedef struct {
    Job *job;
    Metric *metric;
    Regions *regions;
    Steps steps;
    VEC(uint32_t) work;
    VEC(Place) waiting;
    VEC(Run) runs;
} Labeller;

static void regions_clear(void *object) {
    Regions *regions = object;
    mem_free(regions->labels);
    mem_free(regions->leaks.items);
    mem_free(regions->places.items);
}

Regions *regions_new(Job *job) {
    return shared_new(job, sizeof(Regions), regions_clear);
}

size_t regions_size(const void *index) {
    const Regions *regions = index;
    return mem_size(regions) + mem_size(regions->labels) + mem_size(regions->leaks.items) +
           mem_size(regions->places.items);
}

/* Handles a step from the last run to a visited place. If that is still waiting, the step closes a
 * cycle, and the runs on it merge. If not, it leaves the region. */
static inline void labeller_join(Labeller *labeller, uint32_t label) {
    Run *last = &labeller->runs.items[labeller->runs.count - 1];
    last->leaks |= !(label & WAITING);
    for (; label & WAITING && last->first > (label & ~WAITING); last--, labeller->runs.count--)
        last[-1].leaks |= last->leaks;
}

static bool labeller_enter(Labeller *labeller, Place place) {
    Job *job = labeller->job;
    uint32_t *labels = labeller->regions->labels;
    uint32_t index = (uint32_t)labeller->waiting.count;
    labels[place] = WAITING | index;
    labeller->steps.count = 0;
    if (!VEC_PUSH(job, &labeller->waiting, place) ||
        !VEC_PUSH(job, &labeller->runs, (Run){index, false}) ||
        !metric_steps(job, labeller->metric, place, OUT, &labeller->steps) ||
        !VEC_RESERVE(job, &labeller->work, labeller->steps.count + 1))
        return false;
    size_t leaving = labeller->work.count++;
    labeller->work.items[leaving] = LEAVING | index;
    for (size_t i = 0; i < labeller->steps.count; i++) {
        Place next = labeller->steps.items[i].to;
        if (labels[next])
            labeller_join(labeller, labels[next]);
        else
            labeller->work.items[labeller->work.count++] = next;
    }
    return job_work(job, 1);
}

static bool labeller_leave(Labeller *labeller, uint32_t index) {
    Regions *regions = labeller->regions;
    Run run = labeller->runs.items[labeller->runs.count - 1];
    if (run.first != index) return true;
    regions->count++;
    while (labeller->waiting.count > index)
        regions->labels[labeller->waiting.items[--labeller->waiting.count]] = regions->count;
    if (--labeller->runs.count > 0) labeller_join(labeller, regions->count);
    return VEC_PUSH(labeller->job, &regions->leaks, run.leaks);
}

static void labeller_walk(Labeller *labeller, Place root) {
    const uint32_t *labels = labeller->regions->labels;
    for (bool ok = labeller_enter(labeller, root); ok && labeller->work.count > 0;) {
        uint32_t next = labeller->work.items[--labeller->work.count];
        if (next & LEAVING)
            ok = labeller_leave(labeller, next & ~LEAVING);
        else if (labels[next])
            labeller_join(labeller, labels[next]);
        else
            ok = labeller_enter(labeller, next);
    }
}

Regions *regions_build(Job *job, Metric *metric) {
    Regions *regions = regions_new(job);
    if (!regions) return NULL;
    regions->place_limit = world_place_limit(metric->world);
    regions->labels = mem_zeroed(job, regions->place_limit, sizeof *regions->labels);
    Labeller labeller = {.job = job, .metric = metric, .regions = regions};
    for (Place place = 1; place < regions->place_limit && job_ok(job); place++) {
        if (!regions->labels[place] && metric_stands(job, metric, place))
            labeller_walk(&labeller, place);
    }
    mem_free(labeller.steps.items);
    mem_free(labeller.work.items);
    mem_free(labeller.waiting.items);
    mem_free(labeller.runs.items);
    return shared_finish(job, regions);
}
