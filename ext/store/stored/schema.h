/* The objects that astar_index adds to a database, and the signs that a write may have passed the
 * log by. README.md in this folder describes the formats. */
#ifndef STORE_STORED_SCHEMA_H
#define STORE_STORED_SCHEMA_H

#include "base/packing.h"
#include "store/map.h"
#include "store/tracking/sql_schema.h"

/* Format 1 is only read. */
enum { STORED_FORMAT = 2 };

#define SEAL_BODY " AS SELECT 'A trigger made after this view may have missed a write' AS purpose"

/* The format of the table's stored index, or 0 if it has none that can be trusted. */
int stored_tables_format(Job *job, const Source *source);
void stored_tables_create(Job *job, const Source *source);

/* What decides the map that is read from a table, besides the table's rows. */
typedef struct {
    const Source *source;
    const ReadOptions *reading;
    uint64_t costs;              /* the digest of the option "costs", or 0 */
    VEC(const Column *) columns; /* that it reads or tests */
    char *text;                  /* the options, with the columns that they resolve to */
    char *definitions;           /* of those columns, which show one that was dropped and added */
    bool hidden;                 /* the host's authorizer has one of them read as NULL */
} MapKey;

/* Only the map's store, source, options and costs are read. It can fail the job. */
MapKey map_key_of(Job *job, const Map *map);
void map_key_free(MapKey *key);

/* A guard is an empty SQL index that names the map's columns. So SQLite refuses to drop one of
 * them, and rewrites the guard if one is renamed. */
bool stored_guard_exists(Job *job, const MapKey *key, int format, int64_t guard);

/* The number of a guard for the map, which is made if need be. */
int64_t stored_guard_provide(Job *job, const MapKey *key);

/* A sample of the table's rows, as the map's columns have them now, for mem_free. */
Packer sample_take(Job *job, const MapKey *key);

/* Whether more of a sample's rows have changed than the log explains after its row `seq`. */
bool sample_is_outdated(Job *job, const MapKey *key, Unpacker sample, int64_t seq);

#endif
