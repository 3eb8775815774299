#include "store/tracking/upkeep.h"

#include "store/grid/seek.h"
#include "store/tracking/schema.h"

/* A write to the table that changes nothing, or NULL if none compiles. To look the name up in the
 * usual way would begin a read. With RETURNING, none compiles for a virtual table. */
static sqlite3_stmt *prepare_empty_write(Job *job, const char *table) {
    if (!job_ok(job)) return NULL;
    sqlite3_stmt *write = sql_prepare(job, "DELETE FROM \"%w\" WHERE 0 RETURNING 1", table);
    for (const char *dot = table; job->code == SQLITE_ERROR || job->code == SQLITE_AUTH; dot++) {
        job_clear_error(job);
        if (!(dot = strchr(dot, '.'))) break;
        write = sql_prepare(job, "DELETE FROM \"%.*w\".\"%w\" WHERE 0 RETURNING 1",
                            (int)(dot - table), table, dot + 1);
    }
    return write;
}

bool upkeep_begin(Upkeep *upkeep) {
    Job *job = upkeep->job;
    sqlite3 *db = job->host->db;
    upkeep->outermost = sqlite3_get_autocommit(db);
    upkeep->last_rowid = sqlite3_last_insert_rowid(db);
    upkeep->total_changes = sqlite3_total_changes64(db);
    if (sql_inside_write(db)) {
        return job_fail(job, "%s cannot run inside a statement that writes; use a plain SELECT",
                        upkeep->function);
    }
    sqlite3_stmt *lock = prepare_empty_write(job, upkeep->table);
    upkeep->reader = sql_prepare(job, "PRAGMA schema_version");
    upkeep->open = sql_exec(job, "SAVEPOINT astar_tracking");
    if (lock) sql_run(job, lock);
    /* There may be nothing to change. If there is, the first real write meets the same error. */
    upkeep->read_only = (job->code & 0xff) == SQLITE_READONLY;
    if (upkeep->open && (upkeep->read_only || (job->code & 0xff) == SQLITE_BUSY))
        job_clear_error(job);
    /* It runs even if the job has failed, which may be for lack of memory. */
    return upkeep->reader && sql_check(job, sqlite3_step(upkeep->reader));
}

/* As sql_run, for a DROP, which SQLite refuses beside any reader. */
static void upkeep_drop(Upkeep *upkeep, sqlite3_stmt *drop) {
    /* The old reader may have expired, and there might be no memory to prepare it again. */
    sqlite3_stmt *reader = sql_prepare(upkeep->job, "PRAGMA schema_version");
    if (reader) sqlite3_finalize(upkeep->reader);
    upkeep->changed |= sql_run(upkeep->job, drop);
    if (!reader) return;
    upkeep->reader = reader;
    sql_check(upkeep->job, sqlite3_step(reader));
}

static void upkeep_undo(sqlite3 *db, const Upkeep *upkeep) {
    if (sqlite3_get_autocommit(db) || !(upkeep->open || upkeep->outermost)) return;
    const char *undo =
        upkeep->outermost ? "ROLLBACK" : "ROLLBACK TO astar_tracking; RELEASE astar_tracking";
    /* After sqlite3_interrupt nothing runs, and no SQL with a space in it even compiles. But to
     * interrupt a write rolls everything back, and this one does nothing inside a transaction. */
    if (sqlite3_exec(db, undo, NULL, NULL, NULL) == SQLITE_INTERRUPT && !sqlite3_get_autocommit(db))
        sqlite3_exec(db, "VACUUM;", NULL, NULL, NULL);
}

/* dqlite replicates what a query writes only if a COMMIT follows. Otherwise its nodes come to
 * differ, and the leader aborts. It names its VFS after itself. */
static bool is_dqlite(sqlite3 *db) {
    sqlite3_vfs *vfs = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_VFS_POINTER, &vfs);
    return vfs && strncmp(vfs->zName, "dqlite", strlen("dqlite")) == 0;
}

void upkeep_end(const Upkeep *upkeep) {
    Job *job = upkeep->job;
    sqlite3 *db = job->host->db;
    bool wrote = upkeep->changed || sqlite3_total_changes64(db) != upkeep->total_changes;
    if (wrote && upkeep->outermost && is_dqlite(db)) {
        job_fail(job,
                 "on dqlite, call %s between BEGIN and COMMIT, or its writes would not reach the "
                 "other nodes",
                 upkeep->function);
    }
    bool succeeded = job_ok(job);
    if (!sql_exec(job, "RELEASE astar_tracking")) upkeep_undo(db, upkeep);
    /* Another connection's reader can refuse even a commit of nothing. */
    if (succeeded && !wrote && (job->code & 0xff) == SQLITE_BUSY) job_clear_error(job);
    sqlite3_finalize(upkeep->reader);
    sqlite3_set_last_insert_rowid(db, upkeep->last_rowid);
}

/* The objects that may be ours. A name alone does not make one so: its SQL must be as we write it.
 * The columns are named, since pragmas can change those of `*`. */
#define WITH_CANDIDATES                                                                            \
    "WITH s(type, name, tbl_name, sql) AS MATERIALIZED (SELECT type, name, tbl_name, sql "         \
    "  FROM {db}.sqlite_schema WHERE name GLOB 'astar_*'), "

/* These two give the types and names of our objects. A table that was renamed has those of its old
 * name, which its triggers tell. An SQL index must be on the columns that the triggers log. */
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

void upkeep_uninstall_from(Upkeep *upkeep, const Source *source, Uninstall what) {
    Job *job = upkeep->job;
    AUTO_SCRIPT Script drops = {0};
    for (Uninstall one = UNINSTALL_INDEX; one <= UNINSTALL_LOG; one++) {
        if (!(what & one)) continue;
        AUTO_FINALIZE sqlite3_stmt *objects = table_prepare(
            job, source, one == UNINSTALL_LOG ? select_tracking : select_index, SEAL_BODY);
        while (sql_row(job, objects))
            script_add(job, &drops, source, "DROP %s {db}.\"%w\"", sql_text(job, objects, 0),
                       sql_text(job, objects, 1));
    }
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
    return name ? source_find(upkeep->job, &store_of(upkeep->job)->catalog, name) : NULL;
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
    if (job_ok(upkeep->job))
        source_require(upkeep->job, &store_of(upkeep->job)->catalog, upkeep->table);
}

/* Makes an SQL index that finds a cell, unless there is one. Its name takes a number if another
 * object has the plain one. */
static void install_cell_index(Upkeep *upkeep, const Source *source, const Axes *axes) {
    Job *job = upkeep->job;
    ON_EXIT(seek_free) Seek seek = seek_find(job, source, axes, NULL);
    if (seek.index) return;
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (int axis = 0; axis < (int)axes_kind(axes); axis++)
        sql_append_item(list, ", ", seek_casts(axes, axis) ? CAST_COLUMN : "\"%w\"",
                        axes_column(axes, axis)->name);
    AUTO_FREE char *columns = sql_finish(job, list);
    AUTO_FREE char *name = sql_format(job, INDEX_PREFIX "%s", source->name);
    const char *is_taken = "SELECT 1 FROM {db}.sqlite_schema WHERE name = %Q COLLATE NOCASE";
    for (int number = 2; table_ask(job, source, is_taken, name); number++) {
        mem_free(name);
        name = sql_format(job, INDEX_PREFIX "%s_%d", source->name, number);
    }
    table_exec(job, source, "CREATE INDEX {db}.\"%w\" ON {table}(%s)", name, columns);
    upkeep->changed = true;
}

/* Replaces whatever tracking there is. To `upgrade` is to keep the log's rows, so that the stored
 * index, which names one of them, stays in use. */
static void install_log(Upkeep *upkeep, const Source *source, const Axes *axes, bool upgrade) {
    Job *job = upkeep->job;
    AUTO_SCRIPT Script script = tracking_script(job, source, &(LogLayout){LOG_FORMAT, *axes});
    if (upgrade) {
        table_exec(job, source,
                   "CREATE TABLE {db}.astar_old_log AS "
                   "SELECT seq, token, x, y, %s, done FROM {db}.{log} WHERE seq > 0",
                   axes->z ? "z" : "0");
    }
    upkeep_uninstall_from(upkeep, source, upgrade ? UNINSTALL_LOG : UNINSTALL_ALL);
    script_create(job, &script, source);
    /* The row after the header gives readers a token to start from. */
    table_exec(job, source,
               "INSERT INTO {db}.{log}(rowid, seq, token, x, y, z, done) VALUES "
               "(0, 0, %d, %Q, %Q, %Q, NULL), (1, NULL, random(), NULL, NULL, NULL, 1)",
               LOG_FORMAT, axes->x ? axes->x->name : NULL, axes->y ? axes->y->name : NULL,
               axes->z ? axes->z->name : NULL);
    upkeep->changed = true;
    if (!upgrade) return;
    table_exec(job, source,
               "REPLACE INTO {db}.{log}(rowid, token, x, y, z, done) "
               "SELECT * FROM {db}.astar_old_log");
    upkeep_drop(upkeep, table_prepare(job, source, "DROP TABLE {db}.astar_old_log"));
}

/* The columns to log. Where no floor was named, a log keeps the one that it has, or its lack of
 * one. A new log takes a column z that may be the floor, and so serves maps of both kinds. */
static Axes axes_to_log(Job *job, const Source *source, const ReadOptions *reading,
                        const LogLayout *logged) {
    Axes axes = {0};
    if (reading->kind == KIND_GRAPH) {
        read_options_column(job, reading, source, ROLE_SOURCE, true);
        read_options_column(job, reading, source, ROLE_TARGET, true);
        return (Axes){.x = source_row_key(source)};
    }
    if (!read_options_axes(job, reading, source, &axes) || axes.z) return axes;
    if (logged->format && logged->axes.x == axes.x && logged->axes.y == axes.y) return logged->axes;
    axes.z = read_options_spare_z(reading, source);
    if (axes.z && table_is_flat(job, source, &axes)) axes.z = NULL;
    return axes;
}

Source *upkeep_install(Upkeep *upkeep, const ReadOptions *reading) {
    Job *job = upkeep->job;
    AUTO_DROP Source *source = source_require(job, &store_of(upkeep->job)->catalog, upkeep->table);
    if (!source) return NULL;
    if (!source->ordinary) {
        job_fail(job,
                 "%s is a view or a virtual table, which cannot be tracked; track a table, and "
                 "search it with the options \"columns\", \"where\" and \"costs\"",
                 source->name);
    }
    LogLayout logged = tracking_header(job, source);
    Axes axes = axes_to_log(job, source, reading, &logged);
    if (logged.format > LOG_FORMAT) {
        job_fail(job,
                 "%s is tracked in format %lld, and this version knows none above %d; upgrade, "
                 "or call astar_untrack first",
                 source->name, (long long)logged.format, LOG_FORMAT);
    }
    if (!job_ok(job)) return NULL;
    bool sound = logged.axes.x == axes.x && logged.axes.y == axes.y && logged.axes.z == axes.z &&
                 tracking_exists(job, source, &logged);
    if (!sound || (logged.format != LOG_FORMAT && !upkeep->read_only))
        install_log(upkeep, source, &axes, sound);
    if (axes.x && axes.y) install_cell_index(upkeep, source, &axes);
    return job_ok(job) ? shared_hold(source) : NULL;
}
