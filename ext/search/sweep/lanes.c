/* Choosing the lanes of a sweep, and converting prices to them. */
#include "search/sweep/kernels.h"

/* A factor may be rounded by this share of itself, which keeps totals well within TOLERANCE. The
 * square root of two is then 47321 / 33461. */
#define ROUNDING 2.5e-10
#define NO_ROUNDING 0x1p-51
#define LARGEST_UNIT 0x1p17

/* With higher prices, one tile's totals would often spread over more than 16 bits. */
#define MOST_PRICE_16 2048

/* Larger totals are left to the best-first search, which reports those that are not finite. */
#define MOST_REAL 1e280

/* With more zero-cost steps than this, the bias on reals is rarely small enough. */
#define FEW_ZERO_COST_STEPS 4096

static bool is_nearly_integral(double number, double rounding) {
    return number == (double)(int32_t)min_double(number, INFINITY_32) ||
           fabs(number - round(number)) <= number * rounding;
}

/* The least multiplier that makes a number nearly an integer, from its continued fraction. */
static double denominator_of(double number) {
    double before = 0;
    double denominator = 1;
    for (double rest = number;
         denominator <= LARGEST_UNIT && !is_nearly_integral(number * denominator, ROUNDING);) {
        rest = 1 / (rest - floor(rest));
        double next = floor(rest) * denominator + before;
        before = denominator;
        denominator = next;
    }
    return denominator;
}

/* Scales the factors and the turns to integers. The bias is 1, and counts a total's steps in its
 * low bits. */
static bool lanes_choose_integers(Lanes *lanes) {
    if (lanes->needs.fewest_steps) {
        lanes->bias = 1;
        lanes->room = lanes->kind == LANES_UINT32 ? 0x1p14 : 0x1p18;
    }
    double *prices[] = {lanes->factors, lanes->turns};
    int count = lanes->needs.turning ? 2 * FLAT_MOVES : FLAT_MOVES;
    for (int i = 0; i < count && lanes->unit <= LARGEST_UNIT; i++)
        lanes->unit *= denominator_of(prices[i / FLAT_MOVES][i % FLAT_MOVES] * lanes->unit);
    if (!(lanes->unit <= LARGEST_UNIT && lanes->unit * lanes->needs.highest < lanes->most_price))
        return false;
    for (int i = 0; i < count; i++) {
        double *price = &prices[i / FLAT_MOVES][i % FLAT_MOVES];
        lanes->exact &= is_nearly_integral(*price * lanes->unit, NO_ROUNDING);
        *price = lanes_round(lanes, *price * lanes->unit);
    }
    lanes->unit *= lanes->room;
    return lanes->exact || !lanes->needs.exact_totals;
}

/* With many zero-cost steps, these lanes only serve a path that costs nothing at all. */
static bool lanes_choose_real_bias(Lanes *lanes) {
    double least = lanes->needs.bounds.least;
    if (lanes->needs.exact_totals || least < 0x1p-900) return false;
    lanes->bias = ldexp(1, ilogb(min_double(least, 0x1p900)) - 32);
    if (lanes->needs.bounds.zero_cost_steps > FEW_ZERO_COST_STEPS) lanes->most_key = least / 2;
    return true;
}

/* Prices the turn from each move in use to the next one clockwise. Unused moves keep 0. */
static void lanes_price_turns(Lanes *lanes, const Moves *moves, const Turning *turning) {
    for (int move = 0; move < FLAT_MOVES; move++) {
        if (!(moves->used >> move & 1)) continue;
        int next = move_turned(move, 1);
        while (!(moves->used >> next & 1))
            next = move_turned(next, 1);
        lanes->turns[move] = turning_price(turning, moves, moves->list[move].heading[0],
                                           moves->list[next].heading[0]);
    }
}

static bool lane_kind_suits(LaneKind kind, const LaneNeeds *needs) {
    /* Only real lanes have a kernel for knight's moves. */
    if (needs->moves->reach > 1 && kind < LANES_BIASED_REALS) return false;
    if (!needs->fewest_steps) return kind != LANES_BIASED_INTEGERS && kind != LANES_BIASED_REALS;
    /* With no bias, steps are counted afterwards, which cannot be done between headings. */
    return kind != LANES_UINT16 && !(kind == LANES_REALS && needs->turning);
}

bool lanes_choose(Lanes *lanes, LaneKind kind) {
    const LaneNeeds *needs = &lanes->needs;
    static const size_t sizes[LANE_KINDS] = {2, 4, 8, 8, 8};
    static const double most[LANE_KINDS] = {INFINITY_16, INFINITY_32, 0x1p52, MOST_REAL, MOST_REAL};
    static const double prices[] = {MOST_PRICE_16, INFINITY_32, 0x1p48, MOST_REAL, MOST_REAL};
    if (!lane_kind_suits(kind, needs)) return false;
    const Move *moves = needs->moves->list;
    *lanes =
        (Lanes){*needs, kind, sizes[kind], most[kind], prices[kind], INFINITY, true, 1, .room = 1};
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->factors[move] = moves[move].length / moves[move].share_count;
    if (needs->turning) lanes_price_turns(lanes, needs->moves, needs->turning);
    if (lanes_are_integers(lanes) && !lanes_choose_integers(lanes)) return false;
    if (kind == LANES_BIASED_REALS && !lanes_choose_real_bias(lanes)) return false;
    lanes->bound_unit = lanes->unit * (lanes->exact ? 1 : 1 - 2 * ROUNDING);
    lanes->most_factor = lanes->unit;
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->most_factor =
            max_double(lanes->most_factor, lanes->factors[move] * moves[move].share_count);
    return lanes->most_factor < lanes->most_price && lanes->turns[EAST] < lanes->most_price;
}

/* The most that the bias adds to a path of this cost. */
static double lanes_most_bias(const Lanes *lanes, double cost) {
    if (lanes->kind != LANES_BIASED_REALS) return lanes->room - 1;
    return (min_double(lanes->needs.bounds.zero_cost_steps, 0x1p30) +
            cost / lanes->needs.bounds.least + 1) *
           lanes->bias;
}

bool lanes_hold(const Lanes *lanes, double top) {
    if (lanes->kind != LANES_BIASED_REALS || top < min_double(lanes->needs.bounds.least / 2, 0.25))
        return true;
    /* The bias must neither be lost in rounding, nor outweigh a difference that counts. */
    double bias = lanes_most_bias(lanes, top);
    return top * 0x1p-50 < lanes->bias && bias < 0.25 && bias <= top * TOLERANCE;
}

double lanes_limit(const Lanes *lanes, double budget) {
    if (budget == INFINITY) return INFINITY;
    double units = budget * (1 + 2 * TOLERANCE) * lanes->unit;
    /* A fraction of a unit and the bias together would let in the next whole cost. */
    if (lanes->room > 1) units = floor(units / lanes->room) * lanes->room;
    return units + lanes_most_bias(lanes, budget);
}

double lanes_of(const Lanes *lanes, double price) {
    if (!lanes_are_integers(lanes)) return price;
    double units = price * lanes->unit / lanes->room;
    if (!(units < INFINITY_32) || !is_nearly_integral(units, lanes->exact ? NO_ROUNDING : ROUNDING))
        return NAN;
    return lanes_round(lanes, units);
}

double lanes_turn(const Lanes *lanes, int from, int to) {
    double ways[2] = {0, 0};
    for (int i = 0, way = 0; i < FLAT_MOVES; i++) {
        way |= move_turned(from, i) == to;
        ways[way] += lanes->turns[move_turned(from, i)];
    }
    return min_double(ways[0], ways[1]);
}
