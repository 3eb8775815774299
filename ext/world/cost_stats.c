/* Counting the CostStats of tiles, and adding them up. */
#include "world/grid.h"

CostStats cost_stats_empty(void) {
    CostStats stats = {.box = EMPTY_BOX};
    for (int i = 0; i < CHEAPEST_COSTS_KEPT; i++)
        stats.cheapest[i].cost = COST_WALL;
    return stats;
}

static inline void cost_stats_tally(CostStats *stats, CostCount tally) {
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

static size_t mask_count(const Mask *mask) {
    uint64_t words[sizeof *mask / sizeof(uint64_t)];
    memcpy(words, mask, sizeof words);
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        count += __builtin_popcountll(words[i]);
    return (size_t)count;
}

void cost_stats_add_rows(CostStats *stats, const Tile *tile) {
    size_t count = mask_count(&tile->present);
    stats->rows += count;
    if (count == 0) return;
    unsigned columns = 0;
    unsigned rows = 0;
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        columns |= tile->present.rows[y];
        rows |= (unsigned)(tile->present.rows[y] != 0) << y;
    }
    int first = __builtin_ctz(rows) * TILE_SIDE + __builtin_ctz(columns);
    int last = (31 - __builtin_clz(rows)) * TILE_SIDE + 31 - __builtin_clz(columns);
    Box box = {tile_point(tile, (unsigned)first), tile_point(tile, (unsigned)last)};
    stats->box = box_union(stats->box, box);
}

/* These loops have no branches, so that they are vectorised. In them the bytes wrap round: adding 1
 * makes a wall the least, and subtracting `from` makes the lesser costs the greatest. */
static void cost_stats_add_bytes(CostStats *stats, const uint8_t *bytes, size_t open) {
    uint16_t sum = 0;
    uint8_t most = 0;
    for (int cell = 0; cell < TILE_CELLS; cell++) {
        uint8_t above = (uint8_t)(bytes[cell] + 1);
        sum += above;
        most = above > most ? above : most;
    }
    stats->sum += (double)(sum - open);
    stats->highest = max_double(stats->highest, most - 1);
    for (uint8_t from = 0; from < most && from <= stats->cheapest[CHEAPEST_COSTS_KEPT - 1].cost;
         from++) {
        uint8_t gap = UINT8_MAX;
        for (int cell = 0; cell < TILE_CELLS; cell++)
            gap = (uint8_t)(bytes[cell] - from) < gap ? (uint8_t)(bytes[cell] - from) : gap;
        from += gap;
        uint8_t count = 0; /* at least 1, so 0 stands for the whole tile */
        for (int cell = 0; cell < TILE_CELLS; cell++)
            count = (uint8_t)(count + (bytes[cell] == from));
        cost_stats_tally(stats, (CostCount){from, count ? count : TILE_CELLS});
    }
}

static void cost_stats_add_reals(CostStats *stats, const Tile *tile) {
    Plane plane = tile_plane(tile);
    double sum = 0;
    double highest = stats->highest;
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        for (unsigned open = tile->open.rows[y]; open; open &= open - 1) {
            double cost = plane_at(plane, (int)y * TILE_SIDE + __builtin_ctz(open));
            sum += cost;
            highest = max_double(highest, cost);
            cost_stats_tally(stats, (CostCount){cost, 1});
        }
    }
    stats->sum += sum;
    stats->highest = highest;
}

void cost_stats_add_tile(CostStats *stats, const Tile *tile) {
    cost_stats_add_rows(stats, tile);
    size_t open = mask_count(&tile->open);
    if (open == 0) return;
    stats->open += open;
    /* A corner is a square of four cells of which just one is closed. */
    Mask corners = {0};
    for (int y = 1; y < TILE_SIDE; y++) {
        unsigned both = tile->open.rows[y] & tile->open.rows[y - 1];
        unsigned one = tile->open.rows[y] ^ tile->open.rows[y - 1];
        corners.rows[y] = (uint16_t)((both & one >> 1) | (one & both >> 1));
    }
    stats->corners += mask_count(&corners);
    if (plane_is_bytes(tile_plane(tile)))
        cost_stats_add_bytes(stats, tile->bytes, open);
    else
        cost_stats_add_reals(stats, tile);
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
    bool has_more = cost_is_open(stats->cheapest[CHEAPEST_COSTS_KEPT - 1].cost);
    for (int i = 0, kept = 0; i < CHEAPEST_COSTS_KEPT; i++) {
        CostCount count = stats->cheapest[i];
        stats->cheapest[i] = (CostCount){COST_WALL, 0};
        for (int j = 0; j < CHEAPEST_COSTS_KEPT; j++)
            count.cells -= before->cheapest[j].cost == count.cost ? before->cheapest[j].cells : 0;
        /* If a cost is gone, one that was not among the cheapest may now be. */
        if (count.cells == 0 && has_more) return false;
        if (count.cells > 0) stats->cheapest[kept++] = count;
    }
    /* A subtraction cannot undo a sum that was rounded much, or overflowed. */
    return stats->sum >= before->sum / 0x1p20 || stats->open == 0;
}
