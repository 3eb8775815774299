#include "metric/distance.h"

enum { ALONG_X = 1, ALONG_Y = 2, ALONG_Z = 4, ALONG_ALL = 7 };

/* Completes a ruler that has the lengths of its moves. A step that the rules lack, or that is
 * dearer than its parts, counts as those. */
static Ruler ruler_settle(Ruler ruler) {
    const Rules *rules = ruler.rules;
    for (int axes = 1; axes <= ALONG_ALL; axes++) {
        int rest = axes & (axes - 1);
        double parts = rest ? ruler.along[rest] + ruler.along[axes - rest] : INFINITY;
        if (ruler.along[axes] == 0) {
            ruler.along[axes] = parts;
        } else {
            ruler.along[axes] = lesser(ruler.along[axes], parts);
            ruler.longest = greater(ruler.longest, ruler.along[axes]);
        }
    }
    ruler.across = ruler.along[ALONG_X];
    ruler.down = ruler.along[ALONG_Y];
    ruler.saving = ruler.across + ruler.down - ruler.along[ALONG_X | ALONG_Y];
    ruler.simple =
        rules->moves < MOVES_6 && ruler.knight[0] == 0 && !rules->wrap.x && !rules->wrap.y;
    return ruler;
}

bool ruler_refuse(Job *job, const char *option) {
    return job_fail(job,
                    "\"%s\" counts steps up to a limit of %lld, and a point lies further than that "
                    "from the map; choose a nearer one",
                    option, (long long)FURTHEST_COUNTED - 1);
}

Ruler ruler_of_steps(const Rules *rules) {
    Ruler ruler = {.rules = rules};
    bool sides_only = rules->moves == MOVES_4 || rules->moves == MOVES_6;
    for (int axes = 1; axes <= ALONG_ALL; axes++)
        ruler.along[axes] = !sides_only || (axes & (axes - 1)) == 0;
    return ruler_settle(ruler);
}

Ruler ruler_of_lengths(const Rules *rules, const Moves *moves) {
    Ruler ruler = {.rules = rules};
    for (uint32_t left = moves->used; left; left &= left - 1) {
        const Move *move = &moves->list[__builtin_ctz(left)];
        Offset to = move->to;
        if (move->share_count == 4)
            ruler.knight[to.x % 2 != 0] = move->length;
        else
            ruler.along[!!to.x * ALONG_X + !!to.y * ALONG_Y + !!to.z * ALONG_Z] = move->length;
    }
    if (rules_hex(rules)) ruler.along[ALONG_X] = ruler.along[ALONG_Y] = rules->cell_size[0];
    return ruler_settle(ruler);
}

static double ruler_hex(const Ruler *ruler, double dx, double dy) {
    const Rules *rules = ruler->rules;
    double along = fabs(rules_offset_columns(rules) ? dy : dx);
    double lines = fabs(rules_offset_columns(rules) ? dx : dy);
    if (rules->moves == MOVES_HEX) return greater(greater(along, lines), fabs(dx + dy));
    return greater(lines, rules->moves >= MOVES_STAGGERED_ODD_R ? 2 * along : along + lines / 2);
}

static double ruler_measure(const Ruler *ruler, double dx, double dy, double dz) {
    if (rules_hex(ruler->rules)) return ruler_hex(ruler, dx, dy) * ruler->across;
    dx = fabs(dx);
    dy = fabs(dy);
    dz = fabs(dz);
    double most = greater(dx, dy);
    double least = lesser(dx, dy);
    int longer = dx > dy ? ALONG_X : ALONG_Y;
    const double *along = ruler->along;
    if (ruler->knight[0] > 0) {
        double knights = lesser(least, most - least);
        return knights * ruler->knight[longer == ALONG_Y] +
               (least - knights) * along[ALONG_X | ALONG_Y] +
               (most - least - knights) * along[longer];
    }
    if (dz == 0) return ruler_flat(ruler, dx, dy);
    /* As many steps as possible change all three axes, and then the two that have further to go. */
    if (dz <= least)
        return dz * along[ALONG_ALL] + (least - dz) * along[ALONG_X | ALONG_Y] +
               (most - least) * along[longer];
    return least * along[ALONG_ALL] + (lesser(most, dz) - least) * along[longer | ALONG_Z] +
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
    return greater(span.low + shift, 0) + lesser(span.high + shift, 0);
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

double ruler_to_box(const Ruler *ruler, Point point, const Box *box) {
    const Rules *rules = ruler->rules;
    if (ruler->simple) {
        if (point.z < box->low.z || point.z > box->high.z) return INFINITY;
        return ruler_flat(ruler, fabs(span_gap(span_from(point.x, box->low.x, box->high.x, 0), 0)),
                          fabs(span_gap(span_from(point.y, box->low.y, box->high.y, 0), 0)));
    }
    double dz = span_gap(span_from(point.z, box->low.z, box->high.z, 0), 0);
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
            least = lesser(least, ruler_measure(ruler, dx[i], dy[j], dz));
    }
    return least;
}

Box ruler_box_within(const Rules *rules, Box box, int64_t steps) {
    return box_grown(box, (Point){steps, steps, rules_leave_floor(rules) ? steps : 0});
}
