/* The life of a set of landmarks: making it, noting edits, and telling when it is spent. */
#include "index/landmarks/landmarks.h"

/* Edits only weaken the bounds, so landmarks are rebuilt once one cell in CELLS_FOR_AN_EDIT has
 * been edited. Past one cheaper cell in CELLS_FOR_A_REPAIR, a rebuild is quicker than a repair. */
enum { CELLS_FOR_AN_EDIT = 64, CELLS_FOR_A_REPAIR = 1024, FEW_EDITS = 32 };

static void landmarks_clear(void *object) {
    Landmarks *landmarks = object;
    for (size_t i = 0; i < landmarks->blocks.count; i++)
        mem_free(landmarks->blocks.items[i].memory);
    mem_free(landmarks->blocks.items);
    mem_free(landmarks->fallen.items);
    shared_drop(landmarks->metric);
}

Landmarks *landmarks_new(Job *job, Metric *metric, int count, bool two_way, bool dense) {
    Landmarks *landmarks = shared_new(job, sizeof *landmarks, landmarks_clear);
    if (!landmarks) return NULL;
    landmarks->metric = shared_hold(metric);
    landmarks->count = count;
    landmarks->width = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP * (1 + two_way);
    landmarks->two_way = two_way;
    landmarks->dense = dense;
    return landmarks;
}

size_t landmarks_size(const void *index) {
    const Landmarks *landmarks = index;
    return mem_size(landmarks) + mem_size(landmarks->blocks.items) + landmarks->blocks_size +
           mem_size(landmarks->fallen.items);
}

bool landmarks_note_edit(Job *job, Landmarks *landmarks, Point point, double cost, bool may_fall) {
    landmarks->edits++;
    if (!cost_is_open(cost)) return true;
    if (cost != landmarks->one_cost) landmarks->one_cost = NAN;
    landmarks->rounded |= cost != floor(cost);
    return !may_fall || VEC_PUSH(job, &landmarks->fallen, point);
}

bool landmarks_are_spent(const Landmarks *landmarks, bool may_build) {
    const Metric *metric = landmarks->metric;
    size_t cells = world_open_count(metric->world);
    if (landmarks->edits == 0) return false;
    if (!landmarks->two_way && isnan(metric_reversal_toll(metric, landmarks->one_cost)))
        return true;
    return may_build && (landmarks->edits > FEW_EDITS + cells / CELLS_FOR_AN_EDIT ||
                         landmarks->fallen.count > FEW_EDITS + cells / CELLS_FOR_A_REPAIR);
}

/* Landmarks that nobody asks for again must not list edits without end. */
bool landmarks_on_edit(Job *job, void *index, const WorldChange *change) {
    Landmarks *landmarks = index;
    if (!change->cell) return !change->may_fall;
    return (landmarks->fetch || !landmarks_are_spent(landmarks, true)) &&
           landmarks_note_edit(job, landmarks, *change->cell, change->cost, change->may_fall);
}

void landmarks_on_copy(void *index, Metric *metric) {
    Landmarks *landmarks = index;
    shared_drop(landmarks->metric);
    landmarks->metric = shared_hold(metric);
}
