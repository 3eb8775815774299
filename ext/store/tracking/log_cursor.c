#include "store/tracking/log_cursor.h"

#include "store/tracking/sql_schema.h"

/* A write is pending from its BEFORE row until its AFTER row. It logs up to four rows, besides one
 * for each row that it replaces. */
enum { MAX_PENDING = 32, ROWS_PENDING = 4 * MAX_PENDING };

static void log_cursor_clear(void *object) {
    LogCursor *cursor = object;
    shared_drop(cursor->log);
    mem_free(cursor->seen.items);
    mem_free(cursor->pending.items);
}

Entry *log_cursor_entry(Job *job, Cache *cache, CacheKey key, ChangeLog *log, int axes) {
    Entry *entry = cache_take(job, cache, &key);
    if (!entry) return NULL;
    LogCursor *cursor = entry->log_cursor;
    if (cursor && cursor->log == log) return entry;
    entry_set(entry, NULL);
    shared_drop(cursor);
    cursor = entry->log_cursor = shared_new(job, sizeof *cursor, log_cursor_clear);
    if (cursor) {
        cursor->log = shared_hold(log);
        cursor->axes = axes;
        return entry;
    }
    cache_release(cache, entry);
    return NULL;
}

/* Two rows of the log, and the seek for their cell, can take as long as some 30 rows of a map. A
 * small map is allowed more, since to begin reading it has a price too. */
static size_t log_rows_worth_reading(size_t map_rows) {
    size_t for_small = map_rows < 448 ? 8 + map_rows / 8 : 64;
    return map_rows / 16 > for_small ? map_rows / 16 : for_small;
}

/* An index without the columns of "where" finds the cell of every level, and the seek then passes
 * over all but one. Each of those is a jump to another page, and worth several steps of a scan. */
bool log_cursor_worth_seeking(const LogCursor *cursor, size_t rows, size_t cells) {
    enum { PLAIN_SEEK_STEPS = 64, STEPS_A_ROW = 6, JUMP_WEIGHT = 8 };
    if (cursor->seek_steps <= PLAIN_SEEK_STEPS) return true;
    uint64_t load = cursor->load_steps ? cursor->load_steps : rows * STEPS_A_ROW;
    return (cursor->seek_steps - PLAIN_SEEK_STEPS) * cells * JUMP_WEIGHT <= load;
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

/* Keeps the list of pending writes. False if one that it has forgotten ends with this row: the map
 * may have been read since the rows that this write replaced were logged. */
static bool log_cursor_note_phase(Job *job, LogCursor *cursor, const LogRow *row) {
    Changes *cells = &cursor->pending;
    Point cell;
    if (!log_cursor_cell(cursor, row, &cell)) {
        cursor->forgot |= !row->done;
        return true;
    }
    if (!row->done) {
        cursor->forgot |= cells->count == MAX_PENDING;
        if (cells->count == MAX_PENDING) changes_remove(cells, 0);
        return VEC_PUSH(job, cells, cell);
    }
    for (size_t i = cells->count; i-- > 0;) {
        if (!point_equal(cells->items[i], cell)) continue;
        changes_remove(cells, i);
        return true;
    }
    return !cursor->forgot;
}

/* A user's trigger on the table can keep ours from logging that a write is done. */
static bool has_user_triggers(Job *job, const Source *source) {
    return table_ask(job, source,
                     "WITH s(type, name, owner) AS (SELECT type, name, tbl_name FROM "
                     "{db}.sqlite_schema UNION ALL SELECT type, name, tbl_name FROM "
                     "sqlite_temp_schema) SELECT 1 FROM s WHERE type = 'trigger' "
                     "AND owner = {name} COLLATE NOCASE AND name NOT GLOB 'astar_*'");
}

/* Keeps the last `wanted` rows, and gives back the room of many more. */
static bool log_cursor_trim(Job *job, LogCursor *cursor, size_t wanted) {
    enum { SPARE_ROWS = 16 };
    assert(wanted > 0);
    if (cursor->seen.count >= 2 * wanted) {
        memcpy(cursor->seen.items, cursor->seen.items + cursor->seen.count - wanted,
               wanted * sizeof(LogRow));
        cursor->seen.count = wanted;
    }
    if (cursor->seen.capacity <= 4 * wanted + SPARE_ROWS) return true;
    LogRow *fewer = mem_resize(job, cursor->seen.items, 2 * wanted, sizeof *fewer);
    if (!fewer) return false;
    cursor->seen.items = fewer;
    cursor->seen.capacity = 2 * wanted;
    return true;
}

bool log_cursor_rewind(Job *job, LogCursor *cursor, LogRow position) {
    cursor->seen.count = cursor->pending.count = 0;
    cursor->looked_at = 0;
    cursor->forgot = false;
    return VEC_PUSH(job, &cursor->seen, position) && log_cursor_trim(job, cursor, 1);
}

bool log_cursor_restart(Job *job, LogCursor *cursor, const Scope *scope, const Source *source) {
    ChangeLog *log = cursor->log;
    log_cursor_rewind(job, cursor, log->last);
    cursor->looked_at = log->looked_at;
    if (!scope->inside_write) return job_ok(job);
    int64_t first = max_int64(log->last.seq, ROWS_PENDING + 1) - ROWS_PENDING;
    sqlite3_stmt *rows = change_log_select(job, log, source, first);
    for (LogRow row; log_row_read(job, rows, &row);)
        log_cursor_note_phase(job, cursor, &row);
    sqlite3_reset(rows);
    cursor->forgot |= first > 1;
    return job_ok(job);
}

static bool changes_add(Job *job, Changes *changes, const LogCursor *cursor, const LogRow *row) {
    Point cell;
    return log_cursor_cell(cursor, row, &cell) && VEC_PUSH(job, changes, cell);
}

/* Lists the cells of the rows that have gone from the log or come to it, if they are at most
 * `most_rows`. It leaves the log's query running. */
static bool log_cursor_read_on(Job *job, LogCursor *cursor, const Scope *scope,
                               const Source *source, size_t most_rows, Changes *changes) {
    ChangeLog *log = cursor->log;
    size_t budget = most_rows;
    const LogRow *seen = &VEC_LAST(&cursor->seen);
    sqlite3_stmt *rows = change_log_select(job, log, source, seen->seq);
    LogRow row;
    /* A row that is gone was rolled back, and so its cell has changed again. */
    for (; !log_row_read(job, rows, &row) || !log_row_same(&row, seen); budget--) {
        if (--cursor->seen.count == 0 || budget == 0 || !changes_add(job, changes, cursor, seen--))
            return false;
        rows = change_log_select(job, log, source, seen->seq);
    }
    if (log->last.seq - row.seq > (int64_t)budget) return false;
    for (int64_t seq = row.seq; log_row_read(job, rows, &row); seq = row.seq) {
        /* Only from inside a statement's triggers can a write be seen half done. */
        bool has_phases = scope->inside_write || cursor->forgot;
        if (row.seq - 1 != seq || !changes_add(job, changes, cursor, &row) ||
            (has_phases && !log_cursor_note_phase(job, cursor, &row)) ||
            !VEC_PUSH(job, &cursor->seen, row))
            return false;
    }
    /* What is committed is never rolled back. */
    return job_ok(job) && log_cursor_trim(job, cursor, scope->writes.writing ? most_rows : 1);
}

/* Before an INSERT the trigger can only guess the new rowid, and a user's trigger may keep the true
 * one from being logged after. The guess is never too high, so the next row counts as changed. */
static void changes_add_next_rowids(Job *job, Changes *changes, const Source *source,
                                    const char *rowid) {
    AUTO_FINALIZE sqlite3_stmt *query = table_prepare(
        job, source, "SELECT %s FROM {db}.{table} WHERE %s >= ?1 ORDER BY 1", rowid, rowid);
    for (size_t i = changes->count; i-- > 0 && job_ok(job); sqlite3_reset(query)) {
        sqlite3_bind_int64(query, 1, changes->items[i].x);
        if (sql_row(job, query))
            (void)VEC_PUSH(job, changes, (Point){sqlite3_column_int64(query, 0), 0, 0});
    }
}

bool log_cursor_advance(Job *job, LogCursor *cursor, const Scope *scope, const Source *source,
                        size_t rows, Changes *changes) {
    assert(cursor->seen.count > 0);
    ChangeLog *log = cursor->log;
    if (cursor->looked_at == log->looked_at) return true;
    cursor->looked_at = log->looked_at;
    if (!VEC_APPEND(job, changes, cursor->pending.items, cursor->pending.count) ||
        (cursor->forgot && !scope->inside_write && has_user_triggers(job, source)))
        return false;
    bool listed =
        log_row_same(&VEC_LAST(&cursor->seen), &log->last) ||
        log_cursor_read_on(job, cursor, scope, source, log_rows_worth_reading(rows), changes);
    sqlite3_reset(log->rows_query.statement);
    if (!scope->inside_write) {
        cursor->pending.count = 0;
        cursor->forgot = false;
    }
    if (!listed || changes->count == 0) return listed;
    if (log->rowid) changes_add_next_rowids(job, changes, source, log->rowid->name);
    VEC_SORT_UNIQUE(changes, point_order);
    return job_ok(job);
}

bool log_cursor_list_since(Job *job, const LogCursor *cursor, const Scope *scope,
                           const Source *source, LogRow position, size_t rows, Changes *changes) {
    ON_EXIT(log_cursor_clear) LogCursor other = {.log = shared_hold(cursor->log), cursor->axes};
    return log_cursor_rewind(job, &other, position) &&
           log_cursor_advance(job, &other, scope, source, rows, changes);
}

size_t log_cursor_size(const LogCursor *cursor) {
    return cursor
               ? mem_size(cursor) + mem_size(cursor->seen.items) + mem_size(cursor->pending.items)
               : 0;
}
