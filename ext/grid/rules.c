#include "grid/rules.h"

#include <math.h>

static bool rules_shove_rows(const Rules *rules) {
    return rules->moves == MOVES_HEX_ODD_R || rules->moves == MOVES_HEX_EVEN_R;
}

static bool rules_shove_columns(const Rules *rules) {
    return rules->moves == MOVES_HEX_ODD_Q || rules->moves == MOVES_HEX_EVEN_Q;
}

/* Whether this row, or column, of an offset layout lies half a cell further along. */
static bool rules_shoved(const Rules *rules, int64_t line) {
    return (line & 1) == (rules->moves == MOVES_HEX_ODD_R || rules->moves == MOVES_HEX_ODD_Q);
}

unsigned rules_headings(const Rules *rules) {
    unsigned across = 1U << EAST | 1U << WEST;
    unsigned down = 1U << NORTH | 1U << SOUTH;
    unsigned all = (1U << HEADINGS) - 1;
    if (rules->moves == MOVES_4) return across | down;
    if (rules->moves == MOVES_8) return all;
    return all & ~(rules_shove_columns(rules) ? across : down);
}

double rules_notch_price(const Rules *rules) {
    return rules->turn_cost * (4.0 / __builtin_popcount(rules_headings(rules)));
}

double rules_turn_price(const Rules *rules, int from, int to) {
    unsigned headings = rules_headings(rules);
    int one_way = __builtin_popcount(headings & (((1U << from) - 1) ^ ((1U << to) - 1)));
    int other_way = __builtin_popcount(headings) - one_way;
    return rules_notch_price(rules) * (one_way < other_way ? one_way : other_way);
}

static bool coordinate_shift(int64_t *coordinate, int64_t by, int64_t period) {
    if (__builtin_add_overflow(*coordinate, by, coordinate)) return false;
    if (period && (*coordinate < 0 || *coordinate >= period))
        *coordinate = (*coordinate % period + period) % period;
    return true;
}

bool rules_shift(const Rules *rules, Point *point, int64_t dx, int64_t dy) {
    return coordinate_shift(&point->x, dx, rules->wrap.x) &&
           coordinate_shift(&point->y, dy, rules->wrap.y);
}

bool rules_neighbour(const Rules *rules, Point *point, int heading) {
    int dx = heading_dx(heading);
    int dy = heading_dy(heading);
    if (dx && dy) {
        if (rules->moves == MOVES_HEX && dx == dy) dx = 0;
        if (rules_shove_rows(rules) && rules_shoved(rules, point->y) == (dx < 0)) dx = 0;
        if (rules_shove_columns(rules) && rules_shoved(rules, point->x) == (dy < 0)) dy = 0;
    }
    return rules_shift(rules, point, dx, dy);
}

bool rules_plain(const Rules *rules) {
    return !rules_hex(rules) && rules->step_cost == PAY_ON_ENTRY && !rules->wrap.x &&
           !rules->wrap.y && rules->size == 1 && !rules->heights && !rules->links && !rules->turns;
}

bool rules_one_way(const Rules *rules) {
    return rules->links || rules->max_climb != rules->max_descend;
}

bool rules_same_steps(const Rules *a, const Rules *b) {
    return a->moves == b->moves && a->diagonal == b->diagonal && a->cut_corners == b->cut_corners &&
           a->step_cost == b->step_cost && point_equal(a->wrap, b->wrap) && a->size == b->size &&
           a->climb == b->climb && a->descend == b->descend && a->max_climb == b->max_climb &&
           a->max_descend == b->max_descend && links_equal(a->links, b->links);
}

double rules_longest_step(const Rules *rules) {
    if (rules->moves != MOVES_8) return 1;
    return rules->diagonal < 2 ? rules->diagonal : 2;
}

/* A box's extent along one axis, as seen from a point. */
typedef struct {
    double low, high;
} Span;

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* The signed distance to the nearest part of a span. */
static double span_gap(Span span, double shift) {
    if (span.low + shift > 0) return span.low + shift;
    return span.high + shift < 0 ? span.high + shift : 0;
}

/* Counts the half cells of an offset layout. A box of several lines may be shoved either way. */
static Span span_shoved(const Rules *rules, Span span, int64_t line, int64_t first, int64_t last) {
    double own = rules_shoved(rules, line) ? 0.5 : 0;
    span.low += (first == last && rules_shoved(rules, first) ? 0.5 : 0) - own;
    span.high += (first != last || rules_shoved(rules, first) ? 0.5 : 0) - own;
    return span;
}

static double rules_measure(const Rules *rules, double dx, double dy, double diagonal) {
    double across = fabs(dx);
    double down = fabs(dy);
    if (rules->moves == MOVES_HEX) return larger(larger(across, down), fabs(dx + dy));
    if (rules_shove_rows(rules)) return larger(down, across + down / 2);
    if (rules_shove_columns(rules)) return larger(across, down + across / 2);
    if (rules->moves == MOVES_4) return across + down;
    return across > down ? across + (diagonal - 1) * down : down + (diagonal - 1) * across;
}

/* Whole periods that bring a coordinate from outside a wrapped axis to its first lap. */
static double rules_laps(Span span, int64_t period) {
    return period ? -trunc(span.low / (double)period) * (double)period : 0;
}

static double rules_distance(const Rules *rules, Point point, Box box, double diagonal) {
    Span x = {coordinate_gap(point.x, box.low.x), coordinate_gap(point.x, box.high.x)};
    Span y = {coordinate_gap(point.y, box.low.y), coordinate_gap(point.y, box.high.y)};
    if (rules_shove_rows(rules)) x = span_shoved(rules, x, point.y, box.low.y, box.high.y);
    if (rules_shove_columns(rules)) y = span_shoved(rules, y, point.x, box.low.x, box.high.x);

    /* On a wrapped axis the box has an image on either side as well. */
    int x_images = rules->wrap.x != 0;
    int y_images = rules->wrap.y != 0;
    double least = INFINITY;
    for (int i = -x_images; i <= x_images; i++) {
        double dx = span_gap(x, rules_laps(x, rules->wrap.x) + i * (double)rules->wrap.x);
        for (int j = -y_images; j <= y_images; j++) {
            double dy = span_gap(y, rules_laps(y, rules->wrap.y) + j * (double)rules->wrap.y);
            double distance = rules_measure(rules, dx, dy, diagonal);
            if (distance < least) least = distance;
        }
    }
    return least;
}

double rules_steps_between(const Rules *rules, Point point, Box box) {
    return rules_distance(rules, point, box, 1);
}

double rules_length_between(const Rules *rules, Point point, Box box) {
    return rules_distance(rules, point, box, rules_longest_step(rules));
}
