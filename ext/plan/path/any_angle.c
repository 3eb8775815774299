/* StringPull pulling: a path of eight moves is pulled taut. Each turning point is dropped if its
 * neighbours see each other; or gives way to the corners of the walls between them; or moves to a
 * cell nearby. sight_price judges every change, so nothing here knows a rule. */
#include "plan/path/any_angle.h"

#include "plan/path/hull.h"

enum { MAX_PASSES = 48 };

typedef struct {
    Point point;
    double cost; /* of the line or link that ends here */
    uint32_t via;
    bool settled; /* nothing was gained here, and its neighbours have not changed since */
} Bend;

typedef VEC(Bend) Bends;

typedef struct {
    Job *job;
    Metric *metric;
    double rate;       /* no line costs less for each unit of its length */
    Bends slack, taut; /* a pass reads the one, and writes the other */
    Hull hull;
} StringPull;

/* One line replaces several that cost the same but for rounding. */
static bool string_matches(double cost, double before) {
    return cost <= before * (1 + 0x1p-48);
}

static bool string_gains(double cost, double before) {
    return cost < before * (1 - TOLERANCE);
}

static double string_price(const StringPull *string, Point from, Point to) {
    return sight_price(string->job, string->metric, from, to);
}

static double string_least(const StringPull *string, Point from, Point to) {
    return string->rate *
           sight_length(string->metric, (double)(to.x - from.x), (double)(to.y - from.y));
}

static Point string_end(const StringPull *string) {
    return string->taut.items[string->taut.count - 1].point;
}

/* The next three functions try to replace a bend with something cheaper. One that succeeds appends
 * the new bends to `taut`, and sets the cost of the line into `next`. */

/* Replaces the bend by the convex hull of the wall corners in its triangle. */
static bool string_wrap(StringPull *string, const Bend *bend, Bend *next) {
    Hull *hull = &string->hull;
    if (!hull_find_corners(hull)) return false;
    size_t kept = string->taut.count;
    double before = bend->cost + next->cost;
    double sum = 0;
    for (const WallCorner *found = hull_next(hull, NULL);
         found && sum < before && job_work(string->job, hull->corners.count);
         found = hull_next(hull, found)) {
        Point from = string_end(string);
        if (point_equal(found->cell, from) || point_equal(found->cell, next->point)) continue;
        Bend caught = {found->cell, string_price(string, from, found->cell), bend->via, false};
        sum += VEC_PUSH(string->job, &string->taut, caught) ? caught.cost : INFINITY;
    }
    double last = sum < before ? string_price(string, string_end(string), next->point) : INFINITY;
    if (!string_gains(sum + last, before)) {
        string->taut.count = kept;
        return false;
    }
    next->cost = last;
    return true;
}

/* Moves the bend in each direction, twice as far each time, while that saves something. */
static bool string_nudge(StringPull *string, const Bend *bend, Bend *next) {
    Point from = string_end(string);
    Bend best = *bend;
    for (int move = 0; move < FLAT_MOVES; move++) {
        Offset way = string->metric->moves->list[move].to;
        for (int64_t stride = 1;; stride *= 2) {
            Point at = best.point;
            if (!metric_shift(string->metric, &at, way.x * stride, way.y * stride, 0)) break;
            double before = best.cost + next->cost;
            double rest = string_least(string, at, next->point);
            if (!string_gains(string_least(string, from, at) + rest, before)) break;
            if (metric_stand(string->job, string->metric, at) == NO_PLACE) break;
            rest = string_price(string, at, next->point);
            if (rest >= before) break;
            double cost = string_price(string, from, at);
            if (!string_gains(cost + rest, before)) break;
            best = (Bend){at, cost, bend->via, false};
            next->cost = rest;
        }
    }
    return !point_equal(best.point, bend->point) && VEC_PUSH(string->job, &string->taut, best);
}

static bool string_tighten(StringPull *string, const Bend *bend, Bend *next) {
    Point from = string_end(string);
    double direct = string_price(string, from, next->point);
    if (string_matches(direct, bend->cost + next->cost)) {
        next->cost = direct;
        return true;
    }
    if (isinf(direct)) {
        hull_begin(&string->hull, from, bend->point, next->point);
        if (hull_holds_apex(&string->hull)) return false;
        if (string_wrap(string, bend, next)) return true;
    }
    return string_nudge(string, bend, next);
}

/* The bend after a change waits for the next pass. So lines grow by doubling, and a cell is walked
 * over a few times, and not once for each bend that its line has lost. Returns whether to go on. */
static bool string_pass(StringPull *string) {
    Bends *slack = &string->slack;
    Bends *taut = &string->taut;
    bool changed = false;
    taut->count = 0;
    for (size_t i = 0; i < slack->count && job_work(string->job, 1); i++) {
        Bend *bend = &slack->items[i];
        bool loose = i > 0 && i + 1 < slack->count && !bend->settled && bend->via != VIA_LINK &&
                     bend[1].via != VIA_LINK;
        size_t previous = taut->count - 1;
        bend->settled = !(loose && string_tighten(string, bend, bend + 1));
        if (!bend->settled) {
            changed = true;
            taut->items[previous].settled = false;
            slack->items[++i].settled = false;
        }
        if (!VEC_PUSH(string->job, taut, slack->items[i])) return false;
    }
    Bends spare = *slack;
    *slack = *taut;
    *taut = spare;
    return changed && job_ok(string->job);
}

/* Lists the ends of the path's straight runs. */
static bool string_begin(StringPull *string, const Waypoint *waypoints, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Waypoint *at = &waypoints[i];
        bool walked = i > 0 && at->via != VIA_LINK;
        if (walked && i + 1 < count && at[1].via != VIA_LINK &&
            at[1].point.x - at->point.x == at->point.x - at[-1].point.x &&
            at[1].point.y - at->point.y == at->point.y - at[-1].point.y)
            continue;
        Bend bend = {at->point, at->cost, at->via, false};
        if (walked)
            bend.cost =
                string_price(string, string->slack.items[string->slack.count - 1].point, at->point);
        if (!VEC_PUSH(string->job, &string->slack, bend)) return false;
    }
    return job_ok(string->job);
}

/* The string may have gone round the far side of a wall that the direct line misses. */
static void string_straighten(StringPull *string) {
    Bend *bends = string->slack.items;
    size_t count = string->slack.count;
    if (count <= 2) return;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += bends[i].cost;
    Bend end = {bends[count - 1].point, 0, EAST, true};
    end.cost = string_price(string, bends[0].point, end.point);
    if (!string_matches(end.cost, total)) return;
    bends[1] = end;
    string->slack.count = 2;
}

/* Appends the bends to the route, but for the first if that is there already. */
static void string_finish(const StringPull *string, Route *route) {
    for (size_t i = route->waypoints.count > 0; i < string->slack.count; i++) {
        const Bend *bend = &string->slack.items[i];
        route->outcome.total += bend->cost;
        route->outcome.steps = (int64_t)route->waypoints.count;
        Waypoint waypoint = {bend->point, bend->cost, route->outcome.total,
                             NO_HEADING,  bend->via,  (uint32_t)route->waypoints.count};
        if (!VEC_PUSH(string->job, &route->waypoints, waypoint)) return;
    }
}

static void string_pull(Job *job, Metric *metric, const Waypoint *waypoints, size_t count,
                        Route *route) {
    StringPull string = {.job = job, .metric = metric, .hull = {.job = job, .metric = metric}};
    if (!metric->traits.has_crossings) string.rate = metric_bounds(metric).rate;
    bool slack = string_begin(&string, waypoints, count);
    for (int pass = 0; slack && pass < MAX_PASSES; pass++)
        slack = string_pass(&string);
    if (job_ok(job)) string_straighten(&string);
    if (job_ok(job)) string_finish(&string, route);
    mem_free(string.slack.items);
    mem_free(string.taut.items);
    mem_free(string.hull.corners.items);
}

/* The string is pinned wherever the mover takes a key, and each part is pulled with the keys held.
 */
bool any_angle_pull(Job *job, Metric *metric, Route *route) {
    const Route slack = *route;
    Waypoint *points = slack.waypoints.items;
    if (slack.waypoints.count < 2) return true;
    route->waypoints = (Route){0}.waypoints;
    route->outcome.total = 0;
    bool keys = metric_has_keys(metric);
    uint64_t held = 0;
    for (size_t first = 0, last; first + 1 < slack.waypoints.count && job_ok(job); first = last) {
        held |= keys ? metric_keys_at(metric, points[first].point) : 0;
        for (last = first + 1; last + 1 < slack.waypoints.count &&
                               !(keys && metric_keys_at(metric, points[last].point) & ~held);)
            last++;
        Metric *layer = keys ? metric_holding(job, metric, held, NULL) : shared_hold(metric);
        points[first].cost = 0;
        if (layer) string_pull(job, layer, points + first, last - first + 1, route);
        shared_drop(layer);
    }
    mem_free(points);
    return job_ok(job);
}

bool any_angle_take_line(Job *job, Metric *metric, Point from, Point to, double max_cost,
                         Route *route) {
    const Grid *grid = &metric->world->grid;
    if (!grid->counted || grid->stats.highest != grid->stats.cheapest[0].cost || metric->extra ||
        !metric->traits.cell_priced || metric->traits.has_links || point_equal(from, to))
        return false;
    double price = sight_price(job, metric, from, to);
    if (price == INFINITY || !fits_budget(price, max_cost)) return false;
    route->outcome.total = price;
    route->outcome.steps = 1;
    return VEC_PUSH(job, &route->waypoints, (Waypoint){from, 0, 0, NO_HEADING, VIA_NOTHING, 0}) &&
           VEC_PUSH(job, &route->waypoints, (Waypoint){to, price, price, NO_HEADING, EAST, 1});
}

/* Side steps can follow a line through its cells, at up to the root of 2 times its length. But they
 * pay in full for a costly cell of which the line only clips a corner. */
double any_angle_budget(const Metric *metric, double max_cost) {
    const CostStats *stats = &metric->world->grid.stats;
    double cheapest = stats->cheapest[0].cost;
    if (!metric->world->grid.counted || !metric->traits.cell_priced ||
        !(cheapest > 0 && cost_is_open(cheapest)))
        return INFINITY;
    return max_cost > 0 ? max_cost * (stats->highest / cheapest) * 1.4143 : max_cost;
}
