/* Which landmarks serve a call, and for how long. */
#include "index/landmarks/landmarks.h"

/* Edits only ever weaken the bounds, so one edit in so many cells calls for new landmarks. To build
 * them is also quicker than to repair them round one cell in so many. */
enum { CELLS_FOR_AN_EDIT = 64, CELLS_FOR_A_REPAIR = 1024, FEW_EDITS = 32 };

static void landmarks_clear(void *object) {
    Landmarks *landmarks = object;
    for (size_t i = 0; i < landmarks->blocks.count; i++)
        mem_free(landmarks->blocks.items[i].memory);
    mem_free(landmarks->blocks.items);
    mem_free(landmarks->fallen.items);
    shared_drop(landmarks->metric);
}

Landmarks *landmarks_new(Job *job, Metric *metric, int count, bool two_way, bool whole) {
    Landmarks *landmarks = shared_new(job, sizeof *landmarks, landmarks_clear);
    if (!landmarks) return NULL;
    landmarks->metric = shared_hold(metric);
    landmarks->count = count;
    landmarks->width = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP * (1 + two_way);
    landmarks->two_way = two_way;
    landmarks->whole = whole;
    return landmarks;
}

size_t landmarks_size(const Landmarks *landmarks) {
    return mem_size(landmarks) + mem_size(landmarks->blocks.items) + landmarks->blocks_size +
           mem_size(landmarks->fallen.items);
}

double landmarks_toll(const Metric *metric, double one_cost) {
    const Rules *rules = &metric->rules;
    const Move *moves = metric->moves->list;
    if (rules->links || rules->heights || rules->crossings) return NAN;
    const Move *first = &moves[__builtin_ctz(metric->moves->used)];
    if (first->share_count > 1 || !isnan(one_cost)) return 0;
    for (uint32_t left = metric->moves->used; left; left &= left - 1) {
        if (moves[__builtin_ctz(left)].length != first->length) return NAN;
    }
    return first->length;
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
    if (!landmarks->two_way && isnan(landmarks_toll(metric, landmarks->one_cost))) return true;
    return may_build && (landmarks->edits > FEW_EDITS + cells / CELLS_FOR_AN_EDIT ||
                         landmarks->fallen.count > FEW_EDITS + cells / CELLS_FOR_A_REPAIR);
}

static bool crossings_are_walls(const Links *crossings) {
    for (size_t i = 0; i < crossings->forward.count; i++) {
        if (cost_is_open(crossings->forward.items[i].cost)) return false;
    }
    return true;
}

/* Whether some rules differ from others only in ways that close steps or raise their prices. */
static bool rules_add_to(const Rules *rules, const Rules *base) {
    Rules eased = *rules;
    if (base->size < eased.size) eased.size = base->size;
    if (base->cut_corners > eased.cut_corners) eased.cut_corners = base->cut_corners;
    if (!base->crossings && eased.crossings && crossings_are_walls(eased.crossings))
        eased.crossings = NULL;
    return rules_equal(&eased, base);
}

/* Whether a profile has so many. Those that are spent are dropped. */
static bool profile_has_landmarks(Profile *profile, int count, bool may_build) {
    if (profile->landmarks && landmarks_are_spent(profile->landmarks, may_build)) {
        shared_drop(profile->landmarks);
        profile->landmarks = NULL;
    }
    return profile->landmarks && profile->landmarks->count >= count;
}

static Landmarks *landmarks_find(Job *job, IndexedWorld *indexed, Profile *profile, int count,
                                 bool may_build) {
    if (profile_has_landmarks(profile, count, may_build)) return shared_hold(profile->landmarks);
    for (size_t i = 0; i < MAX_PROFILES && indexed->profiles[i]; i++) {
        Profile *other = indexed->profiles[i];
        if (!other->landmarks || !rules_add_to(&profile->metric->rules, &other->metric->rules) ||
            !profile_has_landmarks(other, count, may_build))
            continue;
        /* That counts as a use of it. */
        shared_drop(indexed_world_profile(job, indexed, &other->metric->rules));
        return shared_hold(other->landmarks);
    }
    return NULL;
}

Landmarks *landmarks_take(const Worker *worker, int helpers, IndexedWorld *indexed,
                          Profile *profile, int count, bool may_build) {
    may_build = may_build && world_is_loaded(&indexed->world);
    Landmarks *landmarks = landmarks_find(worker->job, indexed, profile, count, may_build);
    if (landmarks && landmarks->fallen.count > 0)
        landmarks_repair(landmarks, worker->job, worker->pool);
    if (landmarks || !may_build) return shared_finish(worker->job, landmarks);
    shared_drop(profile->landmarks);
    profile->landmarks = NULL;
    landmarks = landmarks_build(worker, helpers, count);
    /* A call from a progress handler may have built its own. */
    if (!profile->landmarks) profile->landmarks = shared_hold(landmarks);
    return landmarks;
}
