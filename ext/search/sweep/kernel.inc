/* The visit to a tile, written once for every size of lane and of vector. A pass carries totals
 * from row to row. Moves along rows are passes over the transposed tile. */

#include "search/sweep/vectors.inc"

/* A plane has a lane for each cell, and is seen in two views: 0 by rows, and 1 transposed. The
 * first two arrays are by view and move, and point into the tile or into the rest of this. */
typedef struct {
    const Vec *prices[2][FLAT_MOVES];
    Vec *totals[2][FLAT_MOVES];
    bool sides_alike; /* the four side moves have one plane of prices */
    _Alignas(BYTES) Vec kept_totals[CORNERS][PLANE];
    Vec kept_prices[2][FLAT_MOVES][PLANE];
    Vec edges[SIDES * MAX_CROSSINGS * ROW];
    Lane cell_costs[(TILE_SIDE + 2) * (TILE_SIDE + 2)];
} Views;
_Static_assert(sizeof(Views) <= sizeof(Vec[SCRATCH_PLANES][PLANE]), "it lies in the scratch");

/* A move's price for each cell: a factor times the sum of one or two shares, or infinity where
 * `legal`, unless NULL, says so. It is put in `plane`, or is the cells' costs as they stand. */
HELPER const Vec *NAMED(price)(const Views *views, const Layout *layout, const Prices *prices,
                               int move, const Mask *legal, Vec *plane) {
    const Lane bias = (Lane)layout->lanes.bias;
    const bool own = prices_has_own(prices, move);
    const Lane factor = (Lane)(own ? layout->lanes.unit : layout->lanes.factors[move]);
    const ptrdiff_t stride = own ? TILE_SIDE : prices->stride;
    const Lane *costs = views->cell_costs + prices_margin(prices);
    const Lane *first = costs + prices_share(prices, layout->moves, layout->direction, move, 0);
    const Lane *second = NULL;
    if (own) {
        NAMED(widen)((Lane *)plane, prices->own[move], TILE_CELLS);
        first = (const Lane *)plane;
    } else if (layout->moves->list[move].share_count > 1) {
        second = costs + prices_share(prices, layout->moves, layout->direction, move, 1);
    }
    if (stride == TILE_SIDE && !legal && factor == 1 && bias == 0) return (const Vec *)first;
    UNROLLED(2)
    for (ptrdiff_t y = 0; y < TILE_SIDE; y++) {
        EACH (k, ROW) {
            Vec cost = ((const Vec *)(first + y * stride))[k];
            if (second) cost = NAMED(sum)(cost, ((const Vec *)(second + y * stride))[k]);
            Vec price = cost * factor + bias;
            if (LANE_BYTES < 8)
                price =
                    NAMED(choose)((Bits)(cost >= LANE_INFINITY), NAMED(all)(LANE_INFINITY), price);
            plane[y * ROW + k] = legal ? NAMED(masked)(price, legal->rows[y], k) : price;
        }
    }
    return plane;
}

/* Readies each move's prices in the views whose passes make it. */
TARGET static void NAMED(prepare_prices)(Views *views, const Layout *layout, const Prices *prices) {
    Plane costs = plane_shifted(prices->cell_costs, -prices_margin(prices));
    NAMED(widen)(views->cell_costs, costs, (ptrdiff_t)prices->stride * prices->stride);
    views->sides_alike = layout->sides_alike && !prices->own && !prices->masked;
    int shared[FLAT_MOVES] = {0}; /* by `priced_as`: a move whose planes others may share, plus 1 */
    for (int move = 0; move < FLAT_MOVES; move += 2 - layout->diagonals) {
        const Mask *legal = prices->masked >> move & 1 ? &prices->legal[move] : NULL;
        int *twin = legal || prices_has_own(prices, move) ? NULL : &shared[layout->priced_as[move]];
        if (twin && *twin) {
            views->prices[0][move] = views->prices[0][*twin - 1];
            views->prices[1][move] = views->prices[1][*twin - 1];
            continue;
        }
        Vec *plane = views->kept_prices[0][move];
        views->prices[0][move] = plane;
        if (layout->moves->used >> move & 1)
            views->prices[0][move] = NAMED(price)(views, layout, prices, move, legal, plane);
        else
            NAMED(clear)(plane, TILE_CELLS);
        if (move == NORTH || move == SOUTH) continue;
        NAMED(transpose)(views->kept_prices[1][move], views->prices[0][move]);
        views->prices[1][move] = views->kept_prices[1][move];
        if (twin) *twin = move + 1;
    }
}

/* With turns, the plane of a diagonal move is in both views, and any other is in one. */
HELPER void NAMED(prepare_totals)(Views *views, const Layout *layout, Vec *totals, bool turns) {
    EACH (move, FLAT_MOVES) {
        Vec *stored = totals + (turns ? layout_plane(layout, move) * PLANE : 0);
        views->totals[0][move] = stored;
        views->totals[1][move] = !turns     ? views->kept_totals[0]
                                 : move % 2 ? views->kept_totals[move / 2]
                                            : stored;
    }
}

/* Where a pass from a side finds its line of this number. */
HELPER ptrdiff_t NAMED(line_at)(int side, ptrdiff_t line) {
    return (side % 2 ? TILE_SIDE - 1 - line : line) * ROW;
}

/* Vector k of what a row brings to the next by one crossing: straight, or a diagonal. */
HELPER Vec NAMED(step)(const Vec last[ROW], int k, int crossing, Vec price) {
    return NAMED(sum)(crossing == 0   ? last[k]
                      : crossing == 1 ? NAMED(from_before)(last, k, LANE_INFINITY)
                                      : NAMED(from_after)(last, k, LANE_INFINITY),
                      price);
}

/* Carries totals across a view, from both ends at once since each line must wait for the one
 * before. Diagonals lengthen that wait, so where a row is one vector the two halves are also taken
 * at once, and what crosses between them is left for the next pass. Whether any total fell. */
HELPER bool NAMED(pass)(const Views *views, const Vec *halo, int view, bool diagonals) {
    const int bands = 1 + (diagonals && ROW == 1);
    const int lines = TILE_SIDE / bands;
    Vec *totals = views->totals[view][EAST];
    const Vec *prices[2][MAX_CROSSINGS]; /* copied, so that no store can alias them */
    Vec last[4][ROW];
    Bits changed = {0};
    EACH (chain, 2 * bands) {
        int end = chain % 2;
        EACH (crossing, 1 + 2 * diagonals)
            prices[end][crossing] = views->prices[view][side_moves[2 * view + end][crossing]];
        EACH (k, ROW)
            last[chain][k] = chain < 2 ? halo[(2 * view + end) * ROW + k]
                                       : totals[NAMED(line_at)(end, lines - 1) + k];
    }
    UNROLLED(4)
    for (ptrdiff_t line = 0; line < lines; line++) {
        EACH (chain, 2 * bands) {
            const Vec *const *price = prices[chain % 2];
            ptrdiff_t at = NAMED(line_at)(chain % 2, (ptrdiff_t)chain / 2 * lines + line);
            Vec row[ROW];
            EACH (k, ROW) {
                row[k] =
                    NAMED(least)(totals[at + k], NAMED(step)(last[chain], k, 0, price[0][at + k]));
                if (diagonals)
                    row[k] = NAMED(least)(
                        row[k], NAMED(least)(NAMED(step)(last[chain], k, 1, price[1][at + k]),
                                             NAMED(step)(last[chain], k, 2, price[2][at + k])));
                changed |= (Bits)totals[at + k] ^ (Bits)row[k];
            }
            EACH (k, ROW)
                totals[at + k] = last[chain][k] = row[k];
        }
    }
    return NAMED(any)(changed);
}

#if WIDTH == 16
/* The same without diagonals, for a tile that fits in registers. The result goes to the other view
 * alone. The halves are taken at once, and each then gets what has left the other. */
HELPER bool NAMED(pass_in_registers)(const Views *views, const Vec *halo, int view) {
    enum { HALF = TILE_SIDE / 2 };
    const Vec *totals = views->totals[view][EAST];
    const Vec *prices[2] = {views->prices[view][straight_move(view, 0)],
                            views->prices[view][straight_move(view, 1)]};
    Vec v[TILE_SIDE];
    EACH (y, TILE_SIDE)
        v[y] = totals[y];
    EACH (line, HALF) {
        EACH (chain, 4) {
            if (line == 0 && chain >= 2) continue;
            int end = chain % 2;
            ptrdiff_t y = NAMED(line_at)(end, chain / 2 * HALF + line);
            Vec last = line > 0 ? v[end ? y + 1 : y - 1] : halo[2 * view + end];
            v[y] = NAMED(least)(v[y], NAMED(sum)(last, prices[end][y]));
        }
    }
    FORGET_LOADS();
    Vec carried[2] = {v[HALF - 1], v[HALF]};
    EACH (i, TILE_SIDE) {
        ptrdiff_t y = NAMED(line_at)(i % 2, HALF + i / 2);
        carried[i % 2] = NAMED(sum)(carried[i % 2], prices[i % 2][y]);
        if (LANE_BYTES == 4) carried[i % 2] = NAMED(least)(carried[i % 2], v[y]);
        v[y] = NAMED(least)(v[y], carried[i % 2]);
    }
    FORGET_LOADS();
    Bits changed[2] = {{0}, {0}};
    EACH (y, TILE_SIDE)
        changed[y % 2] |= (Bits)v[y] ^ (Bits)totals[y];
    NAMED(put_transposed)(views->totals[!view][EAST], v);
    return NAMED(any)(changed[0] | changed[1]);
}
#endif

/* Finishes a tile under four moves that share their prices. A pass follows a path for only one more
 * turn, so on rough terrain it is quicker to relax each cell from its neighbours: the red cells of
 * a chequerboard and then the black, until nothing changes. Each pair of rows trades its odd lanes,
 * which makes one of them red and the other black. */
TARGET static void NAMED(red_black)(Vec *totals, const Vec *prices) {
    const Vec infinity = NAMED(all)(LANE_INFINITY);
    Vec cells[TILE_SIDE][ROW];
    Vec costs[TILE_SIDE][ROW];
    EACH (y, TILE_SIDE) {
        EACH (k, ROW) {
            cells[y][k] = NAMED(alternate)(totals[y * ROW + k], totals[(y ^ 1) * ROW + k]);
            costs[y][k] = NAMED(alternate)(prices[y * ROW + k], prices[(y ^ 1) * ROW + k]);
        }
    }
    Bits changed;
    do {
        changed = (Bits){0};
        EACH (i, TILE_SIDE) {
            int y = i * 2 % TILE_SIDE + i * 2 / TILE_SIDE;
            int twin = y ^ 1;
            EACH (k, ROW) {
                Vec beyond[2] = {twin >= 2 ? cells[twin - 2][k] : infinity,
                                 twin + 2 < TILE_SIDE ? cells[twin + 2][k] : infinity};
                Vec column =
                    NAMED(least)(cells[twin][k], NAMED(alternate)(beyond[y % 2], beyond[twin % 2]));
                Vec row = NAMED(least)(NAMED(from_before)(cells[twin], k, LANE_INFINITY),
                                       NAMED(from_after)(cells[twin], k, LANE_INFINITY));
                Vec total =
                    NAMED(least)(cells[y][k], NAMED(sum)(NAMED(least)(column, row), costs[y][k]));
                if (y % 2) changed |= (Bits)total ^ (Bits)cells[y][k];
                cells[y][k] = total;
            }
        }
    } while (NAMED(any)(changed));
    EACH (y, TILE_SIDE) {
        EACH (k, ROW)
            totals[y * ROW + k] = NAMED(alternate)(cells[y][k], cells[y ^ 1][k]);
    }
}

/* Whether a straight step between two lines of a view would lower a total. */
HELPER bool NAMED(is_slack)(const Views *views, int view) {
    const Vec *totals = views->totals[view][EAST];
    const Vec *onward = views->prices[view][straight_move(view, 0)];
    const Vec *back = views->prices[view][straight_move(view, 1)];
    Bits slack = {0};
    UNROLLED(5)
    for (int i = ROW; i < PLANE; i++) {
        Vec first = totals[i - ROW];
        slack |= (Bits)totals[i] ^ (Bits)NAMED(least)(totals[i], NAMED(sum)(first, onward[i]));
        slack |= (Bits)first ^ (Bits)NAMED(least)(first, NAMED(sum)(totals[i], back[i - ROW]));
    }
    return NAMED(any)(slack);
}

/* Both passes over a view under four moves with turns. Each heading takes the lesser of a step
 * straight on, and of a turn from the two headings of the other view. */
HELPER Bits NAMED(pass_turning_4)(Views *views, const Layout *layout, const Vec *halo, int view) {
    Vec *turned = views->kept_totals[0];
    const Vec *one = views->totals[!view][straight_move(!view, 0)];
    const Vec *other = views->totals[!view][straight_move(!view, 1)];
    Vec turn = NAMED(all)((Lane)layout->lanes.turns[EAST]);
    UNROLLED(4)
    for (int i = 0; i < PLANE; i++)
        views->kept_totals[1][i] = NAMED(sum)(NAMED(least)(one[i], other[i]), turn);
    NAMED(transpose)(turned, views->kept_totals[1]);
    Bits changed = {0};
    EACH (end, 2) {
        Vec *totals = views->totals[view][straight_move(view, end)];
        const Vec *prices = views->prices[view][straight_move(view, end)];
        Vec last[ROW];
        EACH (k, ROW)
            last[k] = halo[(2 * view + end) * ROW + k];
        /* Unrolled whole, it takes up to twice as long without AVX-512. */
        UNROLLED(4)
        for (ptrdiff_t line = 0; line < TILE_SIDE; line++) {
            ptrdiff_t at = NAMED(line_at)(end, line);
            EACH (k, ROW) {
                last[k] = NAMED(least)(NAMED(least)(totals[at + k], turned[at + k]),
                                       NAMED(sum)(last[k], prices[at + k]));
                changed |= (Bits)totals[at + k] ^ (Bits)last[k];
                totals[at + k] = last[k];
            }
        }
    }
    return changed;
}

/* A pass from one side under eight moves with turns. It steps and turns among the three headings
 * that cross the side; the other view's passes have the other turns of those diagonals. */
HELPER Bits NAMED(pass_turning_8)(const Views *views, const Layout *layout, const Vec *halo,
                                  int side) {
    const int *moves = side_moves[side];
    Vec *totals[MAX_CROSSINGS];
    const Vec *prices[MAX_CROSSINGS];
    Vec turns[MAX_CROSSINGS];
    Vec last[MAX_CROSSINGS][ROW];
    Bits changed = {0};
    EACH (i, MAX_CROSSINGS) {
        totals[i] = views->totals[side / 2][moves[i]];
        prices[i] = views->prices[side / 2][moves[i]];
        turns[i] = NAMED(all)(
            (Lane)layout->lanes.turns[moves[i] == move_turned(moves[0], 1) ? moves[0] : moves[i]]);
        EACH (k, ROW)
            last[i][k] = halo[(side * MAX_CROSSINGS + i) * ROW + k];
    }
    for (ptrdiff_t line = 0; line < TILE_SIDE; line++) {
        ptrdiff_t at = NAMED(line_at)(side, line);
        Vec row[MAX_CROSSINGS][ROW];
        EACH (k, ROW) {
            EACH (i, MAX_CROSSINGS)
                row[i][k] =
                    NAMED(least)(totals[i][at + k], NAMED(step)(last[i], k, i, prices[i][at + k]));
            row[0][k] = NAMED(least)(row[0][k], NAMED(least)(NAMED(sum)(row[1][k], turns[1]),
                                                             NAMED(sum)(row[2][k], turns[2])));
        }
        EACH (i, MAX_CROSSINGS) {
            EACH (k, ROW) {
                last[i][k] =
                    i ? NAMED(least)(row[i][k], NAMED(sum)(row[0][k], turns[i])) : row[0][k];
                changed |= (Bits)totals[i][at + k] ^ (Bits)last[i][k];
                totals[i][at + k] = last[i][k];
            }
        }
    }
    return changed;
}

/* Both passes over a view with turns, after taking in what the other view holds if `stale`. */
TARGET static bool NAMED(pass_turning)(Views *views, const Layout *layout, const Vec *halo,
                                       int view, bool stale) {
    if (!layout->diagonals) return NAMED(any)(NAMED(pass_turning_4)(views, layout, halo, view));
    for (int move = SOUTH_EAST; stale && move < FLAT_MOVES; move += 2)
        NAMED(transpose)(views->totals[view][move], views->totals[!view][move]);
    Bits changed = {0};
    for (int side = 2 * view; side < 2 * view + 2; side++)
        changed |= NAMED(pass_turning_8)(views, layout, halo, side);
    return NAMED(any)(changed);
}

/* A pass over a view, which first takes in the other's totals if it is `stale`. */
HELPER bool NAMED(pass_view)(Views *views, const Layout *layout, const Vec *halo, int view,
                             bool stale, bool first, bool diagonals, bool turns) {
    if (turns) return NAMED(pass_turning)(views, layout, halo, view, stale);
    if (stale && (diagonals || ROW > 1 || first))
        NAMED(transpose)(views->totals[view][EAST], views->totals[!view][EAST]);
#if WIDTH == 16
    if (!diagonals) return NAMED(pass_in_registers)(views, halo, view);
#endif
    return NAMED(pass)(views, halo, view, diagonals);
}

/* Passes over the views in turn, until one changes nothing and none is `pending`: that has a bit
 * for each view whose halo or totals have fallen. Both views are then up to date, unless no total
 * fell at all. A pass leaves nothing for itself to do again, except that a diagonal from one end
 * may open a straight step from the other. */
HELPER bool NAMED(relax)(Views *views, const Layout *layout, const Vec *halo, unsigned pending,
                         bool diagonals, bool turns) {
    bool any = false;
    bool first = true;
    for (int view = !(pending & 1);; view = !view, first = false) {
        bool stale = view || any; /* the other view may have totals that this one lacks */
        bool changed = NAMED(pass_view)(views, layout, halo, view, stale, first, diagonals, turns);
        bool slack = !changed && diagonals && !turns && any && NAMED(is_slack)(views, !view);
        pending &= ~(1U << view);
        if (!changed && !slack && !pending) return any;
        if (BYTES > 16 && ROW <= 2 && !diagonals && !turns && view && views->sides_alike) {
            /* Every halo has been taken in. With narrower vectors, more passes would be quicker. */
            int latest = ROW > 1;
            NAMED(red_black)(views->totals[latest][EAST], views->prices[latest][EAST]);
            NAMED(transpose)(views->totals[!latest][EAST], views->totals[latest][EAST]);
            return true;
        }
        any |= changed;
    }
}

/* Takes the diagonal steps from the corners of the halo. Whether a total fell. */
HELPER bool NAMED(take_corners)(const Views *views, const Lane corners[CORNERS]) {
    bool fell = false;
    EACH (corner, CORNERS) {
        unsigned cell = corner_cell(corner);
        Lane *total = (Lane *)views->totals[0][corner_moves[corner]] + cell;
        double sum =
            (double)corners[corner] + ((const Lane *)views->prices[0][corner_moves[corner]])[cell];
        if (!(sum < *total)) continue;
        *total = (Lane)sum;
        fell = true;
    }
    return fell;
}

/* Counts the cells reached, and finds the highest total. */
HELPER void NAMED(count)(const Layout *layout, const Vec *totals, TileVisit *visit) {
    Bits unreached = {0};
    Vec highest = {0};
    UNROLLED(2)
    for (const Vec *pair = totals; pair < totals + PLANE; pair += 2) {
        Bits far[2] = {(Bits)(pair[0] == LANE_INFINITY), (Bits)(pair[1] == LANE_INFINITY)};
        unreached -= far[0] + far[1];
        highest = NAMED(most)(
            highest, NAMED(most)((Vec)(~far[0] & (Bits)pair[0]), (Vec)(~far[1] & (Bits)pair[1])));
    }
    Vec counts = (Vec)unreached;
#define ADD_WORDS(a, b) (Vec)((Bits)(a) + (Bits)(b))
    FOLD(counts, ADD_WORDS)
    visit->reached = (uint16_t)(TILE_CELLS - ((Bits)counts)[0]);
    Lane top = LANE_BYTES == 8 ? 0 : LANE_INFINITY;
    visit->highest = (Lane)(top - NAMED(least_lane)(top - highest));
    /* One visit adds far fewer steps than half the room, so a count cannot pass that unseen. */
    if (LANE_BYTES == 2 || layout->lanes.room == 1) return;
    Bits steps = {0};
    for (size_t i = 0; i < (size_t)PLANE << layout->plane_bits; i++)
        steps |= (Bits)(totals[i] != LANE_INFINITY) &
                 (Bits)(totals[i] + (Lane)(LANE_BYTES == 8 ? 0x1p52 : 0));
    if (NAMED(any)(steps & (Word)(layout->lanes.room / 2))) visit->highest = INFINITY;
}

/* The least total from which a step of this price does not improve on `total`. */
HELPER Vec NAMED(threshold)(Vec total, Vec price) {
    Vec from = NAMED(excess)(total, price);
    /* A real difference that was rounded down goes up to the next double. */
    return LANE_BYTES == 8 ? (Vec)((Bits)from - (Bits)(from + price < total)) : from;
}

/* Lowers one side of the halo to its thresholds. */
HELPER void NAMED(set_thresholds)(const Views *views, Vec *halo, int side, bool diagonals,
                                  bool turns) {
    ptrdiff_t at = NAMED(line_at)(side, 0);
    Vec most[ROW] = {{0}};
    EACH (i, 1 + 2 * diagonals) {
        int move = side_moves[side][i];
        Vec inside[ROW];
        EACH (k, ROW)
            inside[k] = NAMED(threshold)(views->totals[side / 2][move][at + k],
                                         views->prices[side / 2][move][at + k]);
        EACH (k, ROW) {
            Vec outside = i == 0   ? inside[k]
                          : i == 1 ? NAMED(from_after)(inside, k, 0)
                                   : NAMED(from_before)(inside, k, 0);
            most[k] = i == 0 || turns ? outside : NAMED(most)(most[k], outside);
            Vec *lanes = &halo[(turns && diagonals ? side * MAX_CROSSINGS + i : side) * ROW + k];
            if (turns || !diagonals || i == MAX_CROSSINGS - 1)
                *lanes = NAMED(least)(*lanes, most[k]);
        }
    }
}

HELPER void NAMED(set_corner_thresholds)(const Views *views, Lane corners[CORNERS]) {
    EACH (corner, CORNERS) {
        unsigned cell = corner_cell(corner);
        int move = corner_moves[corner];
        Lane threshold = NAMED(threshold)(views->totals[0][move][cell / WIDTH],
                                          views->prices[0][move][cell / WIDTH])[cell % WIDTH];
        corners[corner] = threshold < corners[corner] ? threshold : corners[corner];
    }
}

/* Copies the totals along a side for the neighbour there, and finds their key. */
HELPER void NAMED(list_edge)(Views *views, TileVisit *visit, int side, int crossings) {
    const Vec none = (Vec)(LANE_BYTES == 8 ? (Bits)NAMED(all)(LANE_INFINITY) : ~(Bits){0});
    const Vec *halo = visit->halos[side];
    const Vec *bounds = visit->bounds;
    Vec least = none;
    Bits any = {0};
    EACH (i, crossings) {
        const Vec *edge =
            views->totals[side / 2][side_moves[side ^ 1][i]] + NAMED(line_at)(side, 0);
        EACH (k, ROW) {
            Bits better = (Bits)(edge[k] < (halo ? halo[i * ROW + k] : NAMED(all)(LANE_INFINITY)));
            Vec key = bounds ? NAMED(sum)(edge[k], bounds[side * ROW + k]) : edge[k];
            least = NAMED(least)(least, NAMED(choose)(better, key, none));
            any |= better;
            views->edges[(side * crossings + i) * ROW + k] = edge[k];
        }
    }
    visit->keys[side] = NAMED(any)(any) ? (double)NAMED(least_lane)(least) : INFINITY;
}

HELPER bool NAMED(visit_by)(const Layout *layout, SweptTile *swept, TileVisit *visit,
                            bool diagonals, bool turns) {
    Views *views = visit->scratch;
    Vec *halo = (Vec *)(swept + 1);
    int crossings = diagonals && turns ? MAX_CROSSINGS : 1;
    Lane *corners = (Lane *)(halo + (ptrdiff_t)SIDES * crossings * ROW);
    NAMED(prepare_prices)(views, layout, visit->prices);
    NAMED(prepare_totals)(views, layout, swept->totals, turns);
    bool fell = swept->lowered;
    if (diagonals) fell |= NAMED(take_corners)(views, corners);
    unsigned pending = fell ? 3 : swept->pending;
    if (pending) fell |= NAMED(relax)(views, layout, halo, pending, diagonals, turns);
    if (diagonals) NAMED(set_corner_thresholds)(views, corners);
    if (!fell) return false;
    NAMED(count)(layout, swept->totals, visit);
    visit->edges = views->edges;
    EACH (side, SIDES) {
        NAMED(set_thresholds)(views, halo, side, diagonals, turns);
        NAMED(list_edge)(views, visit, side, crossings);
    }
    return true;
}

TARGET static bool NAMED(visit)(const Layout *layout, SweptTile *swept, TileVisit *visit) {
    if (layout->plane_bits) return NAMED(visit_by)(layout, swept, visit, layout->diagonals, true);
    return layout->diagonals ? NAMED(visit_by)(layout, swept, visit, true, false)
                             : NAMED(visit_by)(layout, swept, visit, false, false);
}

TARGET static void NAMED(bound)(void *bounds, const double corners[CORNERS], const double slopes[2],
                                const double better[RIM_CELLS]) {
    const double steepest = (double)LANE_INFINITY / TILE_SIDE;
    EACH (side, SIDES) {
        /* A slope that does not fit leaves the corners of no use. */
        double most = slopes[side / 2] < steepest ? LANE_INFINITY : 0;
        Vec first = NAMED(all)(NAMED(lane_of)(corners[side_corners[side][0]], most));
        Vec last = NAMED(all)(NAMED(lane_of)(corners[side_corners[side][1]], most));
        Lane slope = NAMED(lane_of)(slopes[side / 2], steepest);
        EACH (k, ROW) {
            int lane = k * WIDTH;
            Vec along = {EACH_LANE(PLUS, lane)};
            Vec bound = NAMED(most)(NAMED(excess)(first, along * slope),
                                    NAMED(excess)(last, (TILE_SIDE - 1 - along) * slope));
            if (better)
                bound = NAMED(most)(bound, NAMED(of_reals)(&better[side * TILE_SIDE + lane]));
            ((Vec *)bounds)[side * ROW + k] = bound;
        }
    }
}

static const SweepKernel NAMED(kernel) = {NAMED(visit), NAMED(bound), NAMED(clear), NAMED(lower)};

#if LANE_BYTES == 8
#include "search/sweep/knights.inc"
#endif

#undef Lane
#undef Word
#undef LANE_INFINITY
#undef WIDTH
#undef ROW
#undef PLANE
#undef EACH_LANE
#undef BYTES
#undef X86
#undef LANE_BYTES
