#include "store/stored/indexing.h"

#include "host/sql.h"
#include "store/stored/graph.h"
#include "store/stored/hierarchy.h"
#include "store/stored/landmarks.h"
#include "store/stored/sample.h"
#include "store/table/side_tables.h"
#include "store/table/where.h"
#include "store/tracking/install.h"
#include "store/tracking/sql_schema.h"
#include "store/tracking/uninstall.h"

#include <assert.h>
#include <stdlib.h>

static void indexing_provide_tables(Indexing *indexing) {
    Job *job = indexing->job;
    const Source *source = indexing->source;
    if (stored_tables_format(job, source) != STORED_FORMAT) {
        uninstall_objects(job, indexing->savepoint, source->database->name, source->name,
                          UNINSTALL_INDEX);
        stored_tables_create(job, source);
    }
    sqlite3_stmt *query = sql_prepare(job,
                                      "SELECT max(format) FROM \"%w\".\"" PARTS_PREFIX
                                      "%w\" WHERE typeof(format) = 'integer'",
                                      source->database->name, source->name);
    int64_t format = sql_integer(job, query);
    if (format <= STORED_FORMAT) return;
    job_record(job, SQLITE_ERROR,
               "%s has an index in format %lld, and this version knows none above %d; upgrade, or "
               "call astar_unindex first",
               source->name, (long long)format, STORED_FORMAT);
}

/* A sum over the tiles that have cells, so that their order does not count. */
static uint64_t map_digest(Job *job, const Map *map) {
    const Grid *grid = map_grid(map);
    Packer bytes = {0};
    uint64_t sum = 0;
    for (size_t number = 1; number < grid->tiles.count && job_work(job, TILE_CELLS); number++) {
        const Tile *tile = grid->tiles.items[number];
        if (memcmp(&tile->present, &(Mask){0}, sizeof tile->present) == 0) continue;
        bytes.count = 0;
        pack_bytes(job, &bytes, &tile->corner, sizeof tile->corner);
        stored_tile_pack(job, &bytes, grid, map->codec, (Place)(number * TILE_CELLS));
        sum += checksum(0, bytes.items, bytes.count);
    }
    mem_free(bytes.items);
    return sum;
}

typedef enum { STORED_RIGHT, STORED_UNUSABLE, STORED_WRONG } StoredState;

/* Compares the stored grid, with the edits in the log, with the table. */
static StoredState indexing_compare(Indexing *indexing, Scope *scope, const char *table) {
    Job *job = indexing->job;
    ReadOptions reading = *indexing->map_key.reading;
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

/* Leaves what is stored for these options either right in every byte, or deleted. */
static void indexing_inspect(Indexing *indexing, Scope *scope, const char *table) {
    Job *job = indexing->job;
    const MapKey *map_key = &indexing->map_key;
    const Source *source = indexing->source;
    if (!map_key_is_visible(job, map_key)) {
        job_record(job, SQLITE_ERROR,
                   "%s cannot be indexed while an authorizer hides one of its columns; use a "
                   "connection that may read them",
                   source->name);
    }
    StoredMap *stored = indexing->stored = stored_map_find(job, map_key, STORED_FORMAT);
    bool intact = stored && part_is_intact(job, &stored->tables, &stored->part);
    StoredState state = intact ? STORED_RIGHT : STORED_UNUSABLE;
    /* Every way past the triggers changes the schema, unless the writer switches them off. */
    if (intact && stored->schema_checked != schema_cookie(job, source))
        state =
            stored->kind == KIND_GRAPH ? STORED_UNUSABLE : indexing_compare(indexing, scope, table);
    indexing->guard = stored_guard_provide(job, map_key);
    if (state == STORED_RIGHT) {
        stored_landmarks_delete_damaged(job, stored);
        return;
    }
    /* A write that this map has missed may be missing from the table's other maps too. */
    parts_delete(job, source, "%d OR key = %Q", state == STORED_WRONG, map_key->text);
    shared_drop(stored);
    indexing->stored = stored_map_new(job, map_key);
}

bool indexing_begin(Indexing *indexing, Job *job, Savepoint *savepoint, Store *store,
                    const char *table, const ReadOptions *reading) {
    *indexing = (Indexing){job, savepoint, .scope.indexing = true};
    indexing->wrote = tracking_install(job, savepoint, store, table, reading);
    indexing->source = job_ok(job) ? source_require(job, &store->catalog, table) : NULL;
    if (!indexing->source) return false;
    indexing_provide_tables(indexing);

    /* A scope keeps a statement running, beside which nothing can be dropped. */
    Scope scope = {.indexing = true};
    Costs *costs =
        job_ok(job) && scope_enter(job, store, &scope) ? side_costs(job, &scope, reading) : NULL;
    Map map = {.store = store, .source = indexing->source, .reading = reading, .costs = costs};
    bool keyed = job_ok(job) &&
                 (reading->kind == KIND_GRAPH
                      ? map_key_of_graph(job, &indexing->map_key, &map)
                      : loader_begin(&map.loader, job, store, map.source, reading, costs) &&
                            map_key_begin(&indexing->map_key, &map.loader.scan, reading, costs));
    if (keyed) indexing_inspect(indexing, &scope, table);
    indexing->map_key.costs = NULL;
    shared_drop(costs);
    scope_end(&scope);
    return job_ok(job);
}

/* Replaces the map's part by an empty one. */
static void indexing_start_afresh(Indexing *indexing) {
    const MapKey *key = &indexing->map_key;
    StoredMap *stored = indexing->stored;
    parts_delete(indexing->job, indexing->source, "key = %Q", key->text);
    stored->part =
        part_create(indexing->job, key->source, 0, key->text, indexing->guard, key->definitions);
    stored->runs.count = 0;
}

/* The corners of the tiles to write: those that were edited, or all if the map came from the table.
 */
static void indexing_list_tiles(Indexing *indexing, const Map *map, Changes *corners) {
    Job *job = indexing->job;
    StoredMap *stored = indexing->stored;
    const Grid *grid = &map->indexed->world.grid;
    if (map->cached->stored) {
        bool listed =
            log_cursor_list_since(job, map->entry->log_cursor, &indexing->scope, map->source,
                                  stored->part.position, stored->rows, corners);
        /* The map has been patched from the same rows. */
        assert(listed || !job_ok(job));
        if (listed) map_changed_cells(job, map, corners);
        for (size_t i = 0; i < corners->count; i++)
            corners->items[i] = tile_corner(corners->items[i]);
        return;
    }
    stored->rows = grid->stats.rows;
    memcpy(stored->axes, map->codec->lattice.axes, sizeof stored->axes);
    for (size_t number = 1; number < grid->tiles.count && job_ok(job); number++)
        (void)VEC_PUSH(job, corners, grid->tiles.items[number]->corner);
}

/* Gives numbers to the tiles that the map lacks. `corners` are in point_order. */
static void stored_map_add_tiles(Job *job, StoredMap *stored, const Changes *corners) {
    VEC(TileRun) added = {0};
    VEC_EACH (corner, corners) {
        if (stored_map_number(stored, *corner) != NO_TILE) continue;
        uint32_t number = stored->part.tile_count++;
        TileRun *last = added.count ? &added.items[added.count - 1] : NULL;
        Point before = {coordinate_add(corner->x, -TILE_SIDE), corner->y, corner->z};
        if (last && point_equal(run_corner(last, number - 1), before))
            last->count++;
        else if (!VEC_PUSH(job, &added, (TileRun){*corner, 1, number}))
            break;
    }
    for (size_t i = 0; i < added.count && job_ok(job); i++)
        (void)VEC_PUSH(job, &stored->runs, added.items[i]);
    if (added.count > 0 && job_ok(job))
        qsort(stored->runs.items, stored->runs.count, sizeof(TileRun), point_order);
    mem_free(added.items);
}

static void indexing_write_grid(Indexing *indexing, Map *map, LogRow position) {
    enum { TILE_BUDGET_BYTES = 64 * TILE_CELLS };
    Job *job = indexing->job;
    StoredMap *stored = indexing->stored;
    Grid *grid = map_grid(map);
    /* An edit that removes an extreme, such as the highest cost, leaves the statistics unknown. */
    if (!grid->counted &&
        (uint64_t)stored->part.tile_count * TILE_BUDGET_BYTES <= job->memory->limit)
        map_complete(job, map);
    Changes corners = {0};
    indexing_list_tiles(indexing, map, &corners);
    changes_sort(&corners);
    stored_map_add_tiles(job, stored, &corners);
    PartWriter writer = {job, indexing->source, &stored->part, {0}, NULL};
    for (size_t i = 0; i < corners.count && job_ok(job); i++) {
        Point corner = corners.items[i];
        stored_tile_pack(job, &writer.bytes, grid, map->codec, grid_reach(job, grid, corner));
        part_write_tile(&writer, stored_map_number(stored, corner));
    }
    mem_free(corners.items);
    stored->part.position = position;
    stored->least = grid->counted ? grid->stats.cheapest[0].cost : grid->min_cost;
    stored->block_shape = map->cached->block_shape;
    stored->has_stats = grid->counted;
    stored->stats = grid->stats;
    stored_map_pack_head(job, &writer.bytes, stored);
    part_write_head(&writer, stored->part.id, stored->seed);
}

static void indexing_write_graph(Indexing *indexing, Map *map, LogRow position) {
    Job *job = indexing->job;
    StoredMap *stored = indexing->stored;
    PartWriter writer = {job, indexing->source, &stored->part, {0}, NULL};
    stored->rows = (size_t)map->cached->edge_rows;
    stored_graph_write(job, map, &writer);
    stored->part.position = position;
    Packer own = writer.bytes;
    writer.bytes = (Packer){0};
    stored_map_pack_head(job, &writer.bytes, stored);
    pack_bytes(job, &writer.bytes, own.items, own.count);
    mem_free(own.items);
    part_write_head(&writer, stored->part.id, stored->seed);
}

/* Records that the map is right for the schema as it is now, with a sample to check it by later. */
static void indexing_vouch(Indexing *indexing, int64_t cookie) {
    Job *job = indexing->job;
    Packer sample = {0};
    sample_take(job, &indexing->map_key, &sample);
    sqlite3_stmt *update = sql_prepare(job,
                                       "UPDATE \"%w\".\"" PARTS_PREFIX
                                       "%w\" SET checked = %lld, sample = ?1 WHERE rowid = %lld",
                                       indexing->source->database->name, indexing->source->name,
                                       (long long)cookie, (long long)indexing->stored->part.id);
    if (update)
        sql_check(job, sqlite3_bind_blob64(update, 1, sample.items, sample.count, SQLITE_STATIC));
    sql_run(job, update);
    mem_free(sample.items);
}

void indexing_write(Indexing *indexing, Map *map, Landmarks *landmarks) {
    Job *job = indexing->job;
    StoredMap *stored = indexing->stored;
    const LogCursor *cursor = map->entry->log_cursor;
    if (!cursor) {
        job_record(job, SQLITE_ERROR,
                   "%s cannot be indexed in a deserialized database, or under read_uncommitted, "
                   "where nothing is cached; index it in a file",
                   map->source->name);
        return;
    }
    if (!map->cached->stored || !log_row_same(&stored->part.position, &cursor->log->last)) {
        if (!map->cached->stored || stored->kind == KIND_GRAPH) indexing_start_afresh(indexing);
        if (stored->kind == KIND_GRAPH)
            indexing_write_graph(indexing, map, cursor->log->last);
        else
            indexing_write_grid(indexing, map, cursor->log->last);
        indexing->wrote = true;
    }
    if (landmarks && job_ok(job)) indexing->wrote |= stored_landmarks_write(job, stored, landmarks);
    int64_t cookie = schema_cookie(job, map->source);
    if ((indexing->wrote || cookie != stored->schema_checked) && !indexing->savepoint->read_only)
        indexing_vouch(indexing, cookie);
}

bool indexing_end(Indexing *indexing) {
    scope_end(&indexing->scope);
    map_key_free(&indexing->map_key);
    shared_drop(indexing->stored);
    shared_drop(indexing->source);
    return indexing->wrote;
}

static bool source_has_stored_floors(Job *job, const Source *source, const Column *z) {
    return stored_tables_format(job, source) &&
           sql_integer(job, sql_prepare(job,
                                        "SELECT count(*) FROM \"%w\".\"" PARTS_PREFIX
                                        "%w\" WHERE instr(key, ', z ' || quote(%Q))",
                                        source->database->name, source->name, z->name));
}

/* A column z may as well be a height, which plain functions ignore. It is the floor if the table
 * cannot be read without it. */
bool indexing_finds_floors(Job *job, Store *store, const char *table, const ReadOptions *plane) {
    Scope scope = {0};
    const Binding *binding =
        scope_enter(job, store, &scope) ? scope_bind(job, &scope, table) : NULL;
    const Source *source = binding ? binding->source : NULL;
    const Column *z = source && source->ordinary ? read_options_spare_z(plane, source) : NULL;
    bool floors = z && !where_fixes(source, plane->where, z);
    if (floors && !source_has_stored_floors(job, source, z) && job_ok(job)) {
        Map map;
        floors = !map_open(job, &scope, table, plane, true, &map) && map.loading &&
                 map.loader.met_repeat;
        if (floors) job_clear_error(job);
        map_close(&map);
    }
    scope_end(&scope);
    return floors;
}
