#include "store/stored/landmarks.h"

#include "host/sql.h"

/* A repair round more cheaper cells than this takes longer than a first search without landmarks.
 */
enum { FEW_FALLEN = 8 };

typedef struct {
    uint8_t *bytes;
    size_t size;
    bool filled;
} Fetched;

static bool fetched_fill(Job *job, void *context, uint32_t number, Unpacker *in) {
    (void)job, (void)number;
    Fetched *fetched = context;
    fetched->filled = in->left == fetched->size;
    if (fetched->filled) memcpy(fetched->bytes, in->next, fetched->size);
    return fetched->filled || in->left == 0;
}

/* Damage is an error here: a search that has used some bounds cannot go on without the rest. */
static bool stored_landmarks_fetch(Job *job, void *source, Point corner, uint8_t *bytes,
                                   size_t size) {
    const StoredLandmarks *stored = source;
    StoredTables *tables = &stored->map->tables;
    uint32_t number = stored_map_number(stored->map, corner);
    Fetched fetched = {bytes, size, false};
    if (number >= stored->part.tile_count) return false;
    if (part_read(job, tables, &stored->part, number, 1, fetched_fill, &fetched))
        return fetched.filled;
    return job_fail(job,
                    "the landmarks stored for %s are damaged; call astar_index to mend its index, "
                    "or astar_unindex to remove it",
                    tables->source->name);
}

/* Tells landmarks of the cells that were edited since they were stored. If the map was stored at
 * the same time, its tiles show which of those have not become cheaper. */
static void stored_landmarks_note_edits(Job *job, StoredLandmarks *stored, Landmarks *landmarks,
                                        const Changes *edited) {
    Grid *grid = &landmarks->metric->world->grid;
    bool as_old_as_map = log_row_same(&stored->part.position, &stored->map->part.position);
    StoredTile old;
    bool has_old = false;
    for (size_t i = 0; i < edited->count && job_ok(job); i++) {
        Point point = edited->items[i];
        Point corner = tile_corner(point);
        if (as_old_as_map && (i == 0 || !point_equal(corner, tile_corner(edited->items[i - 1]))))
            has_old = stored_map_peek(job, stored->map, corner, &old);
        Place place = grid_reach(job, grid, point);
        double cost = grid_cost(grid, place);
        double old_cost = has_old ? stored_tile_cost(&old, tile_cell(point)) : NAN;
        bool same_height = has_old && (!old.has_heights ||
                                       grid_height(grid, place) == old.heights[tile_cell(point)]);
        if (same_height && (cost == old_cost || (isnan(cost) && isnan(old_cost)))) continue;
        landmarks_note_edit(job, landmarks, point, cost, !(same_height && cost > old_cost));
    }
}

/* NULL unless the edits since they were written are all known. */
static Landmarks *stored_landmarks_open(Job *job, Map *map, const Scope *scope,
                                        StoredLandmarks *stored, Metric *metric) {
    Changes edited = {0};
    bool known = log_cursor_list_since(job, map->entry->log_cursor, scope, map->source,
                                       stored->part.position, stored->map->rows, &edited) &&
                 map_changed_cells(job, map, &edited);
    Landmarks *landmarks = known ? landmarks_unpack(job, metric, stored->header) : NULL;
    if (landmarks) stored_landmarks_note_edits(job, stored, landmarks, &edited);
    mem_free(edited.items);
    if (!landmarks) return NULL;
    landmarks->fetch = stored_landmarks_fetch;
    landmarks->source = stored;
    return shared_finish(job, landmarks);
}

static void stored_landmarks_attach(Job *job, Map *map, const Scope *scope, Profile *profile) {
    StoredMap *stored = map->cached->stored;
    uint64_t rules = digest_of_rules(job, &profile->metric->rules);
    for (size_t i = 0; i < stored->landmarks.count && job_ok(job) && !profile->landmarks; i++) {
        StoredLandmarks *found = &stored->landmarks.items[i];
        if (found->rules == rules)
            profile->landmarks = stored_landmarks_open(job, map, scope, found, profile->metric);
    }
}

/* The profile of some rules, held, with the landmarks that are stored for just those rules. */
static Profile *stored_landmarks_profile(Job *job, Map *map, const Scope *scope,
                                         const Rules *rules) {
    Profile *profile = indexed_world_profile(job, map->indexed, rules);
    if (profile && !profile->stored_sought) {
        stored_landmarks_attach(job, map, scope, profile);
        profile->stored_sought = job_ok(job);
        profile->stored_count =
            profile->landmarks && profile->landmarks->fetch ? profile->landmarks->count : 0;
    }
    return profile;
}

int stored_landmarks_offer(Job *job, Map *map, const Scope *scope, const Rules *rules) {
    const StoredMap *stored = map->cached->stored;
    if (!stored || stored->landmarks.count == 0) return 0;
    Profile *profile = stored_landmarks_profile(job, map, scope, rules);
    Rules smallest = rules_for_one_cell(rules);
    if (profile && !profile->landmarks && !rules_equal(rules, &smallest))
        shared_drop(stored_landmarks_profile(job, map, scope, &smallest));
    Landmarks *landmarks = profile ? landmarks_find(job, map->indexed, profile, 1, false) : NULL;
    /* Landmarks that a call has built serve unasked only in place of stored ones. */
    int count = !landmarks ? 0 : landmarks->fetch ? landmarks->count : profile->stored_count;
    if (count > 0 && landmarks->fallen.count > FEW_FALLEN && !world_is_loaded(&map->indexed->world))
        count = 0;
    shared_drop(landmarks);
    shared_drop(profile);
    return count;
}

void stored_landmarks_delete_damaged(Job *job, StoredMap *stored) {
    sqlite3_str *builder = sqlite3_str_new(NULL);
    for (size_t i = 0; i < stored->landmarks.count; i++) {
        const StoredPart *part = &stored->landmarks.items[i].part;
        if (part_is_intact(job, &stored->tables, part))
            sqlite3_str_appendf(builder, ", %lld", (long long)part->id);
    }
    char *sound = sql_finish(job, builder);
    parts_delete(job, stored->tables.source, "map = %lld AND rowid NOT IN (0%s)",
                 (long long)stored->part.id, sound);
    mem_free(sound);
}

static void stored_landmarks_write_run(PartWriter *writer, Landmarks *landmarks,
                                       const TileRun *run) {
    Job *job = writer->job;
    const Grid *grid = &landmarks->metric->world->grid;
    for (uint32_t number = run->first; number < run->first + run->count && job_ok(job); number++) {
        uint32_t tile = grid_find(grid, run_corner(run, number)) / TILE_CELLS;
        const LandmarkBlock *block =
            tile < landmarks->blocks.count ? &landmarks->blocks.items[tile] : NULL;
        if (number < writer->part->tile_count && !(block && block->changed)) continue;
        if (block && VEC_RESERVE(job, &writer->bytes, MAX_LANDMARK_BLOCK))
            writer->bytes.count = landmarks_pack(landmarks, block, writer->bytes.items);
        part_write_tile(writer, number);
    }
}

bool stored_landmarks_write(Job *job, const StoredMap *stored, Landmarks *landmarks) {
    const Source *source = stored->tables.source;
    const StoredLandmarks *old = landmarks->fetch ? landmarks->source : NULL;
    if (old && log_row_same(&old->part.position, &stored->part.position)) return false;
    uint64_t rules = digest_of_rules(job, &landmarks->metric->rules);
    char key[17];
    sqlite3_snprintf(sizeof key, key, "%016llx", (unsigned long long)rules);
    if (!old) parts_delete(job, source, "map = %lld AND key = %Q", (long long)stored->part.id, key);
    StoredPart part = old ? old->part : part_create(job, source, stored->part.id, key, 0, NULL);

    PartWriter writer = {job, source, &part, {0}, NULL};
    for (size_t i = 0; i < stored->runs.count; i++)
        stored_landmarks_write_run(&writer, landmarks, &stored->runs.items[i]);
    part.position = stored->part.position;
    part.tile_count = stored->part.tile_count;
    uint8_t header[LANDMARK_HEADER_SIZE];
    landmarks_pack_header(landmarks, header);
    part_pack(job, &writer.bytes, &part);
    pack_bytes(job, &writer.bytes, header, sizeof header);
    part_write_head(&writer, stored->part.id, stored_landmarks_seed(stored, rules));
    return true;
}
