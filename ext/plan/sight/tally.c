/* Counting how many viewers see each cell. */
#include "plan/sight/view.h"

static TallyTile *tally_tile(Job *job, Tally *tally, uint32_t number, const Prices *prices) {
    TallyTile *tile = pages_find(&tally->tiles, number);
    if (tile) return tile;
    size_t digits = (size_t)(64 - __builtin_clzll(tally->viewers));
    tally->tiles.block_size = sizeof *tile + digits * sizeof(Mask);
    tile = pages_add(job, &tally->tiles, number);
    if (!tile) return NULL;
    *tile = (TallyTile){.corner = prices->tile->corner};
    for (int y = 0; y < TILE_SIDE; y++)
        tile->walls.rows[y] = prices->tile->present.rows[y] & (uint16_t)~prices->stand.rows[y];
    return tile;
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
