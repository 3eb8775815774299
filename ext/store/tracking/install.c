#include "store/tracking/install.h"

#include "host/sql.h"
#include "store/grid/seek.h"
#include "store/tracking/schema.h"
#include "store/tracking/uninstall.h"

/* Our index's name, for sqlite3_free. It takes a number if another object has the plain one. */
static char *tracking_index_name(Job *job, const Source *source) {
    for (int number = 1; job_ok(job); number++) {
        char *name = number == 1 ? sqlite3_mprintf(INDEX_PREFIX "%s", source->name)
                                 : sqlite3_mprintf(INDEX_PREFIX "%s_%d", source->name, number);
        if (!name) job_out_of_memory(job);
        sqlite3_stmt *taken = sql_prepare(
            job, "SELECT count(*) FROM \"%w\".sqlite_schema WHERE name = %Q COLLATE NOCASE",
            source->database->name, name);
        if (sql_integer(job, taken) == 0) return name;
        sqlite3_free(name);
    }
    return NULL;
}

static void tracking_add_index(Job *job, const Source *source, const Axes *axes) {
    sqlite3_str *key = sqlite3_str_new(NULL);
    for (int axis = 0; axis < (int)axes_kind(axes); axis++) {
        sqlite3_str_appendf(key, seek_casts(axes, axis) ? "%s" CAST_COLUMN : "%s\"%w\"",
                            axis ? ", " : "", axes_column(axes, axis)->name);
    }
    char *columns = sql_finish(job, key);
    char *name = tracking_index_name(job, source);
    sql_run(job, sql_prepare(job, "CREATE INDEX \"%w\".\"%w\" ON \"%w\"(%s)",
                             source->database->name, name, source->name, columns));
    sqlite3_free(name);
    mem_free(columns);
}

static void tracking_create(Job *job, const Source *source, const Axes *axes,
                            const SchemaObjects *objects) {
    schema_objects_create(job, source, objects);
    /* The row after the header gives readers a token to start from. */
    sql_run(job,
            sql_prepare(
                job,
                "INSERT INTO \"%w\".\"" LOG_PREFIX "%w\"(rowid, seq, token, x, y, z, done) VALUES "
                "(0, 0, %d, %Q, %Q, %Q, NULL), (1, NULL, random(), NULL, NULL, NULL, 1)",
                source->database->name, source->name, LOG_FORMAT, axes->x ? axes->x->name : NULL,
                axes->y ? axes->y->name : NULL, axes->z ? axes->z->name : NULL));
}

/* Replaces sound tracking of an old format. The log keeps its rows, so the stored index, which
 * names one of them, stays in use. */
static void tracking_upgrade(Job *job, Savepoint *savepoint, const Source *source, const Axes *axes,
                             const SchemaObjects *objects) {
    const char *schema = source->database->name;
    sql_run(job, sql_prepare(job,
                             "CREATE TABLE \"%w\".astar_old_log AS SELECT seq, token, x, y, %s, "
                             "done FROM \"%w\".\"" LOG_PREFIX "%w\" WHERE seq > 0",
                             schema, axes->z ? "z" : "0", schema, source->name));
    uninstall_objects(job, savepoint, schema, source->name, UNINSTALL_LOG);
    tracking_create(job, source, axes, objects);
    sql_run(job,
            sql_prepare(job,
                        "REPLACE INTO \"%w\".\"" LOG_PREFIX "%w\"(rowid, token, x, y, z, done) "
                        "SELECT * FROM \"%w\".astar_old_log",
                        schema, source->name, schema));
    savepoint_run_drop(job, savepoint, sql_prepare(job, "DROP TABLE \"%w\".astar_old_log", schema));
}

/* Where no floor was named, a log keeps the one that it has, or its lack of one. A new log takes a
 * column z that may be the floor, since it then serves maps of both kinds. */
static const Column *tracking_guess_floor(Job *job, const Source *source,
                                          const ReadOptions *reading, const Axes *axes,
                                          const LogLayout *logged) {
    if (logged->format && logged->axes.x == axes->x && logged->axes.y == axes->y)
        return logged->axes.z;
    Axes floors = {axes->x, axes->y, read_options_spare_z(reading, source), false};
    return floors.z && !track_schema_is_flat(job, source, &floors) ? floors.z : NULL;
}

static bool tracking_provide(Job *job, Savepoint *savepoint, const Source *source,
                             const ReadOptions *reading, Axes *axes) {
    LogLayout logged;
    int64_t format = track_schema_header(job, source, &logged);
    if (format > LOG_FORMAT) {
        return job_fail(job,
                        "%s is tracked in format %lld, and this version knows none above %d; "
                        "upgrade, or call astar_untrack first",
                        source->name, (long long)format, LOG_FORMAT);
    }
    if (!axes->z && reading->kind != KIND_GRAPH)
        axes->z = tracking_guess_floor(job, source, reading, axes, &logged);
    bool sound = logged.axes.x == axes->x && logged.axes.y == axes->y && logged.axes.z == axes->z &&
                 track_schema_exists(job, source, &logged);
    bool changed = !sound || (format != LOG_FORMAT && !savepoint->read_only);
    SchemaObjects objects = {0};
    if (changed && track_schema_plan(job, source, &(LogLayout){LOG_FORMAT, *axes}, &objects)) {
        if (sound) {
            tracking_upgrade(job, savepoint, source, axes, &objects);
        } else {
            uninstall_objects(job, savepoint, source->database->name, source->name, UNINSTALL_ALL);
            tracking_create(job, source, axes, &objects);
        }
    }
    schema_objects_free(&objects);
    if (!axes->x || !axes->y) return changed;
    Seek seek = seek_find(job, source, axes, NULL);
    bool indexed = seek.index != NULL;
    seek_free(&seek);
    if (indexed) return changed;
    tracking_add_index(job, source, axes);
    return true;
}

bool tracking_install(Job *job, Savepoint *savepoint, Store *store, const char *table,
                      const ReadOptions *reading) {
    Source *source = job_ok(job) ? source_require(job, &store->catalog, table) : NULL;
    if (source && !source->ordinary) {
        job_record(job, SQLITE_ERROR,
                   "%s is a view or a virtual table, which cannot be tracked; track a table, and "
                   "search it with the options \"columns\", \"where\" and \"costs\"",
                   source->name);
    }
    Axes axes = {0};
    if (source && reading->kind == KIND_GRAPH) {
        read_options_column(job, reading, source, ROLE_SOURCE, true);
        read_options_column(job, reading, source, ROLE_TARGET, true);
        axes.x = row_key_column(job, source);
    } else if (source && job_ok(job)) {
        read_options_axes(job, reading, source, &axes);
    }
    bool changed =
        source && job_ok(job) && tracking_provide(job, savepoint, source, reading, &axes);
    shared_drop(source);
    return changed;
}
