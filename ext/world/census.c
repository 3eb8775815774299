#include "world/census.h"

#include "base/step.h"

#include <string.h>

Census census_empty(void) {
    Census census = {.box = EMPTY_BOX};
    for (int i = 0; i < CENSUS_COSTS; i++)
        census.cheapest[i].cost = COST_WALL;
    return census;
}

static void census_tally(Census *census, Tally tally) {
    Tally *cheapest = census->cheapest;
    if (tally.cost > cheapest[CENSUS_COSTS - 1].cost) return;
    size_t at = 0;
    while (cheapest[at].cost < tally.cost)
        at++;
    if (cheapest[at].cost == tally.cost)
        tally.cells += cheapest[at].cells;
    else
        memmove(cheapest + at + 1, cheapest + at, (CENSUS_COSTS - 1 - at) * sizeof tally);
    cheapest[at] = tally;
}

static void census_count(Census *census, Tally tally) {
    census->open += tally.cells;
    census->sum += tally.cost * (double)tally.cells;
    census->highest = greater(census->highest, tally.cost);
    census_tally(census, tally);
}

void census_add_rows(Census *census, const Tile *tile) {
    unsigned columns = 0;
    unsigned rows = 0;
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        columns |= tile->present.rows[y];
        rows |= (unsigned)(tile->present.rows[y] != 0) << y;
        census->rows += (size_t)__builtin_popcount(tile->present.rows[y]);
    }
    if (!rows) return;
    int first = __builtin_ctz(rows) * TILE_SIDE + __builtin_ctz(columns);
    int last = (31 - __builtin_clz(rows)) * TILE_SIDE + 31 - __builtin_clz(columns);
    Box box = {tile_point(tile, (unsigned)first), tile_point(tile, (unsigned)last)};
    census->box = box_union(census->box, box);
}

void census_add_tile(Census *census, const Tile *tile) {
    census_add_rows(census, tile);
    /* A corner is a square of four cells of which just one is closed. */
    for (int y = 1; y < TILE_SIDE; y++) {
        unsigned both = tile->open.rows[y] & tile->open.rows[y - 1];
        unsigned one = tile->open.rows[y] ^ tile->open.rows[y - 1];
        census->corners += (size_t)__builtin_popcount((both & one >> 1) | (one & both >> 1));
    }
    if (tile->reals) {
        for (int cell = 0; cell < TILE_CELLS; cell++) {
            if (cost_is_open(tile->reals[cell]))
                census_count(census, (Tally){tile->reals[cell], 1});
        }
        return;
    }
    uint16_t counts[BYTE_WALL + 1] = {0};
    for (int cell = 0; cell < TILE_CELLS; cell++)
        counts[tile->bytes[cell]]++;
    for (int cost = 0, left = TILE_CELLS - counts[BYTE_WALL]; left > 0; left -= counts[cost++]) {
        if (counts[cost]) census_count(census, (Tally){cost, counts[cost]});
    }
}

void census_add(Census *census, const Census *other) {
    census->rows += other->rows;
    census->box = box_union(census->box, other->box);
    census->open += other->open;
    census->corners += other->corners;
    census->sum += other->sum;
    census->highest = greater(census->highest, other->highest);
    for (int i = 0; i < CENSUS_COSTS; i++)
        census_tally(census, other->cheapest[i]);
}
