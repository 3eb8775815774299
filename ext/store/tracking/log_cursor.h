/* A cached map's place in its table's log, and the choice between patching it and reading it anew.
 *
 * A patch is tried only while it is the cheaper way. So the time and the memory that a map spends
 * on the log are bounded by the map's own size, whatever is written elsewhere in its table. */
#ifndef STORE_TRACKING_LOG_CURSOR_H
#define STORE_TRACKING_LOG_CURSOR_H

#include "store/tracking/change_log.h"

typedef VEC(Point) Changes;

typedef struct {
    Shared shared;
    ChangeLog *log;     /* held */
    int axes;           /* how many coordinates name a cell; 0 if rows locate nothing */
    VEC(LogRow) seen;   /* the end of the log as last read, for when it is rolled back */
    Changes pending;    /* logged before a write, and not yet after it */
    bool forgot;        /* older writes may be pending too */
    uint64_t looked_at; /* ChangeLog.looked_at, when this last advanced */

    /* In SQLite's instructions, as measured: reading the map, and finding one cell of it again. */
    uint64_t load_steps, seek_steps;
} LogCursor;

/* The entry of a tracked table, for cache_release. It has a cursor, and outlives statements even
 * inside a write transaction. Its data is true as of the cursor, or NULL. */
Entry *log_cursor_entry(Job *job, Cache *cache, CacheKey key, ChangeLog *log, int axes);

/* Moves to the end of the log. Call it before the map is read. */
bool log_cursor_restart(Job *job, LogCursor *cursor, const Scope *scope, const Source *source);

/* Moves back to a row, for a map that was stored then. */
bool log_cursor_rewind(Job *job, LogCursor *cursor, LogRow position);

/* Moves on, and lists the cells that may have changed, sorted. False if the map,
 * which has `rows`, must be read anew: the changes are not all known, or are too many. */
bool log_cursor_advance(Job *job, LogCursor *cursor, const Scope *scope, const Source *source,
                        size_t rows, Changes *changes);

/* As log_cursor_advance from another place, and without moving. */
bool log_cursor_list_since(Job *job, const LogCursor *cursor, const Scope *scope,
                           const Source *source, LogRow position, size_t rows, Changes *changes);

/* Whether to seek so many cells is still cheaper than to read the map. */
bool log_cursor_worth_seeking(const LogCursor *cursor, size_t rows, size_t cells);

/* Takes NULL. */
size_t log_cursor_size(const LogCursor *cursor);

#endif
