#include "plan/path/beeline.h"

#include "base/compiler.h"
#include "search/jps/jps.h"

/* How far a beeline has been walked. */
typedef struct {
    Place place;
    const Prices *prices; /* of the steps into its tile */
    int heading;
    double rate, total;
    double slack; /* how much dearer than at that rate the rest may be */
} LineCursor;

ALWAYS_INLINE bool beeline_plan(const Beeline *line, Line *plan) {
    const Metric *metric = line->metric;
    Point from = grid_point(&metric->world->grid, line->start);
    double across = gap_along(from.x, line->to.x, metric->traits.wrap.x);
    double down = gap_along(from.y, line->to.y, metric->traits.wrap.y);
    if (from.z != line->to.z || fabs(across) + fabs(down) > MAX_PLACES) return false;
    double diagonal = metric->moves->list[SOUTH_EAST].length;
    bool diagonals = diagonal > 0 && diagonal <= metric->lengths.across + metric->lengths.down;
    *plan = line_of(diagonals, (int)across, (int)down);
    return true;
}

double beeline_count(const Beeline *line) {
    Line plan;
    const Segment *legs = plan.parts;
    return beeline_plan(line, &plan) ? (double)(legs[0].steps + legs[1].steps) : INFINITY;
}

ALWAYS_INLINE double beeline_turn(const Beeline *line, LineCursor *stroll, int next) {
    int last = stroll->heading;
    stroll->heading = next;
    return last == NO_HEADING || next == NO_HEADING
               ? 0
               : turning_price(line->turning, line->metric->moves, last, next);
}

/* Where a move leads, from a tile whose neighbours may be unread or over a seam. */
static Place beeline_reach(const Beeline *line, const Prices *prices, unsigned cell, Offset by) {
    Metric *metric = line->metric;
    if (!job_work(line->job, 1)) return NO_PLACE;
    if (!prices->seam && world_is_loaded(metric->world))
        return tile_step(prices->tile, cell, by.x, by.y, 0);
    Point point = tile_point(prices->tile, cell);
    return metric_shift(metric, &point, by.x, by.y, 0)
               ? grid_reach(line->job, &metric->world->grid, point)
               : NO_PLACE;
}

/* NULL if there is no such tile, or the job failed. */
ALWAYS_INLINE const Prices *beeline_prices(const Beeline *line, Place place) {
    return place < TILE_CELLS ? NULL
                              : metric_prices(line->job, line->metric, place / TILE_CELLS, IN);
}

static bool beeline_close(Beeline *line) {
    line->closed = true;
    return false;
}

static inline bool beeline_is_level(const Beeline *line, const LineCursor *stroll) {
    const World *world = line->metric->world;
    return world->grid.stats.highest == stroll->rate && world_is_loaded(world) &&
           !stroll->prices->own && !stroll->prices->seam;
}

/* Walks on inside a tile where every step costs the same, and gives how many steps it took. */
ALWAYS_INLINE int beeline_glide(const Beeline *line, LineCursor *stroll, Segment leg, double cost) {
    const Move *move = &line->metric->moves->list[leg.move];
    const Mask *legal = &stroll->prices->legal[move->back];
    unsigned x = stroll->place % TILE_SIDE;
    unsigned y = stroll->place % TILE_CELLS / TILE_SIDE;
    int count = 0;
    for (; count < leg.steps; count++) {
        x += (unsigned)move->to.x;
        y += (unsigned)move->to.y;
        if ((x | y) >= TILE_SIDE || !(legal->rows[y] >> x & 1)) break;
        stroll->place = stroll->place / TILE_CELLS * TILE_CELLS + y * TILE_SIDE + x;
        stroll->total += cost;
        if (line->path)
            (void)VEC_PUSH(line->job, line->path, (Step){cost, stroll->place, (uint32_t)leg.move});
    }
    return count;
}

ALWAYS_INLINE bool beeline_walk_leg(Beeline *line, LineCursor *stroll, Segment leg) {
    const Moves *moves = line->metric->moves;
    const Move *move = &moves->list[leg.move];
    bool turns = line->turning->priced;
    Steps *path = line->path;
    uint8_t back = (uint8_t)move->back;
    Offset by = move->to;
    double least = stroll->rate * move->length;
    for (int left = leg.steps; left > 0; left--) {
        unsigned cell = stroll->place % TILE_CELLS;
        double cost =
            turns ? beeline_turn(line, stroll,
                                 metric_heading(line->metric, stroll->place, (uint32_t)leg.move))
                  : 0;
        unsigned x = cell % TILE_SIDE + (unsigned)by.x;
        unsigned y = cell / TILE_SIDE + (unsigned)by.y;
        if ((x | y) < TILE_SIDE && !stroll->prices->seam) {
            stroll->place += y * TILE_SIDE + x - cell;
        } else {
            stroll->place = beeline_reach(line, stroll->prices, cell, by);
            stroll->prices = beeline_prices(line, stroll->place);
            if (!stroll->prices) return beeline_close(line);
        }
        cell = stroll->place % TILE_CELLS;
        if (!mask_has(&stroll->prices->legal[back], cell)) return beeline_close(line);
        bool level = beeline_is_level(line, stroll);
        cost += level ? least : prices_at(stroll->prices, moves, IN, back, cell);
        stroll->total += cost;
        stroll->slack -= cost - least;
        if (!(stroll->slack >= 0) ||
            (path && !VEC_PUSH(line->job, path, (Step){cost, stroll->place, (uint32_t)leg.move})))
            return false;
        if (left > 1 && !turns && level)
            left -= beeline_glide(line, stroll, (Segment){leg.move, left - 1}, least);
    }
    return job_ok(line->job);
}

/* It may cost `most`, and `factor` times its length at the rate more than that. */
ALWAYS_INLINE bool beeline_stroll(Beeline *line, double rate, double most, double factor) {
    Line plan;
    const Segment *legs = plan.parts;
    if (!beeline_plan(line, &plan)) return beeline_close(line);
    line->steps = legs[0].steps + legs[1].steps;
    /* The tables of jumps are quicker to read than prices, and a search would read them next. */
    Place ahead = line->steps > TILE_SIDE ? line->start : NO_PLACE;
    for (int i = 0; i < 2 && ahead != NO_PLACE; i++) {
        if (jps_know_closed(line->metric, &ahead, legs[i])) return beeline_close(line);
    }
    const Move *moves = line->metric->moves->list;
    double least = rate * (moves[legs[0].move].length * legs[0].steps +
                           moves[legs[1].move].length * legs[1].steps);
    most += least * factor;
    /* Sums of the same prices in another order may differ in their last bits. */
    LineCursor stroll = {line->start,
                         beeline_prices(line, line->start),
                         line->turning->facing,
                         rate,
                         0,
                         most + (most < 0x1p40 ? most * 0x1p-42 : 0) - least};
    if (line->path) line->path->count = 0;
    if (!stroll.prices || !(stroll.slack >= 0 && stroll.slack < INFINITY) ||
        (line->path && !VEC_PUSH(line->job, line->path, (Step){0, line->start, VIA_NOTHING})))
        return false;
    for (int i = 0; i < 2; i++) {
        if (legs[i].steps > 0 && !beeline_walk_leg(line, &stroll, legs[i])) return false;
    }
    line->total = stroll.total;
    if (line->turning->goal_facing == NO_HEADING) return true;
    Step turn = {beeline_turn(line, &stroll, line->turning->goal_facing), stroll.place, VIA_TURN};
    line->total += turn.cost;
    return turn.cost <= stroll.slack && (!line->path || VEC_PUSH(line->job, line->path, turn));
}

bool beeline_walk(Beeline *line, double rate, double most) {
    return beeline_stroll(line, rate, most, 0);
}

bool beeline_is_unbeaten(Beeline *line, double budget) {
    Metric *metric = line->metric;
    if (metric->world->is_graph || !metric->lengths.simple || metric->traits.has_links)
        return false;
    Bounds bounds = metric_bounds(metric);
    double shortest = min_double(metric->lengths.across, metric->lengths.down);
    if (bounds.has_zero_costs ||
        (budget < INFINITY && !fits_budget(bounds.rate * beeline_count(line) * shortest, budget)))
        return false;
    /* Every path pays its share of what the goal costs above the rate. */
    double surplus = 0;
    if (!world_is_loaded(metric->world) || metric->world->grid.stats.highest > bounds.rate) {
        Place goal = metric_stand(line->job, metric, line->to);
        const Prices *prices = beeline_prices(line, goal);
        if (!prices) return false;
        if (!prices->own) surplus = prices_cell_costs(prices, goal % TILE_CELLS) - bounds.rate;
    }
    if (metric->moves->list[EAST].share_count > 1) surplus /= 2;
    return beeline_stroll(line, bounds.rate, max_double(surplus * shortest, 0), 1) &&
           fits_budget(line->total, budget);
}
