/* Removing what astar_track and astar_index have added. A name alone does not make an object ours:
 * its SQL must be as we write it. A table that was renamed still has objects of its old name, which
 * its triggers tell. */
#include "store/tracking/upkeep.h"

/* Our objects may be in this list. Its columns are named, since pragmas can change those of `*`. */
#define WITH_CANDIDATES                                                                            \
    "WITH s(type, name, tbl_name, sql) AS MATERIALIZED (SELECT type, name, tbl_name, sql "         \
    "  FROM {db}.sqlite_schema WHERE name GLOB 'astar_*'), "

/* These two give types and names. An SQL index must also be on the columns that the triggers log.
 */
static const char select_tracking[] = WITH_CANDIDATES
    "logs(log) AS (SELECT '" LOG_PREFIX "' || {name} "
    "  UNION SELECT substr(name, 1, length(name) - length('_before_delete')) FROM s "
    "  WHERE tbl_name = {name} COLLATE NOCASE AND name GLOB '" LOG_PREFIX "*_before_delete'), "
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
    "UNION SELECT 'trigger', name FROM triggers";

static const char select_index[] = WITH_CANDIDATES
    "guards(type, name, tbl_name, stem) AS (SELECT type, name, tbl_name, "
    "    substr(ltrim(substr(name, length('" GUARD_PREFIX "') + 1), '0123456789'), 2) FROM s "
    "  WHERE name GLOB '" GUARD_PREFIX "[0-9]*' "
    "    AND (instr(sql, ' WHEN 0 BEGIN SELECT old.') OR sql GLOB 'CREATE INDEX*) WHERE 0')), "
    "stems(stem) AS (SELECT {name} "
    "  UNION SELECT stem FROM guards WHERE tbl_name = {name} COLLATE NOCASE) "
    "SELECT type, name FROM guards WHERE stem COLLATE NOCASE IN stems "
    "UNION SELECT type, name FROM s, stems WHERE "
    "  name = '" PARTS_PREFIX "' || stem COLLATE NOCASE AND sql GLOB '*PRIMARY KEY, format*' "
    "  OR name = '" TILES_PREFIX "' || stem COLLATE NOCASE AND sql GLOB '*PRIMARY KEY, bytes*' "
    "  OR name = '" SEAL_PREFIX "' || stem COLLATE NOCASE AND instr(sql, %Q)";

static void script_add_drops(Job *job, Script *drops, const Source *source, const char *select) {
    AUTO_FINALIZE sqlite3_stmt *objects = table_prepare(job, source, select, SEAL_BODY);
    while (sql_row(job, objects))
        script_add(job, drops, source, "DROP %s {db}.\"%w\"", sql_text(job, objects, 0),
                   sql_text(job, objects, 1));
}

void upkeep_uninstall_from(Upkeep *upkeep, const Source *source, Uninstall what) {
    Job *job = upkeep->job;
    AUTO_SCRIPT Script drops = {0};
    if (what & UNINSTALL_INDEX) script_add_drops(job, &drops, source, select_index);
    if (what & UNINSTALL_LOG) script_add_drops(job, &drops, source, select_tracking);
    for (uint32_t i = 0; i < drops.records.count; i++)
        upkeep_drop(upkeep, sql_prepare(job, "%s", keys_get(&drops, i).bytes));
    if (job->code != SQLITE_LOCKED) return;
    job_clear_error(job);
    job_fail(job,
             "the %s of %s cannot be dropped while a query is reading; finish that, and call the "
             "function in a SELECT with no FROM",
             what == UNINSTALL_INDEX ? "index" : "tracking", source->name);
}

/* The table whose name is the user's with a prefix inserted at some offset. Held, or NULL. */
static Source *upkeep_find_prefixed(const Upkeep *upkeep, int at, const char *prefix) {
    const char *table = upkeep->table;
    AUTO_FREE char *name = sql_format(upkeep->job, "%.*s%s%s", at, table, prefix, table + at);
    return name ? source_find(upkeep->job, &upkeep->store->catalog, name) : NULL;
}

/* A table that was dropped is found by the log or the parts that it left behind. */
void upkeep_uninstall(Upkeep *upkeep, Uninstall what) {
    static const char *const prefixes[] = {"", LOG_PREFIX, PARTS_PREFIX};
    const char *dot = strchr(upkeep->table, '.');
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        AUTO_DROP Source *found = upkeep_find_prefixed(upkeep, 0, prefixes[i]);
        if (!found && dot)
            found = upkeep_find_prefixed(upkeep, (int)(dot + 1 - upkeep->table), prefixes[i]);
        if (!found) continue;
        Source table = {.database = found->database, .name = found->name + strlen(prefixes[i])};
        upkeep_uninstall_from(upkeep, &table, what);
        return;
    }
    /* This reports that there is no such table. */
    if (job_ok(upkeep->job)) source_require(upkeep->job, &upkeep->store->catalog, upkeep->table);
}
