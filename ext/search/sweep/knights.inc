/* The visit to a tile under 16 moves, in real lanes. A knight's move can skip a tile's rim, so
 * totals are not drawn from a halo. Each row that has fallen is pushed along every move instead,
 * and what lands around the tile is left in TileVisit.edges. */

typedef struct {
    _Alignas(BYTES) Vec prices[TILE_SIDE][HEADINGS][ROW];
    double totals[PADDED_ROWS][PADDED_STRIDE];
    double cell_costs[PADDED_ROWS * PADDED_ROWS];
    uint32_t priced, fallen; /* a bit for each row of `prices`, and of `totals` */
} Padded;
_Static_assert(sizeof(Padded) <= sizeof(Vec[SCRATCH_PLANES][PLANE]), "it lies in the scratch");

/* The sums are those of prices_at, so that paths can be read back. */
HELPER void NAMED(price_row)(Padded *padded, const Layout *layout, const Prices *prices,
                             ptrdiff_t y) {
    const Moves *moves = layout->moves;
    /* Steps from cells by a seam are taken one at a time, outside the kernel. */
    unsigned usable = prices->seam ? ~(unsigned)prices->portals.rows[y] : UINT16_MAX;
    EACH (move, HEADINGS) {
        const Move *made = &moves->list[move];
        int shares = move < FLAT_MOVES ? 2 : MAX_SHARES;
        EACH (k, ROW) {
            Vec price = {0};
            if (prices_has_own(prices, move)) {
                price = NAMED(load)(prices->own[move], y * TILE_SIDE + (ptrdiff_t)k * WIDTH);
            } else {
                EACH (i, shares) {
                    Offset at = made->shares[layout->direction == IN ? shares - 1 - i : i];
                    const double *row = padded->cell_costs + (y + KNIGHT + at.y) * PADDED_ROWS;
                    price += ((const Vec *)(row + KNIGHT + at.x))[k] * (1.0 / shares);
                }
                price *= made->length;
            }
            padded->prices[y][move][k] = NAMED(masked)(
                price + layout->lanes.bias, (uint16_t)(prices->legal[move].rows[y] & usable), k);
        }
    }
    padded->priced |= 1U << y;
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

/* Relaxes every move out of a row. All those into one row are gathered first, since stores that
 * overlap would stall the next load. */
HELPER void NAMED(push_row)(Padded *padded, int y) {
    double *row = &padded->totals[y + KNIGHT][PADDED_MARGIN];
    NAMED(run_row)(row, (double *)padded->prices[y][EAST], (double *)padded->prices[y][WEST]);
    padded->fallen &= ~(1U << (y + KNIGHT));
    EACH (i, 2 * KNIGHT) {
        int dy = i - KNIGHT + (i >= KNIGHT);
        Vec *to = (Vec *)(void *)&padded->totals[y + KNIGHT + dy][PADDED_MARGIN - WIDTH];
        Vec least[ROW + 2];
        EACH (k, ROW + 2)
            least[k] = to[k];
        EACH (heading, HEADINGS) {
            if (compass[heading].y != dy) continue;
            const Vec *prices = padded->prices[y][heading / 2 + heading % 2 * FLAT_MOVES];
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
        padded->fallen |= (uint32_t)NAMED(any)(fell) << (y + KNIGHT + dy);
    }
}

TARGET static bool NAMED(knight_visit)(const Layout *layout, SweptTile *swept, TileVisit *visit) {
    const uint32_t inside = (uint32_t)UINT16_MAX << KNIGHT;
    Vec(*totals)[ROW] = swept->totals;
    Padded *padded = visit->scratch;
    visit->edges = padded->totals;
    assert(visit->prices->stride == PADDED_ROWS);
    Plane costs = plane_shifted(visit->prices->cell_costs, -prices_margin(visit->prices));
    NAMED(widen)(padded->cell_costs, costs, COUNT_OF(padded->cell_costs));
    padded->priced = 0;
    padded->fallen = (uint32_t)swept->lowered << KNIGHT;
    NAMED(clear)(padded->totals, (size_t)PADDED_ROWS * PADDED_STRIDE);
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(&padded->totals[y + KNIGHT][PADDED_MARGIN], totals[y], sizeof *totals);
    /* The rows are taken downwards and upwards in turn. */
    for (int y = 0, down = 1; padded->fallen & inside;) {
        uint32_t rows = (padded->fallen & inside) >> KNIGHT;
        uint32_t ahead = rows & (down ? UINT32_MAX << y : (2U << y) - 1);
        if (!ahead) {
            down = !down;
            continue;
        }
        y = down ? __builtin_ctz(ahead) : 31 - __builtin_clz(ahead);
        if (!(padded->priced >> y & 1)) NAMED(price_row)(padded, layout, visit->prices, y);
        NAMED(push_row)(padded, y);
    }
    for (int y = 0; y < TILE_SIDE; y++)
        memcpy(totals[y], &padded->totals[y + KNIGHT][PADDED_MARGIN], sizeof *totals);
    NAMED(count)(layout, *totals, visit);
    return true;
}

static const SweepKernel NAMED(knights) = {NAMED(knight_visit), NULL, NAMED(clear), NULL};
