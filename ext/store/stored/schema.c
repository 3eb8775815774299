/* The objects that astar_index adds to a database, whether they can be trusted, and the key by
 * which a map is found among them. */
#include "store/graph/edge_table.h"

/* The session extension ignores a row whose primary key is NULL, as `local` always is. So a
 * changeset cannot bring one copy's index to another. Its SQL index makes VACUUM keep the rowids.
 */
static Script stored_tables_script(Job *job, const Source *source, int format) {
    const char *id = format == 1 ? "id INTEGER" : "local";
    Script script = {0};
    script_add(job, &script, source,
               "CREATE TABLE {parts}(%s PRIMARY KEY, format, map, key, guard, stamp, head%s)", id,
               format == 1 ? "" : ", definitions, checked, sample, mark");
    script_add(job, &script, source, "CREATE TABLE {tiles}(%s PRIMARY KEY, bytes)", id);
    if (format > 1) script_add(job, &script, source, "CREATE VIEW {seal}" SEAL_BODY);
    return script;
}

void stored_tables_create(Job *job, const Source *source) {
    AUTO_SCRIPT Script script = stored_tables_script(job, source, STORED_FORMAT);
    script_create(job, &script, source);
}

/* Whether the order of sqlite_schema shows that the table or its tracking was made again after the
 * index, as in a bulk load or a migration. Nothing was logged meanwhile.
 *
 * What is made again goes to the end of the schema. VACUUM puts the tables first, but keeps their
 * order, and that of triggers and views: so the seal, a view, follows the triggers. If a tool has
 * made the views again too, the triggers have left a gap before the index's tables. */
static bool schema_was_remade(Job *job, const Source *source, int format) {
    enum { WRITE_TRIGGERS = 6 };
    return table_ask(
        job, source,
        "WITH s(at, name, tbl_name) AS (SELECT rowid, name, tbl_name FROM {db}.sqlite_schema), "
        "places(own, log, parts, seal, tracking) AS (SELECT max(at * (name = {name})), "
        "  max(at * (name = '" LOG_PREFIX "' || {name})), "
        "  max(at * (name = '" PARTS_PREFIX "' || {name})), "
        "  max(at * (name = '" SEAL_PREFIX "' || {name})), max(at * (name GLOB '" LOG_PREFIX "*' "
        "    AND tbl_name IN ({name}, '" LOG_PREFIX "' || {name}))) FROM s) "
        "SELECT own > parts OR %d AND (tracking > seal OR tracking > parts AND parts - log - "
        "  (SELECT count(*) FROM s WHERE at > log AND at <= parts) >= %d) FROM places",
        format > 1, WRITE_TRIGGERS);
}

/* A dump's text may have been edited. No dump carries the mark, a NUL character. */
static bool was_restored_from_dump(Job *job, const Source *source) {
    return table_ask(job, source, "SELECT 1 FROM {db}.{parts} WHERE mark IS NOT char(0)");
}

int stored_tables_format(Job *job, const Source *source) {
    for (int format = STORED_FORMAT; format > 0; format--) {
        AUTO_SCRIPT Script script = stored_tables_script(job, source, format);
        if (!script_exists(job, &script, source)) continue;
        bool doubtful = schema_was_remade(job, source, format) ||
                        (format > 1 && was_restored_from_dump(job, source));
        return job_ok(job) && !doubtful ? format : 0;
    }
    return 0;
}

static void key_append_columns(Job *job, sqlite3_str *text, StoredMap *stored, const Map *map) {
    /* In the order in which each scan has them. */
    static const char *const roles[][MAX_SCAN_COLUMNS] = {
        [KIND_GRAPH] = {"source", "target", "cost", "reverse_cost", "edge"},
        [KIND_PLANE] = {"x", "y", "cost", "height"},
        [KIND_FLOORS] = {"x", "y", "z", "cost", "height"}};
    Kind kind = stored->kind;
    ON_EXIT(loader_end) Loader loader = {0};
    if (kind != KIND_GRAPH)
        loader_begin(&loader, job, map->store, map->source, map->reading, map->costs);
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
    for (size_t place = 0; place < source->columns.count; place++) {
        VEC_EACH (column, &stored->columns) {
            if (*column != &source->columns.items[place]) continue;
            generated |= (*column)->generated;
            sqlite3_str_appendf(text, "%d %s; ", (int)place, (*column)->definition);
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

void stored_map_identify(Job *job, StoredMap *stored, const Map *map) {
    const ReadOptions *reading = map->reading;
    sqlite3_str *text = sqlite3_str_new(NULL);
    key_append_columns(job, text, stored, map);
    key_append_option(text, "cost", reading->every_cost);
    if (reading->where) key_append_where(job, text, stored, reading->where);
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
    where_check(job, map->source, reading->where);
}

bool stored_map_is_visible(Job *job, const StoredMap *stored) {
    VEC_EACH (column, &stored->columns) {
        if (!column_is_visible(job, stored->source, *column)) return false;
    }
    return true;
}

/* In format 1 the guard is a trigger, which SQLite overlooks under PRAGMA legacy_alter_table. */
static Script guard_script(Job *job, const StoredMap *stored, int format) {
    sqlite3_str *list = sqlite3_str_new(NULL);
    VEC_EACH (column, &stored->columns)
        sql_append_item(list, ", ", "%s\"%w\"", format == 1 ? "old." : "", (*column)->name);
    AUTO_FREE char *columns = sql_finish(job, list);
    Script script = {0};
    script_add(job, &script, stored->source,
               format == 1 ? "CREATE TRIGGER \"" GUARD_PREFIX "%lld_%w\" AFTER DELETE ON {table} "
                             "WHEN 0 BEGIN SELECT %s; END"
                           : "CREATE INDEX \"" GUARD_PREFIX "%lld_%w\" ON {table}(%s) WHERE 0",
               (long long)stored->guard, stored->source->name, columns);
    return script;
}

bool stored_guard_exists(Job *job, const StoredMap *stored, int format) {
    AUTO_SCRIPT Script script = guard_script(job, stored, format);
    return script_exists(job, &script, stored->source);
}

/* A number is never used twice, since the guard that had it may have been dropped for a time. */
void stored_guard_provide(Job *job, StoredMap *stored) {
    const Source *source = stored->source;
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(
        job, source,
        "SELECT DISTINCT guard FROM {db}.{parts} WHERE guard BETWEEN 1 AND 1e9 ORDER BY 1");
    for (stored->guard = 0; sql_row(job, list);) {
        stored->guard = sqlite3_column_int64(list, 0);
        if (stored_guard_exists(job, stored, STORED_FORMAT)) return;
    }
    do {
        stored->guard++;
    } while (table_ask(job, source,
                       "SELECT 1 FROM {db}.sqlite_schema "
                       "WHERE name = '" GUARD_PREFIX "%lld_' || {name} COLLATE NOCASE",
                       (long long)stored->guard));
    AUTO_SCRIPT Script script = guard_script(job, stored, STORED_FORMAT);
    script_create(job, &script, source);
}
