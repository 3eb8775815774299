#include "store/stored/schema.h"

#include "host/sql.h"
#include "store/table/where.h"
#include "store/tracking/schema.h"

#include <assert.h>

static sqlite3_str *body_of(const char *text) {
    sqlite3_str *body = sqlite3_str_new(NULL);
    sqlite3_str_appendall(body, text);
    return body;
}

/* `local` is always NULL, and the session extension ignores a row with such a primary key. So a
 * changeset cannot bring one copy's index to another. Its SQL index makes VACUUM keep the rowids.
 */
static SchemaObjects stored_tables_plan(Job *job, const Source *source, int format) {
    static const char *const columns[STORED_FORMAT][2] = {
        {"(id INTEGER PRIMARY KEY, format, map, key, guard, stamp, head)",
         "(id INTEGER PRIMARY KEY, bytes)"},
        {"(local PRIMARY KEY, format, map, key, guard, stamp, head, definitions, checked, sample, "
         "mark)",
         "(local PRIMARY KEY, bytes)"}};
    const char *table = source->name;
    SchemaObjects objects = {0};
    schema_objects_add(job, &objects, "TABLE", body_of(columns[format - 1][0]), PARTS_PREFIX "%s",
                       table);
    schema_objects_add(job, &objects, "TABLE", body_of(columns[format - 1][1]), TILES_PREFIX "%s",
                       table);
    if (format > 1)
        schema_objects_add(job, &objects, "VIEW", body_of(SEAL_BODY), SEAL_PREFIX "%s", table);
    return objects;
}

void stored_tables_create(Job *job, const Source *source) {
    SchemaObjects objects = stored_tables_plan(job, source, STORED_FORMAT);
    schema_objects_create(job, source, &objects);
    schema_objects_free(&objects);
}

/* Whether the order of sqlite_schema shows that the table or its tracking was made again after the
 * index, as in a bulk load or a migration. Nothing was logged meanwhile.
 *
 * What is made again goes to the end of the schema. VACUUM puts the tables first, but keeps their
 * order, and that of triggers and views: so the seal, a view, follows the triggers. If a tool has
 * made the views again too, the triggers have left a gap before the index's tables. */
static bool schema_was_remade(Job *job, const Source *source, int format) {
    enum { WRITE_TRIGGERS = 6 };
    sqlite3_stmt *query = sql_prepare(
        job,
        "WITH s(at, name, tbl_name) AS (SELECT rowid, name, tbl_name FROM \"%w\".sqlite_schema), "
        "places(own, log, parts, seal, tracking) AS (SELECT max(at * (name = ?1)), "
        "  max(at * (name = '" LOG_PREFIX "' || ?1)), max(at * (name = '" PARTS_PREFIX "' || ?1)), "
        "  max(at * (name = '" SEAL_PREFIX "' || ?1)), max(at * (name GLOB '" LOG_PREFIX "*' "
        "    AND tbl_name IN (?1, '" LOG_PREFIX "' || ?1))) FROM s) "
        "SELECT own > parts OR %d AND (tracking > seal OR tracking > parts AND "
        "  parts - log - (SELECT count(*) FROM s WHERE at > log AND at <= parts) >= %d) FROM "
        "places",
        source->database->name, format > 1, WRITE_TRIGGERS);
    if (query) sql_check(job, sqlite3_bind_text(query, 1, source->name, -1, SQLITE_STATIC));
    return sql_integer(job, query) != 0;
}

/* A dump's text may have been edited. No dump carries the mark, a NUL character. */
static bool was_restored_from_dump(Job *job, const Source *source) {
    return sql_integer(job, sql_prepare(job,
                                        "SELECT count(*) FROM \"%w\".\"" PARTS_PREFIX
                                        "%w\" WHERE mark IS NOT char(0)",
                                        source->database->name, source->name)) != 0;
}

int stored_tables_format(Job *job, const Source *source) {
    for (int format = STORED_FORMAT; format > 0; format--) {
        SchemaObjects objects = stored_tables_plan(job, source, format);
        bool exist = schema_objects_exist(job, source, &objects);
        schema_objects_free(&objects);
        if (!exist) continue;
        bool doubtful = schema_was_remade(job, source, format) ||
                        (format > 1 && was_restored_from_dump(job, source));
        return job_ok(job) && !doubtful ? format : 0;
    }
    return 0;
}

static void key_append_option(sqlite3_str *key, const char *name, const Json *option) {
    if (!option) return;
    sqlite3_str_appendf(key, ", %s ", name);
    json_write(key, option);
}

static void key_append_columns(sqlite3_str *key, MapKey *map_key, const Scan *scan) {
    static const char *const roles[][MAX_SCAN_COLUMNS] = {
        [KIND_GRAPH] = {"source", "target", "cost", "reverse_cost", "edge"},
        [KIND_PLANE] = {"x", "y", "cost", "height"},
        [KIND_FLOORS] = {"x", "y", "z", "cost", "height"}};
    for (int i = 0; i < scan->column_count; i++) {
        const Column *column = scan->columns[i];
        if (!column) continue;
        const char *role = roles[map_key->reading->kind][i];
        assert(role);
        sqlite3_str_appendf(key, "%s%s %Q", sqlite3_str_length(key) ? ", " : "", role,
                            column->name);
        /* The rowid is no column that an index can name. */
        if (source_column(scan->source, column->name))
            (void)VEC_PUSH(scan->job, &map_key->columns, column);
    }
}

/* In the table's order, so that the user's makes no difference. */
static void key_append_where(Job *job, sqlite3_str *key, MapKey *map_key) {
    const Json *where = map_key->reading->where;
    VEC_EACH (column, &map_key->source->columns) {
        JSON_EACH (test, where) {
            if (source_column(map_key->source, test->key.bytes) != column) continue;
            sqlite3_str_appendf(key, ", where %Q ", column->name);
            json_write(key, test);
            (void)VEC_PUSH(job, &map_key->columns, column);
        }
    }
}

/* The place, type and default of each column that the map reads. A generated column may depend on
 * any other, so with one it is the table's whole SQL. */
static char *map_key_definitions(Job *job, const MapKey *map_key) {
    enum { PLACE, NAME, TYPE, DEFAULT = 4 };
    const Source *source = map_key->source;
    sqlite3_str *text = sqlite3_str_new(NULL);
    bool generated = false;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_xinfo(%Q)", source->database->name, source->name);
    while (sql_row(job, list)) {
        const Column *listed = source_column(source, sql_text(job, list, NAME));
        VEC_EACH (column, &map_key->columns) {
            if (*column != listed) continue;
            generated |= listed->generated;
            sqlite3_str_appendf(text, "%d %Q %Q; ", sqlite3_column_int(list, PLACE),
                                sql_text(job, list, TYPE), sql_text(job, list, DEFAULT));
        }
    }
    sqlite3_finalize(list);
    if (generated) table_append_sql(job, text, source);
    return sql_finish(job, text);
}

bool map_key_begin(MapKey *map_key, const Scan *scan, const ReadOptions *reading,
                   const Costs *costs) {
    Job *job = scan->job;
    *map_key = (MapKey){.source = scan->source, .reading = reading, .costs = costs};
    sqlite3_str *key = sqlite3_str_new(NULL);
    key_append_columns(key, map_key, scan);
    key_append_option(key, "cost", reading->every_cost);
    if (reading->where) key_append_where(job, key, map_key);
    key_append_option(key, "costs", reading->costs);
    key_append_option(key, "walls", reading->walls);
    key_append_option(key, "spacing", reading->spacing);
    key_append_option(key, "wrap", reading->wrap);
    key_append_option(key, "window", reading->window);
    key_append_option(key, "missing", reading->missing);
    key_append_option(key, "blocks", reading->blocks);
    key_append_option(key, "reverse_cost", reading->every_reverse_cost);
    if (reading->directed && !reading->directed->value.integer)
        sqlite3_str_appendall(key, ", undirected");
    /* A table of blocks may have floors and no column for them. */
    if (reading->blocks && reading->kind == KIND_FLOORS) sqlite3_str_appendall(key, ", floors");
    map_key->text = sql_finish(job, key);
    map_key->definitions = map_key_definitions(job, map_key);
    return job_ok(job) && where_check(job, scan->source, reading->where);
}

void map_key_free(MapKey *map_key) {
    mem_free(map_key->columns.items);
    mem_free(map_key->text);
    mem_free(map_key->definitions);
}

bool map_key_is_visible(Job *job, const MapKey *map_key) {
    VEC_EACH (column, &map_key->columns) {
        if (!column_is_visible(job, map_key->source, *column)) return false;
    }
    return true;
}

/* In format 1 the guard is a trigger, which SQLite overlooks under PRAGMA legacy_alter_table. */
static SchemaObjects guard_plan(Job *job, const MapKey *map_key, int format, int64_t guard) {
    bool trigger = format == 1;
    const char *table = map_key->source->name;
    sqlite3_str *body = sqlite3_str_new(NULL);
    sqlite3_str_appendf(
        body, trigger ? " AFTER DELETE ON \"%w\" WHEN 0 BEGIN SELECT " : " ON \"%w\"(", table);
    for (size_t i = 0; i < map_key->columns.count; i++) {
        sqlite3_str_appendf(body, "%s%s\"%w\"", i ? ", " : "", trigger ? "old." : "",
                            map_key->columns.items[i]->name);
    }
    sqlite3_str_appendall(body, trigger ? "; END" : ") WHERE 0");
    SchemaObjects objects = {0};
    schema_objects_add(job, &objects, trigger ? "TRIGGER" : "INDEX", body, GUARD_PREFIX "%lld_%s",
                       (long long)guard, table);
    return objects;
}

bool stored_guard_exists(Job *job, const MapKey *map_key, int format, int64_t guard) {
    SchemaObjects objects = guard_plan(job, map_key, format, guard);
    bool exists = schema_objects_exist(job, map_key->source, &objects);
    schema_objects_free(&objects);
    return exists;
}

/* A number is never used twice, since the guard that had it may have been dropped for a time. */
int64_t stored_guard_provide(Job *job, const MapKey *map_key) {
    const char *schema = map_key->source->database->name;
    const char *table = map_key->source->name;
    sqlite3_stmt *list = sql_prepare(job,
                                     "SELECT DISTINCT guard FROM \"%w\".\"" PARTS_PREFIX
                                     "%w\" WHERE guard BETWEEN 1 AND 1e9 ORDER BY 1",
                                     schema, table);
    int64_t guard = 0;
    bool exists = false;
    while (!exists && sql_row(job, list)) {
        guard = sqlite3_column_int64(list, 0);
        exists = stored_guard_exists(job, map_key, STORED_FORMAT, guard);
    }
    sqlite3_finalize(list);
    if (exists) return guard;
    while (sql_integer(job, sql_prepare(job,
                                        "SELECT count(*) FROM \"%w\".sqlite_schema WHERE name = "
                                        "'" GUARD_PREFIX "%lld_%q' COLLATE NOCASE",
                                        schema, (long long)++guard, table))) {
    }
    SchemaObjects objects = guard_plan(job, map_key, STORED_FORMAT, guard);
    schema_objects_create(job, map_key->source, &objects);
    schema_objects_free(&objects);
    return guard;
}
