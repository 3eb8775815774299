/* Finding blocks: in the rows of a table, under the option "blocks", or as a map passed by value.
 */
#ifndef STORE_BLOCKS_ROWS_H
#define STORE_BLOCKS_ROWS_H

#include "store/blocks/put.h"

/* Stands in for the table of a map that is a value. Its columns are x, y, z and value. */
extern const Source value_source;

/* Decodes and places a map that is a value. *clip gets the cells that the options keep. The loader
 * is for value_source. block_free is due even if this fails. */
bool block_of_value(Loader *loader, const Value *value, Block *block, Box *clip);

/* Reads a scanned row's coordinates, and gives its block's first cell. */
PointResult block_row_origin(Loader *loader, sqlite3_value **row, Point *origin);

/* Decodes and places one of the row's blocks. block_free is due even if this fails. */
bool block_of_row(Loader *loader, sqlite3_value **row, const Value *value, Point origin,
                  Block *block);

/* A Scan's `row`: puts the cells of the row's block that lie in loader->clip in loader->grid. */
bool block_row_put(Scan *scan, sqlite3_value **row);

/* The cells that a block with these coordinates may cover. */
Box block_row_box(const ReadOptions *reading, Point coordinates, Point largest);

/* Puts the cells of a box in loader->grid, reading only the blocks that may meet it. `map` is as
 * for loader_read_cell. */
bool block_rows_read(Loader *loader, uint64_t map, Grid *grid, Box box);

#endif
