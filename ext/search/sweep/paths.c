/* Parents and paths, worked out from a sweep's totals.
 *
 * A step is tight if it accounts for the whole difference between the totals at its ends. A state's
 * parent is at the start of a tight step. Where steps may cost nothing that could lead round in a
 * circle, so the sweep also counts the places on the way, and the parent must have one fewer. */
#include "search/sweep/tiles.h"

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

typedef struct {
    uint32_t places;     /* on the shortest of the cheapest paths to it, or 0 if not yet counted */
    uint32_t first_edge; /* while it is being counted: an index in Workspace.edges, plus 1 */
} StepCount;

/* NULL if the job failed. */
static inline StepCount *sweep_step_count(Job *job, const Sweep *sweep, Place place) {
    StepCount *counts = pages_at(job, &sweep->work->nodes, place / TILE_CELLS);
    return counts ? counts + place % TILE_CELLS : NULL;
}

void sweep_count_seeds(const Sweep *sweep) {
    pages_reset(&sweep->work->nodes, sizeof(StepCount[TILE_CELLS]));
    for (size_t i = 0; i < sweep->seed_count; i++) {
        const Step *seed = &sweep->seeds[i];
        if (seed->cost > sweep_lanes_at(sweep, seed->to, 0) * (1 + SWEEP_TIE)) continue;
        StepCount *count = sweep_step_count(sweep->job, sweep, seed->to);
        if (count) count->places = 1;
    }
}

/* Follows back the tight steps into a place. One from a place that has been counted queues this
 * one. Any other joins the chain of edges from its own place. */
static void sweep_gather_edges(Job *job, const Sweep *sweep, Place place) {
    Workspace *work = sweep->work;
    double most = sweep_lanes_at(sweep, place, 0) * (1 + SWEEP_TIE);
    if (!job_work(job, 1) || !sweep_list_steps(job, sweep, place)) return;
    VEC_EACH (step, &work->steps) {
        if (!(sweep_lanes_at(sweep, step->to, 0) + step->cost <= most)) continue;
        StepCount *from = sweep_step_count(job, sweep, step->to);
        if (!from) return;
        if (from->places)
            queue_push(job, &work->queue, from->places + 1, 0, place);
        else if (VEC_PUSH(job, &work->edges, (TightEdge){step->to, place, from->first_edge}))
            from->first_edge = (uint32_t)work->edges.count;
    }
}

/* StepCount.places of a place that was reached, or 0 if the job failed. It counts every place on a
 * cheapest path to this one, once for all calls, by Dijkstra's method along the tight steps. */
static uint32_t sweep_count_places(Job *job, const Sweep *sweep, Place last) {
    Workspace *work = sweep->work;
    StepCount *wanted = sweep_step_count(job, sweep, last);
    if (!wanted || wanted->places) return wanted ? wanted->places : 0;
    work->edges.count = 0;
    queue_reset(&work->queue, QUEUE_BUCKETS_PER_STEP);
    wanted->first_edge = VEC_PUSH(job, &work->edges, (TightEdge){last, last, 0});
    /* The first edge that was found from a place ends its chain, so each is gathered once. */
    for (size_t i = 0; i < work->edges.count && job_ok(job); i++) {
        if (!work->edges.items[i].next) sweep_gather_edges(job, sweep, work->edges.items[i].from);
    }
    for (QueueEntry entry; job_ok(job) && queue_pop(job, &work->queue, &entry);) {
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

/* The plane that a step comes from, on the way to this one. A link keeps the mover's heading. */
static unsigned step_plane(const Sweep *sweep, const Step *step, unsigned plane) {
    return step->via == VIA_LINK || !sweep->bits ? plane
                                                 : layout_plane(&sweep->layout, (int)step->via);
}

/* As sweep_parent. Of equal steps it takes the move `preferred`, which keeps paths straight. */
static Step sweep_find_parent(Job *job, const Sweep *sweep, State state, uint32_t preferred) {
    const Layout *layout = &sweep->layout;
    const Lanes *lanes = &layout->lanes;
    const Step none = {0, NO_STATE, VIA_NOTHING};
    Place place = state >> sweep->bits;
    unsigned plane = state % (1U << sweep->bits);
    uint32_t places = sweep->counts_steps ? sweep_count_places(job, sweep, place) : 0;
    if ((sweep->counts_steps && places <= 1) || !sweep_list_steps(job, sweep, place)) return none;
    double here = sweep_lanes_at(sweep, place, plane);
    double least = INFINITY;
    double tie = lanes_are_integers(lanes) ? 0.25 : here * 0x1p-50;
    const Step *steps = sweep->work->steps.items;
    size_t chosen = 0;
    for (size_t i = 0; i < sweep->work->steps.count; i++) {
        double price = steps[i].cost * lanes->unit;
        if (!lanes->exact) price = lanes_round(lanes, price / lanes->room);
        unsigned from = step_plane(sweep, &steps[i], plane);
        if (from != plane)
            price += lanes_turn(lanes, layout_move(layout, from), layout_move(layout, plane));
        double there = sweep_lanes_at(sweep, steps[i].to, from);
        const StepCount *count = places ? sweep_step_count(job, sweep, steps[i].to) : NULL;
        bool earlier = places ? count && count->places == places - 1 : there < here;
        /* Which step is best cannot be predicted, so it is chosen without a branch. */
        double sum = there + price;
        bool better =
            earlier & ((sum < least - tie) | ((steps[i].via == preferred) & (sum <= least + tie)));
        least = (double[]){least, sum}[better];
        chosen = better ? i : chosen;
    }
    /* A place that has a count is known to have a tight step. */
    double most = places ? DBL_MAX : here + (lanes_are_integers(lanes) ? tie : 8 * tie);
    if (!(least <= most)) return none;
    Step best = steps[chosen];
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
            if (total < INFINITY) total += target_arrival(sweep->target, place)->cost;
            if (total <= sweep->best * (1 + SWEEP_TIE) &&
                sweep_count_places(sweep->job, sweep, place) <
                    sweep_count_places(sweep->job, sweep, end))
                end = place;
        }
    }
    return end;
}

Place sweep_list_leg(const Sweep *sweep, Place place, Steps *leg) {
    Job *job = sweep->job;
    Step parent = {0, sweep_state(sweep, place), VIA_NOTHING};
    /* A loop through a lone seed would turn at least as much as a turn on the spot. */
    while (sweep->seed_count > 1 || place != sweep->seeds->to) {
        parent = sweep_find_parent(job, sweep, parent.to, parent.via);
        if (parent.to == NO_STATE) break;
        Place nearer = parent.to >> sweep->bits;
        Step step = {parent.cost, sweep->backward ? nearer : place, parent.via};
        if (!sweep->backward && step.via < MAX_MOVES)
            step.via = (uint32_t)sweep->layout.moves->list[step.via].back;
        if (!VEC_PUSH(job, leg, step) || !job_work(job, 1)) break;
        place = nearer;
    }
    return job_ok(job) ? place : NO_PLACE;
}

/* Adds to each step the turn before it, and to the path the turn at its end. */
static void path_charge_turns(Job *job, const Moves *moves, Steps *path, const Turning *turning) {
    int heading = turning->facing;
    for (Step *step = path->items; step < path->items + path->count; step++) {
        if (step->via >= MAX_MOVES) continue;
        int next = (int)moves->list[step->via].heading[0];
        if (heading != NO_HEADING && next != heading)
            step->cost += turning_price(turning, moves, heading, next);
        heading = next;
    }
    int last = turning->goal_facing;
    if (heading == NO_HEADING || last == NO_HEADING || heading == last) return;
    Step turn = {turning_price(turning, moves, heading, last), VEC_LAST(path).to, VIA_TURN};
    (void)VEC_PUSH(job, path, turn);
}

Attempt sweep_trace_path(Sweep *sweep, Place last) {
    Job *job = sweep->job;
    Steps *path = &sweep->work->path;
    assert(sweep->reads_steps && sweep->seed_count == 1 && !sweep->backward);
    if (sweep->counts_steps && last == sweep->end) last = sweep->end = sweep_nearest_end(sweep);
    path->count = 0;
    Place start = sweep_list_leg(sweep, last, path);
    if (start != sweep->seeds->to || !VEC_PUSH(job, path, (Step){0, start, VIA_NOTHING}))
        return job_attempt(job, false);
    steps_reverse(path);
    if (sweep->mirror && sweep_list_leg(sweep->mirror, last, path) != sweep->mirror->seeds->to)
        return job_attempt(job, false);
    if (sweep->bits) path_charge_turns(job, sweep->layout.moves, path, sweep->turning);
    sweep->outcome.status = STATUS_FOUND;
    sweep->outcome.total = steps_total(path);
    sweep->outcome.steps = (int64_t)path->count - 1 - (VEC_LAST(path).via == VIA_TURN);
    return job_attempt(job, true);
}
