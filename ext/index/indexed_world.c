#include "index/indexed_world.h"

#include "index/hierarchy/hierarchy.h"

/* Profiles that are cheap to make again are dropped past this number; the others only for room. */
enum { MAX_CHEAP_PROFILES = 16 };

/* What it takes to make an index again. When memory runs short, the cheapest go first. */
typedef enum { REBUILD_CHEAP, REBUILD_COSTLY, REBUILD_NEVER } RebuildCost;

/* A kind of index. Each function may be NULL. */
typedef struct {
    size_t offset; /* of its pointer, in the Profile or IndexedWorld that owns it */
    RebuildCost rebuild;
    size_t (*size)(const void *index);
    /* For the worker's metric. `count` is how large an index is wanted. NULL if the job failed. */
    void *(*build)(const Worker *worker, int helpers, int count);
    /* Whether the index still holds after an edit to a cell, or with NULL to a graph's edges.
     * Without this, any edit drops it; but one that is never rebuilt is the editor's to repair. */
    bool (*on_edit)(Job *job, void *index, const Edit *edit, bool may_fall);
} IndexMethods;

static size_t overlay_size_of(const void *index) {
    return metric_size(index);
}

static size_t hierarchy_size_of(const void *index) {
    return hierarchy_size(index);
}

static void *regions_build(const Worker *worker, int helpers, int count) {
    (void)helpers, (void)count;
    return regions_label(worker->job, worker->metric, false);
}

/* Landmarks that nobody asks for again must not list edits without end. */
static bool landmarks_on_edit(Job *job, void *index, const Edit *edit, bool may_fall) {
    Landmarks *landmarks = index;
    if (!edit) return !may_fall;
    return (landmarks->fetch || !landmarks_are_spent(landmarks, true)) &&
           landmarks_note_edit(job, landmarks, edit->point, edit->cost, may_fall);
}

static const IndexMethods index_kinds[INDEX_KINDS] = {
    [INDEX_OVERLAY] = {offsetof(Profile, overlay), REBUILD_CHEAP, .size = overlay_size_of},
    [INDEX_REGIONS] = {offsetof(Profile, regions), REBUILD_CHEAP, regions_size,
                       .build = regions_build},
    [INDEX_LANDMARKS] = {offsetof(Profile, landmarks), REBUILD_COSTLY, landmarks_size,
                         landmarks_build, landmarks_on_edit},
    [INDEX_ANSWERS] = {offsetof(IndexedWorld, answers), .rebuild = REBUILD_CHEAP},
    [INDEX_HIERARCHY] = {offsetof(IndexedWorld, hierarchy), REBUILD_NEVER,
                         .size = hierarchy_size_of},
};

static void **index_slot(const void *owner, IndexKind kind) {
    return (void **)((const char *)owner + index_kinds[kind].offset);
}

static void index_drop(void *owner, IndexKind kind) {
    void *index = *index_slot(owner, kind);
    *index_slot(owner, kind) = NULL;
    shared_drop(index);
}

static size_t index_size(const void *owner, IndexKind kind) {
    const void *index = *index_slot(owner, kind);
    return index && index_kinds[kind].size ? index_kinds[kind].size(index) : 0;
}

static void index_note_edit(Job *job, void *owner, IndexKind kind, const Edit *edit,
                            bool may_fall) {
    const IndexMethods *methods = &index_kinds[kind];
    void *index = *index_slot(owner, kind);
    if (!index || methods->rebuild == REBUILD_NEVER) return;
    if (!methods->on_edit || !methods->on_edit(job, index, edit, may_fall)) index_drop(owner, kind);
}

static void profile_clear(void *object) {
    Profile *profile = object;
    for (IndexKind kind = INDEX_OVERLAY; kind < FIRST_WORLD_INDEX; kind++)
        index_drop(profile, kind);
    shared_drop(profile->metric);
}

/* What it would take to make the profile again. A costly index may serve a call with other rules,
 * which holds that index and not the profile. */
static RebuildCost profile_rebuild_cost(const Profile *profile) {
    RebuildCost cost = profile->shared.holders > 1 ? REBUILD_NEVER : REBUILD_CHEAP;
    for (IndexKind kind = INDEX_OVERLAY; kind < FIRST_WORLD_INDEX; kind++) {
        const Shared *index = *index_slot(profile, kind);
        if (index && index_kinds[kind].rebuild > cost)
            cost = index->holders > 1 ? REBUILD_NEVER : index_kinds[kind].rebuild;
    }
    return cost;
}

void *profile_build(Profile *profile, IndexKind kind, const Worker *worker, int helpers,
                    int count) {
    assert(kind < FIRST_WORLD_INDEX && worker->metric == profile->metric);
    index_drop(profile, kind);
    return shared_hold(*index_slot(profile, kind) =
                           index_kinds[kind].build(worker, helpers, count));
}

static void indexed_world_clear(void *object) {
    IndexedWorld *indexed = object;
    for (IndexKind kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++)
        index_drop(indexed, kind);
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
        size += index_size(*profile, INDEX_LANDMARKS);
    return size;
}

size_t indexed_world_size(const IndexedWorld *indexed) {
    size_t size = mem_size(indexed) + mem_size(indexed->profiles.items) +
                  grid_size(&indexed->world.grid) + graph_size(&indexed->world.graph);
    for (IndexKind kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++)
        size += index_size(indexed, kind);
    VEC_EACH (profile, &indexed->profiles) {
        size += mem_size(*profile) + metric_size((*profile)->metric);
        for (IndexKind kind = INDEX_OVERLAY; kind < FIRST_WORLD_INDEX; kind++)
            size += index_size(*profile, kind);
    }
    return size;
}

static Profile *indexed_world_take_out(IndexedWorld *indexed, size_t at) {
    Profile **profiles = indexed->profiles.items;
    Profile *profile = profiles[at];
    memmove(profiles + at, profiles + at + 1, (--indexed->profiles.count - at) * sizeof(Profile *));
    return profile;
}

/* Drops the least recently used profile of that cost, if there are more than `spared`. */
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
        for (IndexKind kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++) {
            if (!*index_slot(indexed, kind) || index_kinds[kind].rebuild != cost) continue;
            index_drop(indexed, kind);
            return true;
        }
        if (indexed_world_drop_profile(indexed, cost, 0)) return true;
    }
    return false;
}

Profile *indexed_world_profile(Job *job, IndexedWorld *indexed, const Rules *rules) {
    AUTO_DROP Profile *profile = NULL;
    for (size_t i = indexed->profiles.count; i-- > 0 && !profile;) {
        if (metric_adopt_rules(indexed->profiles.items[i]->metric, rules))
            profile = indexed_world_take_out(indexed, i);
    }
    if (!profile) {
        indexed_world_drop_profile(indexed, REBUILD_CHEAP, MAX_CHEAP_PROFILES - 1);
        profile = shared_new(job, sizeof *profile, profile_clear);
        if (profile) profile->metric = metric_new(job, &indexed->world, rules);
        if (!profile || !job_ok(job)) return NULL;
        profile->serial = ++indexed->last_serial;
    }
    return VEC_PUSH(job, &indexed->profiles, shared_hold(profile)) ? shared_hold(profile) : NULL;
}

/* Whether a profile has so many landmarks. Those that are spent are dropped. */
static bool profile_has_landmarks(Profile *profile, int count, bool may_build) {
    if (profile->landmarks && landmarks_are_spent(profile->landmarks, may_build))
        index_drop(profile, INDEX_LANDMARKS);
    return profile->landmarks && profile->landmarks->count >= count;
}

/* Whether another profile's landmarks serve this one. Where a few steps have become cheaper, that
 * saving is taken off their bounds, unless it is so large that little would be left. */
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
        if (i >= indexed->profiles.count) continue;
        AUTO_DROP Profile *other = shared_hold(indexed->profiles.items[i]);
        if (!profile_has_landmarks(other, count, may_build)) continue;
        AUTO_DROP Landmarks *landmarks = shared_hold(other->landmarks);
        if (!profile_can_borrow(job, profile, other->serial, landmarks)) continue;
        /* That counts as a use of the other profile. */
        shared_drop(indexed_world_profile(job, indexed, &other->metric->rules));
        return shared_hold(landmarks);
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

/* Moves the landmarks of an idle profile to a copy of its world. */
static void profile_pass_on(Job *job, Profile *old, IndexedWorld *copy) {
    if (!old->landmarks || profile_rebuild_cost(old) == REBUILD_NEVER) return;
    AUTO_DROP Profile *profile = indexed_world_profile(job, copy, &old->metric->rules);
    if (!profile) return;
    profile->landmarks = old->landmarks;
    old->landmarks = NULL;
    shared_drop(profile->landmarks->metric);
    profile->landmarks->metric = shared_hold(profile->metric);
}

/* Copies a grid that has another holder, so that it can be edited. */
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

static void indexed_world_note_edit(Job *job, IndexedWorld *indexed, const Edit *edit,
                                    bool may_fall) {
    indexed->pinned = true;
    for (IndexKind kind = FIRST_WORLD_INDEX; kind < INDEX_KINDS; kind++)
        index_note_edit(job, indexed, kind, edit, may_fall);
    for (size_t i = 0; i < indexed->profiles.count; i++) {
        Profile *profile = indexed->profiles.items[i];
        for (IndexKind kind = INDEX_OVERLAY; kind < FIRST_WORLD_INDEX; kind++)
            index_note_edit(job, profile, kind, edit, may_fall);
        profile->misses = profile->missed_work = profile->lender = 0;
        if (edit) {
            metric_forget(profile->metric, edit->point);
        } else {
            shared_drop(profile->metric->index);
            profile->metric->index = NULL;
        }
    }
    indexed->pinned = false;
}

void indexed_world_graph_edited(Job *job, IndexedWorld *indexed, bool may_fall) {
    indexed_world_note_edit(job, indexed, NULL, may_fall);
}

EditEffect edit_effect(const Edit *edit, const Grid *grid, Place place) {
    double cost = grid_cost(grid, place);
    if (isnan(cost) && isnan(edit->cost)) return EDIT_NOTHING;
    if (grid->has_heights && edit->height != grid_height(grid, place)) return EDIT_MAY_LOWER;
    if (edit->cost == cost) return EDIT_NOTHING;
    return edit->cost > cost ? EDIT_RAISES : EDIT_MAY_LOWER;
}

bool indexed_world_edit(Job *job, IndexedWorld **indexed, const Edit *edits, size_t count) {
    for (size_t i = 0; i < count && job_ok(job); i++) {
        const Edit *edit = &edits[i];
        Grid *grid = &(*indexed)->world.grid;
        Place place = grid_find(grid, edit->point);
        if (grid->read_tile && (place == NO_PLACE || grid_tile(grid, place)->unread)) continue;
        EditEffect effect = edit_effect(edit, grid, place);
        if (effect == EDIT_NOTHING || !indexed_world_make_own(job, indexed)) continue;
        grid = &(*indexed)->world.grid;
        place = grid_place(job, grid, edit->point);
        if (place != NO_PLACE && grid_change(job, grid, place, edit->cost, edit->height))
            indexed_world_note_edit(job, *indexed, edit, effect == EDIT_MAY_LOWER);
    }
    return job_ok(job);
}
