/* The visit to one tile, and all that passes from tile to tile. */
#include "search/sweep/tiles.h"

/* 16-bit lanes count from a base for each tile. That is a multiple of BASE_STEP, so that most
 * neighbours share one, and leaves BASE_MARGIN above and below the tile's first total. */
enum { BASE_STEP = 1 << 14, BASE_MARGIN = 3 << 13 };

static char *sweep_lane(const Sweep *sweep, void *lanes, size_t at) {
    return (char *)lanes + at * sweep->layout.lanes.size;
}

/* The heuristic along the rim of a tile that has totals, or NULL if it keeps none. */
static void *swept_bounds(const Sweep *sweep, const SweptTile *swept) {
    if (!sweep->target || sweep->layout.knights) return NULL;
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

/* The key in the queue for a g and an h. See Sweep.defers. */
static double sweep_key(const Sweep *sweep, double total, double bound, bool is_new) {
    double sum =
        is_new || !sweep->defers ? total + bound * sweep->weight : (total + bound) * sweep->weight;
    return min_double(sum, DBL_MAX / 16);
}

/* Adds a tile, which is about to be given a total like this one. NULL if the job failed. */
static SweptTile *sweep_add_tile(Sweep *sweep, uint32_t number, double total) {
    SweptTile *swept = pages_add(sweep->job, &sweep->work->pages, number);
    if (!swept) return NULL;
    *swept = (SweptTile){sweep->metric->world->grid.tiles.items[number], .key = INFINITY,
                         .number = number};
    if (sweep->layout.lanes.kind == LANES_UINT16 && total >= BASE_MARGIN + BASE_STEP)
        swept->base = floor((total - BASE_MARGIN) / BASE_STEP) * BASE_STEP;
    /* A visit takes less time than a trip to memory, so that begins while the tile waits. */
    prefetch(swept->tile, sizeof(Tile) + PAGE_ALIGNMENT - 1);
    if (!sweep->plain)
        prefetch(metric_known(sweep->metric, number, sweep->layout.direction),
                 offsetof(Prices, stand) + PAGE_ALIGNMENT - 1);
    sweep->kernel->clear(swept + 1, layout_halo_lanes(&sweep->layout));
    return swept;
}

static void sweep_queue(Sweep *sweep, SweptTile *swept, double key) {
    if (key >= swept->key) return;
    swept->key = key;
    queue_push(sweep->job, &sweep->work->queue, key, 0, swept->number);
}

/* False if the job failed. */
static bool sweep_ready_totals(Sweep *sweep, SweptTile *swept) {
    if (swept->totals) return true;
    size_t count = (size_t)TILE_CELLS << sweep->bits;
    size_t size = (count + (sweep->target ? RIM_CELLS : 0)) * sweep->layout.lanes.size;
    swept->totals = pages_take(sweep->job, &sweep->work->pages, size);
    if (swept->totals) sweep->kernel->clear(swept->totals, count);
    return swept->totals != NULL;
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
    swept->lowered |= (uint16_t)(1U << cell / TILE_SIDE);
    sweep_store(sweep, swept, swept->totals, layout_lane(&sweep->layout, plane, cell), total);
}

/* Gives a place a total in one plane, if that is lower and can matter, and queues its tile. */
static void sweep_offer(Sweep *sweep, Place place, unsigned plane, double total) {
    SweptTile *swept = sweep_tile(sweep, place);
    double old = swept_total(sweep, swept, plane, place % TILE_CELLS);
    if (total >= old && old < INFINITY) return;
    double bound =
        sweep->target ? target_estimate(sweep->target, place) * sweep->layout.lanes.bound_unit : 0;
    sweep->overflowed |= total == INFINITY;
    if (!sweep_wants(sweep, total + bound)) return;
    if (!swept) swept = sweep_add_tile(sweep, place / TILE_CELLS, total);
    if (!swept) return;
    sweep_lower(sweep, swept, plane, place % TILE_CELLS, total);
    sweep_queue(sweep, swept, sweep_key(sweep, total, bound, old == INFINITY));
}

/* A price in lanes. One that they cannot hold sets `overflowed`. */
static double sweep_lanes_of(Sweep *sweep, double price) {
    double lanes = lanes_of(&sweep->layout.lanes, price);
    sweep->overflowed |= isnan(lanes);
    return isnan(lanes) ? 0 : lanes;
}

void sweep_seed(Sweep *sweep) {
    Pages *pages = &sweep->work->pages;
    pages_reset(pages, layout_tile_size(&sweep->layout));
    sweep->scratch = pages_take(sweep->job, pages, layout_scratch_size(&sweep->layout));
    for (size_t i = 0; i < sweep->seed_count && job_work(sweep->job, 1); i++) {
        Step seed = sweep->seeds[i];
        double total = sweep_lanes_of(sweep, seed.cost);
        if (sweep->toll > 0) total += sweep->toll * sweep_cell_cost(sweep, seed.to);
        for (int plane = 0; plane < 1 << sweep->bits; plane++) {
            if (sweep->seed_plane == ANY_PLANE || sweep->seed_plane == plane)
                sweep_offer(sweep, seed.to, (unsigned)plane, total);
        }
    }
}

static void sweep_take_link(Sweep *sweep, SweptTile *swept, unsigned plane,
                            const OnwardLink *link) {
    const Lanes *lanes = &sweep->layout.lanes;
    const Tile *tile = grid_tile(&sweep->metric->world->grid, link->to);
    double total = swept_total(sweep, swept, plane, link->cell);
    double old = sweep_lanes_at(sweep, link->to, plane);
    /* Few links lower a total, so they are sifted with a single branch. */
    bool may_be_open =
        (link->to == NO_PLACE) | tile->unread | mask_has(&tile->open, link->to % TILE_CELLS);
    bool lowers = (total + link->cost * lanes->unit < old) | (old == INFINITY);
    if (!((total < INFINITY) & may_be_open & lowers)) return;
    Step step = metric_take_link(sweep->job, sweep->metric, link, sweep->travel);
    if (step.to == NO_PLACE) return;
    total = total + sweep_lanes_of(sweep, step.cost) + lanes->bias;
    if (step.to / TILE_CELLS != swept->number || total == INFINITY)
        sweep_offer(sweep, step.to, plane, total);
    else if (total < swept_total(sweep, swept, plane, step.to % TILE_CELLS))
        sweep_lower(sweep, swept, plane, step.to % TILE_CELLS, total);
}

/* Takes a tile's links. Whether one has lowered a total in the tile itself. */
static bool sweep_take_links(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    for (uint32_t i = 0; i < prices->onward_count; i++) {
        for (unsigned plane = 0; plane < 1U << sweep->bits; plane++)
            sweep_take_link(sweep, swept, plane, &prices->onward[i]);
    }
    return swept->lowered != 0;
}

/* Takes the steps that leave a tile other than across its rim: links, and steps over the seam of a
 * wrapped map. It is slower than sweep_take_links, and serves where Prices.onward lacks some. */
static void sweep_take_portals(Sweep *sweep, SweptTile *swept, const Prices *prices) {
    const Layout *layout = &sweep->layout;
    Steps *steps = &sweep->work->steps;
    MASK_EACH (cell, &prices->portals) {
        steps->count = 0;
        if (swept_total(sweep, swept, 0, cell) == INFINITY ||
            !metric_some_steps(sweep->job, sweep->metric, swept->number * TILE_CELLS + cell,
                               sweep->travel, prices->seam ? UINT32_MAX : 0, steps))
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

/* Offers the totals that the kernel for knight's moves has left in the cells around a tile. */
static void sweep_offer_padding(Sweep *sweep, const Tile *tile, double padded[][PADDED_STRIDE]) {
    for (int y = -KNIGHT; y < TILE_SIDE + KNIGHT; y++) {
        bool beside = y >= 0 && y < TILE_SIDE;
        for (int x = -KNIGHT; x < TILE_SIDE + KNIGHT; x = beside && x == -1 ? TILE_SIDE : x + 1) {
            double total = padded[y + KNIGHT][x + PADDED_MARGIN];
            if (total < INFINITY) sweep_offer(sweep, tile_step(tile, 0, x, y, 0), 0, total);
        }
    }
}

/* The tile that lies beyond a move, which is about to be given a total like this one. NULL if there
 * is none, or the job failed. */
ALWAYS_INLINE SweptTile *sweep_neighbour(Sweep *sweep, const Tile *tile, int move, double total) {
    int dx = move_dx(move);
    int dy = move_dy(move);
    uint32_t number = tile->beside[beside_index(dx, dy, 0)];
    if (!number) number = grid_beside(sweep->job, &sweep->metric->world->grid, tile, dx, dy);
    SweptTile *next = pages_find(&sweep->work->pages, number);
    return next || !number ? next : sweep_add_tile(sweep, number, total);
}

/* Lowers one lane of a halo. Gives its key, or INFINITY if the total is not low enough. */
static double sweep_hand_lane(Sweep *sweep, SweptTile *next, size_t at, double total,
                              double bound) {
    const Lanes *lanes = &sweep->layout.lanes;
    double threshold = lanes_get(lanes, next + 1, at);
    if (!(total < next->base + threshold)) {
        sweep->overflowed |=
            total < INFINITY && total - next->base + sweep->max_price >= lanes->most;
        return INFINITY;
    }
    sweep_store(sweep, next, next + 1, at, total);
    return sweep_key(sweep, total, bound, threshold + sweep->max_price >= lanes->most);
}

/* Lowers the halo of the neighbour on one side, and queues it. That goes lane by lane where their
 * bases differ, or where new cells must be told from those that are reached again. */
ALWAYS_INLINE void sweep_hand_edge(Sweep *sweep, const SweptTile *swept, TileVisit *visit,
                                   int side) {
    const Layout *layout = &sweep->layout;
    double key = visit->keys[side] + swept->base + swept->least_bound;
    if (!sweep_wants(sweep, key)) return;
    SweptTile *next =
        sweep_neighbour(sweep, swept->tile, side_moves[side][0], swept->base + visit->highest);
    if (!next) return;
    const char *edge = sweep_lane(sweep, visit->edges, layout_halo(layout, side));
    size_t halo = layout_halo(layout, side ^ 1);
    size_t count = (size_t)layout->crossings * TILE_SIDE;
    if (next->base == swept->base && !(sweep->defers && sweep->weight > 1 && next->visited)) {
        sweep->kernel->lower(sweep_lane(sweep, next + 1, halo), edge, count);
        if (sweep->weight > 1) {
            /* The kernel's key is g + h. Any key up to w·(g + h) keeps the weight's promise. */
            size_t first = (size_t)side * TILE_SIDE;
            double bound = min_double(swept_bound(sweep, swept, first),
                                      swept_bound(sweep, swept, first + TILE_SIDE - 1));
            bound = min_double(bound, key);
            key = sweep_key(sweep, key - bound, bound, true);
        }
    } else {
        key = INFINITY;
        for (size_t i = 0; i < count; i++) {
            double total = swept->base + lanes_get(&layout->lanes, edge, i);
            double bound = swept_bound(sweep, swept, (size_t)side * TILE_SIDE + i % TILE_SIDE);
            key = min_double(key, sweep_hand_lane(sweep, next, halo + i, total, bound));
        }
    }
    next->pending |= (uint8_t)(1U << side / 2);
    sweep_queue(sweep, next, key);
}

static void sweep_hand_corner(Sweep *sweep, const SweptTile *swept, int corner) {
    int facing = CORNERS - 1 - corner;
    unsigned plane = layout_plane(&sweep->layout, corner_moves[facing]);
    double total = swept_total(sweep, swept, plane, corner_cell(corner));
    int on_rim = corner / 2 * TILE_SIDE + corner % 2 * (TILE_SIDE - 1);
    double bound = swept_bound(sweep, swept, (size_t)on_rim);
    if (!sweep_wants(sweep, total + bound)) return;
    SweptTile *next = sweep_neighbour(sweep, swept->tile, corner_moves[corner], total);
    if (!next) return;
    size_t lane = layout_halo(&sweep->layout, SIDES) + (size_t)facing;
    sweep_queue(sweep, next, sweep_hand_lane(sweep, next, lane, total, bound));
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

/* The heuristic by distance. A sweep from both ends takes the mean of that and of how far it has
 * come (Ikeda and others, 1994), so that the two heuristics always add up to the whole distance. */
ALWAYS_INLINE double sweep_distance(const Sweep *sweep, Point point) {
    if (!sweep->mirror) return target_distance(sweep->target, point);
    const Distance *lengths = &sweep->metric->lengths;
    double lead = distance_simply_between(lengths, point, sweep->mirror->origin) -
                  distance_simply_between(lengths, point, sweep->origin);
    return max_double(sweep->span + lead, 0) * (sweep->rate / 2);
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
        corners[corner] = sweep_distance(sweep, point) * lanes->bound_unit;
        least = min_double(least, corners[corner]);
    }
    if (lanes->kind == LANES_UINT16) {
        least -= max_double(sweep->slopes[0], sweep->slopes[1]) * TILE_SIDE / 2;
        swept->least_bound = least < 0x1p62 ? (double)(int64_t)max_double(least, 0) : least;
        for (int corner = 0; corner < CORNERS; corner++)
            corners[corner] -= swept->least_bound;
    }
    double better[RIM_CELLS];
    if (target->heuristic) {
        float rim[RIM_CELLS];
        target->heuristic->along_rim(target->heuristic->context, swept->number, rim);
        for (int at = 0; at < RIM_CELLS; at++)
            better[at] = rim[at] * lanes->bound_unit;
    }
    sweep->kernel->bound(swept_bounds(sweep, swept), corners, sweep->slopes,
                         target->heuristic ? better : NULL);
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
    swept->has_arrivals =
        !sweep->wanted && !sweep->mirror && target_arrivals(sweep->target, swept->tile, &arrivals);
    if (!sweep->layout.knights) sweep_bound(sweep, swept);
}

/* Sets `overflowed` if a step from the highest total so far might not fit a lane, and gives it. */
static bool sweep_overflows(Sweep *sweep) {
    sweep->overflowed |= !(sweep->highest_lane + sweep->max_price < sweep->layout.lanes.most);
    return sweep->overflowed;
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

void sweep_prefetch(const Sweep *sweep, uint32_t tile) {
    const Prices *prices =
        sweep->plain ? NULL : metric_known(sweep->metric, tile, sweep->layout.direction);
    if (!prices && lanes_are_integers(&sweep->layout.lanes)) return;
    Plane costs =
        prices ? prices->cell_costs : tile_plane(sweep->metric->world->grid.tiles.items[tile]);
    if (prices && prices->kept_cell_costs) prefetch(prices->kept_cell_costs, TILE_CELLS * 3 / 2);
    if (costs.floats) prefetch(costs.floats, sizeof(float[TILE_CELLS]));
    if (costs.reals) prefetch(costs.reals, sizeof(double[TILE_CELLS]));
}

/* A plain sweep makes up a tile's prices in `made`. NULL if the job failed. */
static const Prices *sweep_prices(Sweep *sweep, const SweptTile *swept, Prices *made) {
    Plane costs = tile_plane(swept->tile);
    if (!sweep->plain || (!plane_is_bytes(costs) && lanes_are_integers(&sweep->layout.lanes)))
        return metric_prices(sweep->job, sweep->metric, swept->number, sweep->layout.direction);
    memset(made, 0, offsetof(Prices, stand));
    made->cell_costs = costs;
    made->stride = TILE_SIDE;
    made->integral = plane_is_bytes(costs);
    made->max_price = made->integral ? BYTE_WALL : sweep->metric->world->grid.stats.highest;
    return made;
}

void sweep_visit(Sweep *sweep, SweptTile *swept) {
    const Layout *layout = &sweep->layout;
    Prices plain_prices;
    TileVisit visit = {sweep->scratch, .prices = sweep_prices(sweep, swept, &plain_prices)};
    swept->key = INFINITY;
    if (!visit.prices) return;
    UNROLLED(4)
    for (int side = 0; side < SIDES; side++) {
        int move = side_moves[side][0];
        uint32_t number = swept->tile->beside[beside_index(move_dx(move), move_dy(move), 0)];
        SweptTile *next = pages_find(&sweep->work->pages, number);
        if (next && next->base == swept->base)
            visit.halos[side] = sweep_lane(sweep, next + 1, layout_halo(layout, side ^ 1));
        prefetch(visit.halos[side], 1);
    }
    if (!swept->visited) sweep_first_visit(sweep, swept, visit.prices);
    visit.bounds = swept->totals ? swept_bounds(sweep, swept) : NULL;
    bool by_portals = visit.prices->seam || layout->knights;
    do {
        if (!sweep_relax(sweep, swept, &visit)) return;
    } while (visit.prices->onward_count && !by_portals &&
             sweep_take_links(sweep, swept, visit.prices));
    if (swept->has_arrivals) sweep_arrive(sweep, swept);
    if (by_portals) sweep_take_portals(sweep, swept, visit.prices);
    if (layout->knights) {
        sweep_offer_padding(sweep, swept->tile, visit.edges);
        return;
    }
    UNROLLED(4)
    for (int side = 0; side < SIDES; side++)
        sweep_hand_edge(sweep, swept, &visit, side);
    for (int corner = 0; layout->diagonals && corner < CORNERS; corner++)
        sweep_hand_corner(sweep, swept, corner);
}
