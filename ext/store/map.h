/* A source as a grid or a graph that is up to date for one call: cached, patched or newly read. */
#ifndef STORE_MAP_H
#define STORE_MAP_H

#include "index/indexed_world.h"
#include "store/grid/loader.h"
#include "store/grid/seek.h"
#include "store/tracking/change_log.h"

typedef struct Map Map;

/* Where a cached map's contents come from. Each function works on map->cached. Only `open` is
 * required. */
typedef struct {
    /* Makes the world and its codec. It may leave a grid's tiles unread, and then sets the grid's
     * min_cost. It declines if this source cannot serve the map. */
    Attempt (*open)(Job *job, Map *map);
    /* Applies the edits in the change log. False if the map must be read anew. */
    bool (*patch)(Job *job, Map *map);
    /* Fills the unread tile at a corner, and perhaps others. */
    bool (*read_tile)(Job *job, Map *map, Point corner);
    /* Fills every unread tile, and finishes the grid. NULL if the map may be too large for that. */
    bool (*read_rest)(Job *job, Map *map);
} TileSource;

/* A grid's table or view, and its stored index. */
extern const TileSource from_table, from_index;

/* Watches the stamps of stored parts. To write a map or its landmarks changes one. */
typedef struct {
    bool seen; /* the watch has begun, and has a digest of the stamps as they were */
    int64_t digest;
    int64_t part;     /* the one to watch, or 0 for all */
    uint64_t version; /* of the source, when they were last checked; or 0 */
    KeptStatement query;
} StampWatch;

/* The data of a cache entry that holds a map. */
typedef struct {
    Shared shared;
    const TileSource *from;
    uint64_t serial;     /* unique in the connection */
    uint64_t checked_in; /* the id of a scope in which it needs no further check, or 0 */
    bool broken;         /* it serves no further call, as when a tile was left half read */
    IndexedWorld *indexed;
    PointCodec *codec;
    Costs *costs; /* that priced it, or NULL */

    LogCursor cursor;         /* its place in the log of a tracked table */
    uint64_t load_steps;      /* SQLite's instructions in the scan that read it all, or 0 */
    struct StoredMap *stored; /* the index that it came from, or NULL */
    StampWatch stamps;        /* it is read anew if they change */
    Seek seek; /* the table's index on its coordinates; looked for when first needed */
    /* While tiles are unread: how many have been read, and an estimate of all, or 0. */
    double tiles_read, tiles_in_all;
    Point block_shape; /* under "blocks": the greatest width, height and depth of any block read */

    Value value; /* of a map that was passed as one: a copy, to know it again; or NULL bytes */

    int64_t edge_rows;            /* of a graph: how many rows it has */
    struct EdgeTable *edge_table; /* of a graph; held */
} CachedMap;

/* NULL unless the entry holds a map. */
static inline CachedMap *entry_map(const Entry *entry) {
    return entry->key.load ? NULL : entry->data;
}

/* One call's use of a CachedMap. */
struct Map {
    Scope *scope;
    const Binding *binding; /* only during map_open */
    const Source *source;
    const Value *value; /* the map itself, if it is not a table; only during map_open_value */
    const ReadOptions *reading;
    bool needs_all; /* the call will read every tile, so a table is read in one scan */
    Entry *entry;
    Costs *costs;
    CachedMap *cached;
    IndexedWorld *indexed; /* NULL until the map is up to date */
    PointCodec *codec;
    Map *outer_reader; /* the grid's reader, if this call runs inside another */
    int64_t edge_rows; /* read by this call */
    bool loading;      /* `loader` has begun */
    Loader loader;
};

/* Tiles are read as they are reached: from a stored index, or with "min_cost" from the table,
 * unless `needs_all`. The Map must not move, and map_close is due even if this fails. */
bool map_open(Job *job, Scope *scope, const char *name, const ReadOptions *reading, bool needs_all,
              Map *map);
void map_close(Map *map);

/* Whether a source argument is a map itself, and not a name. It can fail the job. */
bool source_is_value(Job *job, Scope *scope, const Value *source);
/* As map_open, for such a source. */
bool map_open_value(Job *job, Scope *scope, const Value *source, const ReadOptions *reading,
                    Map *map);

/* Frees something idle that was derived from a map which is in use. False if there is nothing. */
bool maps_shrink(Store *store);

static inline Grid *map_grid(const Map *map) {
    return &map->cached->indexed->world.grid;
}

/* Reads all unread tiles, if the map's source allows that. */
static inline bool map_complete(Job *job, Map *map) {
    return grid_read_rest(job, map_grid(map));
}

/* The box of cells that a result in the form of an array covers. It may be empty. */
bool map_array_box(Job *job, Map *map, Box *box);

static inline int64_t map_rows_read(const Map *map) {
    return map->loading ? map->loader.scan.rows : map->edge_rows;
}

/* "at (x=4, y=7)", as the table names and orders them, or "'mill'". */
LocationText map_shown(Job *job, const Map *map, Point point);

/* For tile sources. */

/* This call's loader, which begins on first use. NULL if the job has failed. */
Loader *map_loader(Job *job, Map *map);

/* Gives map->cached an empty grid and its codec. If `lazy`, new tiles start as unread. */
bool map_begin_grid(Job *job, Map *map, bool lazy);

/* These read the table once the loader has begun. The first scans, by cached->seek, the rows with
 * these coordinates, or with `tile` those of the tile with this corner. The second fills a box of a
 * grid, which is one tile unless the rows are blocks. */
bool table_seek(Job *job, Map *map, Point point, bool tile);
bool table_read_box(Job *job, Map *map, Grid *grid, Box box);

/* The `patch` of a table and of its index: it reads the changed cells again from the table. */
bool patch_from_log(Job *job, Map *map);

#endif
