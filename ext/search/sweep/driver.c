/* The sweep's driver: the order of visits, and whatever passes between tiles. */
#include "search/sweep/totals.h"

#include <assert.h>

/* Whether the goal is sealed in is asked after this many visits, or at once if it is this many
 * steps away. */
enum { LONG_SWEEP = 24, FAR_GOAL = 8 * TILE_SIDE };

/* Up to this weight, cells that were reached too expensively are best repaired at once. Above it,
 * or once tiles get more than their usual visits, the repair is put off and mostly never needed. */
#define SLIGHT_WEIGHT 1.4
enum { USUAL_VISITS = 3 };

/* In 16 bits, a tile's base is a multiple of the step, so that most neighbours share theirs. It
 * leaves at least the margin on each side of the tile's first total. */
enum { BASE_STEP = 1 << 14, BASE_MARGIN = 3 << 13 };

bool sweep_suits(const Metric *metric) {
    return !metric->world->is_graph && !metric->traits.leaves_floor;
}

bool sweep_suits_turning(const Metric *metric) {
    return sweep_keeps_rims(metric) && metric->traits.tiling <= TILING_AXIAL;
}

static bool sweep_leaps(const Sweep *sweep) {
    return sweep->layout.moves->reach > 1;
}

static char *sweep_lane(const Sweep *sweep, void *lanes, size_t at) {
    return (char *)lanes + at * sweep->layout.lanes.size;
}

static size_t sweep_halo_lanes(const Sweep *sweep) {
    return layout_halo(&sweep->layout, SIDES) + (sweep->layout.diagonals ? TILE_SIDE : 0);
}

static void *swept_bounds(const Sweep *sweep, const SweptTile *swept) {
    if (!sweep->target || sweep_leaps(sweep)) return NULL;
    return sweep_lane(sweep, swept->totals, (size_t)TILE_CELLS << sweep->bits);
}

/* The heuristic at a cell of the rim of a tile that has been visited. */
static double swept_bound(const Sweep *sweep, const SweptTile *swept, size_t at) {
    const Lanes *lanes = &sweep->layout.lanes;
    if (!sweep->target) return 0;
    return swept->least_bound +
           min_double(lanes_get(lanes, swept_bounds(sweep, swept), at), lanes->most);
}

/* Whether an offer with this g + h can matter. */
static bool sweep_wants(const Sweep *sweep, double least) {
    return least < sweep->cutoff && least <= sweep->limit;
}

static double sweep_key(const Sweep *sweep, double total, double bound, bool is_new) {
    double sum =
        is_new || !sweep->defers ? total + bound * sweep->weight : (total + bound) * sweep->weight;
    return min_double(sum, DBL_MAX / 16);
}

/* Adds a tile, which is about to be given a total like this one. NULL if the job failed. */
static SweptTile *sweep_meet(Sweep *sweep, uint32_t number, double total) {
    SweptTile *swept = pages_add(sweep->job, &sweep->work->pages, number);
    if (!swept) return NULL;
    *swept = (SweptTile){sweep->metric->world->grid.tiles.items[number], .key = INFINITY,
                         .number = number};
    if (sweep->layout.lanes.kind == LANES_UINT16 && total >= BASE_MARGIN + BASE_STEP)
        swept->base = floor((total - BASE_MARGIN) / BASE_STEP) * BASE_STEP;
    sweep->kernel->clear(swept + 1, sweep_halo_lanes(sweep));
    return swept;
}

/* A visit takes less time than fetching its tile from memory, so that begins while the tile waits.
 */
static void sweep_queue(Sweep *sweep, SweptTile *swept, double key) {
    if (key >= swept->key) return;
    if (swept->key == INFINITY && !swept->visited) {
        prefetch(swept->tile, sizeof(Tile));
        prefetch(metric_known(sweep->metric, swept->number, sweep->layout.direction),
                 offsetof(Prices, stand));
    }
    swept->key = key;
    queue_push(sweep->job, &sweep->work->queue, key, 0, swept->number);
}

/* False if the job failed. */
static bool sweep_ready_totals(Sweep *sweep, SweptTile *swept) {
    if (swept->totals) return true;
    size_t count = (size_t)TILE_CELLS << sweep->bits;
    size_t size = (count + (sweep->target ? RIM_CELLS : 0)) * sweep->layout.lanes.size;
    if (!(swept->totals = pages_take(sweep->job, &sweep->work->pages, size))) return false;
    sweep->kernel->clear(swept->totals, count);
    return true;
}

/* Puts a total in a lane of a tile's totals or halo. */
static void sweep_store(Sweep *sweep, const SweptTile *swept, void *lanes, size_t at,
                        double total) {
    sweep->overflowed |= !lanes_set(&sweep->layout.lanes, lanes, at, total - swept->base);
    sweep->highest_lane = max_double(sweep->highest_lane, total - swept->base);
}

static void sweep_lower(Sweep *sweep, SweptTile *swept, unsigned plane, unsigned cell,
                        double total) {
    if (!sweep_ready_totals(sweep, swept)) return;
    swept->pending |= PENDING_CELL;
    swept->lowered |= (uint16_t)(1U << cell / TILE_SIDE);
    sweep_store(sweep, swept, swept->totals, layout_lane(&sweep->layout, plane, cell), total);
}

/* Gives a state a total, if that is lower and can matter, and queues its tile. */
static void sweep_offer(Sweep *sweep, Place place, unsigned plane, double total) {
    SweptTile *swept = sweep_tile(sweep, place);
    double old = swept_total(sweep, swept, plane, place % TILE_CELLS);
    if (total >= old && old < INFINITY) return;
    double bound =
        sweep->target ? target_estimate(sweep->target, place) * sweep->layout.lanes.bound_unit : 0;
    sweep->overflowed |= total == INFINITY;
    if (!sweep_wants(sweep, total + bound) ||
        (!swept && !(swept = sweep_meet(sweep, place / TILE_CELLS, total))))
        return;
    sweep_lower(sweep, swept, plane, place % TILE_CELLS, total);
    sweep_queue(sweep, swept, sweep_key(sweep, total, bound, old == INFINITY));
}

/* A price in lanes. One that they cannot hold ends the run. */
static double sweep_lanes_of(Sweep *sweep, double price) {
    double lanes = lanes_of(&sweep->layout.lanes, price);
    sweep->overflowed |= isnan(lanes);
    return isnan(lanes) ? 0 : lanes;
}

/* Takes a tile's links. Whether one has lowered a total in the tile itself. */
static bool sweep_take_links(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const Lanes *lanes = &sweep->layout.lanes;
    for (unsigned plane = 0; plane < 1U << sweep->bits; plane++) {
        for (uint32_t i = 0; i < prices->onward_count; i++) {
            const OnwardLink *link = &prices->onward[i];
            double total = swept_total(sweep, swept, plane, link->cell) + lanes->bias;
            double old = sweep_lanes_at(sweep, link->to, plane);
            if (total == INFINITY || (total + link->cost * lanes->unit >= old && old < INFINITY))
                continue;
            Step step =
                metric_take_link(sweep->job, sweep->metric, link, sweep->backward ? IN : OUT);
            if (step.to == NO_PLACE) continue;
            total += sweep_lanes_of(sweep, step.cost);
            if (link->to / TILE_CELLS != swept->number || total == INFINITY)
                sweep_offer(sweep, step.to, plane, total);
            else if (total < old)
                sweep_lower(sweep, swept, plane, step.to % TILE_CELLS, total);
        }
    }
    return swept->pending & PENDING_CELL;
}

/* Takes the links of a tile that lists none for this direction, and the steps of cells by a seam.
 */
static void sweep_take_portals(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const Layout *layout = &sweep->layout;
    Steps *steps = &sweep->work->steps;
    MASK_EACH (cell, &prices->portals) {
        steps->count = 0;
        if (swept_total(sweep, swept, 0, cell) == INFINITY ||
            !metric_some_steps(sweep->job, sweep->metric, swept->number * TILE_CELLS + cell,
                               sweep->backward ? IN : OUT, prices->seam ? UINT32_MAX : 0, steps))
            continue;
        VEC_EACH (step, steps) {
            double price = sweep_lanes_of(sweep, step->cost) + layout->lanes.bias;
            for (unsigned plane = 0; plane < 1U << sweep->bits; plane++) {
                if (step->via == VIA_LINK || !sweep->bits ||
                    plane == layout_plane(layout, layout->moves->list[step->via].back))
                    sweep_offer(sweep, step->to, plane,
                                swept_total(sweep, swept, plane, cell) + price);
            }
        }
    }
}

/* Offers what knight's moves, and any others, have carried out of a tile. */
static void sweep_offer_leaps(Sweep *sweep, const Tile *tile, const TileVisit *visit) {
    for (int y = -LEAP; y < TILE_SIDE + LEAP; y++) {
        bool beside = y >= 0 && y < TILE_SIDE;
        for (int x = -LEAP; x < TILE_SIDE + LEAP; x = beside && x == -1 ? TILE_SIDE : x + 1) {
            double total = visit->leaps[y + LEAP][x + LEAP_MARGIN];
            if (total < INFINITY) sweep_offer(sweep, tile_step(tile, 0, x, y, 0), 0, total);
        }
    }
}

/* The tile at this offset, met now if need be. NULL if there is none, or the job failed. */
static SweptTile *sweep_meet_beside(Sweep *sweep, const SweptTile *swept, int dx, int dy,
                                    double total) {
    uint32_t number = swept->tile->beside[beside_index(dx, dy, 0)];
    if (!number) number = grid_beside(sweep->job, &sweep->metric->world->grid, swept->tile, dx, dy);
    SweptTile *next = pages_find(&sweep->work->pages, number);
    return next || !number ? next : sweep_meet(sweep, number, total);
}

static SweptTile *sweep_beside(const Sweep *sweep, const SweptTile *swept, int dx, int dy) {
    return pages_find(&sweep->work->pages, swept->tile->beside[beside_index(dx, dy, 0)]);
}

/* Lowers one lane of a halo. Gives its key, or INFINITY if the total is not low enough. */
static double sweep_hand_lane(Sweep *sweep, SweptTile *next, size_t at, double total,
                              double bound) {
    const Lanes *lanes = &sweep->layout.lanes;
    double bar = lanes_get(lanes, next + 1, at);
    if (!(total < next->base + bar)) {
        sweep->overflowed |=
            total < INFINITY && total - next->base + sweep->max_price >= lanes->most;
        return INFINITY;
    }
    sweep_store(sweep, next, next + 1, at, total);
    return sweep_key(sweep, total, bound, bar + sweep->max_price >= lanes->most);
}

static int side_x(int side) {
    return side == LEFT ? -1 : side == RIGHT;
}

static int side_y(int side) {
    return side == TOP ? -1 : side == BOTTOM;
}

static void sweep_hand_edge(Sweep *sweep, const SweptTile *swept, TileVisit *visit, int side) {
    const Layout *layout = &sweep->layout;
    double key = visit->keys[side] + swept->base + swept->least_bound;
    if (!sweep_wants(sweep, key)) return;
    SweptTile *next =
        sweep_meet_beside(sweep, swept, side_x(side), side_y(side), swept->base + visit->highest);
    if (!next) return;
    const char *edge = sweep_lane(sweep, visit->edges, layout_halo(layout, side));
    size_t halo = layout_halo(layout, side ^ 1);
    size_t count = (size_t)layout->crossings * TILE_SIDE;
    if (next->base == swept->base && sweep->weight == 1) {
        sweep->kernel->lower(sweep_lane(sweep, next + 1, halo), edge, count);
    } else {
        key = INFINITY;
        for (size_t i = 0; i < count; i++) {
            double total = swept->base + lanes_get(&layout->lanes, edge, i);
            double bound = swept_bound(sweep, swept, (size_t)side * TILE_SIDE + i % TILE_SIDE);
            key = min_double(key, sweep_hand_lane(sweep, next, halo + i, total, bound));
        }
    }
    next->pending |= (uint8_t)(1U << (side ^ 1));
    sweep_queue(sweep, next, key);
}

static void sweep_hand_corner(Sweep *sweep, const SweptTile *swept, int corner) {
    int facing = CORNERS - 1 - corner;
    unsigned plane = layout_plane(&sweep->layout, corner_moves[facing]);
    double total = swept_total(sweep, swept, plane, corner_cell(corner));
    double bound =
        swept_bound(sweep, swept, (size_t)(corner / 2 * TILE_SIDE + corner % 2 * (TILE_SIDE - 1)));
    if (!sweep_wants(sweep, total + bound)) return;
    SweptTile *next =
        sweep_meet_beside(sweep, swept, corner % 2 * 2 - 1, corner / 2 * 2 - 1, total);
    if (!next) return;
    double key = sweep_hand_lane(sweep, next, layout_halo(&sweep->layout, SIDES) + (size_t)facing,
                                 total, bound);
    if (key == INFINITY) return;
    next->pending |= PENDING_CORNER;
    sweep_queue(sweep, next, key);
}

/* Notes the cheapest arrival in a tile. */
static void sweep_arrive(Sweep *sweep, const SweptTile *swept) {
    Mask arrivals;
    target_arrivals(sweep->target, swept->tile, &arrivals);
    MASK_EACH (cell, &arrivals) {
        double total = swept_leaf_total(sweep, swept, cell);
        if (total >= sweep->best) continue;
        Place place = swept->number * TILE_CELLS + cell;
        total += sweep_lanes_of(sweep, target_arrival(sweep->target, place)->cost);
        if (total >= sweep->best || total > sweep->limit) continue;
        sweep->best = total;
        sweep->end = place;
        /* To count steps, every path that ties with this one must be settled too. */
        sweep->cutoff = sweep->counts_steps ? total * (1 + 2 * SWEEP_TIE) + DBL_MIN : total;
    }
}

/* Works out the heuristic along a tile's rim, from its corners. */
static void sweep_bound(const Sweep *sweep, SweptTile *swept) {
    const Target *target = sweep->target;
    const Lanes *lanes = &sweep->layout.lanes;
    double corners[CORNERS];
    double least = INFINITY;
    UNROLLED(4)
    for (int corner = 0; corner < CORNERS; corner++) {
        Point point = tile_point(swept->tile, corner_cell(corner));
        corners[corner] = (target->lone && target->within == 0 ? target_lone_distance(target, point)
                                                               : target_distance(target, point)) *
                          lanes->bound_unit;
        least = min_double(least, corners[corner]);
    }
    if (lanes->kind == LANES_UINT16) {
        least -= max_double(sweep->slopes[0], sweep->slopes[1]) * TILE_SIDE / 2;
        swept->least_bound = least < 0x1p62 ? (double)(int64_t)max_double(least, 0) : least;
        for (int corner = 0; corner < CORNERS; corner++)
            corners[corner] -= swept->least_bound;
    }
    double floors[RIM_CELLS];
    if (target->heuristic) {
        float rim[RIM_CELLS];
        target->heuristic->round(target->heuristic->context, swept->number, rim);
        for (int at = 0; at < RIM_CELLS; at++)
            floors[at] = rim[at] * lanes->bound_unit;
    }
    sweep->kernel->bound(swept_bounds(sweep, swept), corners, sweep->slopes,
                         target->heuristic ? floors : NULL);
}

static void sweep_first_visit(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const Lanes *lanes = &sweep->layout.lanes;
    if (!sweep_ready_totals(sweep, swept)) return;
    swept->visited = true;
    double price = prices->max_price * lanes->most_factor + lanes->bias;
    sweep->fractional |= !prices->integral;
    sweep->overflowed |=
        (sweep->fractional && lanes_are_integers(lanes)) || !(price < lanes->most_price);
    sweep->max_price = max_double(sweep->max_price, price + 4 * lanes->turns[EAST]);
    if (!sweep->target) return;
    Mask arrivals;
    swept->has_arrivals = !sweep->wanted && target_arrivals(sweep->target, swept->tile, &arrivals);
    if (!sweep_leaps(sweep)) sweep_bound(sweep, swept);
}

/* Whether a step from the highest total so far might not fit a lane. */
static bool sweep_overflows(Sweep *sweep) {
    return sweep->overflowed |=
           !(sweep->highest_lane + sweep->max_price < sweep->layout.lanes.most);
}

/* Runs the kernel on a tile. False if there is nothing to hand on. */
static bool sweep_relax(Sweep *sweep, SweptTile *swept, TileVisit *visit) {
    if (!job_work(sweep->job, TILE_SIDE) || !job_ok(sweep->job) || sweep_overflows(sweep))
        return false;
    sweep->outcome.work += TILE_CELLS;
    bool fell = sweep->kernel->visit(&sweep->layout, swept, visit);
    swept->pending = 0;
    swept->lowered = 0;
    if (!fell) return false;
    sweep->outcome.expanded += visit->reached - swept->reached;
    swept->reached = visit->reached;
    sweep->highest_lane = max_double(sweep->highest_lane, visit->highest);
    sweep->highest = max_double(sweep->highest, swept->base + visit->highest);
    return !sweep_overflows(sweep);
}

static void sweep_visit(Sweep *sweep, SweptTile *swept) {
    const Layout *layout = &sweep->layout;
    TileVisit visit;
    visit.prices = metric_prices(sweep->job, sweep->metric, swept->number, layout->direction);
    if (!visit.prices) return;
    UNROLLED(4)
    for (int side = 0; side < SIDES; side++) {
        SweptTile *next = sweep_beside(sweep, swept, side_x(side), side_y(side));
        visit.halos[side] = next && next->base == swept->base
                                ? sweep_lane(sweep, next + 1, layout_halo(layout, side ^ 1))
                                : NULL;
        prefetch(visit.halos[side], 1);
    }
    if (!swept->visited) sweep_first_visit(sweep, swept, visit.prices);
    visit.bounds = swept->totals ? swept_bounds(sweep, swept) : NULL;
    bool by_portals = visit.prices->seam || sweep_leaps(sweep);
    do {
        if (!sweep_relax(sweep, swept, &visit)) return;
    } while (visit.prices->onward_count && !by_portals &&
             sweep_take_links(sweep, swept, visit.prices));
    if (swept->has_arrivals) sweep_arrive(sweep, swept);
    if (by_portals) sweep_take_portals(sweep, swept, visit.prices);
    if (sweep_leaps(sweep)) {
        sweep_offer_leaps(sweep, swept->tile, &visit);
        return;
    }
    UNROLLED(4)
    for (int side = 0; side < SIDES; side++)
        sweep_hand_edge(sweep, swept, &visit, side);
    for (int corner = 0; layout->diagonals && corner < CORNERS; corner++)
        sweep_hand_corner(sweep, swept, corner);
}

/* Completes a layout whose lanes have been chosen. */
static void layout_fit(Layout *layout, const Moves *moves, bool backward, bool turns) {
    layout->moves = moves;
    /* A pass draws totals into a cell, but a leap pushes them out of it. */
    layout->direction = backward != (moves->reach > 1) ? OUT : IN;
    layout->diagonals = (moves->used & DIAGONAL_MOVES) != 0 && moves->reach == 1;
    layout->plane_bits = turns ? 2U + layout->diagonals : 0;
    layout->crossings = moves->reach > 1 ? 0 : turns && layout->diagonals ? MAX_CROSSINGS : 1;
    const double *factors = layout->lanes.factors;
    for (int move = 0; move < FLAT_MOVES; move++) {
        bool pays_own_cell = !backward && moves->list[move].share_count == 1;
        int8_t first = 0;
        while (first < move && (!pays_own_cell || factors[first] != factors[move]))
            first++;
        layout->like[move] = first;
    }
}

bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]) {
    assert(sweep_keeps_rims(metric));
    Layout layout;
    lanes_choose(&layout.lanes, LANES_REALS, &(LaneNeeds){.moves = metric->moves});
    layout_fit(&layout, metric->moves, backward, false);
    TileVisit visit;
    memset(&visit, 0, offsetof(TileVisit, edges));
    if (!(visit.prices = metric_prices(job, metric, tile, layout.direction))) return false;
    struct {
        SweptTile tile;
        double halo[RIM_CELLS + TILE_SIDE];
    } alone;
    alone.tile = (SweptTile){.totals = totals, .pending = PENDING_CELL};
    const SweepKernel *kernel = sweep_kernel(&layout);
    kernel->clear(alone.halo, COUNT_OF(alone.halo));
    kernel->visit(&layout, &alone.tile, &visit);
    return true;
}

/* The plane of a mover with this heading. */
static int sweep_plane_of(const Sweep *sweep, int heading) {
    const Moves *moves = sweep->layout.moves;
    for (int move = 0; move < FLAT_MOVES; move++) {
        if (moves->used >> move & 1 && moves->list[move].heading[0] == heading)
            return (int)layout_plane(&sweep->layout,
                                     sweep->backward ? move : moves->list[move].back);
    }
    return ANY_PLANE;
}

static void sweep_find_slopes(Sweep *sweep) {
    const Distance *lengths = &sweep->metric->lengths;
    const Lanes *lanes = &sweep->layout.lanes;
    for (int axis = 0; axis < 2; axis++) {
        /* Across a narrow seam, those two points are nearer than other such pairs. */
        double length =
            max_double(distance_between(lengths, (Point){0, 0, 0}, (Point){!axis, axis, 0}),
                       axis ? lengths->down : lengths->across);
        double slope = length * sweep->target->rate * lanes->unit;
        sweep->slopes[axis] = lanes_are_integers(lanes) ? ceil(slope) : slope;
    }
}

static void sweep_begin(Sweep *sweep, const LaneNeeds *needs, double typical) {
    Layout *layout = &sweep->layout;
    const Lanes *lanes = &layout->lanes;
    const Turning *turning = needs->turning;
    layout_fit(layout, needs->moves, sweep->backward, turning != NULL);
    sweep->kernel = sweep_kernel(layout);
    sweep->bits = layout->plane_bits;
    sweep->lanes.wide = !sweep_is_integral(sweep);
    sweep->lanes.unit = 1;
    sweep->seed_plane = sweep->leaf_plane = 0;
    if (turning) {
        int ends[] = {turning->facing, turning->goal_facing};
        sweep->seed_plane = sweep_plane_of(sweep, ends[sweep->backward]);
        sweep->leaf_plane = sweep_plane_of(sweep, ends[!sweep->backward]);
    }
    sweep->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "sweeps"};
    sweep->end = NO_PLACE;
    sweep->overflowed = false;
    sweep->counts_steps = needs->reads_steps && needs->zero_cost_steps > 0 && lanes->bias == 0;
    sweep->defers = sweep->weight > SLIGHT_WEIGHT;
    sweep->best = sweep->cutoff = INFINITY;
    sweep->highest = sweep->highest_lane = sweep->max_price = 0;
    sweep->limit = lanes_limit(lanes, needs, sweep->max_cost);
    if (sweep->target) sweep_find_slopes(sweep);
    pages_reset(&sweep->work->pages, sizeof(SweptTile) + sweep_halo_lanes(sweep) * lanes->size);
    queue_reset(&sweep->work->queue, typical * lanes->unit * TILE_SIDE);
    for (const Step *seed = sweep->seeds; seed < sweep->seeds + sweep->seed_count; seed++) {
        for (int plane = 0; plane < 1 << sweep->bits; plane++) {
            if (sweep->seed_plane == ANY_PLANE || sweep->seed_plane == plane)
                sweep_offer(sweep, seed->to, (unsigned)plane, sweep_lanes_of(sweep, seed->cost));
        }
    }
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
                sweep_leaf_total(sweep, sweep->wanted[settled]) <= entry.key))
            settled++;
        if (entry.key >= sweep->cutoff || (sweep->wanted && settled == sweep->wanted_count)) return;
        if ((int64_t)queue->count >= outcome->max_open)
            outcome->max_open = (int64_t)queue->count + 1;
        if (++visits == probing_visit && target_is_sealed(sweep->target)) return;
        swept->key = INFINITY;
        sweep->overflowed |= entry.key > sweep->layout.lanes.most_key;
        sweep->defers |=
            visits > LONG_SWEEP + USUAL_VISITS * (int64_t)sweep->work->pages.list.count;
        sweep_visit(sweep, swept);
    }
}

/* Begins the counts of steps with the seeds that nothing has improved on. */
static void sweep_count_seeds(const Sweep *sweep) {
    pages_reset(&sweep->work->nodes, sizeof(StepCount[TILE_CELLS]));
    for (const Step *seed = sweep->seeds; seed < sweep->seeds + sweep->seed_count; seed++) {
        if (seed->cost > sweep_leaf_total(sweep, seed->to) * (1 + SWEEP_TIE)) continue;
        StepCount *count = sweep_step_count(sweep->job, sweep, seed->to);
        if (count) count->places = 1;
    }
}

Attempt sweep_search(Sweep *sweep) {
    const Metric *metric = sweep->metric;
    const World *world = metric->world;
    Bounds bounds = metric_bounds(metric);
    LaneNeeds needs = {
        metric->moves,          sweep->turning && sweep->turning->priced ? sweep->turning : NULL,
        bounds.least,           world_is_loaded(world) ? world->grid.stats.highest : 0,
        bounds.zero_cost_steps, sweep->reads_totals,
        sweep->reads_steps};
    assert(needs.turning ? sweep_suits_turning(metric) : sweep_suits(metric));
    Lanes *lanes = &sweep->layout.lanes;
    sweep->fractional = false;
    /* Landmarks' bounds vary too much within a tile for 16 bits. */
    LaneKind kind = sweep->target && sweep->target->heuristic ? LANES_UINT32 : LANES_UINT16;
    for (; kind < LANE_KINDS && job_ok(sweep->job); kind++) {
        if ((sweep->fractional && kind < LANES_BIASED_REALS) || !lanes_choose(lanes, kind, &needs))
            continue;
        if (kind == LANES_REALS && needs.turning && needs.reads_steps && needs.zero_cost_steps > 0)
            break;
        sweep_begin(sweep, &needs, bounds.typical);
        sweep_loop(sweep);
        double top =
            sweep->end != NO_PLACE ? sweep->best : min_double(sweep->highest, sweep->limit);
        if (sweep->overflowed || !lanes_hold(lanes, &needs, top)) continue;
        /* Rounding may swallow the cheapest steps of a large total, as if they cost nothing. */
        sweep->counts_steps |=
            kind == LANES_REALS && needs.reads_steps && !(top * 0x1p-48 < needs.least);
        if (sweep->counts_steps) sweep_count_seeds(sweep);
        return job_attempt(sweep->job,
                           !needs.turning || (!sweep->counts_steps &&
                                              world_place_limit(world) <= NO_STATE >> sweep->bits));
    }
    return job_attempt(sweep->job, false);
}
