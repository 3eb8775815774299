#include "store/tracking/install.h"

#include "host/sql.h"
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
                            const TrackSchema *plan) {
    const char *schema = source->database->name;
    VEC_EACH (at, plan)
        sql_run(job, sql_prepare(job, "CREATE %s \"%w\".\"%w\"%s", at->type, schema, at->name,
                                 at->body));
    /* The second row gives readers a token to start from. */
    sqlite3_int64 last_rowid = sqlite3_last_insert_rowid(job->host->db);
    sql_run(
        job,
        sql_prepare(
            job,
            "INSERT INTO \"%w\".\"" LOG_PREFIX "%w\" "
            "(seq, token, x, y, done) VALUES (0, %d, %Q, %Q, NULL), (1, random(), NULL, NULL, 1)",
            schema, source->name, track_format(axes), axes->x->name, axes->y->name));
    if (axes->z)
        sql_run(job, sql_prepare(job, "UPDATE \"%w\".\"" LOG_PREFIX "%w\" SET z = %Q WHERE seq = 0",
                                 schema, source->name, axes->z->name));
    sqlite3_set_last_insert_rowid(job->host->db, last_rowid);
}

/* Where no floor was named, a log keeps the one that it has, or its lack of one. A new log takes a
 * column z that may be the floor, since it then serves maps of both kinds. */
static const Column *tracking_guess_floor(Job *job, const Source *source,
                                          const ReadOptions *reading, const Axes *axes,
                                          const Axes *logged) {
    if (logged->x == axes->x && logged->y == axes->y) return logged->z;
    Axes floors = {axes->x, axes->y, read_options_spare_z(reading, source), false};
    return floors.z && !track_schema_is_flat(job, source, &floors) ? floors.z : NULL;
}

static bool tracking_provide(Job *job, const Savepoint *savepoint, const Source *source,
                             const ReadOptions *reading, Axes *axes) {
    Axes logged;
    int64_t format = track_schema_header(job, source, &logged);
    if (format > TRACK_FLOORS) {
        return job_fail(job,
                        "%s is tracked in format %lld, and this version knows none above %d; "
                        "upgrade, or call astar_untrack first",
                        source->name, (long long)format, TRACK_FLOORS);
    }
    if (!axes->z) axes->z = tracking_guess_floor(job, source, reading, axes, &logged);
    TrackSchema plan = {0};
    bool changed = track_schema_plan(job, source, axes, &plan) &&
                   !(logged.x == axes->x && logged.y == axes->y && logged.z == axes->z &&
                     track_schema_stands(job, source, &plan));
    if (changed) {
        uninstall_within(job, savepoint, source->database->name, source->name, UNINSTALL_TRACKING);
        tracking_create(job, source, axes, &plan);
    }
    track_schema_free(&plan);
    Seek seek = seek_find(job, source, axes, NULL);
    bool indexed = seek.index != NULL;
    seek_free(&seek);
    if (indexed) return changed;
    tracking_add_index(job, source, axes);
    return true;
}

bool tracking_renew(Job *job, const Savepoint *savepoint, Store *store, const char *table,
                    const ReadOptions *reading) {
    Source *source = job_ok(job) ? source_require(job, &store->catalog, table) : NULL;
    if (source && !source->ordinary) {
        job_record(job, SQLITE_ERROR,
                   "%s is a view or a virtual table, which cannot be tracked; track a table, and "
                   "search it with the options \"columns\", \"where\" and \"costs\"",
                   source->name);
    }
    Axes axes;
    bool changed = source && job_ok(job) && read_options_axes(job, reading, source, &axes) &&
                   tracking_provide(job, savepoint, source, reading, &axes);
    shared_drop(source);
    return changed;
}

bool tracking_add(Job *job, Store *store, const char *table, const ReadOptions *reading) {
    Savepoint savepoint;
    savepoint_open(job, &savepoint, "tracking");
    bool changed = tracking_renew(job, &savepoint, store, table, reading);
    savepoint_close(job, &savepoint);
    return changed;
}
