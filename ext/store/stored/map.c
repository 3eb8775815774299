#include "store/stored/map.h"

#include "host/sql.h"
#include "store/stored/sample.h"
#include "store/tracking/sql_schema.h"

#include <stdlib.h>

#define FROM_PARTS " FROM \"%w\".\"" PARTS_PREFIX "%w\" "

static void stored_map_clear(void *object) {
    StoredMap *stored = object;
    kept_finalize(&stored->tables.tiles_query);
    kept_finalize(&stored->stamp_query);
    shared_drop(stored->tables.source);
    mem_free(stored->graph_head.items);
    mem_free(stored->runs.items);
    mem_free(stored->landmarks.items);
}

size_t stored_map_size(const StoredMap *stored) {
    if (!stored) return 0;
    return mem_size(stored) + mem_size(stored->graph_head.items) + mem_size(stored->runs.items) +
           mem_size(stored->landmarks.items);
}

/* A sum, so that the order of a table's rows makes no difference. */
static uint64_t costs_digest(Job *job, const Costs *costs) {
    if (!costs) return 0;
    Packer entry = {0};
    uint64_t sum = 0;
    for (uint32_t i = 0; i < costs->costs.count + (isnan(costs->others) ? 0U : 1U); i++) {
        bool listed = i < costs->costs.count;
        Value value = listed ? value_of_key(keys_get(&costs->values, i)) : (Value){0};
        entry.count = 0;
        pack_real(job, &entry, listed ? costs->costs.items[i] : costs->others);
        if (value.type == SQLITE_INTEGER)
            pack_integer(job, &entry, 8, (uint64_t)value.integer);
        else if (value.type == SQLITE_FLOAT)
            pack_real(job, &entry, value.real);
        else
            pack_bytes(job, &entry, value.bytes, value.size);
        if (job_ok(job)) sum += checksum((uint64_t)value.type << 32, entry.items, entry.count);
    }
    mem_free(entry.items);
    return sum;
}

StoredMap *stored_map_new(Job *job, const MapKey *map_key) {
    const ReadOptions *reading = map_key->reading;
    StoredMap *stored = job_ok(job) ? shared_new(job, sizeof *stored, stored_map_clear) : NULL;
    if (!stored) return NULL;
    stored->tables.source = shared_hold((Source *)map_key->source);
    stored->seed = checksum(0, (const uint8_t *)map_key->text, strlen(map_key->text));
    stored->costs = costs_digest(job, map_key->costs);
    stored->kind = reading->kind;
    stored->has_heights = reading->heights;
    stored->spaced = reading->spacing != NULL;
    codec_begin_axes(stored->axes, reading);
    return shared_finish(job, stored);
}

static void point_pack(Job *job, Packer *out, Point point) {
    for (int axis = 0; axis < MAX_AXES; axis++)
        pack_integer(job, out, 8, (uint64_t)point_along(&point, axis));
}

static Point point_unpack(Unpacker *in) {
    int64_t at[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++)
        at[axis] = (int64_t)unpack_integer(in, 8);
    return (Point){at[0], at[1], at[2]};
}

static void stats_pack(Job *job, Packer *out, const CostStats *stats) {
    point_pack(job, out, stats->box.low);
    point_pack(job, out, stats->box.high);
    pack_integer(job, out, 4, stats->rows);
    pack_integer(job, out, 4, stats->open);
    pack_integer(job, out, 4, stats->corners);
    pack_real(job, out, stats->sum);
    pack_real(job, out, stats->highest);
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++) {
        pack_real(job, out, stats->cheapest[i].cost);
        pack_integer(job, out, 4, stats->cheapest[i].cells);
    }
}

static void stats_unpack(Unpacker *in, CostStats *stats) {
    stats->box.low = point_unpack(in);
    stats->box.high = point_unpack(in);
    stats->rows = (size_t)unpack_integer(in, 4);
    stats->open = (size_t)unpack_integer(in, 4);
    stats->corners = (size_t)unpack_integer(in, 4);
    stats->sum = unpack_real(in);
    stats->highest = unpack_real(in);
    in->bad |= stats->open > stats->rows || !(stats->sum >= 0 && stats->highest >= 0);
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++) {
        stats->cheapest[i].cost = unpack_real(in);
        stats->cheapest[i].cells = (size_t)unpack_integer(in, 4);
        in->bad |= !(stats->cheapest[i].cost >= (i ? stats->cheapest[i - 1].cost : 0));
    }
}

void stored_map_pack_head(Job *job, Packer *head, const StoredMap *stored) {
    part_pack(job, head, &stored->part);
    pack_integer(job, head, 8, stored->costs);
    pack_real(job, head, stored->least);
    pack_integer(job, head, 4, stored->rows);
    if (stored->kind == KIND_GRAPH) return;
    point_pack(job, head, stored->block_shape);
    pack_integer(job, head, 1, stored->has_stats);
    if (stored->has_stats) stats_pack(job, head, &stored->stats);
    if (stored->spaced) stored_axes_pack(job, head, stored->axes);
    VEC_EACH (run, &stored->runs) {
        point_pack(job, head, run->corner);
        pack_integer(job, head, 4, run->count);
        pack_integer(job, head, 4, run->first);
    }
}

/* Whether a run can follow those that the map has. */
static bool stored_map_takes_run(const StoredMap *stored, const TileRun *run) {
    const TileRun *last = stored->runs.count ? &stored->runs.items[stored->runs.count - 1] : NULL;
    int64_t end;
    return point_equal(run->corner, tile_corner(run->corner)) &&
           (stored->kind == KIND_FLOORS || run->corner.z == 0) && run->count > 0 &&
           (uint64_t)run->first + run->count <= stored->part.tile_count &&
           !__builtin_add_overflow(run->corner.x, (int64_t)(run->count - 1) * TILE_SIDE, &end) &&
           (!last ||
            point_compare(run_corner(last, last->first + last->count - 1), run->corner) < 0);
}

static bool stored_map_unpack_head(Job *job, StoredMap *stored, Unpacker *in, int format) {
    in->bad |= unpack_integer(in, 8) != stored->costs;
    stored->least = unpack_real(in);
    stored->rows = (size_t)unpack_integer(in, 4);
    if (in->bad || !(stored->least >= 0)) return false;
    if (stored->kind == KIND_GRAPH) {
        pack_bytes(job, &stored->graph_head, in->next, in->left);
        return job_ok(job);
    }
    if (format > 1) {
        stored->block_shape = point_unpack(in);
        stored->has_stats = unpack_integer(in, 1);
    }
    if (stored->has_stats) stats_unpack(in, &stored->stats);
    if (stored->spaced) stored_axes_unpack(in, stored->axes);
    uint64_t tile_count = 0;
    while (!in->bad && in->left > 0) {
        TileRun run = {.corner = point_unpack(in)};
        run.count = (uint32_t)unpack_integer(in, 4);
        run.first = (uint32_t)unpack_integer(in, 4);
        if (!stored_map_takes_run(stored, &run) || !VEC_PUSH(job, &stored->runs, run)) return false;
        tile_count += run.count;
    }
    return unpacked_all(in) && tile_count == stored->part.tile_count;
}

/* Those that are damaged are left out. */
static void stored_map_list_landmarks(Job *job, StoredMap *stored, int format) {
    enum { ID, KEY, HEAD };
    const Source *source = stored->tables.source;
    sqlite3_stmt *list =
        sql_prepare(job, "SELECT rowid, key, head" FROM_PARTS "WHERE map = %lld AND format = %d",
                    source->database->name, source->name, (long long)stored->part.id, format);
    while (sql_row(job, list)) {
        StoredLandmarks found = {stored, .rules = strtoull(sql_text(job, list, KEY), NULL, 16)};
        Unpacker in = part_unpack(job, &found.part, list, ID, HEAD,
                                  stored_landmarks_seed(stored, found.rules));
        const uint8_t *header = unpack_bytes(&in, sizeof found.header);
        if (!header || !unpacked_all(&in)) continue;
        memcpy(found.header, header, sizeof found.header);
        (void)VEC_PUSH(job, &stored->landmarks, found);
    }
    sqlite3_finalize(list);
}

StoredMap *stored_map_find(Job *job, const MapKey *map_key, int format) {
    enum { ID, GUARD, STAMP, HEAD, DEFINITIONS, CHECKED, SAMPLE };
    const Source *source = map_key->source;
    sqlite3_stmt *query = sql_prepare(
        job, "SELECT rowid, guard, stamp, head, %s" FROM_PARTS "WHERE key = %Q AND format = %d",
        format > 1 ? "definitions, checked, sample" : "0, 0, 0", source->database->name,
        source->name, map_key->text, format);
    StoredMap *stored = sql_row(job, query) ? stored_map_new(job, map_key) : NULL;
    bool sound = false;
    if (stored) {
        stored->stamp = sqlite3_column_int64(query, STAMP);
        stored->schema_checked = sqlite3_column_int64(query, CHECKED);
        Unpacker in = part_unpack(job, &stored->part, query, ID, HEAD, stored->seed);
        sound = stored_map_unpack_head(job, stored, &in, format) &&
                (format == 1 || !strcmp(sql_text(job, query, DEFINITIONS), map_key->definitions)) &&
                stored_guard_exists(job, map_key, format, sqlite3_column_int64(query, GUARD));
        if (sound && format > 1 && stored->schema_checked != schema_cookie(job, source)) {
            Unpacker sample = {.next = sqlite3_column_blob(query, SAMPLE)};
            sample.left = sample.next ? (size_t)sqlite3_column_bytes(query, SAMPLE) : 0;
            sound = !sample_is_outdated(job, map_key, sample, stored->part.position.seq);
        }
    }
    sqlite3_finalize(query);
    if (sound) stored_map_list_landmarks(job, stored, format);
    if (sound) return shared_finish(job, stored);
    shared_drop(stored);
    return NULL;
}

StoredMap *stored_map_open_scan(const Scan *scan, const ReadOptions *reading, const Costs *costs) {
    Job *job = scan->job;
    int format = stored_tables_format(job, scan->source);
    if (format == 0) return NULL;
    MapKey map_key;
    bool readable =
        map_key_begin(&map_key, scan, reading, costs) && map_key_is_visible(job, &map_key);
    StoredMap *stored = readable ? stored_map_find(job, &map_key, format) : NULL;
    map_key_free(&map_key);
    return stored;
}

bool stored_map_is_current(Job *job, StoredMap *stored, const Scope *scope,
                           const Binding *binding) {
    /* Versions miss what is written and rolled back inside a transaction. */
    uint64_t version = scope->writes.writing ? 0 : binding->version;
    if (version != 0 && version == stored->checked) return true;
    const Source *source = stored->tables.source;
    sqlite3_stmt *query = kept_statement(
        job, &stored->stamp_query, "SELECT stamp, :kept" FROM_PARTS "WHERE rowid = %lld",
        source->database->name, source->name, (long long)stored->part.id);
    bool current = sql_row(job, query) && sqlite3_column_int64(query, 0) == stored->stamp;
    sqlite3_reset(query);
    stored->checked = current ? version : 0;
    return current;
}

/* The last run that does not begin after a corner, if it is on the same line of tiles; or NULL. */
static const TileRun *stored_map_run(const StoredMap *stored, Point corner) {
    size_t low = 0;
    for (size_t high = stored->runs.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (point_compare(stored->runs.items[middle].corner, corner) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const TileRun *run = low > 0 ? &stored->runs.items[low - 1] : NULL;
    return run && run->corner.y == corner.y && run->corner.z == corner.z ? run : NULL;
}

static uint32_t run_number(const TileRun *run, Point corner) {
    uint64_t along = run ? ((uint64_t)corner.x - (uint64_t)run->corner.x) / TILE_SIDE : 0;
    return run && along < run->count ? run->first + (uint32_t)along : NO_TILE;
}

uint32_t stored_map_number(const StoredMap *stored, Point corner) {
    return run_number(stored_map_run(stored, corner), corner);
}

typedef struct {
    const StoredMap *stored;
    StoredTile *tile;
    Grid *grid; /* to put the tiles in, or NULL; the fields below go with it */
    PointCodec *codec;
    TileRun run;
} TileLoad;

static bool tile_load_one(Job *job, void *context, uint32_t number, Unpacker *in) {
    const TileLoad *load = context;
    const StoredMap *stored = load->stored;
    StoredTile *tile = load->tile;
    tile->has_heights = stored->has_heights;
    tile->spacing = stored->spaced ? stored->axes : NULL;
    if (!stored_tile_unpack(tile, in) || tile->least < stored->least) return false;
    if (!load->grid) return true;
    Place place = grid_place(job, load->grid, run_corner(&load->run, number));
    if (place == NO_PLACE) return false;
    if (!grid_tile(load->grid, place)->unread) return true;
    if (!stored_tile_put(job, tile, load->grid, load->codec, place)) return false;
    grid_mark_read(load->grid, place / TILE_CELLS);
    return true;
}

static bool stored_map_read_run(Job *job, StoredMap *stored, Grid *grid, PointCodec *codec,
                                TileRun run) {
    StoredTile tile;
    return part_read(job, &stored->tables, &stored->part, run.first, run.count, tile_load_one,
                     &(TileLoad){stored, &tile, grid, codec, run});
}

bool stored_map_read_tile(Job *job, StoredMap *stored, Grid *grid, PointCodec *codec,
                          Point corner) {
    enum { FEW_TILES = 512, TILES_AT_ONCE = 4 };
    const TileRun *run = stored_map_run(stored, corner);
    uint32_t number = run_number(run, corner);
    if (number == NO_TILE) return true;
    /* A long search is likely to want the neighbours too, and they come without another seek. */
    uint32_t count = grid->tiles.count > FEW_TILES ? TILES_AT_ONCE : 1;
    uint32_t first = number - (number - run->first) % count;
    if (count > run->first + run->count - first) count = run->first + run->count - first;
    return stored_map_read_run(job, stored, grid, codec,
                               (TileRun){run_corner(run, first), count, first});
}

bool stored_map_read_rest(Job *job, StoredMap *stored, Grid *grid, PointCodec *codec) {
    for (size_t i = 0; i < stored->runs.count; i++) {
        if (!stored_map_read_run(job, stored, grid, codec, stored->runs.items[i])) return false;
    }
    grid_finish(grid);
    return true;
}

bool stored_map_peek(Job *job, StoredMap *stored, Point corner, StoredTile *tile) {
    uint32_t number = stored_map_number(stored, corner);
    return number != NO_TILE && part_read(job, &stored->tables, &stored->part, number, 1,
                                          tile_load_one, &(TileLoad){stored, .tile = tile});
}
