/* Reading a tracked table's log. A ChangeLog says whether it can be trusted and where it ends. Each
 * cached map has a LogCursor: its own place in the log.
 *
 * A patch is tried only while it is cheaper than to read the map anew. So the time and the memory
 * that a map spends on the log are bounded by its own size, whatever else its table holds. */
#ifndef STORE_TRACKING_CHANGE_LOG_H
#define STORE_TRACKING_CHANGE_LOG_H

#include "store/store.h"
#include "world/point.h"

/* A row of the log. A rollback lets `seq` be used again, so a row is known by its random token. */
typedef struct {
    int64_t seq, token;
    Point point;
    uint8_t axes; /* how many of x, y and z, in that order, are integers */
    bool done;    /* it was logged after its write, and not before */
} LogRow;

/* A log that has been found sound. It lasts until the schema of its table's database changes. */
typedef struct {
    Shared shared;
    const Source *source; /* whose `change_log` it is, or was */
    int format;
    size_t columns[MAX_AXES]; /* the numbers of those that it logs, or SIZE_MAX */
    const Column *rowid;      /* NULL unless it logs the rowid */
    uint64_t fingerprint;     /* see schema_fingerprint; 0 if it is unknown */
    bool fingerprinted;       /* it has been looked for */
    KeptStatement last_query, rows_query;

    LogRow last;           /* its seq is 0 if the log is out of use */
    uint64_t read_at;      /* when `last` was read, by Host.clock */
    int64_t total_changes; /* of the connection, then */
} ChangeLog;

/* The source's log, held, with `last` up to date. NULL if the source, as these options read it, is
 * not tracked. */
ChangeLog *change_log_open(Job *job, const Scope *scope, const Binding *binding,
                           const ReadOptions *reading);

/* A Host's `review`: looks for a ROLLBACK TO in every log. */
void change_logs_review(Job *job);

static inline bool log_row_same(const LogRow *a, const LogRow *b) {
    return a->seq == b->seq && a->token == b->token;
}

typedef VEC(Point) Changes;
typedef VEC(LogRow) LogRows;

/* All zeros is that of a map whose table is not tracked. */
typedef struct {
    ChangeLog *log;  /* held */
    int axes;        /* how many coordinates name a cell; 0 if a row tells only that some changed */
    LogRows seen;    /* the end of the log as last read, for when it is rolled back */
    Changes pending; /* logged before a write, and not yet after it */
    bool more_pending; /* older writes than those may be pending too */
    uint64_t read_at;  /* ChangeLog.read_at, when this last caught up */
} LogCursor;

/* Puts a new cursor at the end of the log. Call it before the map is read. */
bool log_cursor_begin(Job *job, LogCursor *cursor, ChangeLog *log, const Scope *scope,
                      const ReadOptions *reading);
void log_cursor_free(LogCursor *cursor);

/* Moves back to a row, for a map that was stored then. */
bool log_cursor_rewind(Job *job, LogCursor *cursor, LogRow position);

/* Moves to the end of the log, and lists the cells that may have changed, sorted. False if the map,
 * which has `rows`, must be read anew: the changes are not all known, or are too many. */
bool log_cursor_catch_up(Job *job, LogCursor *cursor, const Scope *scope, size_t rows,
                         Changes *changes);

#endif
