/* A tracked table's log, as this connection reads it: whether it can be trusted, where it ends, and
 * its rows. It remembers no changes: each cached map has its own place in it (log_cursor.h). */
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

/* It lasts until the schema of its table's database changes. */
typedef struct {
    Shared shared;
    int format;
    size_t columns[MAX_AXES]; /* the numbers of those that it logs, or SIZE_MAX */
    const Column *rowid;      /* NULL unless it logs the rowid */
    bool logs_row_keys;       /* the table holds edges, so it logs keys and not coordinates */
    uint64_t fingerprint;     /* see schema_fingerprint; 0 if it is unknown */
    bool fingerprinted;
    KeptStatement last_query, rows_query;

    LogRow last;           /* its seq is 0 if the log is out of use */
    uint64_t looked_at;    /* when `last` was read, by the clock that also numbers scopes */
    int64_t total_changes; /* of the connection, then */
} ChangeLog;

/* The source's log, with `last` up to date. NULL if the source, as these options read it, is not
 * tracked. If not *locates, a row says only that some cell may have changed. */
ChangeLog *change_log_open(Job *job, const Scope *scope, const Binding *binding,
                           const ReadOptions *reading, bool *locates);

/* Selects the rows from `seq` on. The statement is the log's own, for the caller to reset. */
sqlite3_stmt *change_log_select(Job *job, ChangeLog *log, const Source *source, int64_t seq);
/* Steps it. False at the end, and on an error. */
bool log_row_read(Job *job, sqlite3_stmt *rows, LogRow *row);

/* A Host's `review`: looks for a ROLLBACK TO in every log. */
void change_logs_review(Job *job, Catalog *catalog);

static inline bool log_row_same(const LogRow *a, const LogRow *b) {
    return a->seq == b->seq && a->token == b->token;
}

#endif
