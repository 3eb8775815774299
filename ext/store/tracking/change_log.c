#include "store/tracking/change_log.h"

#include "store/tracking/schema.h"

/* Format 1 has no z. */
#define SELECT_LOG_ROWS "SELECT rowid, token, x, y, %c, done, :kept FROM {db}.{log} "
enum { LOG_SEQ, LOG_TOKEN, LOG_X, LOG_DONE = LOG_X + MAX_AXES };

/* SIZE_MAX for NULL, and the count of columns for the rowid. */
static size_t column_number(const Source *source, const Column *column) {
    size_t number = 0;
    while (number < source->columns.count && &source->columns.items[number] != column)
        number++;
    return column ? number : SIZE_MAX;
}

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

/* SQLite prepares statements again after a temporary object or a pragma, just as after a change of
 * the table. This digest stays the same only if the table is as it was and is read as it was. It is
 * 0 where that cannot be told: another file may have been attached under the same name, a setting
 * may change a generated column, or the authorizer hides a column. */
static uint64_t schema_fingerprint(Job *job, const Source *source) {
    int triggers_fire = 0;
    sqlite3_db_config(job->host->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, -1, &triggers_fire);
    bool known = triggers_fire && strcmp(source->database->name, "main") == 0;
    VEC_EACH (column, &source->columns)
        known = known && !column->generated && column_is_visible(job, source, column);
    if (job->code == SQLITE_AUTH) job_clear_error(job);
    AUTO_FREE char *sql = known ? schema_sql(job, source, source->name) : NULL;
    return sql ? hash_bytes((uint64_t)schema_cookie(job, source), sql, strlen(sql)) : 0;
}

/* Looks for the log again, after the schema or a setting may have changed. Maps keep their places
 * in it only if nothing has: triggers could have been dropped and made again around a write. */
static void change_log_check(Job *job, Source *source) {
    const ChangeLog *old = source->change_log;
    if (old && old->fingerprint && old->fingerprint == schema_fingerprint(job, source)) return;
    change_log_forget(source);
    LogLayout layout = tracking_header(job, source);
    if (!tracking_exists(job, source, &layout)) return;
    ChangeLog *log = source->change_log = shared_new(job, sizeof *log, change_log_clear);
    if (!log) return;
    const Column *x = layout.axes.x;
    log->format = (int)layout.format;
    for (int axis = 0; axis < MAX_AXES; axis++)
        log->columns[axis] = column_number(source, axes_column(&layout.axes, axis));
    log->logs_row_keys = x && !layout.axes.y && x == source_row_key(source);
    log->rowid = log->columns[0] == source->columns.count ? x : NULL;
}

/* Whether a row of the log says which part of a map has changed, and not just that one has. */
static bool change_log_locates(Job *job, const ChangeLog *log, const Source *source,
                               const ReadOptions *reading) {
    if (reading->kind == KIND_GRAPH) return log->logs_row_keys;
    Axes axes;
    return read_options_axes(job, reading, source, &axes) && !reading->spacing &&
           column_number(source, axes.x) == log->columns[0] &&
           column_number(source, axes.y) == log->columns[1] &&
           (!axes.z || column_number(source, axes.z) == log->columns[2]);
}

bool log_row_read(Job *job, sqlite3_stmt *rows, LogRow *row) {
    if (!sql_row(job, rows)) return false;
    int64_t at[MAX_AXES] = {0};
    uint8_t axes = 0;
    for (Value value; axes < MAX_AXES; at[axes++] = value.integer) {
        if (!value_read(job, sqlite3_column_value(rows, LOG_X + axes), &value)) return false;
        if (!value.is_integer) break;
    }
    int done = sqlite3_column_int(rows, LOG_DONE);
    *row = (LogRow){.seq = sqlite3_column_int64(rows, LOG_SEQ),
                    .token = sqlite3_column_int64(rows, LOG_TOKEN),
                    .point = {at[0], at[1], at[2]},
                    .axes = done < 0 ? 0 : axes,
                    .done = done > 0};
    return true;
}

/* Reads the log's last row, and counts a rollback if that has changed without a write. The log
 * seems empty unless its header is ours. */
static void change_log_look(Job *job, ChangeLog *log, const Source *source, Catalog *catalog) {
    sqlite3_stmt *query = table_keep(
        job, &log->last_query, source,
        SELECT_LOG_ROWS "WHERE done NOT NULL AND (SELECT token FROM {db}.{log} WHERE seq = 0) = %d "
                        "ORDER BY rowid DESC LIMIT 1",
        log->format == LOG_FORMAT_PLANE ? '0' : 'z', log->format);
    LogRow last = {0};
    log_row_read(job, query, &last);
    sqlite3_reset(query);
    if (!job_ok(job)) return;

    sqlite3 *db = job->host->db;
    int64_t total_changes = sqlite3_total_changes64(db);
    if (log->looked_at && total_changes == log->total_changes && !log_row_same(&last, &log->last) &&
        sqlite3_txn_state(db, source->database->name) == SQLITE_TXN_WRITE)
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
                           const ReadOptions *reading, bool *locates) {
    Source *source = binding->source;
    if (!source->ordinary || !binding->trusted || !reading->keeps_tables) return NULL;
    if (source->change_log_checked != source->schema_version) change_log_check(job, source);
    if (!job_ok(job)) return NULL;
    source->change_log_checked = source->schema_version;
    ChangeLog *log = source->change_log;
    if (!log) return NULL;
    /* Inside a write transaction the schema's cookie may yet be rolled back, and used again. */
    if (!log->fingerprinted && !scope->writes.writing) {
        log->fingerprint = schema_fingerprint(job, source);
        log->fingerprinted = true;
    }
    *locates = change_log_locates(job, log, source, reading);
    /* A write under way may change its cell before it adds another row. */
    if (!*locates && scope->inside_write) return NULL;
    if (!change_log_is_current(job, log, scope))
        change_log_look(job, log, source, &scope->store->catalog);
    return job_ok(job) && log->last.seq > 0 ? log : NULL;
}

sqlite3_stmt *change_log_select(Job *job, ChangeLog *log, const Source *source, int64_t seq) {
    sqlite3_stmt *rows = table_keep(job, &log->rows_query, source,
                                    SELECT_LOG_ROWS "WHERE rowid >= :seq ORDER BY rowid",
                                    log->format == LOG_FORMAT_PLANE ? '0' : 'z');
    sqlite3_reset(rows);
    if (rows) sqlite3_bind_int64(rows, sqlite3_bind_parameter_index(rows, ":seq"), seq);
    return rows;
}

void change_logs_review(Job *job, Catalog *catalog) {
    for (Source *source = catalog->sources; source && job_ok(job); source = source->next) {
        if (!source->change_log ||
            sqlite3_txn_state(job->host->db, source->database->name) != SQLITE_TXN_WRITE)
            continue;
        change_log_look(job, source->change_log, source, catalog);
        if (job->code != SQLITE_ERROR) continue;
        /* The log is gone, perhaps since long before this statement. */
        job_clear_error(job);
        change_log_forget(source);
        job->host->rollbacks++;
    }
}
