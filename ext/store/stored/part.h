/* A part of a stored index is a map, or one set of landmarks for a map. It has a row with its head,
 * and a row for each tile. Both end in a checksum, which also says where they belong. */
#ifndef STORE_STORED_PART_H
#define STORE_STORED_PART_H

#include "store/stored/schema.h"

/* The index's tables for one source. It must not move. */
typedef struct {
    Source *source; /* held */
    KeptStatement tiles_query;
} StoredTables;

typedef struct {
    StoredTables *tables;
    int64_t id;
    uint64_t salt;       /* random, so that no other part's tile passes for one of its own */
    LogRow position;     /* the end of the log when it was written */
    uint32_t tile_count; /* they are numbered from 0 */
} StoredPart;

/* The fields that begin every head. */
void part_transfer(Transfer *head, StoredPart *part);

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

bool part_is_intact(Job *job, const StoredPart *part);

/* A new part of a map, or with `map` 0 a new map. It has no tiles, and is damaged until its head is
 * written. */
StoredPart part_create(Job *job, StoredTables *tables, int64_t map, const char *key, int64_t guard,
                       const char *definitions);

/* Deletes the parts for which some SQL is true, with those that belong to them. */
void parts_delete(Job *job, const Source *source, const char *format, ...);

/* Fill in the first two. */
typedef struct {
    Job *job;
    StoredPart *part;
    Packer bytes; /* of the next tile, or of the head, for the caller to fill */
    sqlite3_stmt *statement;
} PartWriter;

/* Each of these seals and writes `bytes`, and leaves it empty. The second is always due, and ends
 * the writer. It changes the stamp of the map `map`, which tells those who are reading it. */
void part_write_tile(PartWriter *writer, uint32_t number);
void part_write_head(PartWriter *writer, int64_t map, uint64_t seed);

#endif
