#include "store/stored/schema.h"

#include "host/sql.h"
#include "store/table/where.h"

#include <assert.h>
#include <string.h>

static void map_key_add_column(sqlite3_str *columns, const Column *column) {
    sqlite3_str_appendf(columns, "%sold.\"%w\"", sqlite3_str_length(columns) ? ", " : "",
                        column->name);
}

static void map_key_add_option(sqlite3_str *key, const char *name, const Json *option) {
    if (!option) return;
    sqlite3_str_appendf(key, ", %s ", name);
    json_write(key, option);
}

bool map_key_begin(MapKey *map_key, const Loader *loader) {
    static const char *const roles[] = {"x", "y", "z", "cost", "height"};
    const Scan *scan = &loader->scan;
    const ReadOptions *reading = loader->reading;
    sqlite3_str *key = sqlite3_str_new(NULL);
    sqlite3_str *columns = sqlite3_str_new(NULL);
    for (int i = 0; i < scan->column_count; i++) {
        if (!scan->columns[i]) continue;
        int role = i < (int)reading->kind ? i : i + MAX_AXES - (int)reading->kind;
        assert(role >= 0 && role < (int)COUNT_OF(roles));
        sqlite3_str_appendf(key, "%s%s %Q", i ? ", " : "", roles[role], scan->columns[i]->name);
        map_key_add_column(columns, scan->columns[i]);
    }
    map_key_add_option(key, "cost", reading->every_cost);
    /* In the table's order, so that the user's makes no difference. */
    for (size_t i = 0; reading->where && i < scan->source->columns.count; i++) {
        const Column *column = &scan->source->columns.items[i];
        JSON_EACH (test, reading->where) {
            if (source_column(scan->source, test->key.bytes) != column) continue;
            sqlite3_str_appendf(key, ", where %Q ", column->name);
            json_write(key, test);
            map_key_add_column(columns, column);
        }
    }
    map_key_add_option(key, "costs", reading->costs);
    map_key_add_option(key, "walls", reading->walls);
    map_key_add_option(key, "spacing", reading->spacing);
    map_key_add_option(key, "wrap", reading->wrap);
    *map_key = (MapKey){scan->source, sql_finish(scan->job, key), sql_finish(scan->job, columns)};
    return job_ok(scan->job) && where_check(scan->job, scan->source, reading->where);
}

void map_key_free(MapKey *map_key) {
    mem_free(map_key->text);
    mem_free(map_key->columns);
}

/* SQLite names a result after its column, but after its text once that has been made a NULL. */
bool map_key_is_visible(Job *job, const MapKey *map_key) {
    static const char spelled[] = "old.\"";
    sqlite3_stmt *query = sql_prepare(job, "SELECT %s FROM \"%w\".\"%w\" AS old", map_key->columns,
                                      map_key->source->database->name, map_key->source->name);
    bool visible = true;
    for (int i = 0; i < sqlite3_column_count(query) && visible; i++) {
        const char *name = sqlite3_column_name(query, i);
        if (!name) job_out_of_memory(job);
        visible = name && strncmp(name, spelled, strlen(spelled)) != 0;
    }
    sqlite3_finalize(query);
    return visible && job_ok(job);
}

/* To alter a table in earnest, one copies it and makes its triggers again, and none of that is
 * logged. The copy then stands after our tables in the schema, an order that VACUUM and .dump keep.
 */
bool stored_tables_stand(Job *job, const Source *source) {
    const char *schema = source->database->name;
    sqlite3_stmt *query = sql_prepare(
        job,
        "SELECT count(*) FROM \"%w\".sqlite_schema WHERE (name, sql) IN (VALUES "
        "('" PARTS_PREFIX "%q', printf('CREATE TABLE \"%%w\"" PARTS_COLUMNS "', name)), "
        "('" TILES_PREFIX "%q', printf('CREATE TABLE \"%%w\"" TILES_COLUMNS "', name))) "
        "AND rowid > (SELECT rowid FROM \"%w\".sqlite_schema WHERE type = 'table' AND name = %Q)",
        schema, source->name, source->name, schema, source->name);
    return sql_integer(job, query) == 2;
}

void stored_tables_create(Job *job, const Source *source) {
    const char *schema = source->database->name;
    sql_run(job, sql_prepare(job, "CREATE TABLE \"%w\".\"" PARTS_PREFIX "%w\"" PARTS_COLUMNS,
                             schema, source->name));
    sql_run(job, sql_prepare(job, "CREATE TABLE \"%w\".\"" TILES_PREFIX "%w\"" TILES_COLUMNS,
                             schema, source->name));
}

/* What follows "CREATE TRIGGER name", for sqlite3_free. */
static char *guard_body(Job *job, const MapKey *map_key) {
    char *body = sqlite3_mprintf(" AFTER DELETE ON \"%w\" WHEN 0 BEGIN SELECT %s; END",
                                 map_key->source->name, map_key->columns);
    if (!body) job_out_of_memory(job);
    return body;
}

bool stored_guard_stands(Job *job, const MapKey *map_key, int64_t guard) {
    char *body = guard_body(job, map_key);
    sqlite3_stmt *query =
        sql_prepare(job,
                    "SELECT count(*) FROM \"%w\".sqlite_schema WHERE name = '" GUARD_PREFIX
                    "%lld_%q' AND sql = printf('CREATE TRIGGER \"%%w\"', name) || %Q",
                    map_key->source->database->name, (long long)guard, map_key->source->name, body);
    sqlite3_free(body);
    return sql_integer(job, query) > 0;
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
    bool stands = false;
    while (!stands && sql_row(job, list))
        stands = stored_guard_stands(job, map_key, guard = sqlite3_column_int64(list, 0));
    sqlite3_finalize(list);
    if (stands) return guard;
    while (sql_integer(job, sql_prepare(job,
                                        "SELECT count(*) FROM \"%w\".sqlite_schema WHERE name = "
                                        "'" GUARD_PREFIX "%lld_%q' COLLATE NOCASE",
                                        schema, (long long)++guard, table))) {
    }
    char *body = guard_body(job, map_key);
    sql_run(job, sql_prepare(job, "CREATE TRIGGER \"%w\".\"" GUARD_PREFIX "%lld_%w\"%s", schema,
                             (long long)guard, table, body));
    sqlite3_free(body);
    return guard;
}
