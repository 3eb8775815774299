#include "metric/distance.h"

enum { ALONG_X = 1, ALONG_Y = 2, ALONG_Z = 4, ALONG_ALL = 7 };

/* Completes a Distance that has the lengths of its moves. A step that the rules lack, or that is
 * longer than its parts along the axes, gets the sum of those. */
static Distance distance_settle(Distance distance) {
    const Rules *rules = distance.rules;
    for (int axes = 1; axes <= ALONG_ALL; axes++) {
        int rest = axes & (axes - 1);
        double parts = rest ? distance.along[rest] + distance.along[axes - rest] : INFINITY;
        if (distance.along[axes] == 0) {
            distance.along[axes] = parts;
        } else {
            distance.along[axes] = min_double(distance.along[axes], parts);
            distance.longest = max_double(distance.longest, distance.along[axes]);
        }
    }
    distance.across = distance.along[ALONG_X];
    distance.down = distance.along[ALONG_Y];
    distance.saving = distance.across + distance.down - distance.along[ALONG_X | ALONG_Y];
    distance.simple =
        rules->moves < MOVES_6 && distance.knight[0] == 0 && !rules->wrap.x && !rules->wrap.y;
    return distance;
}

bool distance_refuse(Job *job, const char *option) {
    return job_fail(job,
                    "\"%s\" counts steps up to a limit of %lld, and a point lies further than that "
                    "from the map; choose a nearer one",
                    option, (long long)MAX_EXACT_STEPS - 1);
}

Distance distance_of_steps(const Rules *rules) {
    Distance distance = {.rules = rules};
    bool side_only = rules->moves == MOVES_4 || rules->moves == MOVES_6;
    for (int axes = 1; axes <= ALONG_ALL; axes++)
        distance.along[axes] = !side_only || (axes & (axes - 1)) == 0;
    return distance_settle(distance);
}

Distance distance_of_lengths(const Rules *rules, const Moves *moves) {
    Distance distance = {.rules = rules};
    for (uint32_t left = moves->used; left; left &= left - 1) {
        const Move *move = &moves->list[__builtin_ctz(left)];
        Offset to = move->to;
        if (move->share_count == 4)
            distance.knight[to.x % 2 != 0] = move->length;
        else
            distance.along[!!to.x * ALONG_X + !!to.y * ALONG_Y + !!to.z * ALONG_Z] = move->length;
    }
    if (rules_hex(rules)) distance.along[ALONG_X] = distance.along[ALONG_Y] = rules->cell_size[0];
    return distance_settle(distance);
}

static double distance_hex(const Distance *distance, double dx, double dy) {
    const Rules *rules = distance->rules;
    double along = fabs(rules_offset_columns(rules) ? dy : dx);
    double lines = fabs(rules_offset_columns(rules) ? dx : dy);
    if (rules->moves == MOVES_HEX) return max_double(max_double(along, lines), fabs(dx + dy));
    return max_double(lines, rules->moves >= MOVES_STAGGERED_ODD_R ? 2 * along : along + lines / 2);
}

static double distance_measure(const Distance *distance, double dx, double dy, double dz) {
    if (rules_hex(distance->rules)) return distance_hex(distance, dx, dy) * distance->across;
    dx = fabs(dx);
    dy = fabs(dy);
    dz = fabs(dz);
    double most = max_double(dx, dy);
    double least = min_double(dx, dy);
    int longer = dx > dy ? ALONG_X : ALONG_Y;
    const double *along = distance->along;
    if (distance->knight[0] > 0) {
        double knights = min_double(least, most - least);
        return knights * distance->knight[longer == ALONG_Y] +
               (least - knights) * along[ALONG_X | ALONG_Y] +
               (most - least - knights) * along[longer];
    }
    if (dz == 0) return distance_flat(distance, dx, dy);
    /* As many steps as possible change all three axes, and then the two that have further to go. */
    if (dz <= least)
        return dz * along[ALONG_ALL] + (least - dz) * along[ALONG_X | ALONG_Y] +
               (most - least) * along[longer];
    return least * along[ALONG_ALL] + (min_double(most, dz) - least) * along[longer | ALONG_Z] +
           fabs(most - dz) * along[most > dz ? longer : ALONG_Z];
}

/* A box's extent along one axis, as seen from a point. */
typedef struct {
    double low, high;
} Span;

static inline Span span_from(int64_t from, int64_t low, int64_t high, int64_t period) {
    if (!period) return (Span){coordinate_gap(from, low), coordinate_gap(from, high)};
    double gap = gap_along(from, low, period);
    return (Span){gap, gap + coordinate_gap(low, high)};
}

/* The signed distance to the nearest part of a span. */
static double span_gap(Span span, double shift) {
    return max_double(span.low + shift, 0) + min_double(span.high + shift, 0);
}

/* Counts the half cells of an offset layout. A box of several lines may be offset either way. */
static Span span_offset(const Rules *rules, Span span, int64_t line, int64_t first, int64_t last) {
    double own = rules_offset_line(rules, line) ? 0.5 : 0;
    span.low += (first == last && rules_offset_line(rules, first) ? 0.5 : 0) - own;
    span.high += (first != last || rules_offset_line(rules, first) ? 0.5 : 0) - own;
    return span;
}

/* The gaps to the span's nearest images on either side, if the axis wraps. Returns how many. */
static int span_images(Span span, int64_t period, double gaps[2]) {
    if (!period) {
        gaps[0] = span_gap(span, 0);
        return 1;
    }
    double laps = -floor(span.low / (double)period) * (double)period;
    gaps[0] = span_gap(span, laps);
    gaps[1] = span_gap(span, laps - (double)period);
    return 2;
}

double distance_to_box(const Distance *distance, Point point, const Box *box) {
    const Rules *rules = distance->rules;
    if (distance->simple) {
        if (point.z < box->low.z || point.z > box->high.z) return INFINITY;
        return distance_flat(distance,
                             fabs(span_gap(span_from(point.x, box->low.x, box->high.x, 0), 0)),
                             fabs(span_gap(span_from(point.y, box->low.y, box->high.y, 0), 0)));
    }
    double dz =
        distance->ignores_floors ? 0 : span_gap(span_from(point.z, box->low.z, box->high.z, 0), 0);
    if (dz != 0 && !rules_leave_floor(rules)) return INFINITY;
    Span x = span_from(point.x, box->low.x, box->high.x, rules->wrap.x);
    Span y = span_from(point.y, box->low.y, box->high.y, rules->wrap.y);
    if (rules_offset_rows(rules)) x = span_offset(rules, x, point.y, box->low.y, box->high.y);
    if (rules_offset_columns(rules)) y = span_offset(rules, y, point.x, box->low.x, box->high.x);
    double dx[2];
    double dy[2];
    int across = span_images(x, rules->wrap.x, dx);
    int down = span_images(y, rules->wrap.y, dy);
    double least = INFINITY;
    for (int i = 0; i < across; i++) {
        for (int j = 0; j < down; j++)
            least = min_double(least, distance_measure(distance, dx[i], dy[j], dz));
    }
    return least;
}

Box distance_box_within(const Rules *rules, Box box, int64_t steps) {
    return box_grown(box, (Point){steps, steps, rules_leave_floor(rules) ? steps : 0});
}
