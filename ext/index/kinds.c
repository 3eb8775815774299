#include "index/kinds.h"

#include "index/hierarchy/hierarchy.h"
#include "index/labelling.h"
#include "index/landmarks/landmarks.h"

static size_t overlay_size_of(const void *index) {
    return metric_size(index);
}

static void *regions_built(const Worker *worker, int helpers, int count) {
    (void)helpers, (void)count;
    return regions_label(worker->job, worker->metric, false);
}

static size_t regions_size_of(const void *index) {
    return regions_size(index);
}

static void *landmarks_built(const Worker *worker, int helpers, int count) {
    return landmarks_build(worker, helpers, count);
}

/* Landmarks that nobody asks for again must not list edits without end. */
static bool landmarks_on_edit(Job *job, void *index, const WorldChange *change) {
    Landmarks *landmarks = index;
    if (!change->cell) return !change->may_fall;
    return (landmarks->fetch || !landmarks_are_spent(landmarks, true)) &&
           landmarks_note_edit(job, landmarks, *change->cell, change->cost, change->may_fall);
}

static void landmarks_on_copy(void *index, Metric *metric) {
    Landmarks *landmarks = index;
    shared_drop(landmarks->metric);
    landmarks->metric = shared_hold(metric);
}

static size_t landmarks_size_of(const void *index) {
    return landmarks_size(index);
}

/* Whoever edits a graph repairs its hierarchy. */
static bool hierarchy_on_edit(Job *job, void *index, const WorldChange *change) {
    (void)job, (void)index, (void)change;
    return true;
}

static size_t hierarchy_size_of(const void *index) {
    return hierarchy_size(index);
}

const IndexMethods index_kinds[INDEX_KINDS] = {
    [INDEX_OVERLAY] = {REBUILD_CHEAP, .size = overlay_size_of},
    [INDEX_REGIONS] = {REBUILD_CHEAP, regions_built, .size = regions_size_of},
    [INDEX_LANDMARKS] = {REBUILD_COSTLY, landmarks_built, landmarks_on_edit, landmarks_on_copy,
                         landmarks_size_of},
    [INDEX_ANSWERS] = {.rebuild = REBUILD_CHEAP},
    [INDEX_HIERARCHY] = {REBUILD_NEVER, .on_edit = hierarchy_on_edit, .size = hierarchy_size_of},
};
