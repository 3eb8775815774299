/* The map that astar_index stored for some options, and its sets of landmarks. Their heads are read
 * when it is opened, and their tiles as they are wanted. */
#ifndef STORE_STORED_MAP_H
#define STORE_STORED_MAP_H

#include "store/stored/part.h"

/* Tiles that are adjacent along x and have consecutive numbers. */
typedef struct {
    Point corner; /* of the first */
    uint32_t count, first;
} TileRun;

static inline Point run_corner(const TileRun *run, uint32_t number) {
    return (Point){run->corner.x + (int64_t)(number - run->first) * TILE_SIDE, run->corner.y,
                   run->corner.z};
}

/* Each set has its own place in the log, so that it stays of use when the map is written again
 * without it. */
typedef struct {
    struct StoredMap *map;
    StoredPart part;
    uint64_t rules; /* their digest */
    Landmarks head; /* with no metric and no blocks */
} StoredLandmarks;

typedef struct StoredMap {
    Shared shared;
    StoredTables tables;
    StoredPart part;
    uint64_t seed;  /* of its head's checksum */
    uint64_t costs; /* as a MapKey's */
    size_t rows;    /* of the table, when it was last read whole */
    Kind kind;
    int64_t schema_checked; /* the schema's cookie when astar_index last vouched for it */

    Packer graph_head; /* of a graph: the rest of its head, for graph_tiles.c */

    /* Of a grid. */
    double least; /* no cell costs less */
    bool has_stats;
    CostStats stats;   /* of all the stored cells, if has_stats */
    Point block_shape; /* as a CachedMap's */
    LatticeAxis axes[2];
    VEC(TileRun) runs; /* in point_order */
    VEC(StoredLandmarks) landmarks;

    int64_t stamp;
    KeptStatement stamp_query;
    uint64_t stamp_version; /* the source's version at which the stamp was seen, or 0 */
} StoredMap;

/* An empty one, with no part. */
StoredMap *stored_map_new(Job *job, const MapKey *key);

/* NULL, with no error, unless the index's tables, which have that format, hold a sound one. */
StoredMap *stored_map_find(Job *job, const MapKey *key, int format);

/* For a search: the stored map for a call's options, or NULL if none can be trusted. */
StoredMap *stored_map_open(Job *job, const Map *map);

/* Lists the cells of a map from the index that may have changed since a row of the log, sorted.
 * False if they are not all known. */
bool stored_map_edits(Job *job, const Map *map, LogRow since, Changes *cells);

/* Takes NULL. */
size_t stored_map_size(const StoredMap *stored);

/* Each ends a writer by writing the head of its part. */
void stored_map_write_head(PartWriter *writer, StoredMap *stored);
void stored_landmarks_write_head(PartWriter *writer, StoredLandmarks *stored);

/* In grid.c, with the TileSource `from_index`. */

/* The number of the tile at a corner, or NO_TILE. */
#define NO_TILE UINT32_MAX
uint32_t stored_grid_number(const StoredMap *stored, Point corner);

/* Puts the tile at a corner, as it was stored, into a grid that is not the map's own; unless it is
 * missing or damaged. */
void stored_grid_peek(Job *job, const Map *map, Grid *other, Point corner);

/* Appends the tile that has a place, as it would be stored. */
void stored_grid_pack_tile(Job *job, Packer *out, const Map *map, Place place);

/* Writes the tiles that were edited, or all if the map came from its table, and fills in the head.
 */
void stored_grid_write(PartWriter *writer, StoredMap *stored, Map *map);

/* In landmarks.c. */

/* Gives the map the stored landmarks that serve some rules, to be read as they are needed.
 * Returns how many are worth using unasked. It can fail the job. */
int stored_landmarks_offer(Job *job, Map *map, const Scope *scope, const Rules *rules);

/* Writes them, or what has changed if they came from the index. Whether there was anything. */
bool stored_landmarks_write(Job *job, StoredMap *map, Landmarks *landmarks);

/* In graph_tiles.c. */

/* Builds the hierarchy of a graph that was read from its table, writes the tiles, and fills in the
 * head. A graph that has no hierarchy has no tiles. */
void stored_graph_write(PartWriter *writer, StoredMap *stored, Map *map);

/* A Shared. The functions that take one take NULL too. If the graph proves damaged, they fail the
 * job and mark the cached map as broken. */
typedef struct GraphReader GraphReader;

/* Gives an empty graph, which must outlive the result, its hierarchy and room for all the rest.
 * Nothing is read until it is needed. NULL, with no error, if the index has no hierarchy. */
GraphReader *graph_reader_open(Job *job, StoredMap *stored, CachedMap *cached);

/* Reads what names_find needs for a name. */
bool graph_reader_seek(Job *job, GraphReader *reader, const Value *name);

/* Reads everything, and links the hierarchy. */
bool graph_reader_complete(Job *job, GraphReader *reader);

#endif
