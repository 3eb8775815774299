/* A source as a grid or a graph that is true for one call: from the cache, patched, or read. */
#ifndef STORE_MAP_H
#define STORE_MAP_H

#include "store/stored/map.h"

/* A cache entry's data. */
typedef struct {
    Shared shared;
    uint64_t serial;  /* a number that no other has */
    uint64_t true_in; /* the id of a scope for the rest of which it needs no check, or 0 */
    IndexedWorld *indexed;
    PointCodec *codec;
    Costs *costs; /* those that priced it, or NULL */

    StoredMap *stored; /* the index that it came from, or NULL */

    Seek seek;   /* looked for when it is first needed */
    bool broken; /* it serves no further call, as when a tile was left half read */
    /* Of a grid that is read in parts: the tiles read, and roughly all it has, or 0 if not known.
     */
    double tiles_read, tiles_in_all;

    int64_t edge_rows;
    void *positions; /* held, or NULL: the table of nodes that the graph was last placed by */
} CachedMap;

typedef struct {
    Store *store;
    const Source *source;
    const ReadOptions *reading;
    Entry *entry;
    Costs *costs;
    CachedMap *cached;
    IndexedWorld *indexed;
    PointCodec *codec;
    void *outer_reader; /* the grid's reader, if this call runs inside another */
    int64_t edge_rows;  /* read by this call */
    bool loading;       /* `loader` has begun */
    Loader loader;
} Map;

/* Tiles are read as they are reached: from a stored index, or with "min_cost" from the table,
 * unless `whole`. The Map must not move, and map_close is due even if this fails. */
bool map_open(Job *job, Scope *scope, const char *name, const ReadOptions *reading, bool whole,
              Map *map);
void map_close(Map *map);

/* If the map comes from a stored index, reads what is left of it. */
bool map_complete(Job *job, Map *map);

static inline int64_t map_rows_read(const Map *map) {
    return map->loading ? map->loader.scan.rows : map->edge_rows;
}

/* "at (x=4, y=7)", as the table names and orders them, or "'mill'". */
LocationText map_shown(Job *job, const Map *map, Point point);

/* Frees something idle that was derived from a map which is itself in use. False if there is none.
 */
bool maps_shrink(Store *store);

#endif
