/* Whether an index can find cells by their coordinates, and the SQL that makes it do so. */
#ifndef STORE_SEEK_H
#define STORE_SEEK_H

#include "store/reading.h"

/* Before a table's name, that of the index that astar_track adds where there is none. */
#define INDEX_PREFIX "astar_index_"

typedef struct {
    bool possible;
    bool y_first;
    bool cast; /* the index is our own, on coordinates that may be stored as text */
} Seek;

/* The index may begin with columns that `where`, the option or NULL, holds fixed. */
Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where);

/* A condition for scan_prepare, for mem_free: that a row is the cell (?1, ?2), or that it lies in
 * the block from there to (?3, ?4). */
char *seek_condition(Job *job, const Seek *seek, const Axes *axes, bool block);

#endif
