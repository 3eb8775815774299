/* Reading totals back from a sweep, as costs. */
#include "search/sweep/tiles.h"

/* Subtracting the toll from a real total would spoil its last digit. Such a sweep is `plain`, so
 * the total before the cell was paid for is the least of its four neighbours. */
static bool sweep_refunds_by_neighbours(const Sweep *sweep) {
    return sweep->toll > 0 && !sweep->mirror && !lanes_are_integers(&sweep->layout.lanes);
}

ALWAYS_INLINE double sweep_total_beside(const Sweep *sweep, const Tile *tile, unsigned cell,
                                        int move) {
    return sweep_lanes_at(sweep, tile_step(tile, cell, move_dx(move), move_dy(move), 0), 0);
}

/* Refunds the tolls of a whole tile in that way, given the totals that subtraction gives. */
static void swept_refund(const Sweep *sweep, const SweptTile *swept,
                         double totals[restrict TILE_CELLS]) {
    enum { LAST = TILE_SIDE - 1, BEYOND = TILE_SIDE + 1 };
    double(*rows)[TILE_SIDE] = swept->totals;
    double paid[BEYOND + 1][BEYOND + 1];
    for (unsigned i = 0; i < TILE_SIDE; i++) {
        memcpy(&paid[i + 1][1], rows[i], sizeof *rows);
        paid[0][i + 1] = sweep_total_beside(sweep, swept->tile, i, NORTH);
        paid[BEYOND][i + 1] = sweep_total_beside(sweep, swept->tile, LAST * TILE_SIDE + i, SOUTH);
        paid[i + 1][0] = sweep_total_beside(sweep, swept->tile, i * TILE_SIDE, WEST);
        paid[i + 1][BEYOND] = sweep_total_beside(sweep, swept->tile, i * TILE_SIDE + LAST, EAST);
    }
    for (int y = 0; y < TILE_SIDE; y++) {
        for (int x = 0; x < TILE_SIDE; x++) {
            double *total = &totals[y * TILE_SIDE + x];
            double least = min_double(min_double(paid[y][x + 1], paid[y + 2][x + 1]),
                                      min_double(paid[y + 1][x], paid[y + 1][x + 2]));
            *total = ((*total > 0) & (*total < INFINITY)) ? least : *total;
        }
    }
}

State sweep_state(const Sweep *sweep, Place place) {
    return place << sweep->bits |
           swept_leaf_plane(sweep, sweep_tile(sweep, place), place % TILE_CELLS);
}

double sweep_total(const Sweep *sweep, Place place) {
    const SweptTile *swept = sweep_tile(sweep, place);
    double total = swept_leaf_total(sweep, swept, place % TILE_CELLS);
    if (sweep->toll > 0 && total < INFINITY) total -= sweep->toll * sweep_cell_cost(sweep, place);
    if (sweep_refunds_by_neighbours(sweep) && total > 0 && total < INFINITY) {
        total = INFINITY;
        for (int move = 0; move < FLAT_MOVES; move += 2)
            total =
                min_double(total, sweep_total_beside(sweep, swept->tile, place % TILE_CELLS, move));
    }
    return total_within(lanes_cost(&sweep->layout.lanes, total), sweep->max_cost);
}

/* Each form of lane and of cost has a loop of its own, which the compiler can vectorize. */
void swept_read(const Sweep *sweep, const SweptTile *swept, double totals[restrict TILE_CELLS]) {
    const size_t size = sweep->layout.lanes.size;
    const double base = swept->base;
    if (sweep->bits || !swept->totals) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] = swept_leaf_total(sweep, swept, cell);
    } else if (size == sizeof(double)) {
        memcpy(totals, swept->totals, sizeof(double[TILE_CELLS]));
    } else if (size == sizeof(uint16_t)) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
            int32_t lane = ((const uint16_t *)swept->totals)[cell];
            totals[cell] = lane + (lane == INFINITY_16 ? INFINITY : base);
        }
    } else {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
            int32_t lane = ((const int32_t *)swept->totals)[cell];
            totals[cell] = lane + (lane == INFINITY_32 ? INFINITY : base);
        }
    }
    const double toll = sweep->toll;
    if (toll == 0 || !swept->totals) return;
    const Plane costs = tile_plane(swept->tile);
    if (plane_is_bytes(costs)) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] -= toll * costs.bytes[cell];
    } else {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] -= min_double(toll * plane_at(costs, (ptrdiff_t)cell), DBL_MAX);
    }
    if (sweep_refunds_by_neighbours(sweep)) swept_refund(sweep, swept, totals);
}

size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]) {
    const SweptTile *swept = sweep->work->pages.list.items[page].block;
    if (!swept->totals) return 0;
    double totals[TILE_CELLS];
    swept_read(sweep, swept, totals);
    double most = min_double(sweep->limit, DBL_MAX);
    size_t near = 0;
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        reached[near] = (Keyed){totals[cell], swept->number * TILE_CELLS + cell};
        near += totals[cell] <= most;
    }
    if (sweep->layout.lanes.unit == 1 && sweep->max_cost == INFINITY) return near;
    size_t count = 0;
    for (size_t i = 0; i < near; i++) {
        reached[count] = (Keyed){lanes_cost(&sweep->layout.lanes, reached[i].key), reached[i].item};
        count += fits_budget(reached[count].key, sweep->max_cost);
    }
    return count;
}

void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]) {
    const Lanes *lanes = &sweep->layout.lanes;
    const Page *pages = sweep->work->pages.list.items + page;
    if (page + 2 < sweep->work->pages.list.count) {
        prefetch(pages[2].block, sizeof(SweptTile));
        prefetch(((const SweptTile *)pages[1].block)->totals, TILE_CELLS * lanes->size);
    }
    double all[TILE_CELLS];
    swept_read(sweep, pages->block, rim ? all : totals);
    if (rim) {
        UNROLLED(64)
        for (unsigned at = 0; at < RIM_CELLS; at++)
            totals[at] = all[rim_cell(at)];
    }
    if (lanes->unit == 1 && sweep->max_cost == INFINITY) return;
    for (unsigned at = 0; at < (rim ? RIM_CELLS : TILE_CELLS); at++)
        totals[at] = total_within(lanes_cost(lanes, totals[at]), sweep->max_cost);
}
