/* The map that astar_index stored for some options: its head, and its tiles as they are wanted. */
#ifndef STORE_STORED_MAP_H
#define STORE_STORED_MAP_H

#include "index/landmarks/landmarks.h"
#include "store/grid/loader.h"
#include "store/stored/part.h"
#include "store/stored/schema.h"
#include "store/stored/tile.h"

/* Tiles that are adjacent along x and have consecutive numbers. */
typedef struct {
    Point corner; /* of the first */
    uint32_t count, first;
} TileRun;

typedef struct {
    struct StoredMap *map;
    StoredPart part;
    uint64_t rules; /* their digest */
    uint8_t header[LANDMARK_HEADER_SIZE];
} StoredLandmarks;

typedef struct StoredMap {
    Shared shared;
    StoredTables tables;
    StoredPart part;
    uint64_t seed;  /* of its head's checksum */
    uint64_t costs; /* their digest */
    size_t rows;    /* of the table, when it was last read whole */
    Kind kind;
    int64_t schema_checked; /* the schema's cookie when astar_index last vouched for it */

    Packer graph_head; /* of a graph: what stored_graph_write left in the writer */

    /* Of a grid. */
    double least; /* no cell costs less */
    bool has_heights, spaced, has_stats;
    CostStats stats;   /* of all the stored cells, if has_stats */
    Point block_shape; /* as a CachedMap's */
    LatticeAxis axes[2];
    VEC(TileRun) runs; /* in point_order */
    VEC(StoredLandmarks) landmarks;

    int64_t stamp;
    KeptStatement stamp_query;
    uint64_t checked; /* the source's version at which the stamp was seen, or 0 */
} StoredMap;

/* An empty one, with no part. */
StoredMap *stored_map_new(Job *job, const MapKey *map_key);

/* NULL, with no error, unless the index's tables, which have that format, hold a sound one. */
StoredMap *stored_map_find(Job *job, const MapKey *map_key, int format);

/* For a search: the stored map of the scan's columns, or NULL if none can be trusted. */
StoredMap *stored_map_open_scan(const Scan *scan, const ReadOptions *reading, const Costs *costs);

static inline StoredMap *stored_map_open(Job *job, const Loader *loader) {
    return job_ok(job) ? stored_map_open_scan(&loader->scan, loader->reading, loader->costs) : NULL;
}

/* False once astar_index has rewritten it, or a rollback has taken it back. */
bool stored_map_is_current(Job *job, StoredMap *stored, const Scope *scope, const Binding *binding);

/* The number of the tile at a corner, or NO_TILE. */
#define NO_TILE UINT32_MAX
uint32_t stored_map_number(const StoredMap *stored, Point corner);

static inline Point run_corner(const TileRun *run, uint32_t number) {
    return (Point){run->corner.x + (int64_t)(number - run->first) * TILE_SIDE, run->corner.y,
                   run->corner.z};
}

/* Fills the unread tile at a corner; or all of them, and finishes the grid. False, with no error,
 * if a tile is damaged. */
bool stored_map_read_tile(Job *job, StoredMap *stored, Grid *grid, PointCodec *codec, Point corner);
bool stored_map_read_rest(Job *job, StoredMap *stored, Grid *grid, PointCodec *codec);

/* The tile at a corner, as it was stored. False if there is none, or it is damaged. */
bool stored_map_peek(Job *job, StoredMap *stored, Point corner, StoredTile *tile);

/* Appends the head; for a graph, only what comes before its own bytes. */
void stored_map_pack_head(Job *job, Packer *head, const StoredMap *stored);

/* The seed of the head of its landmarks for some rules. */
static inline uint64_t stored_landmarks_seed(const StoredMap *stored, uint64_t rules) {
    return stored->part.salt ^ rules;
}

/* Takes NULL. */
size_t stored_map_size(const StoredMap *stored);

#endif
