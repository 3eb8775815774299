#include "search/terrain.h"

#include "grid/survey.h"

static void aids_clear(Aids *aids) {
    shared_drop(aids->rules.links);
    shared_drop(aids->regions);
    shared_drop(aids->landmarks);
    *aids = (Aids){0};
}

static void terrain_forget_aids(Terrain *terrain) {
    for (size_t i = 0; i < MOST_AIDS; i++)
        aids_clear(&terrain->aids[i]);
}

static void terrain_clear(void *object) {
    Terrain *terrain = object;
    grid_free(&terrain->grid);
    mem_free(terrain->stops);
    terrain_forget_aids(terrain);
}

Terrain *terrain_new(Job *job, bool has_heights) {
    Terrain *terrain = shared_new(job, sizeof *terrain, terrain_clear);
    if (terrain) grid_init(job, &terrain->grid, has_heights);
    return shared_finish(job, terrain);
}

bool terrain_finish(Job *job, Terrain *terrain) {
    survey_whole(&terrain->grid);
    return grid_pack(job, &terrain->grid, terrain->edited);
}

size_t terrain_size(const Terrain *terrain) {
    size_t size = mem_size(terrain) + grid_size(&terrain->grid) + mem_size(terrain->stops);
    for (const Aids *aids = terrain->aids; aids < terrain->aids + MOST_AIDS; aids++) {
        if (aids->regions) size += mem_size(aids->regions->labels);
        if (aids->landmarks) size += mem_size(aids->landmarks->block);
    }
    return size;
}

/* Replaces *terrain by a copy with the edits, laid out afresh. */
static bool terrain_rebuild(Job *job, Terrain **terrain, const Edit *edits, size_t count) {
    Terrain *copy = terrain_new(job, (*terrain)->grid.has_heights);
    if (!copy) return false;
    grid_copy(job, &copy->grid, &(*terrain)->grid);
    shared_drop(*terrain);
    *terrain = copy;
    copy->edited = true;
    for (size_t i = 0; i < count && job_ok(job); i++) {
        Cell cell = grid_place(job, &copy->grid, edits[i].point);
        if (cell != NO_CELL) grid_put(job, &copy->grid, cell, edits[i].cost, edits[i].height);
    }
    return job_ok(job) && terrain_finish(job, copy);
}

static bool edit_changes(const Edit *edit, const Grid *grid, Cell cell) {
    double cost = grid_cost(grid, cell);
    if (isnan(cost) || isnan(edit->cost)) return isnan(cost) != isnan(edit->cost);
    return cost != edit->cost || (grid->has_heights && grid->heights[cell] != edit->height);
}

bool terrain_edit(Job *job, Terrain **terrain, const Edit *edits, size_t count) {
    Terrain *own = *terrain;
    Grid *grid = &own->grid;
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        Cell cell = grid_find(grid, edits[i].point);
        if (!edit_changes(&edits[i], grid, cell)) continue;
        if (own->shared.holders > 1 || (cell == NO_CELL && grid->stride))
            return terrain_rebuild(job, terrain, edits + i, count - i);
        if (cell == NO_CELL) cell = grid_place(job, grid, edits[i].point);
        if (cell == NO_CELL || !grid_put(job, grid, cell, edits[i].cost, edits[i].height))
            return false;
        if (grid->read_block) continue; /* its survey is the user's word */
        if (!survey_note(job, grid, cell)) return false;
        if (own->stops) stops_update(own->stops, grid, cell);
        changed = true;
    }
    if (!changed) return true;
    own->edited = true;
    terrain_forget_aids(own);
    survey_add_up(grid);
    return grid_should_pack(&grid->survey) == (grid->stride != 0) ||
           terrain_rebuild(job, terrain, NULL, 0);
}

const Stops *terrain_stops(Job *job, Terrain *terrain) {
    if (!terrain->stops) terrain->stops = stops_build(job, &terrain->grid);
    return terrain->stops;
}

/* The oldest makes way. */
static Aids *terrain_aids(Terrain *terrain, const Rules *rules) {
    for (Aids *aids = terrain->aids; aids < terrain->aids + MOST_AIDS; aids++) {
        if (!aids->in_use || !rules_same_steps(&aids->rules, rules)) continue;
        /* Equal links may have been read again. With these, the next comparison is quick. */
        shared_hold(rules->links);
        shared_drop(aids->rules.links);
        aids->rules.links = rules->links;
        return aids;
    }
    Aids *aids = &terrain->aids[terrain->aids_made++ % MOST_AIDS];
    aids_clear(aids);
    *aids = (Aids){.in_use = true, .rules = *rules};
    shared_hold(rules->links);
    return aids;
}

bool terrain_separates(Terrain *terrain, const Rules *rules, Cell a, Cell b) {
    const Regions *regions = terrain_aids(terrain, rules)->regions;
    return regions && !rules_one_way(rules) && regions->labels[a] != regions->labels[b];
}

/* Held for the caller. A build polls, so aids are looked up again after it. */
static Regions *terrain_regions(Job *job, Terrain *terrain, const Rules *rules) {
    Regions *regions = shared_hold(terrain_aids(terrain, rules)->regions);
    if (regions) return regions;
    regions = regions_build(job, &terrain->grid, rules, NULL);
    Aids *aids = terrain_aids(terrain, rules);
    if (!aids->regions) aids->regions = shared_hold(regions);
    return regions;
}

Landmarks *terrain_landmarks(Job *job, Pool *pool, Terrain *terrain, const Rules *rules,
                             size_t count) {
    Aids *aids = terrain_aids(terrain, rules);
    if (aids->landmarks && aids->landmark_count == count) return shared_hold(aids->landmarks);
    if (terrain->edited && aids->work < terrain->grid.survey.rows * count) return NULL;
    shared_drop(aids->landmarks);
    aids->landmarks = NULL;

    Regions *regions = terrain_regions(job, terrain, rules);
    Landmarks *landmarks =
        regions ? landmarks_build(job, pool, &terrain->grid, rules, regions, count) : NULL;
    shared_drop(regions);
    aids = terrain_aids(terrain, rules);
    if (!aids->landmarks) {
        aids->landmarks = shared_hold(landmarks);
        aids->landmark_count = count;
    }
    return landmarks;
}

void terrain_count_search(Job *job, Terrain *terrain, const Rules *rules, uint64_t work,
                          bool missed) {
    if (!job_ok(job) || terrain->grid.read_block || (!missed && !terrain->edited)) return;
    Aids *aids = terrain_aids(terrain, rules);
    aids->work += work;
    if (!missed || aids->regions || rules_one_way(rules)) return;
    aids->missed_work += work;
    if (++aids->misses < 2 || aids->missed_work < terrain->grid.survey.rows / 4) return;
    aids->missed_work = 0;
    shared_drop(terrain_regions(job, terrain, rules));
    /* Labels only save time, so a lack of room for them is no reason to fail. */
    if (job->code == SQLITE_ERROR) job_forgive(job);
}
