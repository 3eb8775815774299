/* From a source's rows to a grid's cells: all at once, a tile at a time, or one by one. */
#ifndef STORE_GRID_LOADER_H
#define STORE_GRID_LOADER_H

#include "index/indexed_world.h"
#include "store/grid/seek.h"
#include "store/table/scan.h"
#include "store/tracking/log_cursor.h"

typedef VEC(Edit) Edits;

/* It lasts for one call. */
typedef struct {
    Scan scan;
    const ReadOptions *reading;
    const Costs *costs; /* or NULL */
    Axes axes;
    PointCodec *codec; /* set by the caller before anything is read, as is `seek` */
    const Seek *seek;
    double least;     /* the option "min_cost", or 0 */
    bool plain_costs; /* no option prices the cost column */
    bool plain_rows;  /* and a row is just a cell's own x and y, and its cost */
    bool met_repeat;  /* it failed because two rows are one cell */
    Grid *grid;
    sqlite3_stmt *tile_query;
    Edit *edit;
    size_t tile_limit; /* 0, or where loader_try_rest gives up; likewise row_limit */
    int64_t row_limit;
} Loader;

/* Finds the columns. loader_end is due even if this fails. */
bool loader_begin(Loader *loader, Job *job, Store *store, const Source *source,
                  const ReadOptions *reading, const Costs *costs);
void loader_end(Loader *loader);

static inline bool loader_is_over_limit(const Loader *loader) {
    return loader->tile_limit && (loader->grid->tiles.count > loader->tile_limit ||
                                  loader->scan.rows > loader->row_limit);
}

/* Fills a new grid, or every unread tile of a lazy one, and finishes the grid. */
bool loader_read_all(Loader *loader, Grid *grid);

/* The same, but it declines, leaving the tiles unread, at a bad row or after `most_tiles`. */
Attempt loader_try_rest(Loader *loader, Grid *grid, size_t most_tiles);

/* These two need an index in loader->seek. */
bool loader_read_tile(Loader *loader, Grid *grid, Point corner);
/* Fills in the cost and height at the edit's point. `map` is the serial of the cached map. False,
 * with no error, if an outer call is in the middle of such a read. */
bool loader_read_cell(Loader *loader, uint64_t map, Edit *edit);

#endif
