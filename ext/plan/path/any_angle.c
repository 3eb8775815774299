/* String pulling: a path of eight moves is pulled taut. Each turning point is dropped if its
 * neighbours see each other; or gives way to the corners of the walls between them; or moves to a
 * cell nearby. sight_price judges every change, so nothing here knows a rule. */
#include "metric/sight.h"
#include "plan/path/trip.h"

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

/* The next three functions try to replace a bend with something cheaper. One that succeeds appends
 * the new bends to `taut`, and sets the cost of the line into `next`. */

/* Replaces the bend by the convex hull of the wall corners in its triangle. */
static bool string_wrap(StringPull *string, const HullCells *hull, const Bend *bend, Bend *next) {
    size_t kept = string->taut.count;
    double before = bend->cost + next->cost;
    double sum = 0;
    for (size_t i = 0; i < hull->count && sum < before; i++) {
        Point cell = hull->items[i];
        Point from = VEC_LAST(&string->taut).point;
        if (point_equal(cell, from) || point_equal(cell, next->point)) continue;
        Bend caught = {cell, string_price(string, from, cell), bend->via, false};
        sum += VEC_PUSH(string->job, &string->taut, caught) ? caught.cost : INFINITY;
    }
    double last =
        sum < before ? string_price(string, VEC_LAST(&string->taut).point, next->point) : INFINITY;
    if (!string_gains(sum + last, before)) {
        string->taut.count = kept;
        return false;
    }
    next->cost = last;
    return true;
}

/* Moves the bend in each direction, twice as far each time, while that saves something. */
static bool string_nudge(StringPull *string, const Bend *bend, Bend *next) {
    Point from = VEC_LAST(&string->taut).point;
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
    Point from = VEC_LAST(&string->taut).point;
    double direct = string_price(string, from, next->point);
    if (string_matches(direct, bend->cost + next->cost)) {
        next->cost = direct;
        return true;
    }
    if (isinf(direct)) {
        AUTO_FREE HullCells hull = {0};
        if (!hull_find(string->job, string->metric, from, bend->point, next->point, &hull))
            return false;
        if (hull.count > 0 && string_wrap(string, &hull, bend, next)) return true;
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
        if (walked && i + 1 < count && waypoint_is_straight(at[-1].point, at)) continue;
        Bend bend = {at->point, at->cost, at->via, false};
        if (walked) bend.cost = string_price(string, VEC_LAST(&string->slack).point, at->point);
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

/* Pulls some waypoints, and appends the result to the route, which has their first already. */
static void string_pull(Job *job, Metric *metric, const Waypoint *waypoints, size_t count,
                        Route *route) {
    StringPull string = {job, metric,
                         .rate = metric->traits.has_crossings ? 0 : metric_bounds(metric).rate};
    bool slack = string_begin(&string, waypoints, count);
    for (int pass = 0; slack && pass < MAX_PASSES; pass++)
        slack = string_pass(&string);
    if (job_ok(job)) string_straighten(&string);
    const Bend *bends = string.slack.items;
    for (size_t i = 1; i < string.slack.count; i++)
        route_append(job, route, bends[i].point, bends[i].cost, bends[i].via);
    mem_free(string.slack.items);
    mem_free(string.taut.items);
}

/* The string is pinned wherever the mover takes a key. Each part is pulled with the keys held. */
void any_angle_pull(const Trip *trip) {
    Job *job = trip->job;
    Metric *metric = trip->metric;
    Route *route = trip->route;
    AUTO_FREE Waypoints steps = route->waypoints;
    route->waypoints = (Waypoints){0};
    route_append(job, route, steps.items->point, 0, VIA_NOTHING);
    uint64_t held = 0;
    for (size_t first = 0, last; first + 1 < steps.count && job_ok(job); first = last) {
        held |= metric_keys_in(metric, box_of(steps.items[first].point));
        last = metric_has_keys(metric) ? first + 1 : steps.count - 1;
        while (last + 1 < steps.count &&
               !(metric_keys_in(metric, box_of(steps.items[last].point)) & ~held))
            last++;
        AUTO_DROP Metric *layer =
            metric_has_keys(metric) ? metric_holding(job, metric, held, NULL) : shared_hold(metric);
        steps.items[first].cost = 0;
        if (layer) string_pull(job, layer, steps.items + first, last - first + 1, route);
    }
}

bool any_angle_take_line(const Trip *trip, Point to) {
    Metric *metric = trip->metric;
    const Grid *grid = &metric->world->grid;
    Point from = grid_point(grid, trip->start);
    if (!grid->counted || grid->stats.highest != grid->stats.cheapest[0].cost || metric->extra ||
        !metric->traits.cell_priced || metric->traits.has_links || point_equal(from, to))
        return false;
    double price = sight_price(trip->job, metric, from, to);
    if (price == INFINITY || !fits_budget(price, trip->query->method.max_cost)) return false;
    route_append(trip->job, trip->route, from, 0, VIA_NOTHING);
    route_append(trip->job, trip->route, to, price, EAST);
    return job_ok(trip->job);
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
