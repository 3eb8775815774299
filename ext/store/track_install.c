#include "store/track_install.h"

#include "host/sql.h"
#include "store/savepoint.h"
#include "store/track_schema.h"

#include <string.h>

typedef VEC(char *) Drops;

/* Lists the statements that drop our objects for the table, for mem_free. A table that was renamed
 * still has a log of its old name, which its triggers tell.
 *
 * A name alone does not make an object ours: its SQL must be as we write it. An index must also be
 * on the table and the columns that a trigger logs. */
static void tracking_list_drops(Job *job, const char *schema, const char *table, Drops *drops) {
    sqlite3_stmt *query = sql_prepare(
        job,
        "WITH s AS MATERIALIZED (SELECT * FROM \"%w\".sqlite_schema WHERE name GLOB 'astar_*'), "
        "logs(log) AS (SELECT '" LOG_PREFIX "' || %Q "
        "  UNION SELECT substr(name, 1, length(name) - length('_before_delete')) FROM s "
        "  WHERE tbl_name = %Q COLLATE NOCASE AND name GLOB '" LOG_PREFIX "*_before_delete'), "
        "triggers AS MATERIALIZED (SELECT *, '" INDEX_PREFIX "' || substr(log, length('" LOG_PREFIX
        "') + 1) "
        "    AS stem, replace(replace(sql, 'old.\"', '\"'), 'new.\"', '\"') AS logged FROM s, logs "
        "  WHERE type = 'trigger' AND substr(name, 1, length(log)) = log COLLATE NOCASE "
        "    AND substr(name, length(log) + 1) IN ('_before_insert', '_after_insert', "
        "      '_before_update', '_after_update', '_before_delete', '_after_delete') "
        "    AND instr(sql, ' SELECT random(), ')), "
        "indexes AS (SELECT *, replace(replace(substr(sql, length("
        "    printf('CREATE INDEX \"%%w\" ON \"%%w\"(', name, tbl_name)) + 1), "
        "    'CAST(\"', '\"'), '\" AS NUMERIC)', '\"') AS columns FROM s WHERE type = 'index') "
        "SELECT i.type, i.name FROM indexes i JOIN triggers t USING (tbl_name) "
        "  WHERE substr(i.name, 1, length(stem)) = stem COLLATE NOCASE "
        "    AND rtrim(substr(i.name, length(stem) + 1), '0123456789') IN ('', '_') "
        "    AND instr(logged, 'random(), ' || substr(columns, 1, length(columns) - 1) || ', 0;') "
        "UNION SELECT type, name FROM s, logs WHERE type = 'table' "
        "  AND name = log COLLATE NOCASE AND instr(sql, '\"(seq INTEGER PRIMARY KEY, token, x, y') "
        "UNION SELECT type, name FROM triggers",
        schema, table, table);
    while (sql_row(job, query) && VEC_RESERVE(job, drops, 1)) {
        sqlite3_str *drop = sqlite3_str_new(NULL);
        sqlite3_str_appendf(drop, "DROP %s \"%w\".\"%w\"", sql_text(job, query, 0), schema,
                            sql_text(job, query, 1));
        drops->items[drops->count++] = sql_finish(job, drop);
    }
    sqlite3_finalize(query);
}

static bool tracking_drop(Job *job, const Savepoint *savepoint, const char *schema,
                          const char *table) {
    Drops drops = {0};
    tracking_list_drops(job, schema, table, &drops);
    bool dropped = false;
    for (size_t i = 0; i < drops.count; i++) {
        sqlite3_stmt *drop = sql_prepare(job, "%s", drops.items[i]);
        if (drop) dropped = savepoint_run_drop(job, savepoint, drop);
        mem_free(drops.items[i]);
    }
    mem_free(drops.items);
    if (job->code != SQLITE_LOCKED) return dropped;
    job_forgive(job);
    return job_fail(job,
                    "the tracking of %s cannot be dropped while a query is reading; finish "
                    "that, and call the function in a SELECT with no FROM",
                    table);
}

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
    for (const TrackObject *at = plan->items; at < plan->items + plan->count; at++)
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
static const Column *tracking_guess_floor(Job *job, const Source *source, const Reading *reading,
                                          const Axes *axes, const Axes *logged) {
    if (logged->x == axes->x && logged->y == axes->y) return logged->z;
    Axes floors = {axes->x, axes->y, reading_spare_z(reading, source), false};
    return floors.z && !track_schema_is_flat(job, source, &floors) ? floors.z : NULL;
}

static bool tracking_renew(Job *job, const Savepoint *savepoint, const Source *source,
                           const Reading *reading, Axes *axes) {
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
        tracking_drop(job, savepoint, source->database->name, source->name);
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

bool tracking_add(Job *job, Store *store, const char *table, const Reading *reading) {
    Savepoint savepoint;
    Source *source =
        savepoint_open(job, &savepoint) ? source_require(job, &store->catalog, table) : NULL;
    if (source && !source->ordinary) {
        job_record(job, SQLITE_ERROR,
                   "%s is a view or a virtual table, which cannot be tracked; track a table, and "
                   "search it with the options \"columns\", \"where\" and \"costs\"",
                   source->name);
    }
    Axes axes;
    bool changed = source && job_ok(job) && reading_axes(job, reading, source, &axes) &&
                   tracking_renew(job, &savepoint, source, reading, &axes);
    shared_drop(source);
    savepoint_close(job, &savepoint);
    return changed;
}

/* The log of a table that was dropped stays behind, and can still be removed. */
static bool tracking_remove_orphan(Job *job, const Savepoint *savepoint, Store *store,
                                   const char *table) {
    const char *dot = strchr(table, '.');
    char *name = sqlite3_mprintf(LOG_PREFIX "%s", table);
    char *qualified = sqlite3_mprintf("%.*s" LOG_PREFIX "%s", dot ? (int)(dot + 1 - table) : 0,
                                      table, dot ? dot + 1 : table);
    if (!name || !qualified) job_out_of_memory(job);
    Source *log = job_ok(job) ? source_find(job, &store->catalog, name) : NULL;
    if (!log && job_ok(job)) log = source_find(job, &store->catalog, qualified);
    bool changed =
        log && tracking_drop(job, savepoint, log->database->name, log->name + strlen(LOG_PREFIX));
    if (!log) source_require(job, &store->catalog, table);
    shared_drop(log);
    sqlite3_free(name);
    sqlite3_free(qualified);
    return changed;
}

bool tracking_remove(Job *job, Store *store, const char *table) {
    Savepoint savepoint;
    bool changed = false;
    if (savepoint_open(job, &savepoint)) {
        Source *source = source_find(job, &store->catalog, table);
        changed = source ? tracking_drop(job, &savepoint, source->database->name, source->name)
                         : tracking_remove_orphan(job, &savepoint, store, table);
        shared_drop(source);
    }
    savepoint_close(job, &savepoint);
    return changed;
}
