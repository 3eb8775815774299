/* How many viewers see each cell. */
#ifndef PLAN_SIGHT_TALLY_H
#define PLAN_SIGHT_TALLY_H

#include "base/pages.h"
#include "metric/prices.h"

/* The counts are bit-sliced: `digits[k]` has bit k of each cell's. So adding a viewer to a whole
 * tile takes a few operations on masks. */
typedef struct {
    Point corner;
    Mask seen, walls;
    int digit_count; /* of those in use */
    Mask digits[];
} TallyTile;

/* Start with zeros, and set `viewers`. It does not need the map afterwards. */
typedef struct {
    size_t viewers;         /* no count will be higher */
    VEC(TallyTile *) tiles; /* those in which something is seen */
    Pages by_number;        /* holds those, under the numbers of the map's tiles */
} Tally;

/* Adds 1 to each of some cells of a tile. Its walls are the cells where a mover cannot stand. */
bool tally_add(Job *job, Tally *tally, uint32_t number, const Prices *prices, Mask cells);

/* Puts the tiles in point_order. Nothing can be added afterwards. */
void tally_sort(Tally *tally);
void tally_free(Tally *tally);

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

#endif
