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
    log->source = source;
    log->format = (int)layout.format;
    for (int axis = 0; axis < MAX_AXES; axis++)
        log->columns[axis] = column_number(source, axes_column(&layout.axes, axis));
    log->rowid = log->columns[0] == source->columns.count ? layout.axes.x : NULL;
}

/* Whether a row of the log says which part of a map has changed, and not just that one has. */
static bool change_log_locates(Job *job, const ChangeLog *log, const ReadOptions *reading) {
    const Source *source = log->source;
    Axes axes = {.x = source_row_key(source)}; /* of a table of edges */
    bool has_axes = reading->kind == KIND_GRAPH ? axes.x != NULL
                                                : read_options_axes(job, reading, source, &axes);
    return has_axes && !reading->spacing && column_number(source, axes.x) == log->columns[0] &&
           column_number(source, axes.y) == log->columns[1] &&
           (!axes.z || column_number(source, axes.z) == log->columns[2]);
}

/* Steps a query of SELECT_LOG_ROWS. False at the end, and on an error. */
static bool log_row_read(Job *job, sqlite3_stmt *rows, LogRow *row) {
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
static void change_log_read_last(Job *job, ChangeLog *log) {
    sqlite3_stmt *query = table_keep(
        job, &log->last_query, log->source,
        SELECT_LOG_ROWS "WHERE done NOT NULL AND (SELECT token FROM {db}.{log} WHERE seq = 0) = %d "
                        "ORDER BY rowid DESC LIMIT 1",
        log->format == LOG_FORMAT_PLANE ? '0' : 'z', log->format);
    LogRow last = {0};
    log_row_read(job, query, &last);
    sqlite3_reset(query);
    if (!job_ok(job)) return;

    sqlite3 *db = job->host->db;
    int64_t total_changes = sqlite3_total_changes64(db);
    if (log->read_at && total_changes == log->total_changes && !log_row_same(&last, &log->last) &&
        sqlite3_txn_state(db, log->source->database->name) == SQLITE_TXN_WRITE)
        job->host->rollbacks++;
    log->last = last;
    log->read_at = ++job->host->clock;
    log->total_changes = total_changes;
}

static bool change_log_is_current(const Job *job, const ChangeLog *log, const Scope *scope) {
    if (log->read_at < scope->id) return false;
    /* Between two rows of a query the host may ROLLBACK TO, which shows in nothing but the log. */
    if (scope->writes.writing && !scope->inside_write) return false;
    return log->total_changes == sqlite3_total_changes64(job->host->db);
}

ChangeLog *change_log_open(Job *job, const Scope *scope, const Binding *binding,
                           const ReadOptions *reading) {
    Source *source = binding->source;
    if (!source->ordinary || binding->version == 0 || !reading->keeps_tables) return NULL;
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
    /* A write under way may change its cell before it adds another row. */
    if (scope->inside_write && !change_log_locates(job, log, reading)) return NULL;
    if (!change_log_is_current(job, log, scope)) change_log_read_last(job, log);
    return job_ok(job) && log->last.seq > 0 ? shared_hold(log) : NULL;
}

/* Selects the rows from `seq` on. The statement is the log's own, for the caller to reset. */
static sqlite3_stmt *change_log_select(Job *job, ChangeLog *log, int64_t seq) {
    sqlite3_stmt *rows = table_keep(job, &log->rows_query, log->source,
                                    SELECT_LOG_ROWS "WHERE rowid >= :seq ORDER BY rowid",
                                    log->format == LOG_FORMAT_PLANE ? '0' : 'z');
    sqlite3_reset(rows);
    if (rows) sqlite3_bind_int64(rows, sqlite3_bind_parameter_index(rows, ":seq"), seq);
    return rows;
}

void change_logs_review(Job *job) {
    for (Source *source = store_of(job)->catalog.sources; source && job_ok(job);
         source = source->next) {
        if (!source->change_log ||
            sqlite3_txn_state(job->host->db, source->database->name) != SQLITE_TXN_WRITE)
            continue;
        change_log_read_last(job, source->change_log);
        if (job->code != SQLITE_ERROR) continue;
        /* The log is gone, perhaps since long before this statement. */
        job_clear_error(job);
        change_log_forget(source);
        job->host->rollbacks++;
    }
}

/* A write is pending from its BEFORE row until its AFTER row. It logs up to four rows, besides one
 * for each row that it replaces. */
enum { MAX_PENDING = 32, ROWS_PENDING = 4 * MAX_PENDING };

void log_cursor_free(LogCursor *cursor) {
    shared_drop(cursor->log);
    mem_free(cursor->seen.items);
    mem_free(cursor->pending.items);
}

/* Two rows of the log, and the seek for their cell, can take as long as some 30 rows of a map. A
 * small map is allowed more, since to begin reading it has a price too. */
static size_t log_rows_worth_reading(size_t map_rows) {
    size_t for_small = map_rows < 448 ? 8 + map_rows / 8 : 64;
    return map_rows / 16 > for_small ? map_rows / 16 : for_small;
}

/* False if any cell may have changed. */
static bool log_cursor_cell(const LogCursor *cursor, const LogRow *row, Point *cell) {
    *cell = row->point;
    if (cursor->axes < KIND_FLOORS) cell->z = 0;
    return cursor->axes > 0 && row->axes >= cursor->axes;
}

static void changes_remove(Changes *cells, size_t at) {
    memmove(cells->items + at, cells->items + at + 1, (--cells->count - at) * sizeof(Point));
}

/* Updates the list of pending writes. False if this row ends one that is not listed: the map
 * may have been read since the rows that this write replaced were logged. */
static bool log_cursor_note_pending(Job *job, LogCursor *cursor, const LogRow *row) {
    Changes *cells = &cursor->pending;
    Point cell;
    if (!log_cursor_cell(cursor, row, &cell)) {
        cursor->more_pending |= !row->done;
        return true;
    }
    if (!row->done) {
        cursor->more_pending |= cells->count == MAX_PENDING;
        if (cells->count == MAX_PENDING) changes_remove(cells, 0);
        return VEC_PUSH(job, cells, cell);
    }
    for (size_t i = cells->count; i-- > 0;) {
        if (!point_equal(cells->items[i], cell)) continue;
        changes_remove(cells, i);
        return true;
    }
    return !cursor->more_pending;
}

/* A user's trigger on the table can keep ours from logging that a write is done. */
static bool has_user_triggers(Job *job, const Source *source) {
    return table_ask(job, source,
                     "WITH s(type, name, owner) AS (SELECT type, name, tbl_name FROM "
                     "{db}.sqlite_schema UNION ALL SELECT type, name, tbl_name FROM "
                     "sqlite_temp_schema) SELECT 1 FROM s WHERE type = 'trigger' "
                     "AND owner = {name} COLLATE NOCASE AND name NOT GLOB 'astar_*'");
}

/* Once there are twice `wanted` rows, keeps only the last so many. */
static bool log_cursor_trim(Job *job, LogCursor *cursor, size_t wanted) {
    assert(wanted > 0);
    if (cursor->seen.count < 2 * wanted) return true;
    AUTO_FREE LogRows all = cursor->seen;
    cursor->seen = (LogRows){0};
    return VEC_APPEND(job, &cursor->seen, all.items + all.count - wanted, wanted);
}

bool log_cursor_rewind(Job *job, LogCursor *cursor, LogRow position) {
    cursor->seen.count = cursor->pending.count = 0;
    cursor->read_at = 0;
    cursor->more_pending = false;
    return VEC_PUSH(job, &cursor->seen, position);
}

bool log_cursor_begin(Job *job, LogCursor *cursor, ChangeLog *log, const Scope *scope,
                      const ReadOptions *reading) {
    *cursor = (LogCursor){shared_hold(log), .read_at = log->read_at};
    if (change_log_locates(job, log, reading)) cursor->axes = (int)reading->kind;
    if (!VEC_PUSH(job, &cursor->seen, log->last) || !scope->inside_write) return job_ok(job);
    int64_t first = max_int64(log->last.seq, ROWS_PENDING + 1) - ROWS_PENDING;
    sqlite3_stmt *rows = change_log_select(job, log, first);
    for (LogRow row; log_row_read(job, rows, &row);)
        log_cursor_note_pending(job, cursor, &row);
    sqlite3_reset(rows);
    cursor->more_pending |= first > 1;
    return job_ok(job);
}

static bool changes_add(Job *job, Changes *changes, const LogCursor *cursor, const LogRow *row) {
    Point cell;
    return log_cursor_cell(cursor, row, &cell) && VEC_PUSH(job, changes, cell);
}

/* Lists the cells of the rows that have gone from the log or come to it, if they are at most
 * `most_rows`. It leaves the log's query running. */
static bool log_cursor_read_on(Job *job, LogCursor *cursor, const Scope *scope, size_t most_rows,
                               Changes *changes) {
    ChangeLog *log = cursor->log;
    size_t budget = most_rows;
    const LogRow *seen = &VEC_LAST(&cursor->seen);
    sqlite3_stmt *rows = change_log_select(job, log, seen->seq);
    LogRow row;
    /* A row that is gone was rolled back, and so its cell has changed again. */
    for (; !log_row_read(job, rows, &row) || !log_row_same(&row, seen); budget--) {
        if (--cursor->seen.count == 0 || budget == 0 || !changes_add(job, changes, cursor, seen--))
            return false;
        rows = change_log_select(job, log, seen->seq);
    }
    if (log->last.seq - row.seq > (int64_t)budget) return false;
    for (int64_t seq = row.seq; log_row_read(job, rows, &row); seq = row.seq) {
        /* Only from inside a statement's triggers can a write be seen half done. */
        bool notes_pending = scope->inside_write || cursor->more_pending;
        if (row.seq - 1 != seq || !changes_add(job, changes, cursor, &row) ||
            (notes_pending && !log_cursor_note_pending(job, cursor, &row)) ||
            !VEC_PUSH(job, &cursor->seen, row))
            return false;
    }
    /* What is committed is never rolled back. */
    return job_ok(job) && log_cursor_trim(job, cursor, scope->writes.writing ? most_rows : 1);
}

/* Before an INSERT the trigger can only guess the new rowid, and a user's trigger may keep the true
 * one from being logged after. The guess is never too high, so the next row counts as changed. */
static void changes_add_next_rowids(Job *job, Changes *changes, const ChangeLog *log) {
    const char *rowid = log->rowid->name;
    AUTO_FINALIZE sqlite3_stmt *query = table_prepare(
        job, log->source, "SELECT %s FROM {db}.{table} WHERE %s >= ?1 ORDER BY 1", rowid, rowid);
    for (size_t i = changes->count; i-- > 0 && job_ok(job); sqlite3_reset(query)) {
        sqlite3_bind_int64(query, 1, changes->items[i].x);
        if (sql_row(job, query))
            (void)VEC_PUSH(job, changes, (Point){sqlite3_column_int64(query, 0), 0, 0});
    }
}

bool log_cursor_catch_up(Job *job, LogCursor *cursor, const Scope *scope, size_t rows,
                         Changes *changes) {
    assert(cursor->seen.count > 0);
    ChangeLog *log = cursor->log;
    if (cursor->read_at == log->read_at) return true;
    cursor->read_at = log->read_at;
    if (!VEC_APPEND(job, changes, cursor->pending.items, cursor->pending.count) ||
        (cursor->more_pending && !scope->inside_write && has_user_triggers(job, log->source)))
        return false;
    bool listed = log_row_same(&VEC_LAST(&cursor->seen), &log->last) ||
                  log_cursor_read_on(job, cursor, scope, log_rows_worth_reading(rows), changes);
    sqlite3_reset(log->rows_query.statement);
    if (!scope->inside_write) {
        cursor->pending.count = 0;
        cursor->more_pending = false;
    }
    if (!listed || changes->count == 0) return listed;
    if (log->rowid) changes_add_next_rowids(job, changes, log);
    VEC_SORT_UNIQUE(changes, point_order);
    return job_ok(job);
}
