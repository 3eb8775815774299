/* The visit to a tile under 16 moves, in real lanes. A knight's move leaps a tile's rim, so totals
 * are not drawn from a halo. Each row that has fallen is pushed along every move instead, and what
 * lands around the tile is left in TileVisit.edges. */

typedef struct {
    _Alignas(BYTES) Vec prices[TILE_SIDE][HEADINGS][ROW];
    double totals[LEAP_ROWS][LEAP_STRIDE];
    double cell_costs[LEAP_ROWS * LEAP_ROWS];
    uint32_t priced, fallen; /* a bit for each row of `prices`, and of `totals` */
} Leaps;
_Static_assert(sizeof(Leaps) <= sizeof(Vec[SCRATCH_PLANES][PLANE]), "it lies in the scratch");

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

/* Vector k of a row that has a vector of infinity on each side, moved along by `dx` lanes. */
HELPER Vec NAMED(moved)(const Vec row[ROW + 2], int k, int dx) {
    const Vec infinity = NAMED(all)(LANE_INFINITY);
    Vec before = k > 0 ? row[k - 1] : infinity;
    Vec after = k < ROW + 1 ? row[k + 1] : infinity;
    return dx == 2    ? SHUFFLE(before, row[k], ONWARD, WIDTH - 2)
           : dx == 1  ? SHUFFLE(before, row[k], ONWARD, WIDTH - 1)
           : dx == -1 ? SHUFFLE(row[k], after, ONWARD, 1)
           : dx == -2 ? SHUFFLE(row[k], after, ONWARD, 2)
                      : row[k];
}

/* All the moves into one row are gathered first. Stores that overlap would stall the next load. */
HELPER void NAMED(push_row)(Leaps *leaps, int y) {
    double *row = &leaps->totals[y + LEAP][LEAP_MARGIN];
    NAMED(run_row)(row, (double *)leaps->prices[y][EAST], (double *)leaps->prices[y][WEST]);
    leaps->fallen &= ~(1U << (y + LEAP));
    EACH (i, 2 * LEAP) {
        int dy = i - LEAP + (i >= LEAP);
        Vec *to = (Vec *)(void *)&leaps->totals[y + LEAP + dy][LEAP_MARGIN - WIDTH];
        Vec least[ROW + 2];
        EACH (k, ROW + 2)
            least[k] = to[k];
        EACH (heading, HEADINGS) {
            if (compass[heading].y != dy) continue;
            const Vec *prices = leaps->prices[y][heading / 2 + heading % 2 * FLAT_MOVES];
            Vec totals[ROW + 2];
            totals[0] = totals[ROW + 1] = NAMED(all)(LANE_INFINITY);
            EACH (k, ROW)
                totals[k + 1] = ((const Vec *)(const void *)row)[k] + prices[k];
            EACH (k, ROW + 2)
                least[k] = NAMED(least)(least[k], NAMED(moved)(totals, k, compass[heading].x));
        }
        Bits fell = {0};
        EACH (k, ROW + 2) {
            if (k > 0 && k <= ROW) fell |= (Bits)(least[k] < to[k]);
            to[k] = least[k];
        }
        leaps->fallen |= (uint32_t)NAMED(any)(fell) << (y + LEAP + dy);
    }
}

TARGET static bool NAMED(leap)(const Layout *layout, SweptTile *swept, TileVisit *visit) {
    const uint32_t inside = (uint32_t)UINT16_MAX << LEAP;
    Vec(*totals)[ROW] = swept->totals;
    Leaps *leaps = visit->scratch;
    visit->edges = leaps->totals;
    assert(visit->prices->stride == LEAP_ROWS);
    Plane costs = plane_shifted(visit->prices->cell_costs, -prices_margin(visit->prices));
    NAMED(widen)(leaps->cell_costs, costs, COUNT_OF(leaps->cell_costs));
    leaps->priced = 0;
    leaps->fallen = (uint32_t)swept->lowered << LEAP;
    NAMED(clear)(leaps->totals, (size_t)LEAP_ROWS * LEAP_STRIDE);
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(&leaps->totals[y + LEAP][LEAP_MARGIN], totals[y], sizeof *totals);
    /* The rows are taken downwards and upwards in turn. */
    for (int y = 0, down = 1; leaps->fallen & inside;) {
        uint32_t rows = (leaps->fallen & inside) >> LEAP;
        uint32_t ahead = rows & (down ? UINT32_MAX << y : (2U << y) - 1);
        if (!ahead) {
            down = !down;
            continue;
        }
        y = down ? __builtin_ctz(ahead) : 31 - __builtin_clz(ahead);
        if (!(leaps->priced >> y & 1)) NAMED(price_row)(leaps, layout, visit->prices, y);
        NAMED(push_row)(leaps, y);
    }
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(totals[y], &leaps->totals[y + LEAP][LEAP_MARGIN], sizeof *totals);
    NAMED(count)(layout, *totals, visit);
    return true;
}

static const SweepKernel NAMED(knights) = {NAMED(leap), NULL, NAMED(clear), NULL};
