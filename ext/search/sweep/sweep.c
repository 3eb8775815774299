/* The sweep's driver: the order of visits, and whatever passes between tiles a cell at a time. */
#include "base/compiler.h"
#include "search/sweep/tile.h"

/* After so many visits it is worth asking whether the goal is sealed in, and at once if it lies so
 * many cells away. */
enum { LONG_SWEEP = 24, FAR_GOAL = 8 * TILE_SIDE };

/* Under a slight weight, ground that was reached too dearly is best mended at once. Under a greater
 * one, or once tiles get more than their usual visits, that is put off, and mostly never needed. */
#define SLIGHT_WEIGHT 1.4
enum { USUAL_VISITS = 3 };

bool sweep_suits(const Metric *metric) {
    return !metric->world->is_graph && !rules_leave_floor(&metric->rules);
}

/* A pass draws totals into a cell, but a leap pushes them out of it. */
static Direction sweep_direction(const Sweep *sweep) {
    return sweep->backward != sweep_leaps(sweep) ? OUT : IN;
}

SweptTile *sweep_meet(Sweep *sweep, uint32_t number) {
    SweptTile *swept = pages_add(sweep->job, &sweep->work->pages, number);
    if (!swept) return NULL;
    *swept = (SweptTile){.tile = sweep->metric->world->grid.tiles.items[number],
                         .key = INFINITY,
                         .number = number,
                         .corners = {INFINITY, INFINITY, INFINITY, INFINITY}};
    sweep->kernel->clear(swept + 1, TOTAL_LANES);
    return swept;
}

static char *sweep_lanes_from(const Sweep *sweep, SweptTile *swept, int lane) {
    return (char *)(swept + 1) + (size_t)lane * lanes_size(&sweep->lanes);
}

/* A visit takes less time than its trips to memory, so those begin while the tile waits. */
void sweep_queue(Sweep *sweep, SweptTile *swept, double key) {
    if (key >= swept->key) return;
    if (swept->key == INFINITY && !swept->visited) {
        prefetch(swept->tile, sizeof(Tile));
        prefetch(metric_known(sweep->metric, swept->number, sweep_direction(sweep)),
                 offsetof(Prices, stand));
        prefetch(sweep_lanes_from(sweep, swept, TOTAL_LANES), sizeof(uint32_t[TILE_CELLS]));
        if (sweep->lanes.wide && swept->tile->reals)
            prefetch(swept->tile->reals, sizeof(double[TILE_CELLS]));
    }
    swept->key = key;
    queue_push(sweep->job, &sweep->work->queue, key, 0, swept->number);
}

/* And those for the offers to its neighbours begin with the visit. */
static void sweep_prefetch_beside(const Sweep *sweep, const Tile *tile) {
    for (int side = 0; side < SIDES; side++) {
        SweptTile *next = pages_find(&sweep->work->pages,
                                     tile->beside[beside_index(side_x(side), side_y(side), 0)]);
        if (!next) continue;
        prefetch(next, 1);
        prefetch(sweep_lanes_from(sweep, next, (side ^ 1) * TILE_SIDE), 1);
        prefetch(sweep_lanes_from(sweep, next, (SIDES + (side ^ 1)) * TILE_SIDE), 1);
    }
}

static void sweep_ready_totals(const Sweep *sweep, SweptTile *swept) {
    if (swept->has_totals) return;
    swept->has_totals = true;
    sweep->kernel->clear(sweep_lanes_from(sweep, swept, TOTAL_LANES), TILE_CELLS);
}

/* Gives a cell a lower total, from outside the passes. */
static void sweep_lower(Sweep *sweep, SweptTile *swept, unsigned cell, double total) {
    sweep_ready_totals(sweep, swept);
    swept->pending = ALL_SIDES | SEEDED;
    swept->lowered |= (uint16_t)(1U << cell / TILE_SIDE);
    if (sweep->lanes.wide)
        ((double *)(swept + 1))[TOTAL_LANES + cell] = total;
    else if (total < NARROW_INFINITY)
        ((uint32_t *)(swept + 1))[TOTAL_LANES + cell] = (uint32_t)total;
    sweep->overflowed |= !(total < (sweep->lanes.wide ? WIDE_MOST : NARROW_INFINITY));
}

static double sweep_key(const Sweep *sweep, double total, double bound, bool is_new) {
    double sum =
        is_new || !sweep->defers ? total + bound * sweep->weight : (total + bound) * sweep->weight;
    return min_double(sum, WIDE_MOST * 16);
}

void sweep_offer(Sweep *sweep, Place place, double total) {
    SweptTile *swept = pages_find(&sweep->work->pages, place / TILE_CELLS);
    double old = swept_total(sweep, swept, place % TILE_CELLS);
    if (total >= old && old < INFINITY) return;
    double bound =
        sweep->target ? target_estimate(sweep->target, place) * sweep->lanes.bound_unit : 0;
    sweep->overflowed |= total == INFINITY;
    if (!sweep_wants(sweep, total + bound) ||
        (!swept && !(swept = sweep_meet(sweep, place / TILE_CELLS))))
        return;
    sweep_lower(sweep, swept, place % TILE_CELLS, total);
    sweep_queue(sweep, swept, sweep_key(sweep, total, bound, old == INFINITY));
}

/* A price in lanes. One that they cannot hold ends the run. */
static double sweep_lanes_of(Sweep *sweep, double price) {
    double lanes = lanes_of(&sweep->lanes, price);
    sweep->overflowed |= isnan(lanes);
    return isnan(lanes) ? 0 : lanes;
}

static void sweep_take_portals(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    Steps *steps = &sweep->work->steps;
    MASK_EACH (cell, &prices->portals) {
        double total = swept_total(sweep, swept, cell);
        steps->count = 0;
        if (total == INFINITY ||
            !metric_some_steps(sweep->job, sweep->metric, swept->number * TILE_CELLS + cell,
                               sweep->backward ? IN : OUT, prices->seam ? UINT32_MAX : 0, steps))
            continue;
        VEC_EACH (step, steps)
            sweep_offer(sweep, step->to,
                        total + sweep_lanes_of(sweep, step->cost) + sweep->lanes.bias);
    }
}

static unsigned corner_cell(int corner) {
    return (unsigned)(corner / 2 * (TILE_CELLS - TILE_SIDE) + corner % 2 * (TILE_SIDE - 1));
}

/* Takes the diagonal step into a corner of a tile from a cell with this total. Whether it helped.
 */
static bool sweep_take_corner(Sweep *sweep, SweptTile *swept, int corner, double total) {
    static const int outward[CORNERS] = {NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST};
    unsigned cell = corner_cell(corner);
    double old = swept_total(sweep, swept, cell);
    if (total >= old) return false;
    const Prices *prices = metric_known(sweep->metric, swept->number, sweep_direction(sweep));
    if (!mask_has(&prices->legal[outward[corner]], cell)) return false;
    double price =
        prices_at(prices, sweep->metric->moves, sweep_direction(sweep), outward[corner], cell);
    total += sweep_lanes_of(sweep, price) + sweep->lanes.bias;
    if (total < old) sweep_lower(sweep, swept, cell, total);
    return total < old;
}

static void sweep_offer_corner(Sweep *sweep, SweptTile *swept, int corner) {
    double total = swept_total(sweep, swept, corner_cell(corner));
    double bound = swept->bounds[corner];
    if (sweep->target && sweep->target->heuristic)
        bound = max_double(
            bound,
            swept_heuristic(
                swept, sweep->lanes.wide)[corner / 2 * TILE_SIDE + corner % 2 * (TILE_SIDE - 1)] *
                sweep->lanes.bound_unit);
    if (!sweep_wants(sweep, total + bound)) return;
    uint32_t number = grid_beside(sweep->job, &sweep->metric->world->grid, swept->tile,
                                  corner % 2 * 2 - 1, corner / 2 * 2 - 1);
    SweptTile *next = number ? pages_find(&sweep->work->pages, number) : NULL;
    if (!next && (!number || !(next = sweep_meet(sweep, number)))) return;
    int facing = CORNERS - 1 - corner;
    if (next->visited ? !sweep_take_corner(sweep, next, facing, total)
                      : total >= next->corners[facing])
        return;
    next->corners[facing] = total;
    sweep_queue(sweep, next, sweep_key(sweep, total, bound, !next->visited));
}

void sweep_arrive(Sweep *sweep, SweptTile *swept) {
    Mask arrivals;
    target_arrivals(sweep->target, swept->tile, &arrivals);
    MASK_EACH (cell, &arrivals) {
        double total = swept_total(sweep, swept, cell);
        if (total >= sweep->best) continue;
        Place place = swept->number * TILE_CELLS + cell;
        total += sweep_lanes_of(sweep, target_arrival(sweep->target, place)->cost);
        if (!sweep_wants(sweep, total)) continue;
        sweep->best = total;
        sweep->end = place;
    }
}

static void sweep_first_visit(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const Target *target = sweep->target;
    swept->visited = true;
    sweep_ready_totals(sweep, swept);
    sweep->overflowed |= !sweep->lanes.wide && !prices->integral;
    sweep->max_price = max_double(sweep->max_price,
                                  prices->max_price * sweep->lanes.most_factor + sweep->lanes.bias);
    for (int corner = 0; sweep->diagonals && corner < CORNERS; corner++)
        sweep_take_corner(sweep, swept, corner, swept->corners[corner]);
    if (!target) return;
    for (int corner = 0; corner < CORNERS; corner++)
        swept->bounds[corner] =
            target_distance(target, tile_point(swept->tile, corner_cell(corner))) *
            sweep->lanes.bound_unit;
    Mask arrivals;
    swept->has_arrivals = !sweep->wanted && target_arrivals(target, swept->tile, &arrivals);
    if (target->heuristic && !sweep_leaps(sweep))
        target->heuristic->round(target->heuristic->context, swept->number,
                                 swept_heuristic(swept, sweep->lanes.wide));
}

/* Whether a step from the highest total so far might not fit a lane. */
static bool sweep_overflows(Sweep *sweep) {
    double most = sweep->lanes.wide ? WIDE_MOST : NARROW_INFINITY;
    return sweep->overflowed |= !(sweep->highest + sweep->max_price < most);
}

static void sweep_visit(Sweep *sweep, SweptTile *swept) {
    const Prices *prices =
        metric_prices(sweep->job, sweep->metric, swept->number, sweep_direction(sweep));
    if (!prices) return;
    sweep_prefetch_beside(sweep, swept->tile);
    if (!swept->visited) sweep_first_visit(sweep, swept, prices);
    if (sweep_overflows(sweep) || !sweep->kernel->visit(sweep, swept, prices) ||
        sweep_overflows(sweep))
        return;
    for (int corner = 0; sweep->diagonals && corner < CORNERS; corner++)
        sweep_offer_corner(sweep, swept, corner);
    if (prices->has_portals) sweep_take_portals(sweep, swept, prices);
}

static void sweep_ready_kernel(Sweep *sweep) {
    const Metric *metric = sweep->metric;
    const Lanes *lanes = &sweep->lanes;
    sweep->kernel = sweep_kernel(sweep);
    sweep->diagonals = (metric->moves->used & DIAGONAL_MOVES) != 0 && !sweep_leaps(sweep);
    for (int move = 0; move < FLAT_MOVES; move++) {
        bool pays_own_cell = !sweep->backward && metric->moves->list[move].share_count == 1;
        int8_t first = 0;
        while (first < move && (!pays_own_cell || lanes->factors[first] != lanes->factors[move]))
            first++;
        sweep->like[move] = first;
    }
}

bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]) {
    Sweep sweep = {.metric = metric, .backward = backward};
    const Prices *prices = metric_prices(job, metric, tile, sweep_direction(&sweep));
    if (!prices) return false;
    lanes_choose(&sweep.lanes, metric, true, true, false);
    sweep_ready_kernel(&sweep);
    sweep.kernel->inside(&sweep, prices, totals);
    return true;
}

static void sweep_begin(Sweep *sweep) {
    const Metric *metric = sweep->metric;
    const Lanes *lanes = &sweep->lanes;
    const Target *target = sweep->target;
    sweep_ready_kernel(sweep);
    sweep->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "sweeps"};
    sweep->end = NO_PLACE;
    sweep->overflowed = false;
    sweep->defers = sweep->weight > SLIGHT_WEIGHT;
    sweep->best = INFINITY;
    sweep->highest = sweep->max_price = 0;
    sweep->limit = lanes_limit(lanes, sweep->max_cost);
    for (int axis = 0; target && axis < 2; axis++) {
        double length =
            distance_between(&metric->lengths, (Point){0, 0, 0}, (Point){!axis, axis, 0});
        /* A narrow seam brings those two nearer than their like beyond it. */
        sweep->slopes[axis] =
            max_double(length, axis ? metric->lengths.down : metric->lengths.across) *
            target->rate * lanes->unit;
    }
    size_t heuristic = target && target->heuristic ? sizeof(float[SIDES][TILE_SIDE]) : 0;
    pages_reset(&sweep->work->pages,
                sizeof(SweptTile) + TILE_LANES * lanes_size(lanes) + heuristic);
    queue_reset(&sweep->work->queue, lanes->bounds.typical * lanes->unit * TILE_SIDE);
    for (size_t i = 0; i < sweep->seed_count; i++)
        sweep_offer(sweep, sweep->seeds[i].to, sweep_lanes_of(sweep, sweep->seeds[i].cost));
}

/* The visit before which to ask whether the goal is sealed in, or 0 for none. */
static int64_t sweep_probing_visit(const Sweep *sweep) {
    const Target *target = sweep->target;
    if (!target || sweep->backward) return 0;
    const World *world = sweep->metric->world;
    bool is_far = target->lone && world_is_loaded(world) &&
                  distance_between(&sweep->metric->steps, grid_point(&world->grid, target->start),
                                   target->goals.items->point) > FAR_GOAL;
    return is_far ? 1 : LONG_SWEEP;
}

static void sweep_loop(Sweep *sweep) {
    int64_t probing_visit = sweep_probing_visit(sweep);
    Job *job = sweep->job;
    Queue *queue = &sweep->work->queue;
    Outcome *outcome = &sweep->outcome;
    size_t settled = 0;
    QueueEntry entry;
    for (int64_t visits = 0; !sweep->overflowed && job_ok(job) && queue_pop(job, queue, &entry);) {
        SweptTile *swept = pages_find(&sweep->work->pages, entry.item);
        if (swept->key != entry.key) {
            outcome->stale_pops++;
            continue;
        }
        while (settled < sweep->wanted_count &&
               (sweep->wanted[settled] == NO_PLACE ||
                sweep_lanes_at(sweep, sweep->wanted[settled]) <= entry.key))
            settled++;
        if (entry.key >= sweep->best || (sweep->wanted && settled == sweep->wanted_count)) return;
        if ((int64_t)queue->count >= outcome->max_open)
            outcome->max_open = (int64_t)queue->count + 1;
        if (++visits == probing_visit && target_is_sealed(sweep->target)) return;
        swept->key = INFINITY;
        sweep->defers |=
            visits > LONG_SWEEP + USUAL_VISITS * (int64_t)sweep->work->pages.list.count;
        outcome->work += TILE_CELLS;
        if (job_work(job, TILE_SIDE)) sweep_visit(sweep, swept);
    }
}

bool sweep_run(Sweep *sweep) {
    for (int wide = sweep_leaps(sweep); wide < 2 && job_ok(sweep->job); wide++) {
        if (!lanes_choose(&sweep->lanes, sweep->metric, wide, sweep->reads_totals,
                          sweep->reads_steps))
            continue;
        sweep_begin(sweep);
        sweep_loop(sweep);
        double top =
            sweep->end != NO_PLACE ? sweep->best : min_double(sweep->highest, sweep->limit);
        if (!sweep->overflowed && lanes_hold(&sweep->lanes, top)) return job_ok(sweep->job);
    }
    return false;
}
