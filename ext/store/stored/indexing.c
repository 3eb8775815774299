/* astar_index: deciding what of a stored index is still right, and writing the rest. */
#include "store/stored/map.h"
#include "store/table/side_tables.h"

/* A sum over the tiles that have cells, so that their order does not count. */
static uint64_t map_digest(Job *job, const Map *map) {
    const Grid *grid = map_grid(map);
    AUTO_FREE Packer bytes = {0};
    uint64_t sum = 0;
    for (size_t number = 1; number < grid->tiles.count && job_work(job, TILE_CELLS); number++) {
        const Tile *tile = grid->tiles.items[number];
        if (mask_next(&tile->present, 0) == TILE_CELLS) continue;
        bytes.count = 0;
        pack_bytes(job, &bytes, &tile->corner, sizeof tile->corner);
        stored_grid_pack_tile(job, &bytes, map, (Place)(number * TILE_CELLS));
        sum += checksum(0, bytes.items, bytes.count);
    }
    return sum;
}

typedef enum { STORED_RIGHT, STORED_UNUSABLE, STORED_WRONG } StoredState;

/* Compares a stored grid, with the edits in the log, with the table. */
static StoredState indexing_compare(const Upkeep *upkeep, Scope *scope, ReadOptions reading) {
    Job *job = upkeep->job;
    const char *table = upkeep->table;
    if (reading.kind == KIND_GRAPH) return STORED_UNUSABLE;
    Map map;
    bool in_use = map_open(job, scope, table, &reading, true, &map) && map.cached->stored &&
                  map_complete(job, &map);
    uint64_t stored_digest = in_use ? map_digest(job, &map) : 0;
    map_close(&map);
    if (!in_use) return STORED_UNUSABLE;
    reading.keeps_tables = false;
    bool differs =
        map_open(job, scope, table, &reading, true, &map) && map_digest(job, &map) != stored_digest;
    map_close(&map);
    return differs ? STORED_WRONG : STORED_RIGHT;
}

static bool part_is_intact(Job *job, const StoredPart *part) {
    AUTO_TILES TileReader tiles = tile_reader_at(job, part, 0);
    while (tiles.next < part->tile_count) {
        if (!tile_reader_next(&tiles)) return false;
    }
    return job_ok(job);
}

static void delete_damaged_landmarks(Job *job, const StoredMap *stored) {
    sqlite3_str *list = sqlite3_str_new(NULL);
    VEC_EACH (landmarks, &stored->landmarks) {
        if (part_is_intact(job, &landmarks->part))
            sql_append_item(list, ", ", "%lld", (long long)landmarks->part.id);
    }
    AUTO_FREE char *intact = sql_finish(job, list);
    parts_delete(job, stored->source, "map = %lld AND rowid NOT IN (%s)",
                 (long long)stored->part.id, intact);
}

StoredMap *indexing_prepare(Upkeep *upkeep, const ReadOptions *reading) {
    Job *job = upkeep->job;
    AUTO_DROP Source *source = upkeep_install(upkeep, reading);
    if (!source) return NULL;
    stored_tables_provide(upkeep, source);
    /* A scope keeps a statement running, beside which nothing can be dropped. */
    ON_EXIT(scope_end) Scope scope = {.indexing = true};
    if (!job_ok(job) || !scope_enter(job, &scope)) return NULL;
    AUTO_DROP Costs *costs = side_costs(job, &scope, reading);
    Map map = {.source = source, .reading = reading, .costs = costs};
    StoredMap *stored = job_ok(job) ? stored_map_new(job, &map) : NULL;
    if (!stored) return NULL;
    if (stored->hidden) {
        job_fail(job,
                 "%s cannot be indexed while an authorizer hides one of its columns; use a "
                 "connection that may read them",
                 source->name);
    }
    bool intact = stored_map_find(job, stored, STORED_FORMAT) && part_is_intact(job, &stored->part);
    StoredState state = intact ? STORED_RIGHT : STORED_UNUSABLE;
    /* Every way past the triggers changes the schema, unless the writer switches them off. */
    if (intact && stored->schema_checked != schema_cookie(job, source))
        state = indexing_compare(upkeep, &scope, *reading);
    stored_guard_provide(job, stored);
    /* A write that this map has missed may be missing from the table's other maps too. */
    if (state == STORED_RIGHT)
        delete_damaged_landmarks(job, stored);
    else
        parts_delete(job, source, "%d OR key = %Q", state == STORED_WRONG, stored->key);
    return shared_finish(job, stored);
}

/* A grid that came from the index needs only its edits written. Any other map gets a new part. */
static void stored_map_write(Job *job, StoredMap *stored, Map *map, LogRow position) {
    if (!map->cached->stored || stored->kind == KIND_GRAPH) {
        part_create(job, &stored->part, stored->key);
        stored->runs.count = stored->graph_head.count = 0;
    }
    PartWriter writer = {job, .part = &stored->part};
    if (stored->kind == KIND_GRAPH)
        stored_graph_write(&writer, stored, map);
    else
        stored_grid_write(&writer, stored, map);
    stored->part.position = position;
    stored_map_transfer(&(Transfer){job, .out = &writer.bytes}, stored, STORED_FORMAT);
    pack_bytes(job, &writer.bytes, stored->graph_head.items, stored->graph_head.count);
    part_write_head(&writer);
}

void indexing_write(Upkeep *upkeep, StoredMap *stored, Map *map, Landmarks *landmarks) {
    Job *job = upkeep->job;
    const ChangeLog *log = map->cached->cursor.log;
    if (!log) {
        job_fail(job,
                 "%s cannot be indexed in a deserialized database, or under read_uncommitted, "
                 "where nothing is cached; index it in a file",
                 map->source->name);
        return;
    }
    if (!map->cached->stored || !log_row_same(&stored->part.position, &log->last)) {
        stored_map_write(job, stored, map, log->last);
        upkeep->changed = true;
    }
    if (landmarks && job_ok(job)) upkeep->changed |= stored_landmarks_write(job, stored, landmarks);
    if (!upkeep->read_only &&
        (upkeep->changed || stored->schema_checked != schema_cookie(job, map->source)))
        stored_map_mark_checked(job, stored);
}

/* A column z may as well be a height, which plain functions ignore. It is the floor if a stored map
 * has it so, or the table cannot be read without it. */
bool indexing_finds_floors(const Upkeep *upkeep, const ReadOptions *plane) {
    Job *job = upkeep->job;
    ON_EXIT(scope_end) Scope scope = {0};
    const Binding *binding =
        scope_enter(job, &scope) ? scope_bind(job, &scope, upkeep->table) : NULL;
    const Source *source = binding ? binding->source : NULL;
    const Column *z = source && source->ordinary ? read_options_spare_z(plane, source) : NULL;
    if (!z || where_fixes(source, plane->where, z)) return false;
    if (stored_tables_format(job, source) &&
        table_ask(job, source, "SELECT 1 FROM {db}.{parts} WHERE instr(key, ', z ' || quote(%Q))",
                  z->name))
        return true;
    if (!job_ok(job)) return false;
    Map map;
    bool repeats = !map_open(job, &scope, upkeep->table, plane, true, &map) && map.loading &&
                   map.loader.met_repeat;
    if (repeats) job_clear_error(job);
    map_close(&map);
    return repeats;
}
