#include "world/cost_stats.h"

#include "base/step.h"

#include <string.h>

CostStats cost_stats_empty(void) {
    CostStats stats = {.box = EMPTY_BOX};
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++)
        stats.cheapest[i].cost = COST_WALL;
    return stats;
}

static void cost_stats_tally(CostStats *stats, CostCount tally) {
    CostCount *cheapest = stats->cheapest;
    if (tally.cost > cheapest[CHEAPEST_COSTS_KEPT - 1].cost) return;
    size_t at = 0;
    while (cheapest[at].cost < tally.cost)
        at++;
    if (cheapest[at].cost == tally.cost)
        tally.cells += cheapest[at].cells;
    else
        memmove(cheapest + at + 1, cheapest + at, (CHEAPEST_COSTS_KEPT - 1 - at) * sizeof tally);
    cheapest[at] = tally;
}

static void cost_stats_count(CostStats *stats, CostCount tally) {
    stats->open += tally.cells;
    stats->sum += tally.cost * (double)tally.cells;
    stats->highest = max_double(stats->highest, tally.cost);
    cost_stats_tally(stats, tally);
}

void cost_stats_add_rows(CostStats *stats, const Tile *tile) {
    unsigned columns = 0;
    unsigned rows = 0;
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        columns |= tile->present.rows[y];
        rows |= (unsigned)(tile->present.rows[y] != 0) << y;
        stats->rows += (size_t)__builtin_popcount(tile->present.rows[y]);
    }
    if (!rows) return;
    int first = __builtin_ctz(rows) * TILE_SIDE + __builtin_ctz(columns);
    int last = (31 - __builtin_clz(rows)) * TILE_SIDE + 31 - __builtin_clz(columns);
    Box box = {tile_point(tile, (unsigned)first), tile_point(tile, (unsigned)last)};
    stats->box = box_union(stats->box, box);
}

void cost_stats_add_tile(CostStats *stats, const Tile *tile) {
    cost_stats_add_rows(stats, tile);
    /* A corner is a square of four cells of which just one is closed. */
    for (int y = 1; y < TILE_SIDE; y++) {
        unsigned both = tile->open.rows[y] & tile->open.rows[y - 1];
        unsigned one = tile->open.rows[y] ^ tile->open.rows[y - 1];
        stats->corners += (size_t)__builtin_popcount((both & one >> 1) | (one & both >> 1));
    }
    if (!plane_is_bytes(tile_plane(tile))) {
        for (int cell = 0; cell < TILE_CELLS; cell++) {
            double cost = plane_at(tile_plane(tile), cell);
            if (cost_is_open(cost)) cost_stats_count(stats, (CostCount){cost, 1});
        }
        return;
    }
    uint16_t counts[BYTE_WALL + 1] = {0};
    for (int cell = 0; cell < TILE_CELLS; cell++)
        counts[tile->bytes[cell]]++;
    for (int cost = 0, left = TILE_CELLS - counts[BYTE_WALL]; left > 0; left -= counts[cost++]) {
        if (counts[cost]) cost_stats_count(stats, (CostCount){cost, counts[cost]});
    }
}

void cost_stats_add(CostStats *stats, const CostStats *other) {
    stats->rows += other->rows;
    stats->box = box_union(stats->box, other->box);
    stats->open += other->open;
    stats->corners += other->corners;
    stats->sum += other->sum;
    stats->highest = max_double(stats->highest, other->highest);
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++)
        cost_stats_tally(stats, other->cheapest[i]);
}

static bool box_may_shrink(Box all, Box before, Box after) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t low = point_along(&all.low, axis);
        int64_t high = point_along(&all.high, axis);
        if ((point_along(&before.low, axis) == low && point_along(&after.low, axis) > low) ||
            (point_along(&before.high, axis) == high && point_along(&after.high, axis) < high))
            return true;
    }
    return false;
}

bool cost_stats_replace(CostStats *stats, const CostStats *before, const CostStats *after) {
    if ((before->highest == stats->highest && after->highest < before->highest) ||
        box_may_shrink(stats->box, before->box, after->box))
        return false;
    cost_stats_add(stats, after);
    stats->rows -= before->rows;
    stats->open -= before->open;
    stats->corners -= before->corners;
    stats->sum -= before->sum;
    CostStats old = *stats;
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++)
        stats->cheapest[i] = (CostCount){COST_WALL, 0};
    for (const CostCount *end = old.cheapest + CHEAPEST_COSTS_KEPT, *count = old.cheapest;
         count < end; count++) {
        size_t cells = count->cells;
        for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++)
            cells -= before->cheapest[i].cost == count->cost ? before->cheapest[i].cells : 0;
        if (cells > 0) cost_stats_tally(stats, (CostCount){count->cost, cells});
        /* A cost that was not among the cheapest may now be. */
        if (cells == 0 && cost_is_open(end[-1].cost)) return false;
    }
    /* A subtraction cannot undo a sum that was rounded much, or overflowed. */
    return stats->sum >= before->sum / 0x1p20 || stats->open == 0;
}
