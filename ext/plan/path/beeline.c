/* Walks a beeline, and makes it the trip's path if it is cheap enough. */
#include "plan/path/trip.h"
#include "search/jps/jps.h"

typedef struct {
    Trip *trip;
    double rate;      /* the least that any step costs for each unit of its length */
    double max_total; /* these three are the limits that it must keep within */
    double surplus;   /* the most by which its total may pass `rate` times its length */
    int64_t max_steps;

    /* How far it has been walked. */
    Place place;
    const Prices *prices; /* of the steps into its tile; NULL off the map, or if the job failed */
    double total;
    double slack; /* how much more than `rate` for each unit the rest of the line may cost */
} Beeline;

ALWAYS_INLINE const Prices *prices_into(const Trip *trip, Place place) {
    return place < TILE_CELLS ? NULL
                              : metric_prices(trip->job, trip->metric, place / TILE_CELLS, IN);
}

/* Makes a move that may lead into another tile, which may be unread or over a seam. */
static void beeline_leave_tile(Beeline *line, Offset by) {
    Metric *metric = line->trip->metric;
    const Tile *tile = line->prices->tile;
    Point point = tile_point(tile, line->place % TILE_CELLS);
    if (!line->prices->seam && world_is_loaded(metric->world))
        line->place = tile_step(tile, line->place % TILE_CELLS, by.x, by.y, 0);
    else if (metric_shift(metric, &point, by.x, by.y, 0))
        line->place = grid_reach(line->trip->job, &metric->world->grid, point);
    else
        line->place = NO_PLACE;
    line->prices = job_work(line->trip->job, 1) ? prices_into(line->trip, line->place) : NULL;
}

/* Makes a move if it stays in the tile. */
ALWAYS_INLINE bool move_in_tile(Place *place, Offset by) {
    if ((unsigned)((place_x(*place) + by.x) | (place_y(*place) + by.y)) >= TILE_SIDE) return false;
    *place += (Place)(by.y * TILE_SIDE + by.x);
    return true;
}

ALWAYS_INLINE bool beeline_walk(Beeline *line, Segment leg) {
    Trip *trip = line->trip;
    const Metric *metric = trip->metric;
    const Grid *grid = &metric->world->grid;
    const Move *move = &metric->moves->list[leg.move];
    Offset by = move->to;
    double least = line->rate * move->length;
    bool one_cost = grid->stats.highest == line->rate && grid->counted;
    for (int left = leg.steps, run; left > 0; left -= run) {
        if (line->prices->seam || !move_in_tile(&line->place, by)) beeline_leave_tile(line, by);
        const Prices *prices = line->prices;
        if (!prices || !mask_has(&prices->legal[move->back], line->place % TILE_CELLS)) {
            trip->line_blocked = true;
            return false;
        }
        bool uniform = one_cost && !prices->own && !prices->seam;
        double cost =
            uniform ? least
                    : prices_at(prices, metric->moves, IN, move->back, line->place % TILE_CELLS);
        line->total += cost;
        line->slack -= cost - least;
        /* Where every step costs the same, it runs on through the tile. */
        int longest = uniform && metric->traits.tiling == TILING_SQUARE ? left : 1;
        Place next = line->place;
        for (run = 1; run < longest && move_in_tile(&next, by) &&
                      mask_has(&prices->legal[move->back], next % TILE_CELLS);
             run++) {
            line->place = next;
            line->total += cost;
        }
        Step step = step_of_segment((Segment){leg.move, run}, cost, line->place);
        if (!(line->slack >= 0) || (trip->lists && !VEC_PUSH(trip->job, &trip->work->steps, step)))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool beeline_take(Beeline line, Point to) {
    Trip *trip = line.trip;
    Metric *metric = trip->metric;
    const Move *moves = metric->moves->list;
    Point from = grid_point(&metric->world->grid, trip->start);
    double across = gap_along(from.x, to.x, metric->traits.wrap.x);
    double down = gap_along(from.y, to.y, metric->traits.wrap.y);
    if (from.z != to.z || fabs(across) + fabs(down) > MAX_PLACES) return false;
    double diagonal = moves[SOUTH_EAST].length;
    Line plan = line_of(diagonal > 0 && diagonal <= metric->lengths.across + metric->lengths.down,
                        (int)across, (int)down);
    const Segment *legs = plan.parts;
    int steps = legs[0].steps + legs[1].steps;
    double least = line.rate * (moves[legs[0].move].length * legs[0].steps +
                                moves[legs[1].move].length * legs[1].steps);
    double most = min_double(line.max_total, least + line.surplus);
    /* Sums of the same prices in another order may differ in their last bits. */
    line.slack = most + (most < 0x1p40 ? most * 0x1p-42 : 0) - least;
    if (!(line.slack >= 0 && line.slack < INFINITY) || steps > line.max_steps) return false;
    if (steps > TILE_SIDE && jps_knows_blocked(metric, trip->start, plan)) {
        trip->line_blocked = true;
        return false;
    }
    Workspace *work = trip->work;
    work->steps.count = 0;
    line.place = trip->start;
    line.prices = prices_into(trip, trip->start);
    if (!line.prices ||
        (trip->lists && !VEC_PUSH(trip->job, &work->steps, (Step){0, trip->start, VIA_NOTHING})))
        return false;
    for (int i = 0; i < 2; i++) {
        if (legs[i].steps > 0 && !beeline_walk(&line, legs[i])) return false;
    }
    if (!fits_budget(line.total, line.max_total)) return false;
    Steps old = work->path;
    work->path = work->steps;
    work->steps = old;
    trip->end = line.place;
    trip->route->outcome.total = line.total;
    trip->route->outcome.steps = steps;
    return true;
}

bool beeline_take_equal(Trip *trip, Point to) {
    const Bounds *bounds = &trip->target->bounds;
    const Outcome *found = &trip->route->outcome;
    int64_t steps = bounds->has_zero_costs ? found->steps : INT64_MAX;
    return beeline_take((Beeline){trip, bounds->rate, found->total, INFINITY, .max_steps = steps},
                        to);
}

bool beeline_take_unbeaten(Trip *trip, Point to) {
    Metric *metric = trip->metric;
    const Grid *grid = &metric->world->grid;
    if (metric->world->is_graph || !metric->lengths.simple || metric->traits.has_links)
        return false;
    Bounds bounds = metric_bounds(metric);
    if (bounds.has_zero_costs) return false;
    /* Every path pays its share of what the goal costs above the rate. */
    double surplus = 0;
    if (!grid->counted || grid->stats.highest > bounds.rate) {
        Place goal = metric_stand(trip->job, metric, to);
        const Prices *prices = prices_into(trip, goal);
        if (!prices) return false;
        if (!prices->own)
            surplus = max_double(prices_cell_costs(prices, goal % TILE_CELLS) - bounds.rate, 0);
    }
    surplus *= min_double(metric->lengths.across, metric->lengths.down);
    if (metric->moves->list[EAST].share_count > 1) surplus /= 2;
    double budget = trip->query->method.max_cost;
    return beeline_take((Beeline){trip, bounds.rate, budget, surplus, .max_steps = INT64_MAX}, to);
}
