#include "metric/rules.h"

#include "world/earth.h"

static void links_clear(void *object) {
    Links *links = object;
    mem_free(links->forward.items);
    mem_free(links->backward);
}

Links *links_new(Job *job) {
    return shared_new(job, sizeof(Links), links_clear);
}

/* A full order, so that nothing depends on the order of the table's rows. */
static int link_order(const void *left, const void *right) {
    const Link *a = left;
    const Link *b = right;
    int order = point_compare(a->from, b->from);
    if (order == 0) order = point_compare(a->to, b->to);
    return order ? order : COMPARE(a->cost, b->cost);
}

bool links_index(Job *job, Links *links) {
    size_t count = links->forward.count;
    links->cheapest = INFINITY;
    links->backward = mem_alloc(job, count, sizeof(Link));
    if (!links->backward) return false;
    for (size_t i = 0; i < count; i++) {
        Link link = links->forward.items[i];
        links->backward[i] = (Link){link.to, link.from, link.cost};
        links->zero_cost_count += link.cost == 0;
        if (link.cost > 0 && link.cost < links->cheapest) links->cheapest = link.cost;
    }
    VEC_SORT(&links->forward, link_order);
    sort_items(links->backward, count, sizeof(Link), link_order);
    return true;
}

const Link *links_find(const Links *links, Point from, Point to) {
    BoxWalk walk = links_in(links, false, box_of(from));
    const Link *link = box_walk_next(&walk);
    while (link && !point_equal(link->to, to))
        link = box_walk_next(&walk);
    return link;
}

static void curve_clear(void *object) {
    mem_free(((SlopeCurve *)object)->knots.items);
}

SlopeCurve *curve_new(Job *job) {
    return shared_new(job, sizeof(SlopeCurve), curve_clear);
}

static bool links_equal(const Links *a, const Links *b) {
    return a == b || (a && b && VEC_SAME(&a->forward, &b->forward));
}

bool rules_equal(const Rules *a, const Rules *b) {
    return memcmp((const void *)a, (const void *)b, offsetof(Rules, slopes)) == 0 &&
           links_equal(a->links, b->links) && links_equal(a->crossings, b->crossings) &&
           (a->slopes == b->slopes ||
            (a->slopes && b->slopes && VEC_SAME(&a->slopes->knots, &b->slopes->knots)));
}

void rules_hold(const Rules *rules) {
    shared_hold(rules->slopes);
    shared_hold(rules->links);
    shared_hold(rules->crossings);
}

void rules_drop(const Rules *rules) {
    shared_drop(rules->slopes);
    shared_drop(rules->links);
    shared_drop(rules->crossings);
}

static int64_t coordinate_wrap(int64_t coordinate, int64_t period) {
    if (!period || (coordinate >= 0 && coordinate < period)) return coordinate;
    coordinate %= period;
    return coordinate < 0 ? coordinate + period : coordinate;
}

double gap_round(int64_t from, int64_t to, int64_t period) {
    int64_t gap = coordinate_wrap(to, period) - coordinate_wrap(from, period);
    if (gap > period / 2) return (double)(gap - period);
    return (double)(-gap > period / 2 ? gap + period : gap);
}

bool rules_shift(const Rules *rules, Point *point, int64_t dx, int64_t dy, int64_t dz) {
    if (!point_move(point, (Point){dx, dy, dz})) return false;
    point->x = coordinate_wrap(point->x, rules->wrap.x);
    point->y = coordinate_wrap(point->y, rules->wrap.y);
    return true;
}

int rules_cut_box(const Rules *rules, Box box, Box parts[4]) {
    int count = 1;
    parts[0] = box;
    for (int axis = 0; axis < 2; axis++) {
        int64_t period = point_along(&rules->wrap, axis);
        for (int i = 0, uncut = count; period && i < uncut; i++) {
            int64_t *low = point_axis(&parts[i].low, axis);
            int64_t *high = point_axis(&parts[i].high, axis);
            bool all = (uint64_t)*high - (uint64_t)*low >= (uint64_t)period;
            *low = all ? 0 : coordinate_wrap(*low, period);
            *high = all ? period - 1 : coordinate_wrap(*high, period);
            if (*low <= *high) continue;
            parts[count] = parts[i];
            *point_axis(&parts[count++].low, axis) = 0;
            *high = period - 1;
        }
    }
    return count;
}

/* Along a great circle of the sphere in world/earth.h. */
#define METRES_PER_DEGREE 111195.08

/* A row on a pole keeps this share of its width, so that its steps have a length and a slope. */
#define NARROWEST_ROW 1e-6

double rules_row_width(const Rules *rules, double row) {
    if (!rules_in_degrees(rules)) return rules->cell_size[0];
    double latitude = min_double(fabs(rules->degrees.latitude - row * rules->degrees.dy), 90);
    return rules->degrees.dx * METRES_PER_DEGREE *
           max_double(cos(latitude * RADIANS_PER_DEGREE), NARROWEST_ROW);
}

void rules_set_degrees(Rules *rules, Degrees degrees, double row) {
    rules->degrees = degrees;
    rules->cell_size[0] = rules_row_width(rules, row);
    rules->cell_size[1] = rules->cell_size[2] = fabs(degrees.dy) * METRES_PER_DEGREE;
}

/* Tobler's hiking function (1993), as time, and scaled so that a level step has the factor 1. */
static double tobler_factor(double slope) {
    return exp(3.5 * fabs(slope + 0.05) - 0.175);
}

double rules_slope_factor(const Rules *rules, double slope) {
    if (!rules->slopes) return rules->tobler ? tobler_factor(slope) : 1;
    const SlopePoint *knot = rules->slopes->knots.items;
    const SlopePoint *last = knot + rules->slopes->knots.count - 1;
    /* A slope that only rounding puts outside the curve is on its end. */
    if (!fits_budget(slope, last->slope) || !fits_budget(-slope, -knot->slope)) return INFINITY;
    if (slope <= knot->slope) return knot->factor;
    if (slope >= last->slope) return last->factor;
    while (last - knot > 1) {
        const SlopePoint *middle = knot + (last - knot) / 2;
        *(middle->slope <= slope ? &knot : &last) = middle;
    }
    return knot->factor +
           (last->factor - knot->factor) * ((slope - knot->slope) / (last->slope - knot->slope));
}

double rules_least_slope_factor(const Rules *rules) {
    if (!rules->slopes) return rules->tobler ? tobler_factor(-0.05) : 1;
    double least = INFINITY;
    VEC_EACH (knot, &rules->slopes->knots)
        least = min_double(least, knot->factor);
    return least;
}
