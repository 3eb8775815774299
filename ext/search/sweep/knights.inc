/* The visit to a tile under 16 moves, in real lanes. A knight's move leaps a tile's rim, so totals
 * are not drawn from a halo. Each row that has fallen is pushed along every move instead, and what
 * lands around the tile is left in TileVisit.leaps. */

typedef struct {
    _Alignas(BYTES) Vec prices[TILE_SIDE][HEADINGS][ROW];
    double (*totals)[LEAP_STRIDE];
    double cell_costs[LEAP_ROWS * LEAP_ROWS];
    uint32_t priced, fallen; /* a bit for each row of `prices`, and of `totals` */
} Leaps;

/* The sums are those of prices_at, so that paths can be read back. */
HELPER void NAMED(price_row)(Leaps *leaps, const Layout *layout, const Prices *prices, int y) {
    const Moves *moves = layout->moves;
    /* Steps from cells by a seam are taken one at a time, outside the kernel. */
    unsigned usable = prices->seam ? ~(unsigned)prices->portals.rows[y] : UINT16_MAX;
    EACH (move, HEADINGS) {
        const Move *leap = &moves->list[move];
        int shares = move < FLAT_MOVES ? 2 : MAX_SHARES;
        EACH (k, ROW) {
            Vec price = {0};
            if (prices_has_own(prices, move)) {
                price = NAMED(load)(prices->own[move], y * TILE_SIDE + k * WIDTH);
            } else {
                EACH (i, shares) {
                    Offset at = leap->shares[layout->direction == IN ? shares - 1 - i : i];
                    price +=
                        *(const Vec *)&leaps
                             ->cell_costs[(y + LEAP + at.y) * LEAP_ROWS + LEAP + at.x + k * WIDTH] *
                        (1.0 / shares);
                }
                price *= leap->length;
            }
            leaps->prices[y][move][k] = NAMED(masked)(
                price + layout->lanes.bias, (uint16_t)(prices->legal[move].rows[y] & usable), k);
        }
    }
    leaps->priced |= 1U << y;
}

/* Carries totals along a row, both ways, and one cell past its ends. */
HELPER void NAMED(run_row)(double *row, const double *east, const double *west) {
    double eastward = row[0];
    double westward = row[TILE_SIDE - 1];
    EACH (x, TILE_SIDE) {
        int back = TILE_SIDE - 1 - x;
        row[x + 1] = eastward = min_double(eastward + east[x], row[x + 1]);
        row[back - 1] = westward = min_double(westward + west[back], row[back - 1]);
    }
}

HELPER void NAMED(push_row)(Leaps *leaps, const Moves *moves, int y) {
    double *row = &leaps->totals[y + LEAP][LEAP_MARGIN];
    NAMED(run_row)(row, (double *)leaps->prices[y][EAST], (double *)leaps->prices[y][WEST]);
    Vec from[ROW];
    EACH (k, ROW)
        from[k] = ((const Vec *)(const void *)row)[k];
    leaps->fallen &= ~(1U << (y + LEAP));
    EACH (move, HEADINGS) {
        if (move == EAST || move == WEST) continue;
        Offset by = moves->list[move].to;
        Vec *to = (Vec *)(void *)&leaps->totals[y + LEAP + by.y][LEAP_MARGIN + by.x];
        Bits fell = {0};
        EACH (k, ROW) {
            Vec total = from[k] + leaps->prices[y][move][k];
            fell |= (Bits)(total < to[k]);
            to[k] = NAMED(least)(total, to[k]);
        }
        leaps->fallen |= (uint32_t)NAMED(any)(fell) << (y + LEAP + by.y);
    }
}

TARGET static bool NAMED(leap)(const Layout *layout, SweptTile *swept, TileVisit *visit) {
    const uint32_t inside = (uint32_t)UINT16_MAX << LEAP;
    Vec(*totals)[ROW] = swept->totals;
    Leaps leaps;
    leaps.totals = visit->leaps;
    assert(visit->prices->stride == LEAP_ROWS);
    Plane costs = plane_shifted(visit->prices->cell_costs, -prices_margin(visit->prices));
    NAMED(widen)(leaps.cell_costs, costs, COUNT_OF(leaps.cell_costs));
    leaps.priced = 0;
    leaps.fallen = (uint32_t)swept->lowered << LEAP;
    NAMED(clear)(leaps.totals, (size_t)LEAP_ROWS * LEAP_STRIDE);
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(&leaps.totals[y + LEAP][LEAP_MARGIN], totals[y], sizeof *totals);
    /* The rows are taken downwards and upwards in turn. */
    for (int y = 0, down = 1; leaps.fallen & inside;) {
        uint32_t rows = (leaps.fallen & inside) >> LEAP;
        uint32_t ahead = rows & (down ? UINT32_MAX << y : (2U << y) - 1);
        if (!ahead) {
            down = !down;
            continue;
        }
        y = down ? __builtin_ctz(ahead) : 31 - __builtin_clz(ahead);
        if (!(leaps.priced >> y & 1)) NAMED(price_row)(&leaps, layout, visit->prices, y);
        NAMED(push_row)(&leaps, layout->moves, y);
    }
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(totals[y], &leaps.totals[y + LEAP][LEAP_MARGIN], sizeof *totals);
    NAMED(count)(layout, *totals, visit);
    return true;
}

static const SweepKernel NAMED(knights) = {NAMED(leap), NULL, NAMED(clear), NULL};
