#include "metric/distance.h"

#include "base/sort.h"

enum { ALONG_X = 1, ALONG_Y = 2, ALONG_Z = 4, ALONG_ALL = 7 };

Distance distance_of_moves(const Rules *rules, const Moves *moves, bool in_steps) {
    Distance distance = {.rules = rules};
    double *along = distance.along;
    for (uint32_t left = moves->used; left; left &= left - 1) {
        const Move *move = &moves->list[__builtin_ctz(left)];
        int axes = !!move->to.x * ALONG_X + !!move->to.y * ALONG_Y + !!move->to.z * ALONG_Z;
        if (!move_is_knights(move))
            along[axes] = in_steps ? 1 : move->length;
        else if (!in_steps)
            distance.knight[move->to.x % 2 != 0] = move->length;
    }
    if (rules_hex(rules)) along[ALONG_X] = along[ALONG_Y] = in_steps ? 1 : rules->cell_size[0];
    /* A step that the rules lack, or that is longer than its parts along the axes, gets the sum. */
    for (int axes = 1; axes <= ALONG_ALL; axes++) {
        int rest = axes & (axes - 1);
        double parts = rest ? along[rest] + along[axes - rest] : INFINITY;
        distance.longest = max_double(distance.longest, min_double(along[axes], parts));
        if (along[axes] == 0 || parts < along[axes]) along[axes] = parts;
    }
    distance.across = along[ALONG_X];
    distance.down = along[ALONG_Y];
    distance.saving = along[ALONG_X] + along[ALONG_Y] - along[ALONG_X | ALONG_Y];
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

static double gap_to_range(int64_t from, int64_t first, int64_t last) {
    return fabs(coordinate_gap(from, min_int64(max_int64(from, first), last)));
}

/* The signed distances along one axis to the nearest cell of a range: going up, and going down,
 * which differ only if the axis wraps. On entry `gaps` has what to add to the range's ends. */
ALWAYS_INLINE void axis_gaps(int64_t from, int64_t first, int64_t last, int64_t period,
                             double gaps[2]) {
    double low = gap_along(from, first, period);
    double high = period ? low + coordinate_gap(first, last) : coordinate_gap(from, last);
    low += gaps[0];
    high += gaps[1];
    double laps = period ? -floor(low / (double)period) * (double)period : 0;
    gaps[0] = max_double(low + laps, 0) + min_double(high + laps, 0);
    laps -= (double)period;
    gaps[1] = max_double(low + laps, 0) + min_double(high + laps, 0);
}

/* The half cells by which a box's ends lie further along than a point, in an offset layout. A box
 * of several lines may be offset either way. */
static void offset_shifts(const Rules *rules, int64_t line, int64_t first, int64_t last,
                          double shifts[2]) {
    double own = rules_offset_line(rules, line) ? 0.5 : 0;
    shifts[0] = (first == last && rules_offset_line(rules, first) ? 0.5 : 0) - own;
    shifts[1] = (first != last || rules_offset_line(rules, first) ? 0.5 : 0) - own;
}

double distance_to_box(const Distance *distance, Point point, const Box *box) {
    const Rules *rules = distance->rules;
    if (distance->simple) {
        if (point.z < box->low.z || point.z > box->high.z) return INFINITY;
        return distance_flat(distance, gap_to_range(point.x, box->low.x, box->high.x),
                             gap_to_range(point.y, box->low.y, box->high.y));
    }
    double dz = distance->ignores_floors ? 0 : gap_to_range(point.z, box->low.z, box->high.z);
    if (dz > 0 && !rules_leave_floor(rules)) return INFINITY;
    double dx[2] = {0};
    double dy[2] = {0};
    if (rules_offset_rows(rules)) offset_shifts(rules, point.y, box->low.y, box->high.y, dx);
    if (rules_offset_columns(rules)) offset_shifts(rules, point.x, box->low.x, box->high.x, dy);
    axis_gaps(point.x, box->low.x, box->high.x, rules->wrap.x, dx);
    axis_gaps(point.y, box->low.y, box->high.y, rules->wrap.y, dy);
    double least = INFINITY;
    for (int i = 0; i <= (rules->wrap.x != 0); i++) {
        for (int j = 0; j <= (rules->wrap.y != 0); j++)
            least = min_double(least, distance_measure(distance, dx[i], dy[j], dz));
    }
    return least;
}

/* As CheapLink.rate. */
static double link_rate(const Distance *lengths, const Link *link) {
    double span = distance_between(lengths, link->from, link->to);
    if (span == 0 || link->cost == INFINITY) return INFINITY;
    return span == INFINITY ? -1 : link->cost / span;
}

void shortcuts_find(Job *job, Shortcuts *shortcuts, const Distance *lengths) {
    /* Each listed link adds to the time of every search. A stair, which joins two floors, says more
     * than a link within one. */
    enum { MAX_SHORTCUTS = 128, MAX_STAIRS = 2048 };
    const Links *links = lengths->rules->links;
    const Links *crossings = lengths->rules->crossings;
    *shortcuts = (Shortcuts){*lengths, INFINITY, .crossing_rate = INFINITY};
    for (size_t i = 0; crossings && i < crossings->forward.count; i++)
        shortcuts->crossing_rate =
            min_double(shortcuts->crossing_rate, link_rate(lengths, &crossings->forward.items[i]));
    if (!links) return;
    size_t stairs = 0;
    VEC_EACH (link, &links->forward)
        stairs += link->from.z != link->to.z && link_rate(lengths, link) < 0;
    if (stairs > MAX_STAIRS) {
        shortcuts->lengths.ignores_floors = true;
        shortcuts->lengths.simple = false;
        stairs = 0;
    }
    size_t count = links->forward.count;
    AUTO_FREE Keyed *rates = mem_alloc(job, count, 2 * sizeof *rates);
    if (!rates) return;
    for (size_t i = 0; i < count; i++)
        rates[i] = (Keyed){fmax(link_rate(&shortcuts->lengths, &links->forward.items[i]), 0), 0};
    keyed_sort(rates, count, rates + count);
    if (count > stairs + MAX_SHORTCUTS) shortcuts->rate = rates[stairs + MAX_SHORTCUTS].key;
    VEC_EACH (link, &links->forward) {
        CheapLink shortcut = {*link, link_rate(&shortcuts->lengths, link)};
        if (shortcut.rate < shortcuts->rate) (void)VEC_PUSH(job, &shortcuts->list, shortcut);
    }
}
