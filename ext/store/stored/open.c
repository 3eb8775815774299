/* Opening a stored map: its key, the layout of the heads, and what has changed since. */
#include "store/graph/edge_table.h"

/* A stamp is random. Its digest is small enough that SQL can add them up, and is never 0. */
#define STAMP_DIGEST "(stamp >> 20 | 1)"

static void stored_map_clear(void *object) {
    StoredMap *stored = object;
    kept_finalize(&stored->tiles_query);
    shared_drop(stored->source);
    mem_free(stored->key);
    mem_free(stored->columns.items);
    mem_free(stored->definitions);
    mem_free(stored->graph_head.items);
    mem_free(stored->runs.items);
    mem_free(stored->landmarks.items);
}

size_t stored_map_size(const StoredMap *stored) {
    if (!stored) return 0;
    return mem_size(stored) + mem_size(stored->key) + mem_size(stored->columns.items) +
           mem_size(stored->definitions) + mem_size(stored->graph_head.items) +
           mem_size(stored->runs.items) + mem_size(stored->landmarks.items);
}

static void key_append_columns(Job *job, sqlite3_str *text, StoredMap *stored, const Map *map) {
    /* In the order in which each scan has them. */
    static const char *const roles[][MAX_SCAN_COLUMNS] = {
        [KIND_GRAPH] = {"source", "target", "cost", "reverse_cost", "edge"},
        [KIND_PLANE] = {"x", "y", "cost", "height"},
        [KIND_FLOORS] = {"x", "y", "z", "cost", "height"}};
    Kind kind = stored->kind;
    ON_EXIT(loader_end) Loader loader = {0};
    if (kind != KIND_GRAPH) loader_begin(&loader, job, map->source, map->reading, map->costs);
    Scan scan = kind == KIND_GRAPH ? edge_table_scan(job, map) : loader.scan;
    for (int i = 0; i < scan.column_count; i++) {
        const Column *column = scan.columns[i];
        if (!column) continue;
        assert(roles[kind][i]);
        sql_append_item(text, ", ", "%s %Q", roles[kind][i], column->name);
        /* The rowid is no column that an index can name. */
        if (source_column(stored->source, column->name))
            (void)VEC_PUSH(job, &stored->columns, column);
    }
}

static void key_append_option(sqlite3_str *text, const char *name, const Json *option) {
    if (!option) return;
    sqlite3_str_appendf(text, ", %s ", name);
    json_write(text, option);
}

/* In the table's order, so that the user's makes no difference. */
static void key_append_where(Job *job, sqlite3_str *text, StoredMap *stored, const Json *where) {
    VEC_EACH (column, &stored->source->columns) {
        JSON_EACH (test, where) {
            if (source_column(stored->source, test->key.bytes) != column) continue;
            sqlite3_str_appendf(text, ", where %Q ", column->name);
            json_write(text, test);
            (void)VEC_PUSH(job, &stored->columns, column);
        }
    }
}

/* The place, type and default of each column that the map reads. A generated column may depend on
 * any other, so with one the table's whole SQL follows. */
static char *key_definitions(Job *job, const StoredMap *stored) {
    const Source *source = stored->source;
    sqlite3_str *text = sqlite3_str_new(NULL);
    bool generated = false;
    VEC_EACH (column, &source->columns) {
        VEC_EACH (read, &stored->columns) {
            if (*read != column) continue;
            generated |= column->generated;
            sqlite3_str_appendf(text, "%d %s; ", (int)(column - source->columns.items),
                                column->definition);
        }
    }
    AUTO_FREE char *table = generated ? schema_sql(job, source, source->name) : NULL;
    if (table) sqlite3_str_appendall(text, table);
    return sql_finish(job, text);
}

/* A sum, so that the order of a table's rows makes no difference. */
static uint64_t costs_digest(Job *job, const Costs *costs) {
    AUTO_FREE Packer entry = {0};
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
    return sum;
}

StoredMap *stored_map_new(Job *job, const Map *map) {
    const ReadOptions *reading = map->reading;
    StoredMap *stored = shared_new(job, sizeof *stored, stored_map_clear);
    if (!stored) return NULL;
    stored->source = shared_hold((Source *)map->source);
    stored->kind = reading->kind;
    stored->part.map = stored;
    codec_begin_axes(stored->axes, reading);
    sqlite3_str *text = sqlite3_str_new(NULL);
    key_append_columns(job, text, stored, map);
    key_append_option(text, "cost", reading->every_cost);
    key_append_where(job, text, stored, reading->where);
    key_append_option(text, "costs", reading->costs);
    key_append_option(text, "walls", reading->walls);
    key_append_option(text, "spacing", reading->spacing);
    key_append_option(text, "wrap", reading->wrap);
    key_append_option(text, "window", reading->window);
    key_append_option(text, "missing", reading->missing);
    key_append_option(text, "blocks", reading->blocks);
    key_append_option(text, "reverse_cost", reading->every_reverse_cost);
    if (reading->directed && !reading->directed->value.integer)
        sqlite3_str_appendall(text, ", undirected");
    /* A table of blocks may have floors and no column for them. */
    if (reading->blocks && reading->kind == KIND_FLOORS) sqlite3_str_appendall(text, ", floors");
    stored->key = sql_finish(job, text);
    stored->definitions = key_definitions(job, stored);
    stored->costs = map->costs ? costs_digest(job, map->costs) : 0;
    if (stored->key) stored->part.seed = checksum(0, (uint8_t *)stored->key, strlen(stored->key));
    where_check(job, map->source, reading->where);
    VEC_EACH (column, &stored->columns)
        stored->hidden = stored->hidden || !column_is_visible(job, map->source, *column);
    return shared_finish(job, stored);
}

/* The fields that begin every head. */
static void part_transfer(Transfer *head, StoredPart *part) {
    TRANSFER(head, 8, part->salt);
    TRANSFER(head, 8, part->position.seq);
    TRANSFER(head, 8, part->position.token);
    TRANSFER(head, 4, part->tile_count);
    head->in.bad |= part->id < 1 || part->id > MAX_PART_ID || part->position.seq < 1 ||
                    part->tile_count > MAX_PLACES / TILE_CELLS;
}

static void point_transfer(Transfer *head, Point *point) {
    TRANSFER(head, 8, point->x);
    TRANSFER(head, 8, point->y);
    TRANSFER(head, 8, point->z);
}

static void stats_transfer(Transfer *head, CostStats *stats) {
    point_transfer(head, &stats->box.low);
    point_transfer(head, &stats->box.high);
    TRANSFER(head, 4, stats->rows);
    TRANSFER(head, 4, stats->open);
    TRANSFER(head, 4, stats->corners);
    transfer_real(head, &stats->sum);
    transfer_real(head, &stats->highest);
    head->in.bad |= stats->open > stats->rows || !(stats->sum >= 0 && stats->highest >= 0);
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++) {
        transfer_real(head, &stats->cheapest[i].cost);
        TRANSFER(head, 4, stats->cheapest[i].cells);
        head->in.bad |= !(stats->cheapest[i].cost >= (i ? stats->cheapest[i - 1].cost : 0));
    }
}

static void lattice_axis_transfer(Transfer *head, LatticeAxis *axis) {
    transfer_flags(head, (bool *[]){&axis->met, &axis->reals}, 2);
    transfer_real(head, &axis->first);
    transfer_real(head, &axis->least_phase);
    transfer_real(head, &axis->most_phase);
    TRANSFER(head, 8, axis->low);
    TRANSFER(head, 8, axis->high);
    head->in.bad |= !lattice_axis_is_sound(axis);
}

/* Whether a run is of whole tiles that the map has, and comes after the run `before`, if any. */
static bool run_is_sound(const StoredMap *stored, const TileRun *run, const TileRun *before) {
    int64_t end;
    return point_equal(run->corner, tile_corner(run->corner)) &&
           (stored->kind == KIND_FLOORS || run->corner.z == 0) && run->count > 0 &&
           (uint64_t)run->first + run->count <= stored->part.tile_count &&
           !__builtin_add_overflow(run->corner.x, (int64_t)(run->count - 1) * TILE_SIDE, &end) &&
           (!before ||
            point_compare(run_corner(before, before->first + before->count - 1), run->corner) < 0);
}

/* The runs are the rest of a grid's head. */
static void runs_transfer(Transfer *head, StoredMap *stored) {
    enum { RUN_SIZE = 32 };
    if (!head->in.bad) (void)VEC_EXTEND(head->job, &stored->runs, head->in.left / RUN_SIZE);
    uint64_t tile_count = 0;
    for (size_t i = 0; i < stored->runs.count; i++) {
        TileRun *run = &stored->runs.items[i];
        point_transfer(head, &run->corner);
        TRANSFER(head, 4, run->count);
        TRANSFER(head, 4, run->first);
        head->in.bad = head->in.bad || !run_is_sound(stored, run, i ? run - 1 : NULL);
        tile_count += run->count;
    }
    head->in.bad |= tile_count != stored->part.tile_count;
}

void stored_map_transfer(Transfer *head, StoredMap *stored, int format) {
    part_transfer(head, &stored->part);
    head->in.bad |= transfer_integer(head, 8, stored->costs) != stored->costs;
    transfer_real(head, &stored->least);
    head->in.bad |= !(stored->least >= 0);
    TRANSFER(head, 4, stored->rows);
    if (stored->kind == KIND_GRAPH) return;
    if (format > 1) {
        point_transfer(head, &stored->block_shape);
        TRANSFER(head, 1, stored->has_stats);
    }
    if (stored->has_stats) stats_transfer(head, &stored->stats);
    for (int axis = 0; axis < 2 && stored->axes[0].spacing > 0; axis++)
        lattice_axis_transfer(head, &stored->axes[axis]);
    runs_transfer(head, stored);
}

void stored_landmarks_transfer(Transfer *head, StoredLandmarks *stored) {
    Landmarks *landmarks = &stored->head;
    part_transfer(head, &stored->part);
    TRANSFER(head, 1, landmarks->count);
    transfer_flags(head, (bool *[]){&landmarks->two_way, &landmarks->dense, &landmarks->rounded},
                   3);
    int16_t exponent = (int16_t)(head->out ? ilogb(landmarks->unit) : 0);
    TRANSFER(head, 2, exponent);
    landmarks->unit = ldexp(1, exponent);
    transfer_real(head, &landmarks->one_cost);
    TRANSFER(head, 8, landmarks->edits);
    head->in.bad |= landmarks->count < 1 || landmarks->count > MAX_LANDMARKS ||
                    abs(exponent) > MAX_UNIT_EXPONENT;
}

/* Those that are damaged are left out. */
static void stored_map_list_landmarks(Job *job, StoredMap *stored, int format) {
    enum { ID, KEY, HEAD };
    AUTO_FINALIZE sqlite3_stmt *list =
        table_prepare(job, stored->source,
                      "SELECT rowid, key, head FROM {db}.{parts} WHERE map = %lld AND format = %d",
                      (long long)stored->part.id, format);
    while (sql_row(job, list)) {
        StoredLandmarks found = {.rules = strtoull(sql_text(job, list, KEY), NULL, 16)};
        found.part = (StoredPart){stored, sqlite3_column_int64(list, ID),
                                  .seed = stored->part.salt ^ found.rules};
        Transfer head = {job, .in = column_unpack(job, list, HEAD, found.part.seed)};
        stored_landmarks_transfer(&head, &found);
        if (unpacked_all(&head.in)) (void)VEC_PUSH(job, &stored->landmarks, found);
    }
}

bool stored_map_find(Job *job, StoredMap *stored, int format) {
    enum { ID, GUARD, STAMP, HEAD, DEFINITIONS, CHECKED, SAMPLE };
    AUTO_FINALIZE sqlite3_stmt *row =
        table_prepare(job, stored->source,
                      "SELECT rowid, guard, " STAMP_DIGEST ", head, %s FROM {db}.{parts} "
                      "WHERE key = %Q AND format = %d",
                      format > 1 ? "definitions, checked, sample" : "0, 0, 0", stored->key, format);
    if (!sql_row(job, row)) return false;
    stored->part.id = sqlite3_column_int64(row, ID);
    stored->guard = sqlite3_column_int64(row, GUARD);
    stored->stamp = sqlite3_column_int64(row, STAMP);
    stored->schema_checked = sqlite3_column_int64(row, CHECKED);
    Transfer head = {job, .in = column_unpack(job, row, HEAD, stored->part.seed)};
    stored_map_transfer(&head, stored, format);
    size_t rest = stored->kind == KIND_GRAPH && !head.in.bad ? head.in.left : 0;
    pack_bytes(job, &stored->graph_head, unpack_bytes(&head.in, rest), rest);
    if (!unpacked_all(&head.in) || !stored_guard_exists(job, stored, format) ||
        (format > 1 && strcmp(sql_text(job, row, DEFINITIONS), stored->definitions) != 0))
        return false;
    if (format > 1 && stored->schema_checked != schema_cookie(job, stored->source)) {
        Value sample = sql_value(job, row, SAMPLE);
        if (sample_is_outdated(job, stored,
                               (Unpacker){(const uint8_t *)sample.bytes, .left = sample.size}))
            return false;
    }
    stored_map_list_landmarks(job, stored, format);
    return job_ok(job);
}

StoredMap *stored_map_open(Job *job, const Map *map) {
    int format = stored_tables_format(job, map->source);
    AUTO_DROP StoredMap *stored = format > 0 ? stored_map_new(job, map) : NULL;
    bool found = stored && !stored->hidden && stored_map_find(job, stored, format);
    return found ? shared_hold(stored) : NULL;
}

bool map_check_stamps(Job *job, const Map *map) {
    StampWatch *watch = &map->cached->stamps;
    /* Versions miss what is written and rolled back inside a transaction. */
    uint64_t version = map->scope->writes.writing ? 0 : map->binding->version;
    if (version != 0 && version == watch->version) return true;
    sqlite3_stmt *query =
        table_keep(job, &watch->query, map->source,
                   "SELECT sum" STAMP_DIGEST ", :kept FROM {db}.{parts} WHERE rowid %s %lld",
                   watch->part ? "=" : ">", (long long)watch->part);
    int64_t digest = sql_row(job, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    if (!watch->seen) watch->digest = digest;
    watch->seen = true;
    bool unchanged = job_ok(job) && digest == watch->digest;
    watch->version = unchanged ? version : 0;
    return unchanged;
}

bool stored_map_edits(Job *job, const Map *map, LogRow since, Changes *cells) {
    const CachedMap *cached = map->cached;
    const ReadOptions *reading = map->reading;
    ON_EXIT(log_cursor_free)
    LogCursor cursor = {shared_hold(cached->cursor.log), .axes = cached->cursor.axes};
    AUTO_FREE Changes blocks = {0};
    if (!log_cursor_rewind(job, &cursor, since) ||
        !log_cursor_catch_up(job, &cursor, map->scope, cached->stored->rows,
                             reading->blocks ? &blocks : cells))
        return false;
    VEC_EACH (block, &blocks) {
        Box box =
            box_intersection(cells_of_row(reading, *block, cached->block_shape), reading->bounds);
        if (box_is_empty(box)) continue;
        Point at = box.low;
        while (VEC_PUSH(job, cells, at) && job_work(job, 1) && !point_equal(at, box.high))
            at = box_next(box, at);
    }
    VEC_SORT_UNIQUE(cells, point_order);
    return job_ok(job);
}
