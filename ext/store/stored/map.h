/* The stored index: a map that astar_index wrote for some options, and its sets of landmarks. Their
 * heads are read when it is opened, and their tiles as they are wanted. README.md in this folder
 * describes the formats. */
#ifndef STORE_STORED_MAP_H
#define STORE_STORED_MAP_H

#include "base/packing.h"
#include "store/map.h"
#include "store/tracking/upkeep.h"

/* Format 1 is only read. */
enum { STORED_FORMAT = 2 };

/* A part's rowid is the high half of those of its tiles. */
enum { MAX_PART_ID = INT32_MAX };

/* A part is a map, or one set of landmarks for a map. It has a row with its head, and a row for
 * each tile. Both end in a checksum, whose seed says where they belong. */
typedef struct {
    struct StoredMap *map;
    int64_t id;
    uint64_t seed;       /* of its head's checksum */
    uint64_t salt;       /* random, so that no other part's tile passes for one of its own */
    LogRow position;     /* the end of the log when it was written */
    uint32_t tile_count; /* they are numbered from 0 */
} StoredPart;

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
    StoredPart part;
    uint64_t rules; /* their digest */
    Landmarks head; /* with no metric and no blocks */
} StoredLandmarks;

typedef struct StoredMap {
    Shared shared;
    Source *source; /* held */
    KeptStatement tiles_query;

    /* What decides the map, besides the table's rows. */
    Kind kind;
    char *key;                   /* the options, with the columns that they resolve to */
    VEC(const Column *) columns; /* that it reads or tests; valid only in the call that opened it */
    char *definitions;           /* of those columns, which show one that was dropped and added */
    uint64_t costs;              /* the digest of the option "costs", or 0 */
    bool hidden;                 /* the host's authorizer has one of those columns read as NULL */

    StoredPart part;
    int64_t guard;
    int64_t schema_checked; /* the schema's cookie when astar_index last found it right */
    int64_t stamp;          /* its digest, for a StampWatch */
    size_t rows;            /* of the table, when it was last read whole */

    Packer graph_head; /* of a graph: the rest of its head, for graph.c */

    /* Of a grid. */
    double least; /* no cell costs less */
    bool has_stats;
    CostStats stats;   /* of all the stored cells, if has_stats */
    Point block_shape; /* as a CachedMap's */
    LatticeAxis axes[2];
    VEC(TileRun) runs; /* in point_order */
    VEC(StoredLandmarks) landmarks;
} StoredMap;

/* In open.c. */

/* With its key, and no part. Only the map's store, source, options and costs are read. */
StoredMap *stored_map_new(Job *job, const Map *map);

/* Reads the heads. False, with no error, unless the index's tables hold a sound map for the key. */
bool stored_map_find(Job *job, StoredMap *stored, int format);

/* For a search: the stored map for a call's options, or NULL if none can be trusted. */
StoredMap *stored_map_open(Job *job, const Map *map);

/* False once astar_index has written again the parts that map->cached watches, or a rollback has
 * taken them back. If the watch has not begun, this begins it. */
bool map_check_stamps(Job *job, const Map *map);

/* Lists the cells of a map from the index that may have changed since a row of the log, sorted.
 * False if they are not all known. */
bool stored_map_edits(Job *job, const Map *map, LogRow since, Changes *cells);

/* Takes NULL. */
size_t stored_map_size(const StoredMap *stored);

/* Each describes the head of a part, to pack it or unpack it. A graph's goes on with
 * `graph_head`. */
void stored_map_transfer(Transfer *head, StoredMap *stored, int format);
void stored_landmarks_transfer(Transfer *head, StoredLandmarks *stored);

/* In schema.c. */

/* The format of the table's stored index, or 0 if it has none that can be trusted. */
int stored_tables_format(Job *job, const Source *source);
/* Leaves the table with an index of STORED_FORMAT that can be trusted, if only an empty one. */
void stored_tables_provide(Upkeep *upkeep, const Source *source);

/* A guard is an empty SQL index that names the map's columns. So SQLite refuses to drop one of
 * them, and rewrites the guard if one is renamed. The second finds or makes one. */
bool stored_guard_exists(Job *job, const StoredMap *stored, int format);
void stored_guard_provide(Job *job, StoredMap *stored);

/* Records that the map is right for the schema as it is now, with a sample of the table's rows. */
void stored_map_mark_checked(Job *job, const StoredMap *stored);
/* Whether more of a sample's rows have changed than the log explains. */
bool sample_is_outdated(Job *job, const StoredMap *stored, Unpacker sample);

/* In part.c. */

/* The bytes of a head or a tile in a query's row, which are bad if their checksum is wrong. */
Unpacker column_unpack(Job *job, sqlite3_stmt *query, int column, uint64_t seed);

/* Reads a part's tiles in the order of their numbers. */
typedef struct {
    Job *job;
    const StoredPart *part;
    uint32_t next;
    sqlite3_stmt *query;
    Unpacker in; /* the bytes of the tile that was read last */
} TileReader;

TileReader tile_reader_at(Job *job, const StoredPart *part, uint32_t first);
/* False, with no error, if the tile is missing or its checksum is wrong. */
bool tile_reader_next(TileReader *tiles);
#define AUTO_TILES ON_EXIT(tile_reader_end)
void tile_reader_end(const TileReader *tiles);

/* Deletes the parts for which some SQL is true, with those that belong to them. */
void parts_delete(Job *job, const Source *source, const char *format, ...);

/* Gives a part a new row, in place of any that has its key. It then has no tiles, and is damaged
 * until its head is written. */
void part_create(Job *job, StoredPart *part, const char *key);

/* Fill in the first two. */
typedef struct {
    Job *job;
    StoredPart *part;
    Packer bytes; /* of the next tile, or of the head, for the caller to fill */
    sqlite3_stmt *statement;
} PartWriter;

/* Each of these seals and writes `bytes`, and leaves it empty. The second is always due, and ends
 * the writer. It changes the map's stamp, which tells those who are reading it. */
void part_write_tile(PartWriter *writer, uint32_t number);
void part_write_head(PartWriter *writer);

/* In grid.c, with the TileSource `from_index`. */

/* The number of the tile at a corner, or NO_TILE. */
#define NO_TILE UINT32_MAX
uint32_t stored_grid_number(const StoredMap *stored, Point corner);

/* Whether max_memory has room for all its tiles, and all that is derived from them. */
static inline bool stored_grid_fits(const Job *job, const StoredMap *stored) {
    enum { TILE_BUDGET_BYTES = 64 * TILE_CELLS };
    return (uint64_t)stored->part.tile_count * TILE_BUDGET_BYTES <= job->memory->limit;
}

/* Puts the tile at a corner, as it was stored, into the map's grid or another. False, with no
 * error, if it is damaged. */
bool stored_grid_read(Job *job, const Map *map, Grid *grid, Point corner);

/* Appends the tile that has a place, as it would be stored. */
void stored_grid_pack_tile(Job *job, Packer *out, const Map *map, Place place);

/* Writes the edited tiles, or all if the map came from its table, and fills in the head. */
void stored_grid_write(PartWriter *writer, StoredMap *stored, Map *map);

/* In landmarks.c. */

/* Gives the map the stored landmarks that serve some rules, to be read as they are needed.
 * Returns how many are worth using unasked. It can fail the job. */
int stored_landmarks_attach(Job *job, Map *map, const Rules *rules);

/* Writes them, or what has changed if they came from the index. Whether there was anything. */
bool stored_landmarks_write(Job *job, StoredMap *map, Landmarks *landmarks);

/* In graph.c, with the TileSource `from_edge_index`. */

/* Builds the hierarchy of a graph that was read from its table, writes the tiles, and fills in the
 * head. A graph that has no hierarchy has no tiles. */
void stored_graph_write(PartWriter *writer, StoredMap *stored, Map *map);

/* Reads what is left of a graph that came from the index, and links its hierarchy. If it is
 * damaged, that fails the job and marks the map as broken. */
bool stored_graph_complete(Job *job, CachedMap *cached);

/* In indexing.c: astar_index. */

/* Whether options that name no floor must yet mean a map with floors. It can fail the job. */
bool indexing_finds_floors(const Upkeep *upkeep, const ReadOptions *plane);

/* Tracks the table, and leaves what is stored for the options either right in every byte, or
 * deleted. Gives that, held; or NULL. */
StoredMap *indexing_prepare(Upkeep *upkeep, const ReadOptions *reading);

/* Writes what the index lacks of a map, opened in a scope for indexing. `landmarks` may be NULL. */
void indexing_write(Upkeep *upkeep, StoredMap *stored, Map *map, Landmarks *landmarks);

#endif
