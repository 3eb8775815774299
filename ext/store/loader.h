/* From a source's rows to a grid's cells: all at once, a block at a time, or one by one. */
#ifndef STORE_LOADER_H
#define STORE_LOADER_H

#include "search/terrain.h"
#include "store/bookmark.h"
#include "store/scan.h"
#include "store/seek.h"

/* It lasts for one call. */
typedef struct {
    Scan scan;
    const Reading *reading;
    const Costs *costs; /* or NULL */
    Axes axes;
    const Seek *seek;
    double least; /* no cell may cost less */
    Grid *grid;
    sqlite3_stmt *block_query;
    Edit *edit;
} Loader;

/* Finds the columns. loader_end is due even if this fails. */
bool loader_begin(Loader *loader, Job *job, Store *store, const Source *source,
                  const Reading *reading, const Costs *costs);
void loader_end(Loader *loader);

bool loader_read_all(Loader *loader, Grid *grid);

/* These two need loader->seek. */
bool loader_read_block(Loader *loader, Grid *grid, Box block);
/* Fills in the cost and height at each edit's point. False, with no error, once the bookmark finds
 * it cheaper to read the whole map, which has `rows`. */
bool loader_read_edits(Loader *loader, Bookmark *mark, size_t rows, Edit *edits, size_t count);

#endif
