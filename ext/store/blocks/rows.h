/* Putting blocks in a grid: those in the rows of a table, under the option "blocks", or a map that
 * is passed as a value. */
#ifndef STORE_BLOCKS_ROWS_H
#define STORE_BLOCKS_ROWS_H

#include "store/grid/loader.h"

/* A loader's scan.row, for a table of blocks. */
bool block_row_put(Scan *scan, sqlite3_value **row);

/* Stands in for the table of a map that is a value. Its columns are x, y, z and value. */
extern const Source value_source;

/* The loader must be for value_source. */
bool block_value_put(Loader *loader, const Value *value);

/* Prices those cells of a placed block that lie in loader->clip, and puts them in loader->grid,
 * passing over the tiles of a lazy grid that have been read. `heights` is NULL, or a block in the
 * same place. */
bool block_put(Loader *loader, const Block *block, const Block *heights);

/* Refuses a grid of 0 and one other number, unless the options "costs" or "walls" say what is
 * meant. */
bool block_check_mask(Job *job, const ReadOptions *reading, const Grid *grid, const char *name);

#endif
