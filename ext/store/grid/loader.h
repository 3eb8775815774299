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
    bool met_repeat;  /* it failed because a cell came twice, perhaps on several floors */
    Grid *grid;
    sqlite3_stmt *tile_query;
    Edit *edit;
    size_t tile_limit; /* 0, or where loader_try_rest gives up; likewise row_limit */
    int64_t row_limit;

    /* For blocks; see store/blocks/rows.h. */
    bool (*put_row)(Scan *scan, sqlite3_value **values); /* a row's cells, into `grid` */
    Box rows;             /* the coordinates of the rows that a scan wants */
    Box clip;             /* only these are put */
    Point *largest_block; /* NULL, or raised to the shape of each block that is read */
    struct PriceMemo *memo;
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

/* These three need an index in loader->seek. `map` is the serial of the cached map. */
bool loader_read_tile(Loader *loader, Grid *grid, Point corner);
/* Fills in the cost and height at the edit's point. */
bool loader_read_cell(Loader *loader, uint64_t map, Edit *edit);
/* Calls scan.row for each row with these coordinates. */
bool loader_seek_row(Loader *loader, uint64_t map, Point coordinates);

/* Each calls scan.row for at least the rows in the window, or in a box of their coordinates. */
bool loader_scan_all(Loader *loader);
bool loader_scan_box(Loader *loader, Box rows);

/* The coordinates of the rows that may have some of these cells. Blocks with no "size" are at most
 * `largest`, or if that is NULL of any size. */
Box loader_rows_meeting(const Loader *loader, Box cells, const Point *largest);

/* Once every row has been put: applies "missing", and finishes the grid. */
bool loader_finish(Loader *loader, Grid *grid);

/* What rows and blocks check alike. `cost` is what costs_price gave. */
bool loader_take_height(const Loader *loader, const Value *height, Edit *cell);
bool loader_refuse_cost(const Loader *loader, const Value *value, double cost, Point point);
bool loader_refuse_repeat(Loader *loader, Point point);
LocationText loader_shown(const Loader *loader, Point point);

#endif
