#include "plan/path/beeline.h"

#include "base/compiler.h"
#include "search/jps/jps.h"

/* How far a beeline has been walked. */
typedef struct {
    Place place;
    const Prices *prices; /* of the steps into its tile */
    double rate, total;
    double slack; /* how much more than `rate` for each unit the rest of the line may cost */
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

static inline bool beeline_is_uniform(const Beeline *line, const LineCursor *cursor) {
    const World *world = line->metric->world;
    return world->grid.stats.highest == cursor->rate && world->grid.counted &&
           !cursor->prices->own && !cursor->prices->seam;
}

/* Walks on inside a tile where every step costs the same, and gives how many steps it took. */
ALWAYS_INLINE int beeline_cross_tile(const Beeline *line, LineCursor *cursor, Segment leg,
                                     double cost) {
    const Move *move = &line->metric->moves->list[leg.move];
    const Mask *legal = &cursor->prices->legal[move->back];
    unsigned x = cursor->place % TILE_SIDE;
    unsigned y = cursor->place % TILE_CELLS / TILE_SIDE;
    int count = 0;
    for (; count < leg.steps; count++) {
        x += (unsigned)move->to.x;
        y += (unsigned)move->to.y;
        if ((x | y) >= TILE_SIDE || !(legal->rows[y] >> x & 1)) break;
        cursor->place = cursor->place / TILE_CELLS * TILE_CELLS + y * TILE_SIDE + x;
        cursor->total += cost;
    }
    if (line->path && count > 0)
        (void)VEC_PUSH(line->job, line->path,
                       step_of_segment((Segment){leg.move, count}, cost, cursor->place));
    return count;
}

ALWAYS_INLINE bool beeline_walk_leg(Beeline *line, LineCursor *cursor, Segment leg) {
    const Moves *moves = line->metric->moves;
    const Move *move = &moves->list[leg.move];
    Steps *path = line->path;
    uint8_t back = (uint8_t)move->back;
    Offset by = move->to;
    double least = cursor->rate * move->length;
    for (int left = leg.steps; left > 0; left--) {
        unsigned cell = cursor->place % TILE_CELLS;

        unsigned x = cell % TILE_SIDE + (unsigned)by.x;
        unsigned y = cell / TILE_SIDE + (unsigned)by.y;
        if ((x | y) < TILE_SIDE && !cursor->prices->seam) {
            cursor->place += y * TILE_SIDE + x - cell;
        } else {
            cursor->place = beeline_reach(line, cursor->prices, cell, by);
            cursor->prices = beeline_prices(line, cursor->place);
            if (!cursor->prices) return beeline_close(line);
        }
        cell = cursor->place % TILE_CELLS;
        if (!mask_has(&cursor->prices->legal[back], cell)) return beeline_close(line);
        bool uniform = beeline_is_uniform(line, cursor);
        double cost = uniform ? least : prices_at(cursor->prices, moves, IN, back, cell);
        cursor->total += cost;
        cursor->slack -= cost - least;
        if (!(cursor->slack >= 0) ||
            (path && !VEC_PUSH(line->job, path, (Step){cost, cursor->place, (uint32_t)leg.move})))
            return false;
        if (left > 1 && uniform && line->metric->traits.tiling == TILING_SQUARE)
            left -= beeline_cross_tile(line, cursor, (Segment){leg.move, left - 1}, least);
    }
    return job_ok(line->job);
}

/* Walks the line, unless it would cost more than most + factor * rate * length. */
ALWAYS_INLINE bool beeline_follow(Beeline *line, double rate, double most, double factor) {
    Line plan;
    const Segment *legs = plan.parts;
    if (!beeline_plan(line, &plan)) return beeline_close(line);
    line->steps = legs[0].steps + legs[1].steps;
    /* The tables of jumps are quicker to read than prices, and a search would read them next. */
    Place ahead = line->steps > TILE_SIDE ? line->start : NO_PLACE;
    for (int i = 0; i < 2 && ahead != NO_PLACE; i++) {
        if (jps_knows_blocked(line->metric, &ahead, legs[i])) return beeline_close(line);
    }
    const Move *moves = line->metric->moves->list;
    double least = rate * (moves[legs[0].move].length * legs[0].steps +
                           moves[legs[1].move].length * legs[1].steps);
    most += least * factor;
    /* Sums of the same prices in another order may differ in their last bits. */
    LineCursor cursor = {line->start, beeline_prices(line, line->start),

                         rate, 0, most + (most < 0x1p40 ? most * 0x1p-42 : 0) - least};
    if (line->path) line->path->count = 0;
    if (!cursor.prices || !(cursor.slack >= 0 && cursor.slack < INFINITY) ||
        (line->path && !VEC_PUSH(line->job, line->path, (Step){0, line->start, VIA_NOTHING})))
        return false;
    for (int i = 0; i < 2; i++) {
        if (legs[i].steps > 0 && !beeline_walk_leg(line, &cursor, legs[i])) return false;
    }
    line->total = cursor.total;
    return true;
}

bool beeline_walk(Beeline *line, double rate, double most) {
    return beeline_follow(line, rate, most, 0);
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
    if (!metric->world->grid.counted || metric->world->grid.stats.highest > bounds.rate) {
        Place goal = metric_stand(line->job, metric, line->to);
        const Prices *prices = beeline_prices(line, goal);
        if (!prices) return false;
        if (!prices->own) surplus = prices_cell_costs(prices, goal % TILE_CELLS) - bounds.rate;
    }
    if (metric->moves->list[EAST].share_count > 1) surplus /= 2;
    return beeline_follow(line, bounds.rate, max_double(surplus * shortest, 0), 1) &&
           fits_budget(line->total, budget);
}
