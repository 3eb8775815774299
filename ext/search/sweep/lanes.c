#include "search/sweep/lanes.h"

/* A factor may be rounded by so much of itself, which keeps totals well within TOLERANCE. The root
 * of two is then 47321 / 33461. */
#define ROUNDING 2.5e-10
#define NO_ROUNDING 0x1p-51
#define LARGEST_UNIT 0x1p17

static bool is_nearly_whole(double number, double rounding) {
    return number == (double)(int32_t)min_double(number, NARROW_INFINITY) ||
           fabs(number - round(number)) <= number * rounding;
}

/* The least that a number must be multiplied by to be nearly whole, from its continued fraction. */
static double denominator_of(double number) {
    double before = 0;
    double denominator = 1;
    for (double rest = number;
         denominator <= LARGEST_UNIT && !is_nearly_whole(number * denominator, ROUNDING);) {
        rest = 1 / (rest - floor(rest));
        double next = floor(rest) * denominator + before;
        before = denominator;
        denominator = next;
    }
    return denominator;
}

static bool lanes_find_unit(Lanes *lanes) {
    for (int move = 0; move < FLAT_MOVES && lanes->unit <= LARGEST_UNIT; move++)
        lanes->unit *= denominator_of(lanes->factors[move] * lanes->unit);
    if (!(lanes->unit <= LARGEST_UNIT)) return false;
    for (int move = 0; move < FLAT_MOVES; move++) {
        double factor = lanes->factors[move] * lanes->unit;
        lanes->exact &= is_nearly_whole(factor, NO_ROUNDING);
        lanes->factors[move] =
            (double)(int64_t)min_double(factor + 0.5, 0x1p62) * (lanes->bias > 0 ? BIAS_ROOM : 1);
    }
    if (lanes->bias > 0) lanes->unit *= BIAS_ROOM;
    return lanes->exact || lanes->bias == 0;
}

bool lanes_choose(Lanes *lanes, const Metric *metric, bool wide, bool exact_totals, bool steps) {
    *lanes = (Lanes){
        .wide = wide, .exact = true, .steps = steps, .unit = 1, .bounds = metric_bounds(metric)};
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->factors[move] =
            metric->moves->list[move].length / metric->moves->list[move].share_count;
    if (steps && lanes->bounds.zero_cost_steps > 0) {
        double least = lanes->bounds.least;
        if (lanes->bounds.zero_cost_steps == INFINITY || least < 0x1p-900 || (wide && exact_totals))
            return false;
        lanes->bias = wide ? ldexp(1, ilogb(min_double(least, 0x1p900)) - 32) : 1;
    }
    if (!wide && (!lanes_find_unit(lanes) || (exact_totals && !lanes->exact))) return false;
    lanes->bound_unit = lanes->unit * (lanes->exact ? 1 : 1 - 2 * ROUNDING);
    lanes->most_factor = lanes->unit;
    for (int move = 0; move < FLAT_MOVES; move++)
        lanes->most_factor = max_double(
            lanes->most_factor, lanes->factors[move] * metric->moves->list[move].share_count);
    return true;
}

/* The most that the bias adds to a path that costs so much. */
static double lanes_most_bias(const Lanes *lanes, double total) {
    return lanes->bias > 0
               ? (lanes->bounds.zero_cost_steps + total / lanes->bounds.least + 1) * lanes->bias
               : 0;
}

bool lanes_hold(const Lanes *lanes, double top) {
    double bias = lanes_most_bias(lanes, top / lanes->unit);
    if (!lanes->wide) return bias < BIAS_ROOM;
    if (lanes->bias == 0) return !lanes->steps || top * 0x1p-48 < lanes->bounds.least;
    /* The bias must neither be lost in rounding, nor outweigh a difference that counts. */
    return top * 0x1p-50 < lanes->bias && bias < 0.25 &&
           bias <= max_double(top, lanes->bounds.least) * TOLERANCE;
}

double lanes_limit(const Lanes *lanes, double budget) {
    if (budget == INFINITY) return INFINITY;
    return budget * (1 + 2 * TOLERANCE) * lanes->unit +
           min_double(lanes_most_bias(lanes, budget), lanes->wide ? INFINITY : BIAS_ROOM - 1);
}

double lanes_of(const Lanes *lanes, double price) {
    if (lanes->wide) return price;
    double room = lanes->bias > 0 ? BIAS_ROOM : 1;
    double units = price * lanes->unit / room;
    if (!(units < NARROW_INFINITY) ||
        !is_nearly_whole(units, lanes->exact ? NO_ROUNDING : ROUNDING))
        return NAN;
    return (double)(int64_t)(units + 0.5) * room;
}
