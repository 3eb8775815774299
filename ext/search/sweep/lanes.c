#include "search/sweep/lanes.h"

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

static void lanes_fit_unit(Lanes *lanes, const double prices[FLAT_MOVES]) {
    for (int move = 0; move < FLAT_MOVES && lanes->unit <= LARGEST_UNIT; move++)
        lanes->unit *= denominator_of(prices[move] * lanes->unit);
}

static void lanes_round(Lanes *lanes, double prices[FLAT_MOVES]) {
    for (int move = 0; move < FLAT_MOVES; move++) {
        double units = prices[move] * lanes->unit;
        lanes->exact &= is_nearly_integral(units, NO_ROUNDING);
        prices[move] = (double)(int64_t)min_double(units + 0.5, 0x1p62) * lanes->room;
    }
}

/* The bias is 1, and counts a total's steps in its low bits. */
static bool lanes_choose_integers(Lanes *lanes, const LaneNeeds *needs, bool biased) {
    if (needs->moves->reach > 1 || (lanes->kind == LANES_UINT16 && biased) ||
        (lanes->kind == LANES_BIASED_INTEGERS && !biased))
        return false;
    if (biased) {
        lanes->bias = 1;
        lanes->room = lanes->kind == LANES_UINT32 ? 0x1p14 : 0x1p18;
    }
    lanes->most_price = lanes->kind == LANES_UINT16   ? MOST_PRICE_16
                        : lanes->kind == LANES_UINT32 ? INFINITY_32
                                                      : 0x1p30 * lanes->room;
    lanes_fit_unit(lanes, lanes->factors);
    if (needs->turning) lanes_fit_unit(lanes, lanes->turns);
    if (!(lanes->unit <= LARGEST_UNIT && lanes->unit * needs->highest < lanes->most_price))
        return false;
    lanes_round(lanes, lanes->factors);
    if (needs->turning) lanes_round(lanes, lanes->turns);
    lanes->unit *= lanes->room;
    return lanes->exact || !needs->exact_totals;
}

/* With many zero-cost steps, these lanes only serve a path that costs nothing at all. */
static bool lanes_choose_real_bias(Lanes *lanes, const LaneNeeds *needs, bool biased) {
    if (!biased || needs->exact_totals || needs->least < 0x1p-900) return false;
    lanes->bias = ldexp(1, ilogb(min_double(needs->least, 0x1p900)) - 32);
    if (needs->zero_cost_steps > FEW_ZERO_COST_STEPS) lanes->most_key = needs->least / 2;
    return true;
}

/* The whole price of a turn lies on the first of the eighths that it spans. */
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

bool lanes_choose(Lanes *lanes, LaneKind kind, const LaneNeeds *needs) {
    static const size_t sizes[LANE_KINDS] = {2, 4, 8, 8, 8};
    static const double most[LANE_KINDS] = {INFINITY_16, INFINITY_32, 0x1p52, MOST_REAL, MOST_REAL};
    const Move *moves = needs->moves->list;
    *lanes = (Lanes){kind, sizes[kind], most[kind], MOST_REAL, INFINITY, true, 1, .room = 1};
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->factors[move] = moves[move].length / moves[move].share_count;
    if (needs->turning) lanes_price_turns(lanes, needs->moves, needs->turning);
    bool biased = needs->reads_steps && needs->zero_cost_steps > 0;
    if (lanes_are_integers(lanes)
            ? !lanes_choose_integers(lanes, needs, biased)
            : kind == LANES_BIASED_REALS && !lanes_choose_real_bias(lanes, needs, biased))
        return false;
    lanes->bound_unit = lanes->unit * (lanes->exact ? 1 : 1 - 2 * ROUNDING);
    lanes->most_factor = lanes->unit;
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->most_factor =
            max_double(lanes->most_factor, lanes->factors[move] * moves[move].share_count);
    return lanes->most_factor < lanes->most_price && lanes->turns[EAST] < lanes->most_price;
}

/* The most that the bias adds to a path of this cost. */
static double lanes_most_bias(const Lanes *lanes, const LaneNeeds *needs, double cost) {
    if (lanes->kind != LANES_BIASED_REALS) return lanes->room - 1;
    return (min_double(needs->zero_cost_steps, 0x1p30) + cost / needs->least + 1) * lanes->bias;
}

bool lanes_hold(const Lanes *lanes, const LaneNeeds *needs, double top) {
    if (lanes->kind != LANES_BIASED_REALS || top < min_double(needs->least / 2, 0.25)) return true;
    /* The bias must neither be lost in rounding, nor outweigh a difference that counts. */
    double bias = lanes_most_bias(lanes, needs, top);
    return top * 0x1p-50 < lanes->bias && bias < 0.25 && bias <= top * TOLERANCE;
}

double lanes_limit(const Lanes *lanes, const LaneNeeds *needs, double budget) {
    if (budget == INFINITY) return INFINITY;
    return budget * (1 + 2 * TOLERANCE) * lanes->unit + lanes_most_bias(lanes, needs, budget);
}

double lanes_of(const Lanes *lanes, double price) {
    if (!lanes_are_integers(lanes)) return price;
    double units = price * lanes->unit / lanes->room;
    if (!(units < INFINITY_32) || !is_nearly_integral(units, lanes->exact ? NO_ROUNDING : ROUNDING))
        return NAN;
    return (double)(int64_t)(units + 0.5) * lanes->room;
}

double lanes_turn(const Lanes *lanes, int from, int to) {
    double ways[2] = {0, 0};
    for (int i = 0, way = 0; i < FLAT_MOVES; i++) {
        way |= move_turned(from, i) == to;
        ways[way] += lanes->turns[move_turned(from, i)];
    }
    return min_double(ways[0], ways[1]);
}
