/* How the sweep's own files read its totals. These are in lanes, and INFINITY where there is none.
 */
#ifndef SEARCH_SWEEP_TOTALS_H
#define SEARCH_SWEEP_TOTALS_H

#include "search/sweep/sweep.h"

#include <string.h>

enum { ANY_PLANE = -1 };

/* Real totals that differ by no more than this share are taken for equal. */
#define SWEEP_TIE 0x1p-45

static inline SweptTile *sweep_tile(const Sweep *sweep, Place place) {
    return pages_find(&sweep->work->pages, place / TILE_CELLS);
}

/* Takes NULL. */
ALWAYS_INLINE double swept_total(const Sweep *sweep, const SweptTile *swept, unsigned plane,
                                 unsigned cell) {
    if (!swept || !swept->totals) return INFINITY;
    const Layout *layout = &sweep->layout;
    return swept->base + lanes_get(&layout->lanes, swept->totals, layout_lane(layout, plane, cell));
}

ALWAYS_INLINE double sweep_lanes_at(const Sweep *sweep, Place place, unsigned plane) {
    return swept_total(sweep, sweep_tile(sweep, place), plane, place % TILE_CELLS);
}

/* The plane that has a cell's total at the end of a path. */
static inline unsigned swept_leaf_plane(const Sweep *sweep, const SweptTile *swept, unsigned cell) {
    if (sweep->leaf_plane != ANY_PLANE) return (unsigned)sweep->leaf_plane;
    unsigned best = 0;
    for (unsigned plane = 1; plane < 1U << sweep->bits; plane++) {
        if (swept_total(sweep, swept, plane, cell) < swept_total(sweep, swept, best, cell))
            best = plane;
    }
    return best;
}

static inline double swept_leaf_total(const Sweep *sweep, const SweptTile *swept, unsigned cell) {
    return swept_total(sweep, swept, swept_leaf_plane(sweep, swept, cell), cell);
}

static inline double sweep_leaf_total(const Sweep *sweep, Place place) {
    return swept_leaf_total(sweep, sweep_tile(sweep, place), place % TILE_CELLS);
}

static inline double sweep_cell_cost(const Sweep *sweep, Place place) {
    return plane_at(tile_plane(grid_tile(&sweep->metric->world->grid, place)), place % TILE_CELLS);
}

/* The totals of a tile's cells, without any toll. */
void swept_read(const Sweep *sweep, const SweptTile *swept, double totals[restrict TILE_CELLS]);

/* As sweep_parent. Of equal steps it takes the move `preferred`, which keeps paths straight. */
Step sweep_find_parent(Job *job, const Sweep *sweep, State state, uint32_t preferred);

/* What a sweep that counts steps knows of a place. */
typedef struct {
    uint32_t places;     /* on the shortest of the cheapest paths to it, or 0 if not yet counted */
    uint32_t first_edge; /* while it is being counted: an index in Workspace.edges, plus 1 */
} StepCount;

/* NULL if the job failed. */
static inline StepCount *sweep_step_count(Job *job, const Sweep *sweep, Place place) {
    Pages *pages = &sweep->work->nodes;
    StepCount *counts = pages_find(pages, place / TILE_CELLS);
    if (!counts && (counts = pages_add(job, pages, place / TILE_CELLS)))
        memset(counts, 0, sizeof(StepCount[TILE_CELLS]));
    return counts ? counts + place % TILE_CELLS : NULL;
}

#endif
