/* The sources of a grid's tiles. Each is defined in the file of its name. */
#ifndef STORE_GRID_TILE_SOURCES_H
#define STORE_GRID_TILE_SOURCES_H

#include "store/map.h"

/* A table or view: read in one scan, or under "min_cost" a tile at a time. */
extern const TileSource from_table;

/* The table's stored index, a tile at a time. */
extern const TileSource from_index;

/* A map that is passed as a value, all at once. */
extern const TileSource from_value;

/* The `patch` of a table and of its index: it reads the changed cells again from the table. */
bool patch_from_log(Job *job, Map *map);

#endif
