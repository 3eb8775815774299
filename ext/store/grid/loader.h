/* From a source's rows to a grid's cells: all at once, a tile at a time, or one by one. */
#ifndef STORE_GRID_LOADER_H
#define STORE_GRID_LOADER_H

#include "index/indexed_world.h"
#include "store/grid/seek.h"
#include "store/table/scan.h"
#include "store/tracking/log_cursor.h"

/* It lasts for one call. */
typedef struct {
    Scan scan;
    const ReadOptions *reading;
    const Costs *costs; /* or NULL */
    Axes axes;
    PointCodec *codec; /* set by the caller, before anything is read */
    const Seek *seek;
    double least;    /* no cell may cost less */
    bool plain;      /* a cost is the number in the column */
    bool usual;      /* and a row has just that, and an x and a y that are the cell's own */
    bool met_repeat; /* it failed since two rows are one cell */
    Grid *grid;
    sqlite3_stmt *tile_query;
    Edit *edit;
    size_t tile_limit; /* for loader_read_rest */
    int64_t row_limit;
} Loader;

/* Finds the columns. loader_end is due even if this fails. */
bool loader_begin(Loader *loader, Job *job, Store *store, const Source *source,
                  const ReadOptions *reading, const Costs *costs);
void loader_end(Loader *loader);

bool loader_read_all(Loader *loader, Grid *grid);

/* Fills every unread tile, and finishes the grid. If the table proves to have more than so many
 * tiles' worth, or a row is in error, it leaves them unread, and gives false with no error. */
bool loader_read_rest(Loader *loader, Grid *grid, size_t most_tiles);

/* The same, however many there are. A row in error is an error. */
bool loader_fill_unread(Loader *loader, Grid *grid);

/* These two need loader->seek. */
bool loader_read_tile(Loader *loader, Grid *grid, Point corner);
/* Fills in the cost and height at each edit's point. False, with no error, once the bookmark finds
 * it cheaper to read the whole map, which has `rows`. `map` is a number that no other map has. */
bool loader_read_edits(Loader *loader, uint64_t map, LogCursor *mark, size_t rows, Edit *edits,
                       size_t count);

#endif
