/* Following a tracked table's log, to list the cells that may have changed. */
#ifndef STORE_TRACKER_H
#define STORE_TRACKER_H

#include "grid/point.h"
#include "store/store.h"

/* A row of the log. A number is reused after a rollback; with its random token it is not. */
typedef struct {
    int64_t seq, token;
    Point point;
    bool is_cell; /* its coordinates are whole numbers */
} LogRow;

enum { MOST_UNDER_WAY = 32 };

typedef struct {
    Shared shared;
    size_t x_column, y_column;
    Kept query;

    /* New whenever the changes cannot be listed, and every grid must be read again. */
    uint64_t version;
    VEC(LogRow) seen; /* the end of the log as last read, for when it is rolled back */
    VEC(Point) changes;
    uint64_t changes_dropped;
    Point under_way[MOST_UNDER_WAY]; /* logged before a write, and not yet after it */
    size_t under_way_count;
    uint64_t followed_at;  /* by the catalog's clock, which also numbers scopes */
    int64_t total_changes; /* of the connection, then */
} Tracker;

/* The source's tracker, up to date. NULL if the source, as these options read it, is not tracked.
 */
const Tracker *tracker_follow(Job *job, const Scope *scope, const Binding *binding,
                              const Reading *reading);

static inline uint64_t tracker_change_count(const Tracker *tracker) {
    return tracker->changes_dropped + tracker->changes.count;
}

/* The *count changes after the first `seen`. NULL if they are no longer all known. */
static inline const Point *tracker_changes(const Tracker *tracker, uint64_t seen, size_t *count) {
    *count = (size_t)(tracker_change_count(tracker) - seen);
    if (*count == 0 || seen < tracker->changes_dropped) return NULL;
    return tracker->changes.items + (seen - tracker->changes_dropped);
}

#endif
