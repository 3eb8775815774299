/* Writing a table's stored index, or bringing it up to date. */
#ifndef STORE_STORED_INDEXING_H
#define STORE_STORED_INDEXING_H

#include "store/stored/map.h"
#include "store/tracking/upkeep.h"

/* One call of astar_index. It must not move. */
typedef struct {
    Upkeep *upkeep;
    Scope scope; /* in which to open the map */
    Source *source;
    MapKey key;
    StoredMap *stored; /* as it was found, or else empty */
    int64_t guard;
} Indexing;

/* Tracks the table, and makes the index's tables ready. Then open the map, write it, and close it.
 * indexing_end is due even if this fails. */
bool indexing_begin(Indexing *indexing, Upkeep *upkeep, const ReadOptions *reading);
void indexing_end(Indexing *indexing);

/* Writes what the index lacks. `landmarks` may be NULL. */
void indexing_write(Indexing *indexing, Map *map, Landmarks *landmarks);

/* Whether options that name no floor must yet mean a map with floors. It can fail the job. */
bool indexing_finds_floors(const Upkeep *upkeep, const ReadOptions *plane);

#endif
