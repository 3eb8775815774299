/* A name alone does not make an object ours: its SQL must be as we write it. A table that was
 * renamed still has objects of its old name, which its triggers tell. */
#include "store/tracking/uninstall.h"

#include "host/sql.h"
#include "store/stored/schema.h"
#include "store/tracking/schema.h"

#include <string.h>

typedef VEC(char *) Drops;

/* Our objects may be in this list. Its columns are named, since pragmas can change those of `*`. */
#define WITH_CANDIDATES                                                                            \
    "WITH s(type, name, tbl_name, sql) AS MATERIALIZED (SELECT type, name, tbl_name, sql "         \
    "  FROM \"%w\".sqlite_schema WHERE name GLOB 'astar_*'), "

/* Gives types and names. An SQL index must also be on the columns that the triggers log. */
static sqlite3_stmt *select_tracking(Job *job, const char *schema, const char *table) {
    return sql_prepare(
        job,
        WITH_CANDIDATES
        "logs(log) AS (SELECT '" LOG_PREFIX "' || %Q "
        "  UNION SELECT substr(name, 1, length(name) - length('_before_delete')) FROM s "
        "  WHERE tbl_name = %Q COLLATE NOCASE AND name GLOB '" LOG_PREFIX "*_before_delete'), "
        "triggers(name, tbl_name, stem, logged) AS MATERIALIZED (SELECT name, tbl_name, "
        "    '" INDEX_PREFIX "' || substr(log, length('" LOG_PREFIX "') + 1), "
        "    replace(replace(sql, 'old.\"', '\"'), 'new.\"', '\"') FROM s, logs "
        "  WHERE type = 'trigger' AND substr(name, 1, length(log)) = log COLLATE NOCASE "
        "    AND substr(name, length(log) + 1) IN ('_before_insert', '_after_insert', "
        "      '_before_update', '_after_update', '_before_delete', '_after_delete') "
        "    AND sql GLOB '*(token, x, y*random(), *'), "
        "indexes(name, tbl_name, columns) AS (SELECT name, tbl_name, replace(replace(substr(sql, "
        "    length(printf('CREATE INDEX \"%%w\" ON \"%%w\"(', name, tbl_name)) + 1), "
        "    'CAST(\"', '\"'), '\" AS NUMERIC)', '\"') FROM s WHERE type = 'index') "
        "SELECT 'index', i.name FROM indexes i JOIN triggers t USING (tbl_name) "
        "  WHERE substr(i.name, 1, length(stem)) = stem COLLATE NOCASE "
        "    AND rtrim(substr(i.name, length(stem) + 1), '0123456789') IN ('', '_') "
        "    AND instr(logged, 'random(), ' || substr(columns, 1, length(columns) - 1) || ', 0') "
        "UNION SELECT type, name FROM s, logs WHERE type = 'table' "
        "    AND name = log COLLATE NOCASE AND sql GLOB '*\"(seq *PRIMARY KEY, token, x, y*' "
        "  OR name = log || '_no_blob_writes' COLLATE NOCASE AND sql GLOB '*(0 + 0) WHERE 0' "
        "UNION SELECT 'trigger', name FROM triggers",
        schema, table, table);
}

static sqlite3_stmt *select_index(Job *job, const char *schema, const char *table) {
    return sql_prepare(
        job,
        WITH_CANDIDATES
        "guards(type, name, tbl_name, stem) AS (SELECT type, name, tbl_name, "
        "    substr(ltrim(substr(name, length('" GUARD_PREFIX "') + 1), '0123456789'), 2) FROM s "
        "  WHERE name GLOB '" GUARD_PREFIX "[0-9]*' "
        "    AND (instr(sql, ' WHEN 0 BEGIN SELECT old.') OR sql GLOB 'CREATE INDEX*) WHERE 0')), "
        "stems(stem) AS (SELECT %Q "
        "  UNION SELECT stem FROM guards WHERE tbl_name = %Q COLLATE NOCASE) "
        "SELECT type, name FROM guards WHERE stem COLLATE NOCASE IN stems "
        "UNION SELECT type, name FROM s, stems WHERE "
        "  name = '" PARTS_PREFIX "' || stem COLLATE NOCASE AND sql GLOB '*PRIMARY KEY, format*' "
        "  OR name = '" TILES_PREFIX "' || stem COLLATE NOCASE AND sql GLOB '*PRIMARY KEY, bytes*' "
        "  OR name = '" SEAL_PREFIX "' || stem COLLATE NOCASE AND instr(sql, %Q)",
        schema, table, table, SEAL_BODY);
}

static void drops_add(Job *job, Drops *drops, const char *schema, sqlite3_stmt *objects) {
    while (sql_row(job, objects) && VEC_RESERVE(job, drops, 1)) {
        sqlite3_str *drop = sqlite3_str_new(NULL);
        sqlite3_str_appendf(drop, "DROP %s \"%w\".\"%w\"", sql_text(job, objects, 0), schema,
                            sql_text(job, objects, 1));
        drops->items[drops->count++] = sql_finish(job, drop);
    }
    sqlite3_finalize(objects);
}

bool uninstall_objects(Job *job, Savepoint *savepoint, const char *schema, const char *table,
                       Uninstall what) {
    Drops drops = {0};
    if (what & UNINSTALL_INDEX) drops_add(job, &drops, schema, select_index(job, schema, table));
    if (what & UNINSTALL_LOG) drops_add(job, &drops, schema, select_tracking(job, schema, table));
    bool dropped = false;
    for (size_t i = 0; i < drops.count; i++) {
        dropped = savepoint_run_drop(job, savepoint, sql_prepare(job, "%s", drops.items[i]));
        mem_free(drops.items[i]);
    }
    mem_free(drops.items);
    if (job->code != SQLITE_LOCKED) return dropped;
    job_clear_error(job);
    return job_fail(job,
                    "the %s of %s cannot be dropped while a query is reading; finish "
                    "that, and call the function in a SELECT with no FROM",
                    what == UNINSTALL_INDEX ? "index" : "tracking", table);
}

/* Our table with a prefix before a name, which may begin with its schema. Held, or NULL. */
static Source *find_prefixed(Job *job, Store *store, const char *prefix, const char *table) {
    const char *dot = strchr(table, '.');
    char *name = sqlite3_mprintf("%s%s", prefix, table);
    char *qualified = sqlite3_mprintf("%.*s%s%s", dot ? (int)(dot + 1 - table) : 0, table, prefix,
                                      dot ? dot + 1 : table);
    if (!name || !qualified) job_out_of_memory(job);
    Source *found = job_ok(job) ? source_find(job, &store->catalog, name) : NULL;
    if (!found && job_ok(job)) found = source_find(job, &store->catalog, qualified);
    sqlite3_free(name);
    sqlite3_free(qualified);
    return found;
}

/* What we keep for a table that was dropped stays behind, and can still be removed. */
bool uninstall(Job *job, Savepoint *savepoint, Store *store, const char *table, Uninstall what) {
    static const char *const prefixes[] = {"", LOG_PREFIX, PARTS_PREFIX};
    Source *found = NULL;
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !found && job_ok(job); i++) {
        found = find_prefixed(job, store, prefixes[i], table);
        changed = found && uninstall_objects(job, savepoint, found->database->name,
                                             found->name + strlen(prefixes[i]), what);
    }
    if (!found && job_ok(job)) source_require(job, &store->catalog, table);
    shared_drop(found);
    return changed;
}
