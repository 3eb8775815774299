/* The objects that astar_index adds to a database, and the signs that a write may have passed the
 * log by. README.md in this folder describes the formats. */
#ifndef STORE_STORED_SCHEMA_H
#define STORE_STORED_SCHEMA_H

#include "store/table/scan.h"

/* Format 1 is only read. */
enum { STORED_FORMAT = 2 };

/* Each is followed by a table's name; a guard has its number and "_" in between. */
#define PARTS_PREFIX "astar_stored_parts_"
#define TILES_PREFIX "astar_stored_tiles_"
#define GUARD_PREFIX "astar_stored_guard_"
#define SEAL_PREFIX "astar_stored_seal_"

#define SEAL_BODY " AS SELECT 'A trigger made after this view may have missed a write' AS purpose"

/* The format of the table's stored index, or 0 if it has none that can be trusted. */
int stored_tables_format(Job *job, const Source *source);
void stored_tables_create(Job *job, const Source *source);

/* What decides the map that is read from a table, besides the table's rows. */
typedef struct {
    const Source *source;
    const ReadOptions *reading;
    const Costs *costs;          /* or NULL */
    VEC(const Column *) columns; /* that it reads or tests */
    char *text;                  /* the options, with the columns that they resolve to */
    char *definitions;           /* of those columns, which show one that was dropped and added */
} MapKey;

/* `scan` has the map's columns, each role at a fixed place. map_key_free is due even on failure. */
bool map_key_begin(MapKey *map_key, const Scan *scan, const ReadOptions *reading,
                   const Costs *costs);
void map_key_free(MapKey *map_key);

/* False if the host's authorizer has a column read as NULL. If it denies one, the job fails. */
bool map_key_is_visible(Job *job, const MapKey *map_key);

/* A guard is an empty SQL index that names the map's columns. So SQLite refuses to drop one of
 * them, and rewrites the guard if one is renamed. */
bool stored_guard_exists(Job *job, const MapKey *map_key, int format, int64_t guard);

/* The number of a guard for the map, which is made if need be. */
int64_t stored_guard_provide(Job *job, const MapKey *map_key);

#endif
