#include "index/landmarks.h"
#include "index/regions.h"

#include <string.h>

static void profile_clear(void *object) {
    Profile *profile = object;
    shared_drop(profile->overlay);
    shared_drop(profile->metric);
    shared_drop(profile->regions);
    shared_drop(profile->landmarks);
}

static void terrain_clear(void *object) {
    Terrain *terrain = object;
    for (size_t i = 0; i < MOST_PROFILES; i++)
        shared_drop(terrain->profiles[i]);
    grid_free(&terrain->world.grid);
    graph_free(&terrain->world.graph);
}

Terrain *terrain_of_grid(Job *job, bool has_heights) {
    Terrain *terrain = shared_new(job, sizeof *terrain, terrain_clear);
    if (terrain) grid_init(job, &terrain->world.grid, has_heights);
    return shared_finish(job, terrain);
}

Terrain *terrain_of_graph(Job *job) {
    Terrain *terrain = shared_new(job, sizeof *terrain, terrain_clear);
    if (terrain) terrain->world.is_graph = true;
    return terrain;
}

size_t terrain_landmarks_size(const Terrain *terrain) {
    size_t size = 0;
    for (size_t i = 0; i < MOST_PROFILES && terrain->profiles[i]; i++) {
        if (terrain->profiles[i]->landmarks)
            size += landmarks_size(terrain->profiles[i]->landmarks);
    }
    return size;
}

size_t terrain_size(const Terrain *terrain) {
    size_t size = mem_size(terrain) + grid_size(&terrain->world.grid) +
                  graph_size(&terrain->world.graph) + terrain_landmarks_size(terrain);
    for (size_t i = 0; i < MOST_PROFILES && terrain->profiles[i]; i++) {
        const Profile *profile = terrain->profiles[i];
        size += mem_size(profile) + metric_size(profile->metric);
        if (profile->overlay) size += metric_size(profile->overlay);
        if (profile->regions) size += regions_size(profile->regions);
    }
    return size;
}

static Profile *terrain_take_out(Terrain *terrain, size_t at) {
    Profile *profile = terrain->profiles[at];
    memmove(terrain->profiles + at, terrain->profiles + at + 1,
            (MOST_PROFILES - 1 - at) * sizeof(Profile *));
    terrain->profiles[MOST_PROFILES - 1] = NULL;
    return profile;
}

/* Its landmarks may be serving a call with other rules. */
static bool profile_is_idle(const Profile *profile) {
    return profile->shared.holders == 1 &&
           (!profile->landmarks || profile->landmarks->shared.holders == 1);
}

/* Landmarks take far longer to make again than the rest, so profiles without them go first. */
bool terrain_shrink(Terrain *terrain) {
    for (int with_landmarks = 0; with_landmarks < 2; with_landmarks++) {
        for (size_t i = MOST_PROFILES; i-- > 0;) {
            const Profile *profile = terrain->profiles[i];
            if (!profile || !profile_is_idle(profile) || (profile->landmarks && !with_landmarks))
                continue;
            shared_drop(terrain_take_out(terrain, i));
            return true;
        }
    }
    return false;
}

static Profile *profile_new(Job *job, Terrain *terrain, const Rules *rules) {
    Profile *profile = shared_new(job, sizeof *profile, profile_clear);
    if (profile) profile->metric = metric_new(job, &terrain->world, rules);
    return shared_finish(job, profile);
}

Profile *terrain_profile(Job *job, Terrain *terrain, const Rules *rules) {
    Profile **profiles = terrain->profiles;
    size_t at = 0;
    while (at < MOST_PROFILES && profiles[at] && !rules_equal(&profiles[at]->metric->rules, rules))
        at++;
    bool known = at < MOST_PROFILES && profiles[at];
    if (!known || at > 0) {
        Profile *profile = known ? terrain_take_out(terrain, at) : profile_new(job, terrain, rules);
        if (!profile) return NULL;
        if (profiles[MOST_PROFILES - 1] && !terrain_shrink(terrain))
            shared_drop(terrain_take_out(terrain, MOST_PROFILES - 1));
        memmove(profiles + 1, profiles, (MOST_PROFILES - 1) * sizeof(Profile *));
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
static void terrain_pass_landmarks(Job *job, Terrain *from, Terrain *to) {
    for (size_t i = MOST_PROFILES; i-- > 0 && job_ok(job);) {
        Profile *old = from->profiles[i];
        if (!old || !old->landmarks || !profile_is_idle(old)) continue;
        shared_hold(old);
        Profile *profile = terrain_profile(job, to, &old->metric->rules);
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

static bool terrain_make_own(Job *job, Terrain **terrain) {
    if ((*terrain)->shared.holders == 1) return true;
    Terrain *copy = terrain_of_grid(job, (*terrain)->world.grid.has_heights);
    if (!copy) return false;
    if (grid_copy(job, &copy->world.grid, &(*terrain)->world.grid))
        terrain_pass_landmarks(job, *terrain, copy);
    shared_drop(*terrain);
    *terrain = copy;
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
static bool terrain_note_edit(Job *job, const Terrain *terrain, const Edit *edit, bool may_fall) {
    Landmarks *held[MOST_PROFILES];
    for (size_t i = 0; i < MOST_PROFILES; i++)
        held[i] = terrain->profiles[i] ? shared_hold(terrain->profiles[i]->landmarks) : NULL;
    for (size_t i = 0; i < MOST_PROFILES; i++) {
        if (held[i]) landmarks_note_edit(job, held[i], edit->point, edit->cost, may_fall);
        shared_drop(held[i]);
    }
    return job_ok(job);
}

bool terrain_edit(Job *job, Terrain **terrain, const Edit *edits, size_t count) {
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        if (!edit_changes(edit, &(*terrain)->world.grid)) continue;
        if (!terrain_make_own(job, terrain)) return false;
        Grid *grid = &(*terrain)->world.grid;
        Place place = grid_place(job, grid, edit->point);
        if (place == NO_PLACE) return false;
        bool only_rises = edit->cost >= grid_cost(grid, place) &&
                          (!grid->has_heights || edit->height == grid_height(grid, place));
        if (!grid_change(job, grid, place, edit->cost, edit->height)) return false;
        for (size_t i = 0; i < MOST_PROFILES && (*terrain)->profiles[i]; i++)
            profile_forget((*terrain)->profiles[i], edit->point);
        if (!terrain_note_edit(job, *terrain, edit, !only_rises)) return false;
    }
    return true;
}
