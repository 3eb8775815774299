/* The landmarks that astar_index stored for a grid: finding those that serve a call, fetching their
 * blocks, and writing them. */
#include "store/stored/map.h"

/* With more cells made cheaper than this, to repair landmarks takes longer than they save. */
enum { MAX_CELLS_TO_REPAIR = 8 };

/* A rim is stored with each corner once, so that two blocks of 16 landmarks fit in a 4 KB page. */
static void rim_transfer(Transfer *tile, uint16_t rim[RIM_CELLS]) {
    enum { LAST = TILE_SIDE - 1, ROW_CELLS = 2 * TILE_SIDE };
    transfer_shorts(tile, rim, ROW_CELLS);
    for (size_t right = 0; right < 2; right++) {
        uint16_t *column = rim + ROW_CELLS + right * TILE_SIDE;
        column[0] = rim[right * LAST];
        transfer_shorts(tile, column + 1, TILE_SIDE - 2);
        column[LAST] = rim[TILE_SIDE + right * LAST];
    }
}

static void block_transfer(Transfer *tile, const Landmarks *landmarks, const LandmarkBlock *block) {
    if (block->dense) transfer_shorts(tile, block->rows, (size_t)landmarks->width * TILE_CELLS);
    for (int lane = 0; !block->dense && lane < landmarks->width; lane++)
        rim_transfer(tile, block_lane(landmarks, block, 0, lane));
}

/* Damage is an error here: a search that has used some bounds cannot go on without the rest. */
static void stored_landmarks_fetch(Job *job, const Landmarks *landmarks, Point corner,
                                   LandmarkBlock *block) {
    const StoredLandmarks *stored = landmarks->source;
    uint32_t number = stored_grid_number(stored->part.map, corner);
    if (number >= stored->part.tile_count) return;
    AUTO_TILES TileReader tiles = tile_reader_at(job, &stored->part, number);
    bool intact = tile_reader_next(&tiles);
    Transfer tile = {job, .in = tiles.in};
    if (intact && tile.in.left > 0 && landmarks_give_rows(job, landmarks, block))
        block_transfer(&tile, landmarks, block);
    if (intact && unpacked_all(&tile.in)) return;
    job_fail(job,
             "the landmarks stored for %s are damaged; call astar_index to mend its index, or "
             "astar_unindex to remove it",
             stored->part.map->source->name);
}

/* Tells landmarks of the cells that were edited since they were stored. If the map was stored at
 * the same time, its tiles show which of those have not become cheaper. */
static void stored_landmarks_note_edits(Job *job, const Map *map, Landmarks *landmarks,
                                        const Changes *edited) {
    const StoredLandmarks *stored = landmarks->source;
    bool as_old_as_map = log_row_same(&stored->part.position, &stored->part.map->part.position);
    Grid *grid = map_grid(map);
    ON_EXIT(grid_free) Grid old = {0};
    grid_init(job, &old, grid->has_heights);
    for (size_t i = 0; i < edited->count && job_ok(job); i++) {
        Point point = edited->items[i];
        if (as_old_as_map && grid_find(&old, point) == NO_PLACE)
            stored_grid_read(job, map, &old, tile_corner(point));
        Place place = grid_reach(job, grid, point);
        Edit edit = {point, grid_cost(grid, place), grid_height(grid, place)};
        Place was = grid_find(&old, point);
        EditEffect effect = was == NO_PLACE ? EDIT_MAY_LOWER : edit_effect(&edit, &old, was);
        if (effect != EDIT_NOTHING)
            landmarks_note_edit(job, landmarks, point, edit.cost, effect == EDIT_MAY_LOWER);
    }
}

/* NULL unless they suit the metric, and the edits since they were written are all known. */
static Landmarks *stored_landmarks_open(Job *job, const Map *map, const StoredLandmarks *stored,
                                        Metric *metric) {
    const Landmarks *head = &stored->head;
    AUTO_FREE Changes edited = {0};
    if ((!head->dense && !sweep_keeps_rims(metric)) ||
        (!head->two_way && isnan(metric_reversal_toll(metric, head->one_cost))) ||
        !stored_map_edits(job, map, stored->part.position, &edited))
        return NULL;
    Landmarks *landmarks = landmarks_new(job, metric, head);
    if (!landmarks) return NULL;
    landmarks->fetch = stored_landmarks_fetch;
    landmarks->source = stored;
    if (edited.count > 0) stored_landmarks_note_edits(job, map, landmarks, &edited);
    return shared_finish(job, landmarks);
}

/* The profile of some rules, held, with the landmarks that are stored for just those rules. */
static Profile *stored_landmarks_profile(Job *job, const Map *map, const Rules *rules) {
    Profile *profile = indexed_world_profile(job, map->indexed, rules);
    if (!profile || profile->stored_sought) return profile;
    uint64_t digest = digest_of_rules(job, &profile->metric->rules);
    VEC_EACH (stored, &map->cached->stored->landmarks) {
        if (stored->rules == digest && !profile->landmarks && job_ok(job))
            profile->landmarks = stored_landmarks_open(job, map, stored, profile->metric);
    }
    profile->stored_sought = job_ok(job);
    if (profile->landmarks && profile->landmarks->fetch)
        profile->stored_count = profile->landmarks->count;
    return profile;
}

int stored_landmarks_attach(Job *job, Map *map, const Rules *rules) {
    const StoredMap *stored = map->cached->stored;
    if (!stored || stored->landmarks.count == 0) return 0;
    AUTO_DROP Profile *profile = stored_landmarks_profile(job, map, rules);
    if (!profile) return 0;
    Rules smallest = *rules;
    rules_set_footprint(&smallest, 1, 1);
    if (!profile->landmarks && !rules_equal(rules, &smallest))
        shared_drop(stored_landmarks_profile(job, map, &smallest));
    AUTO_DROP Landmarks *landmarks = landmarks_find(job, map->indexed, profile, 1, false);
    if (!landmarks ||
        (landmarks->fallen.count > MAX_CELLS_TO_REPAIR && !world_is_loaded(&map->indexed->world)))
        return 0;
    /* Landmarks that a call has built serve unasked only in place of stored ones. */
    return landmarks->fetch ? landmarks->count : profile->stored_count;
}

static void stored_landmarks_write_run(PartWriter *writer, const Landmarks *landmarks,
                                       const TileRun *run) {
    Job *job = writer->job;
    const Grid *grid = &landmarks->metric->world->grid;
    for (uint32_t number = run->first; number < run->first + run->count && job_ok(job); number++) {
        uint32_t tile = grid_find(grid, run_corner(run, number)) / TILE_CELLS;
        LandmarkBlock block =
            tile < landmarks->blocks.count ? landmarks->blocks.items[tile] : (LandmarkBlock){0};
        if (number < writer->part->tile_count && !block.changed) continue;
        if (block.rows) block_transfer(&(Transfer){job, .out = &writer->bytes}, landmarks, &block);
        part_write_tile(writer, number);
    }
}

bool stored_landmarks_write(Job *job, StoredMap *map, Landmarks *landmarks) {
    assert(landmarks->fallen.count == 0);
    const StoredLandmarks *old = landmarks->source;
    if (old && log_row_same(&old->part.position, &map->part.position)) return false;
    uint64_t rules = digest_of_rules(job, &landmarks->metric->rules);
    AUTO_FREE char *key = sql_format(job, "%016llx", (unsigned long long)rules);
    StoredLandmarks stored = {{map, .seed = map->part.salt ^ rules}, rules, *landmarks};
    if (old)
        stored.part = old->part;
    else
        part_create(job, &stored.part, key);
    PartWriter writer = {job, .part = &stored.part};
    VEC_EACH (run, &map->runs)
        stored_landmarks_write_run(&writer, landmarks, run);
    stored.part.position = map->part.position;
    stored.part.tile_count = map->part.tile_count;
    stored_landmarks_transfer(&(Transfer){job, .out = &writer.bytes}, &stored);
    part_write_head(&writer);
    return true;
}
