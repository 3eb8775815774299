/* The visit to a tile under 16 moves, a part of sweep_kernel.inc for wide lanes. A knight's move
 * leaps a tile's edge, so totals are not drawn from a halo. Each row that has fallen is pushed
 * along every move instead, and what lands round the tile is offered a cell at a time. */

#define Leaps NAMED(Leaps)

typedef struct {
    _Alignas(BYTES) Vec prices[TILE_SIDE][HEADINGS][ROW];
    double totals[LEAP_ROWS][LEAP_STRIDE]; /* the tile's corner is at [LEAP][LEAP_MARGIN] */
    uint32_t priced, fallen;               /* a bit for each row of `prices`, and of `totals` */
} Leaps;

HELPER Vec NAMED(load)(Plane plane, int at) {
    return plane.reals ? NAMED(of_reals)(&plane.reals[at]) : NAMED(of_bytes)(&plane.bytes[at]);
}

/* The sums are those of prices_at, so that paths can be read back. */
HELPER void NAMED(price_row)(Leaps *leaps, const Sweep *sweep, const Prices *prices, int y) {
    const Moves *moves = sweep->metric->moves;
    /* The driver takes the steps of the cells by a seam. */
    unsigned usable = prices->seam ? ~(unsigned)prices->portals.rows[y] : UINT16_MAX;
    EACH (move, HEADINGS) {
        const Move *leap = &moves->list[move];
        int shares = move < FLAT_MOVES ? 2 : MAX_SHARES;
        Bits legal = {EACH_LANE(THE_SAME, prices->legal[move].rows[y] & usable)};
        EACH (k, ROW) {
            Vec price = {0};
            if (prices_has_own(prices, move)) {
                price = NAMED(load)(prices->own[move], y * TILE_SIDE + k * WIDTH);
            } else {
                EACH (i, shares) {
                    Offset at = leap->shares[sweep->backward ? shares - 1 - i : i];
                    price += NAMED(load)(prices->cell_costs,
                                         (y + at.y) * prices->stride + at.x + k * WIDTH) *
                             (1.0 / shares);
                }
                price *= leap->length;
            }
            leaps->prices[y][move][k] =
                NAMED(choose)((Bits)((legal & (Bits){EACH_LANE(BIT, k * WIDTH)}) == 0),
                              NAMED(all)(LANE_INFINITY), price + sweep->lanes.bias);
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
    NAMED(run_row)
    (row, (const double *)leaps->prices[y][EAST], (const double *)leaps->prices[y][WEST]);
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

HELPER void NAMED(offer_round)(Sweep *sweep, const Tile *tile, const Leaps *leaps) {
    for (int y = -LEAP; y < TILE_SIDE + LEAP; y++) {
        bool beside = y >= 0 && y < TILE_SIDE;
        for (int x = -LEAP; x < TILE_SIDE + LEAP; x = beside && x == -1 ? TILE_SIDE : x + 1) {
            double total = leaps->totals[y + LEAP][x + LEAP_MARGIN];
            if (total < INFINITY) sweep_offer(sweep, tile_step(tile, 0, x, y, 0), total);
        }
    }
}

TARGET static bool NAMED(leap)(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const uint32_t inside = (uint32_t)UINT16_MAX << LEAP;
    Vec(*totals)[ROW] = (void *)((double *)(swept + 1) + TOTAL_LANES);
    Leaps leaps;
    leaps.priced = 0;
    leaps.fallen = (uint32_t)swept->lowered << LEAP;
    swept->lowered = 0;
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
        if (!(leaps.priced >> y & 1)) NAMED(price_row)(&leaps, sweep, prices, y);
        NAMED(push_row)(&leaps, sweep->metric->moves, y);
    }
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(totals[y], &leaps.totals[y + LEAP][LEAP_MARGIN], sizeof *totals);
    NAMED(count)(sweep, swept, *totals);
    if (swept->has_arrivals) sweep_arrive(sweep, swept);
    NAMED(offer_round)(sweep, swept->tile, &leaps);
    return true;
}

static const SweepKernel NAMED(knights) = {NAMED(leap), NULL, NAMED(clear)};

#undef Leaps
