#include "index/indexed_world.h"

#include "index/hierarchy/hierarchy.h"
#include "index/labelling.h"
#include "metric/saving.h"

#include <assert.h>
#include <string.h>

/* Profiles that are cheap to make again are dropped past this number; the others only for room. */
enum { MAX_CHEAP_PROFILES = 16 };

_Static_assert(offsetof(Profile, landmarks) == offsetof(Profile, indexes[INDEX_LANDMARKS]) &&
                   offsetof(IndexedWorld, hierarchy) ==
                       offsetof(IndexedWorld, indexes[INDEX_HIERARCHY - FIRST_WORLD_INDEX]),
               "the named indexes are in the order of IndexKind");

static size_t overlay_size_of(const void *index) {
    return metric_size(index);
}

static void *regions_built(const Worker *worker, int helpers, int count) {
    (void)helpers, (void)count;
    return regions_label(worker->job, worker->metric, false);
}

static size_t hierarchy_size_of(const void *index) {
    return hierarchy_size(index);
}

/* Whoever edits a graph repairs its hierarchy. */
static bool hierarchy_on_edit(Job *job, void *index, const WorldChange *change) {
    (void)job, (void)index, (void)change;
    return true;
}

static const IndexMethods index_kinds[INDEX_KINDS] = {
    [INDEX_OVERLAY] = {REBUILD_CHEAP, .size = overlay_size_of},
    [INDEX_REGIONS] = {REBUILD_CHEAP, regions_built, .size = regions_size},
    [INDEX_LANDMARKS] = {REBUILD_COSTLY, landmarks_build, landmarks_on_edit, landmarks_on_copy,
                         landmarks_size},
    [INDEX_ANSWERS] = {.rebuild = REBUILD_CHEAP},
    [INDEX_HIERARCHY] = {REBUILD_NEVER, .on_edit = hierarchy_on_edit, .size = hierarchy_size_of},
};

static void index_drop(void **slot) {
    void *index = *slot;
    *slot = NULL;
    shared_drop(index);
}

static size_t index_size(int kind, const void *index) {
    return index && index_kinds[kind].size ? index_kinds[kind].size(index) : 0;
}

static void index_note_change(Job *job, int kind, void **slot, const WorldChange *change) {
    const IndexMethods *methods = &index_kinds[kind];
    if (*slot && !(methods->on_edit && methods->on_edit(job, *slot, change))) index_drop(slot);
}

static void profile_clear(void *object) {
    Profile *profile = object;
    for (int kind = 0; kind < FIRST_WORLD_INDEX; kind++)
        index_drop(&profile->indexes[kind]);
    shared_drop(profile->metric);
}

/* What it would take to make the profile again. A costly index may serve a call with other rules,
 * which holds that index and not the profile. */
static RebuildCost profile_rebuild_cost(const Profile *profile) {
    RebuildCost cost = profile->shared.holders > 1 ? REBUILD_NEVER : REBUILD_CHEAP;
    for (int kind = 0; kind < FIRST_WORLD_INDEX && cost != REBUILD_NEVER; kind++) {
        const Shared *index = profile->indexes[kind];
        if (index && index_kinds[kind].rebuild > cost)
            cost = index->holders > 1 ? REBUILD_NEVER : index_kinds[kind].rebuild;
    }
    return cost;
}

void *profile_build(Profile *profile, IndexKind kind, const Worker *worker, int helpers,
                    int count) {
    assert((int)kind < FIRST_WORLD_INDEX && worker->metric == profile->metric);
    index_drop(&profile->indexes[kind]);
    void *index = index_kinds[kind].build(worker, helpers, count);
    /* A call from a progress handler may have built its own meanwhile. */
    if (!profile->indexes[kind]) profile->indexes[kind] = shared_hold(index);
    return index;
}

static void indexed_world_clear(void *object) {
    IndexedWorld *indexed = object;
    for (size_t i = 0; i < COUNT_OF(indexed->indexes); i++)
        index_drop(&indexed->indexes[i]);
    VEC_EACH (profile, &indexed->profiles)
        shared_drop(*profile);
    mem_free(indexed->profiles.items);
    grid_free(&indexed->world.grid);
    graph_free(&indexed->world.graph);
}

IndexedWorld *indexed_world_of_grid(Job *job, bool has_heights) {
    IndexedWorld *indexed = shared_new(job, sizeof *indexed, indexed_world_clear);
    if (indexed) grid_init(job, &indexed->world.grid, has_heights);
    return shared_finish(job, indexed);
}

IndexedWorld *indexed_world_of_graph(Job *job) {
    IndexedWorld *indexed = shared_new(job, sizeof *indexed, indexed_world_clear);
    if (indexed) indexed->world.is_graph = true;
    return indexed;
}

size_t indexed_world_landmarks_size(const IndexedWorld *indexed) {
    size_t size = 0;
    VEC_EACH (profile, &indexed->profiles)
        size += index_size(INDEX_LANDMARKS, (*profile)->landmarks);
    return size;
}

size_t indexed_world_size(const IndexedWorld *indexed) {
    size_t size = mem_size(indexed) + mem_size(indexed->profiles.items) +
                  grid_size(&indexed->world.grid) + graph_size(&indexed->world.graph);
    for (int kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++)
        size += index_size(kind, indexed->indexes[kind - FIRST_WORLD_INDEX]);
    VEC_EACH (profile, &indexed->profiles) {
        size += mem_size(*profile) + metric_size((*profile)->metric);
        for (int kind = 0; kind < FIRST_WORLD_INDEX; kind++)
            size += index_size(kind, (*profile)->indexes[kind]);
    }
    return size;
}

static Profile *indexed_world_take_out(IndexedWorld *indexed, size_t at) {
    Profile **profiles = indexed->profiles.items;
    Profile *profile = profiles[at];
    memmove(profiles + at, profiles + at + 1, (--indexed->profiles.count - at) * sizeof(Profile *));
    return profile;
}

/* Of the profiles with that cost, drops the least recently used, if there are more than `spared`.
 */
static bool indexed_world_drop_profile(IndexedWorld *indexed, RebuildCost cost, size_t spared) {
    size_t count = 0;
    size_t oldest = 0;
    for (size_t i = indexed->profiles.count; i-- > 0;) {
        if (profile_rebuild_cost(indexed->profiles.items[i]) != cost) continue;
        count++;
        oldest = i;
    }
    if (count > spared) shared_drop(indexed_world_take_out(indexed, oldest));
    return count > spared;
}

bool indexed_world_shrink(IndexedWorld *indexed) {
    for (RebuildCost cost = REBUILD_CHEAP; cost < REBUILD_NEVER && !indexed->pinned; cost++) {
        for (int kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++) {
            void **slot = &indexed->indexes[kind - FIRST_WORLD_INDEX];
            if (!*slot || index_kinds[kind].rebuild != cost) continue;
            index_drop(slot);
            return true;
        }
        if (indexed_world_drop_profile(indexed, cost, 0)) return true;
    }
    return false;
}

Profile *indexed_world_profile(Job *job, IndexedWorld *indexed, const Rules *rules) {
    Profile *profile = NULL;
    for (size_t i = indexed->profiles.count; i-- > 0 && !profile;) {
        if (metric_adopt_rules(indexed->profiles.items[i]->metric, rules))
            profile = indexed_world_take_out(indexed, i);
    }
    if (!profile) {
        indexed_world_drop_profile(indexed, REBUILD_CHEAP, MAX_CHEAP_PROFILES - 1);
        profile = shared_new(job, sizeof *profile, profile_clear);
        if (profile) profile->metric = metric_new(job, &indexed->world, rules);
        if (!(profile = shared_finish(job, profile))) return NULL;
        profile->serial = ++indexed->last_serial;
    }
    if (VEC_PUSH(job, &indexed->profiles, profile)) return shared_hold(profile);
    shared_drop(profile);
    return NULL;
}

/* Whether a profile has so many landmarks. Those that are spent are dropped. */
static bool profile_has_landmarks(Profile *profile, int count, bool may_build) {
    if (profile->landmarks && landmarks_are_spent(profile->landmarks, may_build))
        index_drop(&profile->indexes[INDEX_LANDMARKS]);
    return profile->landmarks && profile->landmarks->count >= count;
}

/* Whether another profile's landmarks serve this one. Where a few steps have become cheaper, they
 * do once that saving is taken off their bounds, unless it is so large that little would be left.
 */
static bool profile_can_borrow(Job *job, Profile *profile, uint64_t lender, Landmarks *landmarks) {
    enum { MAX_SAVED_STEPS = 64 };
    if (profile->lender != lender) {
        double saving = metric_saving(job, profile->metric, landmarks->metric);
        if (saving == INFINITY ||
            (saving > 0 && !(saving <= MAX_SAVED_STEPS * metric_bounds(landmarks->metric).typical)))
            return false;
        profile->lender = lender;
        profile->saving = saving;
    }
    landmarks->discount = max_double(landmarks->discount, profile->saving);
    return true;
}

Landmarks *landmarks_find(Job *job, IndexedWorld *indexed, Profile *profile, int count,
                          bool may_build) {
    if (profile_has_landmarks(profile, count, may_build)) return shared_hold(profile->landmarks);
    for (size_t i = indexed->profiles.count; i-- > 0 && job_ok(job);) {
        /* The comparison allocates, which may drop profiles, but not one that is held. */
        Profile *other =
            i < indexed->profiles.count ? shared_hold(indexed->profiles.items[i]) : NULL;
        Landmarks *landmarks = other && profile_has_landmarks(other, count, may_build)
                                   ? shared_hold(other->landmarks)
                                   : NULL;
        bool serves = landmarks && profile_can_borrow(job, profile, other->serial, landmarks);
        /* That counts as a use of the other profile. */
        if (serves) shared_drop(indexed_world_profile(job, indexed, &other->metric->rules));
        shared_drop(other);
        if (serves) return landmarks;
        shared_drop(landmarks);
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
    return profile_build(profile, INDEX_LANDMARKS, worker, helpers, count);
}

/* Moves what can be moved of an idle profile to a copy of its world. */
static void profile_pass_on(Job *job, Profile *old, IndexedWorld *copy) {
    if (profile_rebuild_cost(old) != REBUILD_COSTLY) return;
    Profile *profile = indexed_world_profile(job, copy, &old->metric->rules);
    for (int kind = 0; profile && kind < FIRST_WORLD_INDEX; kind++) {
        if (!old->indexes[kind] || !index_kinds[kind].on_copy) continue;
        profile->indexes[kind] = old->indexes[kind];
        old->indexes[kind] = NULL;
        index_kinds[kind].on_copy(profile->indexes[kind], profile->metric);
    }
    shared_drop(profile);
}

static bool indexed_world_make_own(Job *job, IndexedWorld **indexed) {
    IndexedWorld *old = *indexed;
    if (old->shared.holders == 1) return true;
    IndexedWorld *copy = indexed_world_of_grid(job, old->world.grid.has_heights);
    if (!copy) return false;
    grid_copy(job, &copy->world.grid, &old->world.grid);
    old->pinned = true;
    for (size_t i = 0; i < old->profiles.count && job_ok(job); i++)
        profile_pass_on(job, old->profiles.items[i], copy);
    old->pinned = false;
    shared_drop(old);
    *indexed = copy;
    return job_ok(job);
}

static void indexed_world_note_change(Job *job, IndexedWorld *indexed, const WorldChange *change) {
    indexed->pinned = true;
    for (int kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++)
        index_note_change(job, kind, &indexed->indexes[kind - FIRST_WORLD_INDEX], change);
    for (size_t i = 0; i < indexed->profiles.count; i++) {
        Profile *profile = indexed->profiles.items[i];
        for (int kind = 0; kind < FIRST_WORLD_INDEX; kind++)
            index_note_change(job, kind, &profile->indexes[kind], change);
        profile->misses = profile->missed_work = profile->lender = 0;
        if (change->cell) {
            metric_forget(profile->metric, *change->cell);
        } else {
            shared_drop(profile->metric->index);
            profile->metric->index = NULL;
        }
    }
    indexed->pinned = false;
}

void indexed_world_graph_edited(Job *job, IndexedWorld *indexed, bool may_fall) {
    indexed_world_note_change(job, indexed, &(WorldChange){.may_fall = may_fall});
}

static bool edit_changes(const Edit *edit, const Grid *grid) {
    Place place = grid_find(grid, edit->point);
    if (grid->read_tile && (place == NO_PLACE || grid_tile(grid, place)->unread)) return false;
    double cost = grid_cost(grid, place);
    if (isnan(cost) || isnan(edit->cost)) return isnan(cost) != isnan(edit->cost);
    return cost != edit->cost || (grid->has_heights && grid_height(grid, place) != edit->height);
}

bool indexed_world_edit(Job *job, IndexedWorld **indexed, const Edit *edits, size_t count) {
    for (size_t i = 0; i < count && job_ok(job); i++) {
        const Edit *edit = &edits[i];
        if (!edit_changes(edit, &(*indexed)->world.grid)) continue;
        if (!indexed_world_make_own(job, indexed)) return false;
        Grid *grid = &(*indexed)->world.grid;
        Place place = grid_place(job, grid, edit->point);
        if (place == NO_PLACE) return false;
        bool only_rises = edit->cost >= grid_cost(grid, place) &&
                          (!grid->has_heights || edit->height == grid_height(grid, place));
        if (!grid_change(job, grid, place, edit->cost, edit->height)) return false;
        indexed_world_note_change(job, *indexed,
                                  &(WorldChange){&edit->point, edit->cost, !only_rises});
    }
    return job_ok(job);
}
