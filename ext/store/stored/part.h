/* A part of a stored index is a map, or one set of landmarks for a map. It has a row with its head,
 * and a row for each tile. Both end in a checksum, which also says where they belong. */
#ifndef STORE_STORED_PART_H
#define STORE_STORED_PART_H

#include "base/packing.h"
#include "store/tracking/change_log.h"

typedef struct {
    int64_t id;
    uint64_t salt;       /* random, so that no other part's tile passes for one of its own */
    LogRow position;     /* the end of the log when it was written */
    uint32_t tile_count; /* they are numbered from 0 */
} StoredPart;

/* Reads the fields that begin every head. `id` and `head` are columns of the query's row. */
Unpacker part_unpack(Job *job, StoredPart *part, sqlite3_stmt *query, int id, int head,
                     uint64_t seed);
void part_pack(Job *job, Packer *head, const StoredPart *part);

/* The tables of one source, as they are read. It must not move. */
typedef struct {
    Source *source; /* held */
    KeptStatement tiles_query;
} StoredTables;

/* Gives false if the tile's bytes, which it should read to their end, make no sense. */
typedef bool TileReader(Job *job, void *context, uint32_t number, Unpacker *in);

/* False, with no error, if one of the tiles is missing or damaged. With no `read`, only their
 * checksums are tested. */
bool part_read(Job *job, StoredTables *tables, const StoredPart *part, uint32_t first,
               uint32_t count, TileReader *read, void *context);

static inline bool part_is_intact(Job *job, StoredTables *tables, const StoredPart *part) {
    return part_read(job, tables, part, 0, part->tile_count, NULL, NULL);
}

/* A new part of a map, or with `map` 0 a new map. It has no tiles, and is damaged until its head is
 * written. */
StoredPart part_create(Job *job, const Source *source, int64_t map, const char *key, int64_t guard,
                       const char *definitions);

/* Deletes the parts for which some SQL is true, with those that belong to them. */
void parts_delete(Job *job, const Source *source, const char *format, ...);

typedef struct {
    Job *job;
    const Source *source;
    StoredPart *part;
    Packer bytes; /* of the next tile, or of the head, for the caller to fill */
    sqlite3_stmt *statement;
} PartWriter;

/* Fill in the first three. Each of these seals and writes `bytes`, and leaves it empty. */
void part_write_tile(PartWriter *writer, uint32_t number);
/* It is always due, and ends the writer. The map's stamp changes, which tells those who read it. */
void part_write_head(PartWriter *writer, int64_t map, uint64_t seed);

#endif
