/* String pulling: a path of eight moves is pulled taut. Each turning point is dropped if its
 * neighbours see each other; or gives way to the corners of the walls between them; or moves to a
 * cell nearby. line_price judges every change, so nothing here knows a rule. */
#include "plan/path/trip.h"

/* The time to search a triangle for corners grows as the square of its width in cells. */
enum { WIDEST_TRIANGLE = 2048, MAX_PASSES = 48 };

/* In half cells, from the centre of the apex. */
typedef struct {
    int64_t x, y;
} HalfCells;

/* The corner of a wall, and the open cell diagonally opposite the wall. */
typedef struct {
    HalfCells at;
    Point cell;
} WallCorner;

/* What a string would sweep over if it slipped off the apex. */
typedef struct {
    VEC(WallCorner) corners; /* in the triangle. It comes first, for AUTO_FREE */
    Point apex;
    HalfCells first, last;
    int sense; /* 1 or -1 as the triangle turns, and 0 if it has no area */
} Triangle;

static HalfCells half_cells(Point apex, Point point) {
    return (HalfCells){2 * (point.x - apex.x), 2 * (point.y - apex.y)};
}

/* Positive on the side of a line where, going from `first` to `last`, the apex is. */
static int64_t triangle_side(const Triangle *triangle, HalfCells from, HalfCells to, HalfCells at) {
    return triangle->sense *
           ((to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x));
}

/* Whether a square that reaches so far from its centre may meet the triangle. */
static inline bool triangle_meets(const Triangle *triangle, HalfCells centre, int64_t reach) {
    const HalfCells round[] = {triangle->first, triangle->last, {0, 0}, triangle->first};
    for (int i = 0; i < 3; i++) {
        HalfCells from = round[i];
        HalfCells to = round[i + 1];
        int64_t slack = reach * (llabs(to.x - from.x) + llabs(to.y - from.y));
        if (triangle_side(triangle, from, to, centre) + slack < 0) return false;
    }
    return triangle->sense != 0;
}

/* Appends the corners in the triangle of the cells of a box that lies in one tile. A cell is at a
 * corner if it has two side steps, but not the diagonal between them. */
static void triangle_add_corners(Job *job, Metric *metric, Triangle *triangle, Box part) {
    Place place = grid_reach(job, &metric->world->grid, part.low);
    const Prices *prices = place ? metric_prices(job, metric, place / TILE_CELLS, OUT) : NULL;
    Mask wanted = part_mask(part);
    for (int move = SOUTH_EAST; prices && move < FLAT_MOVES; move += 2) {
        const Mask *legal = prices->legal;
        Mask cells;
        uint16_t any = 0;
        for (int y = 0; y < TILE_SIDE; y++) {
            cells.rows[y] = wanted.rows[y] & legal[move - 1].rows[y] &
                            legal[move_turned(move, 1)].rows[y] & (uint16_t)~legal[move].rows[y];
            any |= cells.rows[y];
        }
        if (!any) continue;
        MASK_EACH (cell, &cells) {
            Point point = tile_point(prices->tile, cell);
            HalfCells centre = half_cells(triangle->apex, point);
            WallCorner corner = {{centre.x + move_dx(move), centre.y + move_dy(move)}, point};
            if (triangle_meets(triangle, corner.at, 0))
                (void)VEC_PUSH(job, &triangle->corners, corner);
        }
    }
}

/* A round of gift wrapping (Jarvis, 1973): the next corner of the hull, and of several in one line
 * the furthest. NULL after the last. */
static const WallCorner *corner_after(const Triangle *triangle, HalfCells from) {
    const WallCorner *next = NULL;
    HalfCells to = triangle->last;
    VEC_EACH (corner, &triangle->corners) {
        HalfCells at = corner->at;
        int64_t side = triangle_side(triangle, from, to, at);
        bool beyond = (at.x - to.x) * (to.x - from.x) + (at.y - to.y) * (to.y - from.y) > 0;
        if (side < 0 || (side == 0 && !(next && beyond))) continue;
        next = corner;
        to = at;
    }
    return next;
}

/* Finds the corners of walls in a triangle; none if it is too wide to search. False if the string
 * is caught on the apex's own cell already. */
static bool triangle_search(Job *job, Metric *metric, Triangle *triangle, Point first, Point last) {
    Point apex = triangle->apex;
    HalfCells from = triangle->first = half_cells(apex, first);
    HalfCells to = triangle->last = half_cells(apex, last);
    triangle->sense = COMPARE(from.x * to.y, from.y * to.x);
    triangle_add_corners(job, metric, triangle, box_of(apex));
    if (triangle->corners.count > 0) return false;
    Box box = box_union(box_union(box_of(first), box_of(apex)), box_of(last));
    Point low = tile_corner(box.low);
    if (max_int64(box.high.x - low.x, box.high.y - low.y) > WIDEST_TRIANGLE) return true;
    BOX_EACH_PART(part, box) {
        HalfCells at = half_cells(apex, tile_corner(part.low));
        HalfCells centre = {at.x + TILE_SIDE - 1, at.y + TILE_SIDE - 1};
        if (!triangle_meets(triangle, centre, TILE_SIDE)) continue;
        if (!job_ok(job) || !job_work(job, 1)) return false;
        triangle_add_corners(job, metric, triangle, part);
    }
    return job_ok(job);
}

/* A turning point of the string. */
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
    return line_price(string->job, string->metric, from, to);
}

static double string_least(const StringPull *string, Point from, Point to) {
    return string->rate *
           line_distance(string->metric, (double)(to.x - from.x), (double)(to.y - from.y));
}

/* The next three functions each try to replace a bend with something cheaper. One that succeeds
 * appends the new bends to `taut`, and sets the cost of the line into `next`. */

/* Replaces the bend by the convex hull of the wall corners in its triangle. */
static bool string_wrap(StringPull *string, const Triangle *triangle, const Bend *bend,
                        Bend *next) {
    size_t kept = string->taut.count;
    double before = bend->cost + next->cost;
    double sum = 0;
    const WallCorner *corner = corner_after(triangle, triangle->first);
    if (!corner) return false;
    for (; corner && sum < before; corner = corner_after(triangle, corner->at)) {
        if (!job_work(string->job, triangle->corners.count)) return false;
        Point cell = corner->cell;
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
        AUTO_FREE Triangle triangle = {.apex = bend->point};
        if (!triangle_search(string->job, string->metric, &triangle, from, next->point))
            return false;
        if (string_wrap(string, &triangle, bend, next)) return true;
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
    (void)VEC_PUSH(string->job, &string->slack, (Bend){waypoints->point, 0, VIA_NOTHING, false});
    for (const Waypoint *at = waypoints + 1; at < waypoints + count && job_ok(string->job); at++) {
        if (at + 1 < waypoints + count && waypoint_is_straight(at[-1].point, at)) continue;
        Point from = VEC_LAST(&string->slack).point;
        double cost = at->via == VIA_LINK ? at->cost : string_price(string, from, at->point);
        (void)VEC_PUSH(string->job, &string->slack, (Bend){at->point, cost, at->via, false});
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
        if (layer) string_pull(job, layer, steps.items + first, last - first + 1, route);
    }
}

bool any_angle_take_line(const Trip *trip, Point to) {
    Metric *metric = trip->metric;
    Point from = world_point(metric->world, trip->start);
    if (!metric_has_one_cost(metric) || metric->traits.has_links || point_equal(from, to))
        return false;
    double price = line_price(trip->job, metric, from, to);
    if (price == INFINITY || !fits_budget(price, trip->query->method.max_cost)) return false;
    route_append(trip->job, trip->route, from, 0, VIA_NOTHING);
    route_append(trip->job, trip->route, to, price, EAST);
    return job_ok(trip->job);
}

/* Side steps can follow a line through its cells, at up to sqrt(2) times its length. But they
 * pay in full for a costly cell of which the line only clips a corner. */
double any_angle_budget(const Metric *metric, double max_cost) {
    const CostStats *stats = &metric->world->grid.stats;
    double cheapest = stats->cheapest[0].cost;
    if (!metric->world->grid.counted || !metric->traits.cell_priced ||
        !(cheapest > 0 && cost_is_open(cheapest)))
        return INFINITY;
    return max_cost > 0 ? max_cost * (stats->highest / cheapest) * 1.4143 : max_cost;
}
