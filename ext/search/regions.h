/* The sets of cells that can reach each other. */
#ifndef SEARCH_REGIONS_H
#define SEARCH_REGIONS_H

#include "grid/mover.h"

typedef struct {
    Shared shared;
    uint32_t *labels; /* for each cell, from 1 in no set order; 0 where the mover cannot stand */
    uint32_t count;
    uint32_t largest;
} Regions;

/* The grid must be wholly read. Turning makes no difference, and is left out. */
Regions *regions_build(Job *job, Grid *grid, const Rules *rules, const Points *avoid);

#endif
