/* From a source's rows to a grid's cells. */
#ifndef STORE_GRID_LOADER_H
#define STORE_GRID_LOADER_H

#include "index/indexed_world.h"
#include "store/table/scan.h"

/* It lasts for one call. Its scan's columns are the axes, the cost, and perhaps the height. */
typedef struct Loader {
    Scan scan;
    const ReadOptions *reading;
    const Costs *costs; /* or NULL */
    Axes axes;
    PointCodec *codec; /* set by the caller before anything is read */
    bool plain_costs;  /* no option prices the cost column */
    bool met_repeat;   /* it failed because a cell came twice, perhaps on several floors */
    Grid *grid;
    Edit *edit;        /* NULL, or what gets the one cell that a scan finds, in place of `grid` */
    size_t tile_limit; /* 0, or where a scan gives up, with no error; likewise row_limit */
    int64_t row_limit;
    sqlite3_stmt *tile_query; /* once it has been prepared */

    /* For blocks; see store/blocks/rows.h. */
    Box rows;             /* the coordinates of the rows that a scan wants */
    Box clip;             /* only these cells are put */
    Point *largest_block; /* NULL, or raised to the shape of each block that is read */
    struct BlockWriter *writer;
    /* NULL, or what gets each placed block unpriced, in place of `grid`. It may take the block
     * over. */
    bool (*take_block)(struct Loader *loader, Block *block, const Value *from);
} Loader;

/* Finds the columns. scan.row is for rows of one cell. loader_end is due even if this fails. */
bool loader_begin(Loader *loader, Job *job, const Source *source, const ReadOptions *reading,
                  const Costs *costs);
void loader_end(Loader *loader);

static inline bool loader_is_over_limit(const Loader *loader) {
    return loader->tile_limit && (loader->grid->tiles.count > loader->tile_limit ||
                                  loader->scan.rows > loader->row_limit);
}

/* Fills a new grid, or every unread tile of a lazy one, and finishes the grid. */
bool loader_read_all(Loader *loader, Grid *grid);

/* Each calls scan.row for at least the rows in the window, or in a box of their coordinates. */
bool loader_scan_all(Loader *loader);
bool loader_scan_box(Loader *loader, Box rows);

/* Under "missing", gives that cost to the window's absent cells in a box. */
bool loader_fill_missing(Loader *loader, Box box);

/* Fails if the tile already has a cell of the part. */
bool loader_check_absent(Loader *loader, const Tile *tile, Box part);

/* What rows and blocks check alike. `cost` is what costs_price gave. */
bool loader_check_height(const Loader *loader, const Value *height, Point point);
bool loader_refuse_cost(const Loader *loader, const Value *value, double cost, Point point);
LocationText loader_shown(const Loader *loader, Point point);

/* The cells of the option "window", with no bound on an axis that it leaves out. Under "spacing",
 * every row must have been read. */
Box window_cells(const ReadOptions *reading, PointCodec *codec);

/* Turns a row's coordinates into its first cell. False, having saturated, if that overflows. */
bool row_origin(const ReadOptions *reading, Point *at);

/* The cells that a row with these coordinates may cover, and the coordinates of the rows that may
 * have some of these cells. Blocks with no "size" are at most `largest`, which is NULL if that is
 * unknown. */
Box cells_of_row(const ReadOptions *reading, Point coordinates, Point largest);
Box rows_of_cells(const ReadOptions *reading, Box cells, const Point *largest);

#endif
