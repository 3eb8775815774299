/* Fields of view. A viewer sees an open cell if the metric's eight moves can follow the line
 * between their centres, and a wall that touches such a cell. Each must lie within the radius. */
#ifndef PLAN_SIGHT_VIEW_H
#define PLAN_SIGHT_VIEW_H

#include "metric/metric.h"

/* The counts are bit-sliced: `digits[k]` has bit k of each cell's. So adding a viewer to a whole
 * tile takes a few operations on masks. */
typedef struct {
    Point corner;
    Mask seen, walls;
    int digit_count; /* of those in use */
    Mask digits[];
} TallyTile;

/* How many viewers see each cell. Start with zeros, and set `viewers`. It outlasts the map, and
 * its owner frees `tiles`. */
typedef struct {
    size_t viewers; /* no count will be higher */
    Pages tiles; /* of TallyTile: those in which something is seen, by the numbers of the map's */
} Tally;

/* Adds 1 to each of some cells of a tile. Its walls are the cells where a mover cannot stand. */
bool tally_add(Job *job, Tally *tally, uint32_t number, const Prices *prices, Mask cells);

/* The counts of all of a tile's cells, and of one. */
void tally_counts(const TallyTile *tile, uint32_t counts[TILE_CELLS]);

static inline uint32_t tally_count(const TallyTile *tile, unsigned cell) {
    uint32_t count = 0;
    for (int k = 0; k < tile->digit_count; k++)
        count |= (uint32_t)mask_has(&tile->digits[k], cell) << k;
    return count;
}

static inline Point tally_point(const TallyTile *tile, unsigned cell) {
    return (Point){tile->corner.x + cell % TILE_SIDE, tile->corner.y + cell / TILE_SIDE,
                   tile->corner.z};
}

typedef struct {
    Job *job;
    Metric *metric;
    Tally *tally;         /* what is seen is added to it */
    const Place *viewers; /* those that are NO_PLACE are left out */
    size_t count;
    double radius;       /* may be INFINITY */
    double cell_size[2]; /* round the viewer, in the unit of the radius */
} View;

/* At so many cells along an axis, the most cells across it that are within the radius; or -1. */
static inline int view_reach(const View *view, int axis, int distance) {
    double along = distance * view->cell_size[axis], radius = view->radius * (1 + TOLERANCE);
    if (along > radius) return -1;
    return (int)min_double(sqrt(radius - along) * sqrt(radius + along) / view->cell_size[!axis],
                           MAX_PLACES);
}

/* Suits any rules and any radius. Errors go to the job. */
void shadowcast_run(const View *view);

/* Several times as fast, but declines all except many viewers with a short radius, under rules by
 * which each wall casts its own shadow. */
Attempt stencil_run(const View *view);

#endif
