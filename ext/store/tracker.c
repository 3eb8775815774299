#include "store/tracker.h"

#include "host/sql.h"
#include "store/track_schema.h"

#include <string.h>

enum { LOG_SEQ, LOG_TOKEN, LOG_X, LOG_Y, LOG_DONE };

static void tracker_clear(void *object) {
    Tracker *tracker = object;
    kept_finalize(&tracker->query);
    mem_free(tracker->seen.items);
    mem_free(tracker->changes.items);
}

/* Whether the table's tracking is whole and of our format. */
static bool tracker_stands(Job *job, const Source *source, Axes *axes) {
    if (track_schema_header(job, source, axes) != TRACK_FORMAT || !axes->x || !axes->y)
        return false;
    TrackSchema schema = {0};
    bool stands =
        track_schema_plan(job, source, axes, &schema) && track_schema_stands(job, source, &schema);
    track_schema_free(&schema);
    /* The table has gained a key that cannot be tracked. */
    if (job->code == SQLITE_ERROR) job_forgive(job);
    return stands;
}

/* Nothing that is known survives a change of schema or of settings. Triggers could have been
 * dropped and made again around a write, or an authorizer may now hide a column. */
static void tracker_review(Job *job, Source *source) {
    shared_drop(source->tracker);
    source->tracker = NULL;
    Axes axes;
    if (!tracker_stands(job, source, &axes)) return;
    Tracker *tracker = source->tracker = shared_new(job, sizeof *tracker, tracker_clear);
    if (!tracker) return;
    tracker->x_column = (size_t)(axes.x - source->columns.items);
    tracker->y_column = (size_t)(axes.y - source->columns.items);
}

/* Starts at the first row from `seq` on. The log seems empty unless its header is ours. */
static sqlite3_stmt *tracker_seek(Job *job, Tracker *tracker, const Source *source, int64_t seq) {
    const char *schema = source->database->name;
    sqlite3_stmt *query = kept_statement(job, &tracker->query,
                                         "SELECT seq, token, x, y, done FROM \"%w\".\"" LOG_PREFIX
                                         "%w\" WHERE seq >= ?1 AND :kept "
                                         "IS NULL AND (SELECT token FROM \"%w\".\"" LOG_PREFIX
                                         "%w\" WHERE seq = 0) = %d ORDER BY seq",
                                         schema, source->name, schema, source->name, TRACK_FORMAT);
    if (!query) return NULL;
    sqlite3_reset(query);
    sqlite3_bind_int64(query, 1, seq);
    return sql_row(job, query) ? query : NULL;
}

static void tracker_note_phase(Tracker *tracker, Point point, bool done) {
    Point *cells = tracker->under_way;
    size_t gone = tracker->under_way_count;
    if (done) {
        while (gone > 0 && !point_equal(cells[gone - 1], point))
            gone--;
    } else {
        gone = tracker->under_way_count == MOST_UNDER_WAY;
    }
    if (gone > 0)
        memmove(cells + gone - 1, cells + gone,
                (tracker->under_way_count-- - gone) * sizeof *cells);
    if (!done) cells[tracker->under_way_count++] = point;
}

static bool tracker_take_row(Job *job, Tracker *tracker, sqlite3_stmt *query, LogRow *row) {
    Value x;
    Value y;
    value_read(job, sqlite3_column_value(query, LOG_X), &x);
    value_read(job, sqlite3_column_value(query, LOG_Y), &y);
    *row = (LogRow){sqlite3_column_int64(query, LOG_SEQ),
                    sqlite3_column_int64(query, LOG_TOKEN),
                    {x.integer, y.integer},
                    x.whole && y.whole};
    if (row->is_cell) tracker_note_phase(tracker, row->point, sqlite3_column_int(query, LOG_DONE));
    return VEC_PUSH(job, &tracker->seen, *row);
}

/* Reads on from the last row seen. False if the changes cannot be listed. */
static bool tracker_catch_up(Job *job, Tracker *tracker, const Source *source) {
    if (!VEC_RESERVE(job, &tracker->changes, MOST_UNDER_WAY)) return false;
    for (size_t i = 0; i < tracker->under_way_count; i++)
        tracker->changes.items[tracker->changes.count++] = tracker->under_way[i];

    /* A row that is gone was rolled back, and so its cell has changed again. */
    sqlite3_stmt *query = NULL;
    LogRow row;
    for (;; tracker->seen.count--) {
        if (tracker->seen.count == 0 || !job_ok(job)) return false;
        row = tracker->seen.items[tracker->seen.count - 1];
        query = tracker_seek(job, tracker, source, row.seq);
        if (query && sqlite3_column_int64(query, LOG_SEQ) != row.seq) return false; /* pruned */
        if (query && sqlite3_column_int64(query, LOG_TOKEN) == row.token) break;
        if (!row.is_cell || !VEC_PUSH(job, &tracker->changes, row.point)) return false;
    }
    for (int64_t last = row.seq; sql_row(job, query); last = row.seq) {
        if (!tracker_take_row(job, tracker, query, &row) || row.seq - 1 != last || !row.is_cell ||
            !VEC_PUSH(job, &tracker->changes, row.point))
            return false;
    }
    return job_ok(job);
}

/* Inside a write transaction any row may yet be rolled back, so all are read. */
static void tracker_restart(Job *job, Tracker *tracker, const Scope *scope, const Source *source) {
    tracker->version = ++scope->store->catalog.clock;
    tracker->seen.count = tracker->changes.count = tracker->under_way_count = 0;
    tracker->changes_dropped = 0;
    int64_t first = 1;
    if (!scope->writing) {
        first = sql_integer(
            job, sql_prepare(job, "SELECT max(max(seq), 1) FROM \"%w\".\"" LOG_PREFIX "%w\"",
                             source->database->name, source->name));
    }
    sqlite3_stmt *query = tracker_seek(job, tracker, source, first);
    for (LogRow row; query && tracker_take_row(job, tracker, query, &row) && sql_row(job, query);) {
    }
}

/* Drops the older half of an array that has grown to twice the log. Returns how many went. */
static size_t trim_to_log(void *items, size_t *count, size_t size) {
    if (*count < (size_t)2 * LOG_ROWS_KEPT) return 0;
    size_t dropped = *count - LOG_ROWS_KEPT;
    memmove(items, (char *)items + dropped * size, LOG_ROWS_KEPT * size);
    *count = LOG_ROWS_KEPT;
    return dropped;
}

static void tracker_update(Job *job, Tracker *tracker, const Scope *scope, const Source *source) {
    if (!tracker_catch_up(job, tracker, source)) tracker_restart(job, tracker, scope, source);
    sqlite3_reset(tracker->query.statement);
    if (!job_ok(job)) tracker->seen.count = 0;
    /* Only from inside a statement's triggers can a write be seen half done. */
    if (!scope->inside_write) tracker->under_way_count = 0;
    trim_to_log(tracker->seen.items, &tracker->seen.count, sizeof(LogRow));
    tracker->changes_dropped +=
        trim_to_log(tracker->changes.items, &tracker->changes.count, sizeof(Point));
    tracker->followed_at = job_ok(job) ? scope->store->catalog.clock : 0;
    tracker->total_changes = sqlite3_total_changes64(job->host->db);
}

static bool tracker_is_current(const Job *job, const Tracker *tracker, const Scope *scope) {
    if (tracker->followed_at < scope->id) return false;
    /* Between two rows of a query the host may ROLLBACK TO, which shows in nothing but the log. */
    if (scope->writing && !scope->inside_write) return false;
    return tracker->total_changes == sqlite3_total_changes64(job->host->db);
}

const Tracker *tracker_follow(Job *job, const Scope *scope, const Binding *binding,
                              const Reading *reading) {
    Source *source = binding->source;
    if (!source->ordinary || !binding->trusted || !reading->keeps_tables) return NULL;
    if (source->tracker_checked != source->schema_version) {
        tracker_review(job, source);
        if (job_ok(job)) source->tracker_checked = source->schema_version;
    }
    Tracker *tracker = source->tracker;
    Axes axes;
    if (!tracker || !reading_axes(job, reading, source, &axes) ||
        axes.x != source->columns.items + tracker->x_column ||
        axes.y != source->columns.items + tracker->y_column)
        return NULL;
    if (!tracker_is_current(job, tracker, scope)) tracker_update(job, tracker, scope, source);
    return tracker->seen.count > 0 ? tracker : NULL;
}
