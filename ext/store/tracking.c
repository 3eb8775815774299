#include "store/tracking.h"

#include "host/sql.h"
#include "store/savepoint.h"
#include "store/track_schema.h"

#include <string.h>

/* A statement that drops one more of our objects for the table, or NULL. A table that was renamed
 * still has a log of its old name, which its triggers tell. */
static sqlite3_stmt *tracking_next_drop(Job *job, const char *schema, const char *table) {
    sqlite3_stmt *query = sql_prepare(
        job,
        "WITH s AS (SELECT * FROM \"%w\".sqlite_schema WHERE name GLOB 'astar_*'), "
        "logs(log) AS (SELECT '" LOG_PREFIX "' || %Q "
        "  UNION SELECT substr(name, 1, length(name) - length('_before_delete')) FROM s "
        "  WHERE tbl_name = %Q COLLATE NOCASE AND name GLOB '" LOG_PREFIX "*_before_delete') "
        "SELECT type, name FROM s, logs WHERE CASE type "
        "  WHEN 'table' THEN name = log COLLATE NOCASE "
        "    AND sql LIKE '%%\"(seq INTEGER PRIMARY KEY, token, x, y%%' "
        "  WHEN 'index' THEN name COLLATE NOCASE = "
        "    '" INDEX_PREFIX "' || substr(log, length('" LOG_PREFIX "') + 1) "
        "  WHEN 'trigger' THEN substr(name, 1, length(log)) = log COLLATE NOCASE "
        "    AND substr(name, length(log) + 1) IN ('_before_insert', '_after_insert', "
        "      '_before_update', '_after_update', '_before_delete', '_after_delete') END "
        "ORDER BY name GLOB '*_before_delete'",
        schema, table, table);
    sqlite3_stmt *drop = NULL;
    if (sql_row(job, query)) {
        drop = sql_prepare(job, "DROP %s \"%w\".\"%w\"", sql_text(job, query, 0), schema,
                           sql_text(job, query, 1));
    }
    sqlite3_finalize(query);
    return drop;
}

static bool tracking_drop(Job *job, const Savepoint *savepoint, const char *schema,
                          const char *table) {
    bool dropped = false;
    for (sqlite3_stmt *drop; (drop = tracking_next_drop(job, schema, table));)
        dropped = savepoint_run_drop(job, savepoint, drop);
    if (job->code != SQLITE_LOCKED) return dropped;
    job_forgive(job);
    return job_fail(job,
                    "the tracking of %s cannot be dropped while a query is reading; finish "
                    "that, and call the function in a SELECT with no FROM",
                    table);
}

static void tracking_add_index(Job *job, const Source *source, const Axes *axes) {
    const char *key = axes->x->numeric && axes->y->numeric
                          ? "\"%w\", \"%w\""
                          : "CAST(\"%w\" AS NUMERIC), CAST(\"%w\" AS NUMERIC)";
    char *columns = sqlite3_mprintf(key, axes->x->name, axes->y->name);
    if (!columns) job_out_of_memory(job);
    sql_run(job, sql_prepare(job, "CREATE INDEX \"%w\".\"" INDEX_PREFIX "%w\" ON \"%w\"(%s)",
                             source->database->name, source->name, source->name, columns));
    sqlite3_free(columns);
}

static void tracking_create(Job *job, const Source *source, const Axes *axes,
                            const TrackSchema *plan) {
    const char *schema = source->database->name;
    for (const TrackObject *at = plan->items; at < plan->items + plan->count; at++)
        sql_run(job, sql_prepare(job, "CREATE %s \"%w\".\"%w\"%s", at->type, schema, at->name,
                                 at->body));
    /* The second row gives readers a token to start from. */
    sqlite3_int64 last_rowid = sqlite3_last_insert_rowid(job->host->db);
    sql_run(job, sql_prepare(job,
                             "INSERT INTO \"%w\".\"" LOG_PREFIX "%w\" "
                             "VALUES (0, %d, %Q, %Q, NULL), (1, random(), NULL, NULL, 1)",
                             schema, source->name, TRACK_FORMAT, axes->x->name, axes->y->name));
    sqlite3_set_last_insert_rowid(job->host->db, last_rowid);
}

static bool tracking_renew(Job *job, const Savepoint *savepoint, const Source *source,
                           const Axes *axes) {
    Axes stored;
    int64_t format = track_schema_header(job, source, &stored);
    if (format > TRACK_FORMAT) {
        return job_fail(job,
                        "%s is tracked in format %lld, and this version knows only %d; "
                        "upgrade, or call astar_untrack first",
                        source->name, (long long)format, TRACK_FORMAT);
    }
    TrackSchema plan = {0};
    bool changed = track_schema_plan(job, source, axes, &plan) &&
                   !(format == TRACK_FORMAT && stored.x == axes->x && stored.y == axes->y &&
                     track_schema_stands(job, source, &plan));
    if (changed) {
        tracking_drop(job, savepoint, source->database->name, source->name);
        tracking_create(job, source, axes, &plan);
    }
    track_schema_free(&plan);
    if (seek_find(job, source, axes, NULL).possible) return changed;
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
                   tracking_renew(job, &savepoint, source, &axes);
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
