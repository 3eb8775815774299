/* Whether an index can find cells by their coordinates, and the SQL that makes it do so. */
#ifndef STORE_GRID_SEEK_H
#define STORE_GRID_SEEK_H

#include "store/table/read_options.h"

/* In an index, this stands for a coordinate that may be stored as text: z, or else x and y both. */
#define CAST_COLUMN "CAST(\"%w\" AS NUMERIC)"

static inline bool seek_casts(const Axes *axes, int axis) {
    return axis < KIND_PLANE ? !axes->x->numeric || !axes->y->numeric : !axes->z->numeric;
}

/* All zeros is none. */
typedef struct {
    char *index; /* NULL if no index can */
    /* The index's, of x, y and z: under any other, it would not be used. It need not have z. */
    char *collations[MAX_AXES];
    uint8_t order[MAX_AXES]; /* its axes */
    int axis_count;
    bool cast;    /* it has x and y as CAST_COLUMN */
    size_t fixed; /* how many columns of "where" it has too */
} Seek;

/* The best index. It may begin with columns that `where`, the option or NULL, holds fixed. */
Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where);
void seek_free(Seek *seek);

/* A condition for scan_prepare, for mem_free: that a row is the cell (?1, ?2), or that it lies in
 * the tile with that corner, and on the floor ?3. */
char *seek_condition(Job *job, const Seek *seek, const Axes *axes, bool tile);

#endif
