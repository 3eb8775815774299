#include "plan/sight/tally.h"

#include "base/compiler.h"

#include <stdlib.h>
#include <string.h>

static TallyTile *tally_tile(Job *job, Tally *tally, uint32_t number, const Prices *prices) {
    uint32_t *index = slots_at(job, &tally->indexes, number);
    if (index && *index) return tally->tiles.items[*index - 1];
    if (!index || !VEC_RESERVE(job, &tally->tiles, 1)) return NULL;
    size_t digits = (size_t)(64 - __builtin_clzll(tally->viewers));
    TallyTile *added = mem_alloc(job, 1, sizeof *added + digits * sizeof(Mask));
    if (!added) return NULL;
    const Tile *tile = prices->tile;
    *added = (TallyTile){.corner = tile->corner};
    for (int y = 0; y < TILE_SIDE; y++)
        added->walls.rows[y] = tile->present.rows[y] & (uint16_t)~prices->stand.rows[y];
    tally->tiles.items[tally->tiles.count++] = added;
    *index = (uint32_t)tally->tiles.count;
    return added;
}

bool tally_add(Job *job, Tally *tally, uint32_t number, const Prices *prices, Mask cells) {
    static const Mask none;
    if (memcmp(&cells, &none, sizeof cells) == 0) return true;
    TallyTile *sums = tally_tile(job, tally, number, prices);
    if (!sums) return false;
    for (int y = 0; y < TILE_SIDE; y++)
        sums->seen.rows[y] |= cells.rows[y];
    for (int k = 0; k < sums->digit_count; k++) {
        for (int y = 0; y < TILE_SIDE; y++) {
            uint16_t carry = sums->digits[k].rows[y] & cells.rows[y];
            sums->digits[k].rows[y] ^= cells.rows[y];
            cells.rows[y] = carry;
        }
    }
    if (memcmp(&cells, &none, sizeof cells) != 0) sums->digits[sums->digit_count++] = cells;
    return true;
}

static int tally_order(const void *a, const void *b) {
    return point_compare((*(TallyTile *const *)a)->corner, (*(TallyTile *const *)b)->corner);
}

void tally_sort(Tally *tally) {
    if (tally->tiles.count > 1)
        qsort(tally->tiles.items, tally->tiles.count, sizeof(TallyTile *), tally_order);
}

void tally_free(Tally *tally) {
    VEC_EACH (tile, &tally->tiles)
        mem_free(*tile);
    mem_free(tally->tiles.items);
    slots_free(&tally->indexes);
    *tally = (Tally){0};
}

void tally_counts(const TallyTile *tile, uint32_t counts[TILE_CELLS]) {
    typedef uint32_t Four __attribute__((vector_size(16)));
    const Four bits = {1, 2, 4, 8};
    for (size_t y = 0; y < TILE_SIDE; y++) {
        Four sums[4] = {{0}};
        for (int k = tile->digit_count; k-- > 0;) {
            Four row = (Four){0} + tile->digits[k].rows[y];
            UNROLLED(4)
            for (int n = 0; n < 4; n++)
                sums[n] += sums[n] - (Four)((row & bits << 4 * n) == bits << 4 * n);
        }
        memcpy(counts + y * TILE_SIDE, sums, sizeof sums);
    }
}
