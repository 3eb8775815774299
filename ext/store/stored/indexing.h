/* Writing a table's stored index, or bringing it up to date, inside a savepoint. */
#ifndef STORE_STORED_INDEXING_H
#define STORE_STORED_INDEXING_H

#include "store/map.h"
#include "store/stored/map.h"
#include "store/tracking/savepoint.h"

/* One call of astar_index. It must not move. */
typedef struct {
    Job *job;
    Savepoint *savepoint;
    Scope scope; /* in which to open the map */
    Source *source;
    MapKey map_key;
    StoredMap *stored; /* as it was found, or else empty */
    int64_t guard;
    bool wrote;
} Indexing;

/* Tracks the table, and makes the index's tables ready. Then open the map, and write it.
 * indexing_end is due even if this fails. */
bool indexing_begin(Indexing *indexing, Job *job, Savepoint *savepoint, Store *store,
                    const char *table, const ReadOptions *reading);

/* Writes what the index lacks. `landmarks` may be NULL. */
void indexing_write(Indexing *indexing, Map *map, Landmarks *landmarks);

/* The map must be closed. Whether the database has changed. */
bool indexing_end(Indexing *indexing);

/* Whether options that name no floor must yet mean a map with floors. It can fail the job. */
bool indexing_finds_floors(Job *job, Store *store, const char *table, const ReadOptions *plane);

#endif
