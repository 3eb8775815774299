/* What the sweep's own files share: its tiles, and their totals. These are in lanes, and INFINITY
 * where there is none. */
#ifndef SEARCH_SWEEP_TILES_H
#define SEARCH_SWEEP_TILES_H

#include "search/sweep/sweep.h"

enum { ANY_PLANE = -1 };

/* Real totals that differ by no more than this share are taken for equal. */
#define SWEEP_TIE 0x1p-45

static inline SweptTile *sweep_tile(const Sweep *sweep, Place place) {
    return pages_find(&sweep->work->pages, place / TILE_CELLS);
}

/* `swept` may be NULL. */
ALWAYS_INLINE double swept_total(const Sweep *sweep, const SweptTile *swept, unsigned plane,
                                 unsigned cell) {
    if (!swept || !swept->totals) return INFINITY;
    const Layout *layout = &sweep->layout;
    return swept->base + lanes_get(&layout->lanes, swept->totals, layout_lane(layout, plane, cell));
}

ALWAYS_INLINE double sweep_lanes_at(const Sweep *sweep, Place place, unsigned plane) {
    return swept_total(sweep, sweep_tile(sweep, place), plane, place % TILE_CELLS);
}

/* The plane that has a cell's total as a leaf: that of the leaf's heading, or else the least. */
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

static inline double sweep_cell_cost(const Sweep *sweep, Place place) {
    return plane_at(tile_plane(grid_tile(&sweep->metric->world->grid, place)), place % TILE_CELLS);
}

/* The leaf totals of a tile's cells, without any toll. */
void swept_read(const Sweep *sweep, const SweptTile *swept, double totals[restrict TILE_CELLS]);

/* Forgets all tiles, and offers the seeds. The sweep's layout must be complete. */
void sweep_seed(Sweep *sweep);

/* Starts to fetch a tile's costs from memory, if they lie outside the Tile. */
void sweep_prefetch(const Sweep *sweep, uint32_t tile);

/* Relaxes a tile that has left the queue, and queues the tiles that it improves. */
void sweep_visit(Sweep *sweep, SweptTile *swept);

/* Readies a sweep that has ended with `counts_steps` set to give parents. */
void sweep_count_seeds(const Sweep *sweep);

#endif
