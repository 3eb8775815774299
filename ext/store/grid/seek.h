/* Whether an index can find cells by their coordinates, and the SQL that makes it do so. */
#ifndef STORE_GRID_SEEK_H
#define STORE_GRID_SEEK_H

#include "store/table/scan.h"

/* In an index, this stands for a coordinate that may be stored as text: z, or else x and y both. */
#define CAST_COLUMN "CAST(\"%w\" AS NUMERIC)"

static inline bool seek_casts(const Axes *axes, int axis) {
    return axis < KIND_PLANE ? !axes->x->numeric || !axes->y->numeric : !axes->z->numeric;
}

/* All zeros is none. */
typedef struct {
    char *index; /* NULL if no index can */
    /* SQL for x, y and z as the index has them: under another collation it would not be used. */
    char *terms[MAX_AXES];
    uint8_t order[MAX_AXES]; /* its axes, which need not include z */
    int axis_count;
    int fixed; /* how many columns of "where" it has too */
} Seek;

/* The best index. It may begin with columns that `where`, the option or NULL, holds fixed. */
Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where);
void seek_free(Seek *seek);

/* A condition for scan_prepare, for mem_free: that a row is the cell (?1, ?2, ?3), or that it lies
 * in the tile with that corner. */
char *seek_condition(Job *job, const Seek *seek, bool tile);

/* How many rows the table would have if it filled the box that the index's lines through one of its
 * rows span. That takes only a few steps in the index, and may be far out either way. */
double seek_estimate_rows(Job *job, const Seek *seek, const Source *source, const Json *where,
                          Point row);

#endif
