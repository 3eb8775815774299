#include "index/landmarks/landmarks.h"
#include "index/regions.h"

#include <string.h>

static void profile_clear(void *object) {
    Profile *profile = object;
    shared_drop(profile->overlay);
    shared_drop(profile->metric);
    shared_drop(profile->regions);
    shared_drop(profile->landmarks);
}

static void indexed_world_clear(void *object) {
    IndexedWorld *indexed = object;
    for (size_t i = 0; i < MAX_PROFILES; i++)
        shared_drop(indexed->profiles[i]);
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
    for (size_t i = 0; i < MAX_PROFILES && indexed->profiles[i]; i++) {
        if (indexed->profiles[i]->landmarks)
            size += landmarks_size(indexed->profiles[i]->landmarks);
    }
    return size;
}

size_t indexed_world_size(const IndexedWorld *indexed) {
    size_t size = mem_size(indexed) + grid_size(&indexed->world.grid) +
                  graph_size(&indexed->world.graph) + indexed_world_landmarks_size(indexed);
    for (size_t i = 0; i < MAX_PROFILES && indexed->profiles[i]; i++) {
        const Profile *profile = indexed->profiles[i];
        size += mem_size(profile) + metric_size(profile->metric);
        if (profile->overlay) size += metric_size(profile->overlay);
        if (profile->regions) size += regions_size(profile->regions);
    }
    return size;
}

static Profile *indexed_world_take_out(IndexedWorld *indexed, size_t at) {
    Profile *profile = indexed->profiles[at];
    memmove(indexed->profiles + at, indexed->profiles + at + 1,
            (MAX_PROFILES - 1 - at) * sizeof(Profile *));
    indexed->profiles[MAX_PROFILES - 1] = NULL;
    return profile;
}

/* Its landmarks may be serving a call with other rules. */
static bool profile_is_idle(const Profile *profile) {
    return profile->shared.holders == 1 &&
           (!profile->landmarks || profile->landmarks->shared.holders == 1);
}

/* Landmarks take far longer to make again than the rest, so profiles without them go first. */
bool indexed_world_shrink(IndexedWorld *indexed) {
    for (int with_landmarks = 0; with_landmarks < 2; with_landmarks++) {
        for (size_t i = MAX_PROFILES; i-- > 0;) {
            const Profile *profile = indexed->profiles[i];
            if (!profile || !profile_is_idle(profile) || (profile->landmarks && !with_landmarks))
                continue;
            shared_drop(indexed_world_take_out(indexed, i));
            return true;
        }
    }
    return false;
}

static Profile *profile_new(Job *job, IndexedWorld *indexed, const Rules *rules) {
    Profile *profile = shared_new(job, sizeof *profile, profile_clear);
    if (profile) profile->metric = metric_new(job, &indexed->world, rules);
    return shared_finish(job, profile);
}

Profile *indexed_world_profile(Job *job, IndexedWorld *indexed, const Rules *rules) {
    Profile **profiles = indexed->profiles;
    size_t at = 0;
    while (at < MAX_PROFILES && profiles[at] && !rules_equal(&profiles[at]->metric->rules, rules))
        at++;
    bool known = at < MAX_PROFILES && profiles[at];
    if (!known || at > 0) {
        Profile *profile =
            known ? indexed_world_take_out(indexed, at) : profile_new(job, indexed, rules);
        if (!profile) return NULL;
        if (profiles[MAX_PROFILES - 1] && !indexed_world_shrink(indexed))
            shared_drop(indexed_world_take_out(indexed, MAX_PROFILES - 1));
        memmove(profiles + 1, profiles, (MAX_PROFILES - 1) * sizeof(Profile *));
        profiles[0] = profile;
    }
    /* Equal tables may have been read again. With these, the next comparison is quick. */
    Rules *kept = &profiles[0]->metric->rules;
    if (kept->links != rules->links || kept->crossings != rules->crossings) {
        rules_hold(rules);
        rules_drop(kept);
        *kept = *rules;
    }
    return shared_hold(profiles[0]);
}

static bool edit_changes(const Edit *edit, const Grid *grid) {
    Place place = grid_find(grid, edit->point);
    if (grid->read_tile && (place == NO_PLACE || grid_tile(grid, place)->unread)) return false;
    double cost = grid_cost(grid, place);
    if (isnan(cost) || isnan(edit->cost)) return isnan(cost) != isnan(edit->cost);
    return cost != edit->cost || (grid->has_heights && grid_height(grid, place) != edit->height);
}

/* Moves the landmarks that no call is using to a copy of their terrain. */
static void indexed_world_pass_landmarks(Job *job, IndexedWorld *from, IndexedWorld *to) {
    for (size_t i = MAX_PROFILES; i-- > 0 && job_ok(job);) {
        Profile *old = from->profiles[i];
        if (!old || !old->landmarks || !profile_is_idle(old)) continue;
        shared_hold(old);
        Profile *profile = indexed_world_profile(job, to, &old->metric->rules);
        if (profile) {
            profile->landmarks = old->landmarks;
            old->landmarks = NULL;
            shared_drop(profile->landmarks->metric);
            profile->landmarks->metric = shared_hold(profile->metric);
        }
        shared_drop(profile);
        shared_drop(old);
    }
}

static bool indexed_world_make_own(Job *job, IndexedWorld **indexed) {
    if ((*indexed)->shared.holders == 1) return true;
    IndexedWorld *copy = indexed_world_of_grid(job, (*indexed)->world.grid.has_heights);
    if (!copy) return false;
    if (grid_copy(job, &copy->world.grid, &(*indexed)->world.grid))
        indexed_world_pass_landmarks(job, *indexed, copy);
    shared_drop(*indexed);
    *indexed = copy;
    return job_ok(job);
}

static void profile_forget(Profile *profile, Point point) {
    shared_drop(profile->overlay);
    shared_drop(profile->regions);
    profile->overlay = NULL;
    profile->regions = NULL;
    profile->misses = profile->missed_work = 0;
    metric_forget(profile->metric, point);
    /* Landmarks that nobody asks for again must not list edits without end. */
    Landmarks *landmarks = profile->landmarks;
    if (!landmarks || landmarks->fetch || !landmarks_are_spent(landmarks, true)) return;
    shared_drop(landmarks);
    profile->landmarks = NULL;
}

/* To take note allocates, which may drop profiles, so the landmarks are held meanwhile. */
static bool indexed_world_note_edit(Job *job, const IndexedWorld *indexed, const Edit *edit,
                                    bool may_fall) {
    Landmarks *held[MAX_PROFILES];
    for (size_t i = 0; i < MAX_PROFILES; i++)
        held[i] = indexed->profiles[i] ? shared_hold(indexed->profiles[i]->landmarks) : NULL;
    for (size_t i = 0; i < MAX_PROFILES; i++) {
        if (held[i]) landmarks_note_edit(job, held[i], edit->point, edit->cost, may_fall);
        shared_drop(held[i]);
    }
    return job_ok(job);
}

bool indexed_world_edit(Job *job, IndexedWorld **indexed, const Edit *edits, size_t count) {
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        if (!edit_changes(edit, &(*indexed)->world.grid)) continue;
        if (!indexed_world_make_own(job, indexed)) return false;
        Grid *grid = &(*indexed)->world.grid;
        Place place = grid_place(job, grid, edit->point);
        if (place == NO_PLACE) return false;
        bool only_rises = edit->cost >= grid_cost(grid, place) &&
                          (!grid->has_heights || edit->height == grid_height(grid, place));
        if (!grid_change(job, grid, place, edit->cost, edit->height)) return false;
        for (size_t i = 0; i < MAX_PROFILES && (*indexed)->profiles[i]; i++)
            profile_forget((*indexed)->profiles[i], edit->point);
        if (!indexed_world_note_edit(job, *indexed, edit, !only_rises)) return false;
    }
    return true;
}
