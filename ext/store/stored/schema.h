/* The tables and triggers that astar_index adds to a database, and what of them can be trusted.
 * ext/store/stored/README.md describes the format. */
#ifndef STORE_STORED_SCHEMA_H
#define STORE_STORED_SCHEMA_H

#include "store/grid/loader.h"

enum { STORED_FORMAT = 1 };

/* Each stands before a table's name; a guard's number and "_" come between. */
#define PARTS_PREFIX "astar_stored_parts_"
#define TILES_PREFIX "astar_stored_tiles_"
#define GUARD_PREFIX "astar_stored_guard_"

/* What follows "CREATE TABLE name" for those two. */
#define PARTS_COLUMNS "(id INTEGER PRIMARY KEY, format, map, key, guard, stamp, head)"
#define TILES_COLUMNS "(id INTEGER PRIMARY KEY, bytes)"

/* What decides the cells that a loader reads, besides the table's rows and a table of costs. */
typedef struct {
    const Source *source;
    char *text;    /* the options, with the columns that they come to */
    char *columns; /* as a guard lists them */
} MapKey;

/* map_key_free is due even if this fails. */
bool map_key_begin(MapKey *map_key, const Loader *loader);
void map_key_free(MapKey *map_key);

/* False if the host's authorizer has a column read as NULL. If it denies one, the job fails. */
bool map_key_is_visible(Job *job, const MapKey *map_key);

/* Whether both tables are there, and were made for this very table and not one that it replaced. */
bool stored_tables_stand(Job *job, const Source *source);
void stored_tables_create(Job *job, const Source *source);

/* A guard is a trigger that does nothing but name the columns. So SQLite refuses to drop one, and
 * rewrites the guard if one is renamed. */
bool stored_guard_stands(Job *job, const MapKey *map_key, int64_t guard);

/* The number of a guard that stands, which is made if need be. */
int64_t stored_guard_provide(Job *job, const MapKey *map_key);

#endif
