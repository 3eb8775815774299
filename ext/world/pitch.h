/* How far apart a grid's cells lie. */
#ifndef WORLD_PITCH_H
#define WORLD_PITCH_H

#include "world/grid.h"

/* The greatest numbers that divide every difference in x, and in y; 0 where there is none. */
typedef struct {
    uint64_t x, y;
} Pitch;

/* It stops as soon as either is 1, which on most maps is at once. The other is then unfinished. */
Pitch grid_pitch(const Grid *grid);

#endif
