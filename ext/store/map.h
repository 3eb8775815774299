/* A source as a grid that is true for one call: from the cache, patched, or read. */
#ifndef STORE_MAP_H
#define STORE_MAP_H

#include "store/loader.h"

/* A cache entry's data. */
typedef struct {
    Shared shared;
    Terrain *terrain;
    Costs *costs; /* those that priced it, or NULL */
    bool by_rows;
    Seek seek;   /* looked for when it is first needed */
    bool broken; /* a block was left half read */
} CachedMap;

typedef struct {
    Store *store;
    const Source *source;
    const Reading *reading;
    Entry *entry;
    Costs *costs;
    CachedMap *cached;
    Terrain *terrain;
    void *outer_reader; /* the grid's reader, if this call runs inside another */
    bool loading;       /* `loader` has begun */
    Loader loader;
} Map;

/* With "min_cost" and an index, blocks are read as they are reached, unless `whole`. The Map must
 * not move, and map_close is due even if this fails. */
bool map_open(Job *job, Scope *scope, const char *name, const Reading *reading, bool whole,
              Map *map);
void map_close(Map *map);

static inline int64_t map_rows_read(const Map *map) {
    return map->loading ? map->loader.scan.rows : 0;
}

#endif
