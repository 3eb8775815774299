/* Adding a table's change tracking, repairing it, or upgrading it to the current format. */
#include "store/grid/seek.h"
#include "store/tracking/schema.h"
#include "store/tracking/upkeep.h"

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
    Source *source = source_require(job, &upkeep->store->catalog, upkeep->table);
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
    if (!job_ok(job)) return shared_finish(job, source);
    bool sound = logged.axes.x == axes.x && logged.axes.y == axes.y && logged.axes.z == axes.z &&
                 tracking_exists(job, source, &logged);
    if (!sound || (logged.format != LOG_FORMAT && !upkeep->read_only))
        install_log(upkeep, source, &axes, sound);
    if (axes.x && axes.y) install_cell_index(upkeep, source, &axes);
    return shared_finish(job, source);
}
