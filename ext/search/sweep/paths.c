/* Reading totals, parents and paths back from a sweep. */
#include "search/sweep/totals.h"

/* Whether a toll is refunded by reading the least total beside a cell, which is what the cell had
 * before it paid. To subtract it from a real total would spoil the last digit. */
static bool sweep_refunds_by_neighbours(const Sweep *sweep) {
    return sweep->toll > 0 && !sweep->two_way && !lanes_are_integers(&sweep->layout.lanes);
}

ALWAYS_INLINE double sweep_total_beside(const Sweep *sweep, const Tile *tile, unsigned cell,
                                        int move) {
    return sweep_lanes_at(sweep, tile_step(tile, cell, move_dx(move), move_dy(move), 0), 0);
}

static double sweep_cost_at(const Sweep *sweep, Place place, double total) {
    if (sweep->toll > 0 && total < INFINITY) total -= sweep->toll * sweep_cell_cost(sweep, place);
    if (sweep_refunds_by_neighbours(sweep) && total > 0 && total < INFINITY) {
        total = INFINITY;
        for (int move = 0; move < FLAT_MOVES; move += 2)
            total = min_double(total, sweep_total_beside(sweep, sweep_tile(sweep, place)->tile,
                                                         place % TILE_CELLS, move));
    }
    return lanes_cost(&sweep->layout.lanes, total);
}

/* The same for a whole tile, whose tolls have been subtracted from `totals`. */
static void swept_refund_by_neighbours(const Sweep *sweep, const SweptTile *swept,
                                       double totals[restrict TILE_CELLS]) {
    enum { LAST = TILE_SIDE - 1 };
    double paid[TILE_SIDE + 2][TILE_SIDE + 2];
    for (unsigned i = 0; i < TILE_SIDE; i++) {
        memcpy(&paid[i + 1][1], (const double *)swept->totals + (size_t)i * TILE_SIDE,
               sizeof(double[TILE_SIDE]));
        paid[0][i + 1] = sweep_total_beside(sweep, swept->tile, i, NORTH);
        paid[TILE_SIDE + 1][i + 1] =
            sweep_total_beside(sweep, swept->tile, LAST * TILE_SIDE + i, SOUTH);
        paid[i + 1][0] = sweep_total_beside(sweep, swept->tile, i * TILE_SIDE, WEST);
        paid[i + 1][TILE_SIDE + 1] =
            sweep_total_beside(sweep, swept->tile, i * TILE_SIDE + LAST, EAST);
    }
    for (int y = 0; y < TILE_SIDE; y++) {
        for (int x = 0; x < TILE_SIDE; x++) {
            double *total = &totals[y * TILE_SIDE + x];
            double least = min_double(min_double(paid[y][x + 1], paid[y + 2][x + 1]),
                                      min_double(paid[y + 1][x], paid[y + 1][x + 2]));
            *total = ((*total > 0) & (*total < INFINITY)) ? least : *total;
        }
    }
}

double sweep_total(const Sweep *sweep, Place place) {
    return sweep_cost_at(sweep, place, sweep_leaf_total(sweep, place));
}

State sweep_state(const Sweep *sweep, Place place) {
    return place << sweep->bits |
           swept_leaf_plane(sweep, sweep_tile(sweep, place), place % TILE_CELLS);
}

static unsigned state_plane(const Sweep *sweep, State state) {
    return state & ((1U << sweep->bits) - 1);
}

double sweep_state_total(const Sweep *sweep, State state) {
    Place place = state >> sweep->bits;
    return sweep_cost_at(sweep, place, sweep_lanes_at(sweep, place, state_plane(sweep, state)));
}

void swept_read(const Sweep *sweep, const SweptTile *swept, double totals[restrict TILE_CELLS]) {
    const size_t size = sweep->layout.lanes.size;
    const double base = swept->base;
    if (sweep->bits || !swept->totals) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] = swept_leaf_total(sweep, swept, cell);
    } else if (size == sizeof(uint16_t)) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
            int32_t lane = ((const uint16_t *)swept->totals)[cell];
            totals[cell] = lane + (lane == INFINITY_16 ? INFINITY : base);
        }
    } else if (size == sizeof(uint32_t)) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
            int32_t lane = ((const int32_t *)swept->totals)[cell];
            totals[cell] = lane + (lane == INFINITY_32 ? INFINITY : base);
        }
    } else {
        memcpy(totals, swept->totals, sizeof(double[TILE_CELLS]));
    }
    const double toll = sweep->toll;
    const Plane costs = tile_plane(swept->tile);
    if (toll > 0 && plane_is_bytes(costs)) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] -= toll * costs.bytes[cell];
    } else if (toll > 0) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] -= min_double(toll * plane_at(costs, (ptrdiff_t)cell), DBL_MAX);
    }
    if (swept->totals && sweep_refunds_by_neighbours(sweep))
        swept_refund_by_neighbours(sweep, swept, totals);
}

size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]) {
    const SweptTile *swept = sweep->work->pages.list.items[page].block;
    const Lanes *lanes = &sweep->layout.lanes;
    if (!swept->totals) return 0;
    double totals[TILE_CELLS];
    swept_read(sweep, swept, totals);
    double most = min_double(sweep->limit, DBL_MAX);
    size_t count = 0;
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        reached[count] = (Keyed){totals[cell], swept->number * TILE_CELLS + cell};
        count += totals[cell] <= most;
    }
    for (size_t i = 0; lanes->unit != 1 && i < count; i++)
        reached[i].key = lanes_cost(lanes, reached[i].key);
    return count;
}

void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]) {
    const Pages *pages = &sweep->work->pages;
    const Lanes *lanes = &sweep->layout.lanes;
    const SweptTile *swept = pages->list.items[page].block;
    if (page + 2 < pages->list.count) {
        prefetch(pages->list.items[page + 2].block, sizeof *swept);
        prefetch(((const SweptTile *)pages->list.items[page + 1].block)->totals,
                 TILE_CELLS * lanes->size);
    }
    double all[TILE_CELLS];
    swept_read(sweep, swept, rim ? all : totals);
    if (rim) {
        UNROLLED(64)
        for (unsigned at = 0; at < RIM_CELLS; at++)
            totals[at] = all[rim_cell(at)];
    }
    for (unsigned at = 0; lanes->unit != 1 && at < (rim ? RIM_CELLS : TILE_CELLS); at++)
        totals[at] = lanes_cost(lanes, totals[at]);
}

double sweep_highest(const Sweep *sweep) {
    const Lanes *lanes = &sweep->layout.lanes;
    return (sweep->highest + 4 * lanes->turns[EAST]) / lanes->unit;
}

/* Lists in the workspace the steps by which the sweep may have reached a place. */
static bool sweep_list_steps(Job *job, const Sweep *sweep, Place place) {
    Steps *steps = &sweep->work->steps;
    steps->count = 0;
    if (!sweep->plain)
        return metric_known_steps(job, sweep->metric, place, sweep->travel == IN ? OUT : IN, steps);
    if (!VEC_RESERVE(job, steps, SIDES)) return false;
    const Tile *tile = grid_tile(&sweep->metric->world->grid, place);
    double cost = sweep_cell_cost(sweep, place);
    UNROLLED(4)
    for (int move = 0; move < FLAT_MOVES; move += 2)
        steps->items[steps->count++] = (Step){
            cost * sweep->layout.moves->list[move].length,
            tile_step(tile, place % TILE_CELLS, move_dx(move), move_dy(move), 0), (uint32_t)move};
    return true;
}

/* Whether a step into a place with this total lies on a cheapest path to it. */
static bool step_is_tight(const Sweep *sweep, const Step *step, double total) {
    return sweep_lanes_at(sweep, step->to, 0) + step->cost <= total * (1 + SWEEP_TIE);
}

/* Lists the tight steps that lead to a place, as far back as places that have been counted. Those
 * from such places go to the queue, and the others to a chain of edges for each place. */
static bool sweep_gather_edges(Job *job, const Sweep *sweep, Place last) {
    Workspace *work = sweep->work;
    if (!VEC_PUSH(job, &work->edges, (TightEdge){last, last, 0})) return false;
    sweep_step_count(job, sweep, last)->first_edge = 1;
    for (size_t i = 0; i < work->edges.count; i++) {
        /* A place is expanded for the first edge that was found from it. */
        if (work->edges.items[i].next) continue;
        Place place = work->edges.items[i].from;
        double total = sweep_lanes_at(sweep, place, 0);
        if (!job_work(job, 1) || !sweep_list_steps(job, sweep, place)) return false;
        VEC_EACH (step, &work->steps) {
            if (!step_is_tight(sweep, step, total)) continue;
            StepCount *from = sweep_step_count(job, sweep, step->to);
            if (!from || !(from->places ? queue_push(job, &work->queue, from->places + 1, 0, place)
                                        : VEC_PUSH(job, &work->edges,
                                                   (TightEdge){step->to, place, from->first_edge})))
                return false;
            if (!from->places) from->first_edge = (uint32_t)work->edges.count;
        }
    }
    return true;
}

/* StepCount.places of a place that was reached, or 0 if the job failed. It counts every place on a
 * cheapest path to this one, once for all calls, by Dijkstra's method along the tight steps. */
static uint32_t sweep_count_places(Job *job, const Sweep *sweep, Place last) {
    Workspace *work = sweep->work;
    const StepCount *wanted = sweep_step_count(job, sweep, last);
    if (!wanted || wanted->places) return wanted ? wanted->places : 0;
    work->edges.count = 0;
    queue_reset(&work->queue, QUEUE_BUCKETS_PER_STEP);
    QueueEntry entry;
    for (sweep_gather_edges(job, sweep, last);
         job_ok(job) && queue_pop(job, &work->queue, &entry);) {
        StepCount *count = sweep_step_count(job, sweep, entry.item);
        if (count->places || !job_work(job, 1)) continue;
        count->places = (uint32_t)entry.key;
        for (uint32_t at = count->first_edge; at; at = work->edges.items[at - 1].next)
            queue_push(job, &work->queue, entry.key + 1, 0, work->edges.items[at - 1].to);
    }
    VEC_EACH (edge, &work->edges)
        sweep_step_count(job, sweep, edge->from)->first_edge = 0;
    return job_ok(job) ? wanted->places : 0;
}

/* The parent by counts of steps, which needs no step to raise a total. */
static Step sweep_counted_parent(Job *job, const Sweep *sweep, Place place, uint32_t preferred) {
    Step best = {0, NO_STATE, VIA_NOTHING};
    uint32_t places = sweep_count_places(job, sweep, place);
    if (places <= 1 || !sweep_list_steps(job, sweep, place)) return best;
    double total = sweep_lanes_at(sweep, place, 0);
    VEC_EACH (step, &sweep->work->steps) {
        if ((best.to != NO_STATE && step->via != preferred) || !step_is_tight(sweep, step, total))
            continue;
        const StepCount *from = sweep_step_count(job, sweep, step->to);
        if (from && from->places == places - 1) best = *step;
    }
    return best;
}

/* The plane that a step comes from, on the way to this one. A link keeps the mover's heading. */
static unsigned step_plane(const Sweep *sweep, const Step *step, unsigned plane) {
    return step->via == VIA_LINK || !sweep->bits ? plane
                                                 : layout_plane(&sweep->layout, (int)step->via);
}

Step sweep_find_parent(Job *job, const Sweep *sweep, State state, uint32_t preferred) {
    if (sweep->counts_steps) return sweep_counted_parent(job, sweep, state, preferred);
    const Layout *layout = &sweep->layout;
    const Lanes *lanes = &layout->lanes;
    Step best = {0, NO_STATE, VIA_NOTHING};
    Place place = state >> sweep->bits;
    unsigned plane = state_plane(sweep, state);
    if (!sweep_list_steps(job, sweep, place)) return best;
    double here = sweep_lanes_at(sweep, place, plane);
    double least = INFINITY;
    double tie = lanes_are_integers(lanes) ? 0.25 : here * 0x1p-50;
    const Step *steps = sweep->work->steps.items;
    size_t chosen = 0;
    for (size_t i = 0; i < sweep->work->steps.count; i++) {
        double price = steps[i].cost * lanes->unit;
        if (!lanes->exact)
            price = (double)(int64_t)min_double(price / lanes->room + 0.5, 0x1p62) * lanes->room;
        unsigned from = step_plane(sweep, &steps[i], plane);
        if (from != plane)
            price += lanes_turn(lanes, layout_move(layout, from), layout_move(layout, plane));
        double there = sweep_lanes_at(sweep, steps[i].to, from);
        /* Which step is best cannot be predicted, so it is chosen without a branch. */
        bool better =
            (there < here) & (there + price < least + (steps[i].via == preferred ? tie : -tie));
        least = (double[]){least, there + price}[better];
        chosen = better ? i : chosen;
    }
    if (!(least <= here + (lanes_are_integers(lanes) ? tie : 8 * tie))) return best;
    best = steps[chosen];
    if (sweep->toll > 0)
        best.cost = sweep_cell_cost(sweep, best.to) * layout->moves->list[best.via].length;
    best.to = best.to << sweep->bits | step_plane(sweep, &best, plane);
    return best;
}

Step sweep_parent(Job *job, const Sweep *sweep, State state) {
    return sweep_find_parent(job, sweep, state, VIA_NOTHING);
}

/* Of the arrivals that tie with the cheapest, the one with the fewest steps. */
static Place sweep_nearest_end(const Sweep *sweep) {
    Place end = sweep->end;
    VEC_EACH (page, &sweep->work->pages.list) {
        const SweptTile *swept = page->block;
        Mask arrivals;
        if (!swept->has_arrivals || !target_arrivals(sweep->target, swept->tile, &arrivals))
            continue;
        MASK_EACH (cell, &arrivals) {
            Place place = swept->number * TILE_CELLS + cell;
            double total = swept_total(sweep, swept, 0, cell);
            if (total < INFINITY &&
                total + target_arrival(sweep->target, place)->cost <=
                    sweep->best * (1 + SWEEP_TIE) &&
                sweep_count_places(sweep->job, sweep, place) <
                    sweep_count_places(sweep->job, sweep, end))
                end = place;
        }
    }
    return end;
}

/* Adds to each step the turn before it, and to the path the turn at its end. */
static bool sweep_charge_turns(const Sweep *sweep, Steps *path) {
    const Turning *turning = sweep->turning;
    const Moves *moves = sweep->layout.moves;
    int heading = turning->facing;
    for (Step *step = path->items; step < path->items + path->count; step++) {
        if (step->via >= MAX_MOVES) continue;
        int next = (int)moves->list[step->via].heading[0];
        if (heading != NO_HEADING && next != heading)
            step->cost += turning_price(turning, moves, heading, next);
        heading = next;
    }
    if (heading == NO_HEADING || turning->goal_facing == NO_HEADING) return true;
    Step turn = {turning_price(turning, moves, heading, turning->goal_facing),
                 path->items[path->count - 1].to, VIA_TURN};
    return heading == turning->goal_facing || VEC_PUSH(sweep->job, path, turn);
}

Attempt sweep_trace_path(Sweep *sweep, Place last) {
    Job *job = sweep->job;
    const Moves *moves = sweep->layout.moves;
    Steps *path = &sweep->work->path;
    if (sweep->counts_steps && last == sweep->end) last = sweep->end = sweep_nearest_end(sweep);
    if (sweep->two_way)
        last = sweep->joint;
    else
        path->count = 0;
    Step step = {0, sweep_state(sweep, last), VIA_NOTHING};
    /* A path that came back to its seed would turn at least as much as a turn on the spot. */
    for (Place place = last; place != sweep->seeds->to; place = step.to >> sweep->bits) {
        step = sweep_find_parent(job, sweep, step.to, step.via);
        uint32_t via = step.via < MAX_MOVES ? (uint32_t)moves->list[step.via].back : step.via;
        if (step.to == NO_STATE || !VEC_PUSH(job, path, (Step){step.cost, place, via}) ||
            !job_work(job, 1))
            return job_attempt(job, false);
    }
    if (!VEC_PUSH(job, path, (Step){0, sweep->seeds->to, VIA_NOTHING})) return ATTEMPT_FAILED;
    steps_reverse(path);
    if (sweep->bits && !sweep_charge_turns(sweep, path)) return ATTEMPT_FAILED;
    sweep->outcome.status = STATUS_FOUND;
    sweep->outcome.total = steps_total(path);
    sweep->outcome.steps =
        (int64_t)path->count - 1 - (path->items[path->count - 1].via == VIA_TURN);
    return job_attempt(job, true);
}
