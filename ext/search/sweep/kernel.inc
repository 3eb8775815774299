/* The visit to a tile, written once with the compiler's vector types. sweep_kernels.c includes this
 * for each kind of lane and size of vector, having defined NAMED, TARGET, WIDE and BYTES. */

#if WIDE
#define Lane double
#define Word uint64_t
#define LANE_INFINITY ((double)INFINITY)
#define LANE_TOP LANE_INFINITY
#else
#define Lane uint32_t
#define Word uint32_t
#define LANE_INFINITY NARROW_INFINITY
#define LANE_TOP UINT32_MAX
#endif

#define WIDTH (BYTES / (4 + 4 * WIDE))
#define ROW (TILE_SIDE / WIDTH) /* vectors in a row */
#define PLANE (TILE_CELLS / WIDTH)

#if WIDTH == 2
#define EACH_LANE(f, n) f(0, n), f(1, n)
#elif WIDTH == 4
#define EACH_LANE(f, n) FOUR_LANES(f, n, 0)
#elif WIDTH == 8
#define EACH_LANE(f, n) FOUR_LANES(f, n, 0), FOUR_LANES(f, n, 4)
#else
#define EACH_LANE(f, n)                                                                            \
    FOUR_LANES(f, n, 0), FOUR_LANES(f, n, 4), FOUR_LANES(f, n, 8), FOUR_LANES(f, n, 12)
#endif

#define Vec NAMED(Vec)
#define Bits NAMED(Bits)
#define Views NAMED(Views)
#define Visit NAMED(Visit)
#define HELPER TARGET ALWAYS_INLINE

typedef Lane Vec __attribute__((vector_size(BYTES), aligned(sizeof(Lane)), may_alias));
typedef Word Bits __attribute__((vector_size(BYTES)));

/* Planes are in two views: by rows, and transposed. */
typedef struct {
    const Vec *prices[2][FLAT_MOVES];
    Vec *totals[2];
} Views;

typedef struct {
    _Alignas(BYTES) Vec transposed[PLANE];
    Vec kept[2][FLAT_MOVES][PLANE];
    Views views;
} Visit;

HELPER Vec NAMED(all)(Lane lane) {
    return (Vec){EACH_LANE(THE_SAME, lane)};
}

HELPER Vec NAMED(choose)(Bits first, Vec a, Vec b) {
    return (Vec)((first & (Bits)a) | (~first & (Bits)b));
}

HELPER Vec NAMED(least)(Vec a, Vec b) {
#ifdef LEAST
    return (Vec)LEAST(a, b);
#else
    return NAMED(choose)((Bits)(a < b), a, b);
#endif
}

HELPER Vec NAMED(most)(Vec a, Vec b) {
#ifdef MOST
    return (Vec)MOST(a, b);
#else
    return NAMED(choose)((Bits)(a > b), a, b);
#endif
}

HELPER Lane NAMED(least_lane)(Vec v) {
#if WIDTH > 8
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 8));
#endif
#if WIDTH > 4
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 4));
#endif
#if WIDTH > 2
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 2));
#endif
    return NAMED(least)(v, SHUFFLE(v, v, ACROSS, 1))[0];
}

HELPER bool NAMED(any)(Bits bits) {
#ifdef ANY
    return ANY(bits);
#else
    Word any = 0;
    EACH (i, WIDTH)
        any |= bits[i];
    return any != 0;
#endif
}

/* Vector k of a row, each lane having the value from the lane before it, or after it. */
HELPER Vec NAMED(from_before)(const Vec row[ROW], int k, Lane outside) {
    return SHUFFLE(k > 0 ? row[k - 1] : NAMED(all)(outside), row[k], ONWARD, WIDTH - 1);
}

HELPER Vec NAMED(from_after)(const Vec row[ROW], int k, Lane outside) {
    return SHUFFLE(row[k], k + 1 < ROW ? row[k + 1] : NAMED(all)(outside), ONWARD, 1);
}

TARGET static void NAMED(transpose)(Vec *to, const Vec *from) {
    UNROLLED(4)
    for (size_t block = 0; block < (size_t)ROW * ROW; block++) {
        const Vec *source = from + block / ROW * TILE_SIDE + block % ROW;
        Vec *mirror = to + block % ROW * TILE_SIDE + block / ROW;
        Vec v[WIDTH];
        EACH (i, WIDTH)
            v[i] = source[(ptrdiff_t)i * ROW];
            /* First within each 128 bits, where shuffles are cheapest. */
#if !WIDE
        BUTTERFLY(2, ZIP_LOW, ZIP_HIGH, 4)
#endif
        BUTTERFLY(1, ZIP_LOW, ZIP_HIGH, (4 - 2 * WIDE))
#if WIDE && WIDTH > 2
        BUTTERFLY(2, SWAP_LOW, SWAP_HIGH, 2)
#endif
#if WIDTH > 4
        BUTTERFLY(4, SWAP_LOW, SWAP_HIGH, 4)
#endif
#if WIDTH > 8
        BUTTERFLY(8, SWAP_LOW, SWAP_HIGH, 8)
#endif
        EACH (i, WIDTH)
            mirror[(ptrdiff_t)i * ROW] = v[i];
    }
}

TARGET static void NAMED(clear)(void *lanes, size_t count) {
    for (size_t i = 0; i < count / WIDTH; i++)
        ((Vec *)lanes)[i] = NAMED(all)(LANE_INFINITY);
}

HELPER Vec NAMED(of_bytes)(const uint8_t *bytes) {
#ifdef OF_BYTES
    Vec v = (Vec)OF_BYTES(bytes);
#else
    Vec v = {EACH_LANE(ITEM, bytes)};
#endif
    return NAMED(choose)((Bits)(v == BYTE_WALL), NAMED(all)(LANE_INFINITY), v);
}

HELPER Vec NAMED(of_reals)(const double *reals) {
#if WIDE
    return *(const Vec *)(const void *)reals;
#else
    Vec v = {0};
    EACH (i, WIDTH)
        v[i] = (Lane)(int32_t)min_double(reals[i], LANE_INFINITY);
    return v;
#endif
}

TARGET static void NAMED(widen)(Vec *to, Plane plane, int at, int stride) {
    for (int y = 0; y < TILE_SIDE && !plane.reals; y++) {
        EACH (k, ROW)
            to[y * ROW + k] = NAMED(of_bytes)(&plane.bytes[at + y * stride + k * WIDTH]);
    }
    for (int y = 0; y < TILE_SIDE && plane.reals; y++) {
        EACH (k, ROW)
            to[y * ROW + k] = NAMED(of_reals)(&plane.reals[at + y * stride + k * WIDTH]);
    }
}

/* Puts a move's price for each cell in `to`, in lanes. `spare` may be spoilt. */
TARGET static void NAMED(price)(const Sweep *sweep, const Prices *prices, int move, Vec *to,
                                Vec *spare) {
    const Moves *moves = sweep->metric->moves;
    Direction direction = sweep->backward ? OUT : IN;
    const Vec infinity = NAMED(all)(LANE_INFINITY);
    bool own = prices_has_own(prices, move);
    Plane plane = own ? prices->own[move] : prices->cell_costs;
    int stride = own ? TILE_SIDE : prices->stride;
    NAMED(widen)(to, plane, own ? 0 : prices_share(prices, moves, direction, move, 0), stride);
    if (!own && moves->list[move].share_count > 1) {
        NAMED(widen)(spare, plane, prices_share(prices, moves, direction, move, 1), stride);
        for (int i = 0; i < PLANE; i++)
            to[i] = NAMED(least)(to[i] + spare[i], infinity);
    }
    Lane factor = (Lane)(own ? sweep->lanes.unit : sweep->lanes.factors[move]);
    Lane bias = (Lane)sweep->lanes.bias;
    for (int i = 0; (factor != 1 || bias != 0) && i < PLANE; i++) {
        Vec scaled = to[i] * factor + bias;
        to[i] = WIDE ? scaled : NAMED(choose)((Bits)(to[i] == infinity), infinity, scaled);
    }
    for (int y = 0; !own && prices->masked >> move & 1 && y < TILE_SIDE; y++) {
        Bits row = {EACH_LANE(THE_SAME, prices->legal[move].rows[y])};
        EACH (k, ROW) {
            Bits closed = (Bits)((row & (Bits){EACH_LANE(BIT, k * WIDTH)}) == 0);
            to[y * ROW + k] = NAMED(choose)(closed, infinity, to[y * ROW + k]);
        }
    }
}

/* Readies the prices of each move in the views whose passes make it. */
HELPER const Views *NAMED(prepare)(Visit *visit, const Sweep *sweep, const Prices *prices,
                                   Vec *totals, bool diagonals) {
    Views *views = &visit->views;
    views->totals[0] = totals;
    views->totals[1] = visit->transposed;
    /* For each class of like moves, the first that has the class's plain prices. */
    int plain[FLAT_MOVES] = {-1, -1, -1, -1, -1, -1, -1, -1};
    for (int move = 0; move < FLAT_MOVES; move += 2 - diagonals) {
        int *first = prices_has_own(prices, move) || (prices->masked >> move & 1)
                         ? NULL
                         : &plain[sweep->like[move]];
        int twin = first && *first >= 0 ? *first : move;
        if (first) *first = twin;
        views->prices[1][move] = NULL;
        views->prices[0][move] = visit->kept[0][twin];
        if (twin == move && sweep->metric->moves->used >> move & 1)
            NAMED(price)(sweep, prices, move, visit->kept[0][move], views->totals[1]);
        else if (twin == move)
            NAMED(clear)(visit->kept[0][move], TILE_CELLS);
        if (move == NORTH || move == SOUTH) continue;
        if (!views->prices[1][twin]) {
            NAMED(transpose)(visit->kept[1][twin], views->prices[0][twin]);
            views->prices[1][twin] = visit->kept[1][twin];
        }
        views->prices[1][move] = views->prices[1][twin];
    }
    return views;
}

/* Carries totals on from the line before into one more. `last` becomes that line. */
HELPER Bits NAMED(advance)(const Views *views, Vec last[ROW], int side, ptrdiff_t line,
                           bool diagonals) {
    ptrdiff_t at = (side % 2 ? TILE_SIDE - 1 - line : line) * ROW;
    Vec *totals = views->totals[side / 2] + at;
    const Vec *const *prices = views->prices[side / 2];
    const int *moves = side_moves[side];
    Bits changed = {0};
    Vec row[ROW];
    EACH (k, ROW) {
        row[k] = NAMED(least)(totals[k], last[k] + prices[moves[0]][at + k]);
        if (diagonals) {
            Vec before = NAMED(from_before)(last, k, LANE_INFINITY) + prices[moves[1]][at + k];
            Vec after = NAMED(from_after)(last, k, LANE_INFINITY) + prices[moves[2]][at + k];
            row[k] = NAMED(least)(row[k], NAMED(least)(before, after));
        }
        changed |= (Bits)totals[k] ^ (Bits)row[k];
    }
    EACH (k, ROW)
        totals[k] = last[k] = row[k];
    return changed;
}

/* Carries totals across the tile from a side and from its opposite, at once, since each line must
 * wait for the last. Whether any fell. */
HELPER bool NAMED(pass)(const Views *views, const Vec *halo, int side, bool diagonals) {
    Views local = *views; /* which no store can alias */
    Vec last[2][ROW];
    Bits changed = {0};
    EACH (k, 2 * ROW)
        last[k / ROW][k % ROW] = halo[side * ROW + k];
    UNROLLED(4)
    for (ptrdiff_t line = 0; line < TILE_SIDE; line++) {
        EACH (way, 2)
            changed |= NAMED(advance)(&local, last[way], side + way, line, diagonals);
    }
    return NAMED(any)(changed);
}

/* Passes until nothing changes. Then both views are true, unless nothing changed at all. */
HELPER bool NAMED(relax)(const Views *views, const Vec *halo, unsigned pending, bool diagonals) {
    bool down = pending & (1U << TOP | 1U << BOTTOM);
    bool across = pending & (1U << LEFT | 1U << RIGHT);
    bool stale = true; /* the transposed view */
    bool any = false;
    /* With side steps alone, what a pass improves cannot improve the cell that it came from. */
    while (down || across) {
        bool changed = down && NAMED(pass)(views, halo, TOP, diagonals);
        down = diagonals && changed;
        any |= changed;
        if (!changed && !across) break;
        if (changed || stale) NAMED(transpose)(views->totals[1], views->totals[0]);
        stale = false;
        changed = NAMED(pass)(views, halo, LEFT, diagonals);
        across = diagonals && changed;
        down |= changed;
        any |= changed;
        if (changed) NAMED(transpose)(views->totals[0], views->totals[1]);
    }
    return any;
}

/* Counts the cells reached, and notes the highest total. */
HELPER void NAMED(count)(Sweep *sweep, SweptTile *swept, const Vec *totals) {
    Bits count = {0};
    Vec highest = {0};
    for (const Vec *four = totals; four < totals + PLANE; four += 4) {
        Vec finite[4];
        EACH (i, 4) {
            Bits unreached = (Bits)(four[i] == LANE_INFINITY);
            count -= unreached;
            finite[i] = (Vec)(~unreached & (Bits)four[i]);
        }
        highest = NAMED(most)(highest, NAMED(most)(NAMED(most)(finite[0], finite[1]),
                                                   NAMED(most)(finite[2], finite[3])));
    }
    Word reached = TILE_CELLS;
    EACH (i, WIDTH)
        reached -= count[i];
    sweep->outcome.expanded += (int64_t)reached - swept->reached;
    swept->reached = (uint16_t)reached;
    Lane top = WIDE ? 0 : LANE_INFINITY;
    sweep->highest = max_double(sweep->highest, top - NAMED(least_lane)(top - highest));
}

HELPER Vec NAMED(excess)(Vec a, Vec b) {
    return (Vec)((Bits)(a > b) & (Bits)(a - b));
}

/* Works out what a neighbour's totals must fall below, to improve the cells along a side. */
HELPER void NAMED(set_bar)(const Views *views, Vec *halo, int side, bool diagonals) {
    int at = side % 2 * (PLANE - ROW);
    Vec room[3][ROW];
    int ways = diagonals ? 3 : 1;
    EACH (way, ways) {
        EACH (k, ROW)
            room[way][k] = NAMED(excess)(views->totals[side / 2][at + k],
                                         views->prices[side / 2][side_moves[side][way]][at + k]);
    }
    EACH (k, ROW) {
        Vec bar = room[0][k];
        if (diagonals)
            bar = NAMED(most)(bar, NAMED(most)(NAMED(from_after)(room[1], k, 0),
                                               NAMED(from_before)(room[2], k, 0)));
        halo[(SIDES + side) * ROW + k] = NAMED(least)(bar, halo[side * ROW + k]);
    }
}

HELPER Lane NAMED(lane_below)(double value, double most) {
    return WIDE ? (Lane)value : (Lane)(int32_t)min_double(value, most);
}

/* The least of the totals plus `weight` times the bound, along a side. The bound by distance is
 * known at the corners, and can fall only so fast from there. */
HELPER Lane NAMED(least_sum)(const Sweep *sweep, SweptTile *swept, int side, const Vec totals[ROW],
                             double weight) {
    Vec least = NAMED(all)(LANE_TOP);
    if (!sweep->target) {
        EACH (k, ROW)
            least = NAMED(least)(least, totals[k]);
        return NAMED(least_lane)(least);
    }
    const double steepest = (double)NARROW_INFINITY / TILE_SIDE;
    double slope = WIDE ? sweep->slopes[side / 2] * weight : ceil(sweep->slopes[side / 2] * weight);
    double scale = WIDE || slope < steepest ? weight : 0;
    Vec first =
        NAMED(all)(NAMED(lane_below)(swept->bounds[side_corners[side][0]] * scale, LANE_INFINITY));
    Vec last =
        NAMED(all)(NAMED(lane_below)(swept->bounds[side_corners[side][1]] * scale, LANE_INFINITY));
    Lane step = NAMED(lane_below)(slope, steepest);
    EACH (k, ROW) {
        int lane = k * WIDTH;
        Vec along = {EACH_LANE(PLUS, lane)};
        Vec bound = NAMED(most)(NAMED(excess)(first, along * step),
                                NAMED(excess)(last, (TILE_SIDE - 1 - along) * step));
        if (sweep->target->heuristic) {
            double guided[WIDTH];
            const float *bounds = &swept_heuristic(swept, WIDE)[side * TILE_SIDE + lane];
            EACH (i, WIDTH)
                guided[i] = bounds[i] * (sweep->lanes.bound_unit * weight);
            bound = NAMED(most)(bound, NAMED(of_reals)(guided));
        }
        least = NAMED(least)(
            least, NAMED(choose)((Bits)(totals[k] == LANE_TOP), totals[k], totals[k] + bound));
    }
    return NAMED(least_lane)(least);
}

HELPER void NAMED(offer)(Sweep *sweep, SweptTile *swept, const Vec *edge, int side) {
    int dx = side_x(side);
    int dy = side_y(side);
    uint32_t number = swept->tile->beside[beside_index(dx, dy, 0)];
    if (!number &&
        !(number = grid_beside(sweep->job, &sweep->metric->world->grid, swept->tile, dx, dy)))
        return;
    SweptTile *next = pages_find(&sweep->work->pages, number);
    Vec bar[ROW];
    Vec better[ROW];
    Bits any = {0};
    EACH (k, ROW) {
        bar[k] =
            next ? ((Vec *)(next + 1))[(SIDES + (side ^ 1)) * ROW + k] : NAMED(all)(LANE_INFINITY);
        any |= (Bits)(edge[k] < bar[k]);
        better[k] = NAMED(choose)((Bits)(edge[k] < bar[k]), edge[k], NAMED(all)(LANE_TOP));
    }
    if (!NAMED(any)(any)) return;
    double key = NAMED(least_sum)(sweep, swept, side, better, 1);
    if (!sweep_wants(sweep, key) || (!next && !(next = sweep_meet(sweep, number)))) return;
    if (sweep->weight > 1) {
        Lane least_bar = sweep->defers ? LANE_INFINITY / 2 : 0;
        EACH (k, ROW)
            better[k] = NAMED(choose)((Bits)(bar[k] >= least_bar), better[k], NAMED(all)(LANE_TOP));
        Lane hasty = NAMED(least_sum)(sweep, swept, side, better, sweep->weight);
        key = min_double(key * sweep->weight, hasty == LANE_TOP ? DBL_MAX : hasty);
    }
    Vec *halo = (Vec *)(next + 1);
    EACH (k, ROW) {
        halo[(side ^ 1) * ROW + k] = edge[k];
        halo[(SIDES + (side ^ 1)) * ROW + k] = NAMED(least)(bar[k], edge[k]);
    }
    next->pending |= (uint8_t)(1U << (side ^ 1));
    sweep_queue(sweep, next, key);
}

HELPER bool NAMED(visit_by)(Sweep *sweep, SweptTile *swept, const Prices *prices, bool diagonals) {
    Visit visit;
    Vec *halo = (Vec *)(swept + 1);
    const Views *views =
        NAMED(prepare)(&visit, sweep, prices, halo + TOTAL_LANES / WIDTH, diagonals);
    unsigned pending = swept->pending;
    swept->pending = 0;
    if (!NAMED(relax)(views, halo, pending & ALL_SIDES, diagonals) && !(pending & SEEDED))
        return false;
    NAMED(count)(sweep, swept, views->totals[0]);
    EACH (side, SIDES)
        NAMED(set_bar)(views, halo, side, diagonals);
    if (swept->has_arrivals) sweep_arrive(sweep, swept);
    for (int side = 0; side < SIDES; side++)
        NAMED(offer)(sweep, swept, &views->totals[side / 2][side % 2 ? PLANE - ROW : 0], side);
    return true;
}

TARGET static bool NAMED(visit)(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    return sweep->diagonals ? NAMED(visit_by)(sweep, swept, prices, true)
                            : NAMED(visit_by)(sweep, swept, prices, false);
}

TARGET static void NAMED(inside)(const Sweep *sweep, const Prices *prices, void *totals) {
    Visit visit;
    Vec halo[SIDES * ROW];
    NAMED(clear)(halo, (size_t)SIDES * TILE_SIDE);
    const Views *views = NAMED(prepare)(&visit, sweep, prices, totals, sweep->diagonals);
    NAMED(relax)(views, halo, ALL_SIDES, sweep->diagonals);
}

static const SweepKernel NAMED(kernel) = {NAMED(visit), NAMED(inside), NAMED(clear)};

#if WIDE
#include "search/sweep/knights.inc"
#endif

#undef Lane
#undef Word
#undef LANE_INFINITY
#undef LANE_TOP
#undef WIDTH
#undef ROW
#undef PLANE
#undef EACH_LANE
#undef Vec
#undef Bits
#undef Views
#undef Visit
#undef HELPER
#undef NAMED
#undef WIDE
#undef LEAST
#undef MOST
#undef OF_BYTES
