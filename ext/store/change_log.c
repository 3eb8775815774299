#include "store/change_log.h"

#include "host/sql.h"
#include "store/track_schema.h"

#define SELECT_LOG_ROWS "SELECT seq, token, x, y, done, :kept FROM \"%w\".\"" LOG_PREFIX "%w\" "
enum { LOG_SEQ, LOG_TOKEN, LOG_X, LOG_Y, LOG_DONE };

static void change_log_clear(void *object) {
    ChangeLog *log = object;
    kept_finalize(&log->last_query);
    kept_finalize(&log->rows_query);
}

static void change_log_forget(Source *source) {
    shared_drop(source->change_log);
    source->change_log = NULL;
    source->change_log_checked = 0;
}

/* Whether the table's tracking is whole and of our format. */
static bool change_log_stands(Job *job, const Source *source, Axes *axes) {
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
static void change_log_check(Job *job, Source *source) {
    change_log_forget(source);
    Axes axes;
    if (change_log_stands(job, source, &axes)) {
        ChangeLog *log = source->change_log = shared_new(job, sizeof *log, change_log_clear);
        if (!log) return;
        log->x_column = (size_t)(axes.x - source->columns.items);
        log->y_column = (size_t)(axes.y - source->columns.items);
    }
    if (job_ok(job)) source->change_log_checked = source->schema_version;
}

static bool change_log_step(Job *job, sqlite3_stmt *query, LogRow *row) {
    Value x;
    Value y;
    if (!sql_row(job, query) || !value_read(job, sqlite3_column_value(query, LOG_X), &x) ||
        !value_read(job, sqlite3_column_value(query, LOG_Y), &y))
        return false;
    *row = (LogRow){.seq = sqlite3_column_int64(query, LOG_SEQ),
                    .token = sqlite3_column_int64(query, LOG_TOKEN),
                    .point = {x.integer, y.integer},
                    .is_cell = x.whole && y.whole,
                    .done = sqlite3_column_int(query, LOG_DONE)};
    return true;
}

/* The log seems empty unless its header is ours. */
static void change_log_look(Job *job, ChangeLog *log, const Source *source, Catalog *catalog) {
    const char *schema = source->database->name;
    sqlite3_stmt *query =
        kept_statement(job, &log->last_query,
                       SELECT_LOG_ROWS "WHERE seq > 0 AND (SELECT token FROM \"%w\".\"" LOG_PREFIX
                                       "%w\" WHERE seq = 0) = %d ORDER BY seq DESC LIMIT 1",
                       schema, source->name, schema, source->name, TRACK_FORMAT);
    LogRow last = {0};
    change_log_step(job, query, &last);
    sqlite3_reset(query);
    if (!job_ok(job)) return;

    sqlite3 *db = job->host->db;
    int64_t total_changes = sqlite3_total_changes64(db);
    if (log->looked_at && total_changes == log->total_changes && !log_row_same(&last, &log->last) &&
        sqlite3_txn_state(db, schema) == SQLITE_TXN_WRITE)
        job->host->rollbacks++;
    log->last = last;
    log->looked_at = ++catalog->clock;
    log->total_changes = total_changes;
}

static bool change_log_is_current(const Job *job, const ChangeLog *log, const Scope *scope) {
    if (log->looked_at < scope->id) return false;
    /* Between two rows of a query the host may ROLLBACK TO, which shows in nothing but the log. */
    if (scope->writes.writing && !scope->inside_write) return false;
    return log->total_changes == sqlite3_total_changes64(job->host->db);
}

ChangeLog *change_log_open(Job *job, const Scope *scope, const Binding *binding,
                           const Reading *reading) {
    Source *source = binding->source;
    if (!source->ordinary || !binding->trusted || !reading->keeps_tables) return NULL;
    if (source->change_log_checked != source->schema_version) change_log_check(job, source);
    ChangeLog *log = source->change_log;
    Axes axes;
    if (!log || !reading_axes(job, reading, source, &axes) ||
        axes.x != source->columns.items + log->x_column ||
        axes.y != source->columns.items + log->y_column)
        return NULL;
    if (!change_log_is_current(job, log, scope))
        change_log_look(job, log, source, &scope->store->catalog);
    return job_ok(job) && log->last.seq > 0 ? log : NULL;
}

bool change_log_seek(Job *job, ChangeLog *log, const Source *source, int64_t seq, LogRow *row) {
    sqlite3_stmt *query =
        kept_statement(job, &log->rows_query, SELECT_LOG_ROWS "WHERE seq >= :seq ORDER BY seq",
                       source->database->name, source->name);
    if (!query) return false;
    sqlite3_reset(query);
    sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":seq"), seq);
    return change_log_step(job, query, row);
}

bool change_log_next(Job *job, ChangeLog *log, LogRow *row) {
    return change_log_step(job, log->rows_query.statement, row);
}

void change_log_stop(ChangeLog *log) {
    sqlite3_reset(log->rows_query.statement);
}

void change_logs_review(Job *job, Catalog *catalog) {
    for (Source *source = catalog->sources; source && job_ok(job); source = source->next) {
        if (!source->change_log ||
            sqlite3_txn_state(job->host->db, source->database->name) != SQLITE_TXN_WRITE)
            continue;
        change_log_look(job, source->change_log, source, catalog);
        if (job->code != SQLITE_ERROR) continue;
        /* The log is gone, perhaps since long before this statement. */
        job_forgive(job);
        change_log_forget(source);
        job->host->rollbacks++;
    }
}
