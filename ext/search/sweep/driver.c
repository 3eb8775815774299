/* A sweep from beginning to end: its lanes, the order of its visits, and when to stop. */
#include "search/sweep/tiles.h"

/* Whether the goal is sealed in is asked after this many visits, or at once if it is this many
 * steps away. */
enum { LONG_SWEEP = 24, FAR_GOAL = 8 * TILE_SIDE };

/* Up to this weight, cells that were reached too expensively are best repaired at once. Above it,
 * or once tiles get more than their usual visits, the repair is put off and mostly never needed. */
#define SLIGHT_WEIGHT 1.4
enum { USUAL_VISITS = 3 };

/* A far trip is swept from both ends only if the heuristic is weak: a typical step costs this many
 * times its rate, and at most this share of cells have the least cost. Across those, many paths
 * tie, and two sweeps would have to try them all. */
#define WEAK_HEURISTIC 1.5
#define MOST_CHEAPEST_SHARE 0.4

/* Completes a layout whose lanes have been chosen. */
static void layout_fit(Layout *layout, bool backward) {
    const Moves *moves = layout->moves = layout->lanes.needs.moves;
    bool turns = layout->lanes.needs.turning != NULL;
    layout->knights = moves->reach > 1;
    /* A pass draws totals into a cell, but a knight's move pushes them out of it. */
    layout->direction = backward != layout->knights ? OUT : IN;
    layout->diagonals = (moves->used & DIAGONAL_MOVES) != 0 && !layout->knights;
    layout->plane_bits = turns ? 2U + layout->diagonals : 0;
    layout->crossings = layout->knights ? 0 : turns && layout->diagonals ? MAX_CROSSINGS : 1;
    const double *factors = layout->lanes.factors;
    for (int move = 0; move < FLAT_MOVES; move++) {
        bool pays_own_cell = !backward && moves->list[move].share_count == 1;
        int8_t first = 0;
        while (first < move && (!pays_own_cell || factors[first] != factors[move]))
            first++;
        layout->priced_as[move] = first;
    }
    layout->sides_alike =
        !(layout->priced_as[SOUTH] | layout->priced_as[WEST] | layout->priced_as[NORTH]);
}

bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]) {
    assert(sweep_keeps_rims(metric));
    Layout layout = {.lanes.needs.moves = metric->moves};
    lanes_choose(&layout.lanes, LANES_REALS);
    layout_fit(&layout, backward);
    ON_EXIT(pages_free) Pages arena = {0};
    TileVisit visit = {.scratch = pages_take(job, &arena, layout_scratch_size(&layout)),
                       .prices = metric_prices(job, metric, tile, layout.direction)};
    SweptTile *swept = pages_take(job, &arena, layout_tile_size(&layout));
    if (!visit.scratch || !visit.prices || !swept) return false;
    *swept = (SweptTile){.totals = totals, .lowered = UINT16_MAX};
    const SweepKernel *kernel = sweep_kernel(&layout);
    kernel->clear(swept + 1, layout_halo_lanes(&layout));
    kernel->visit(&layout, swept, &visit);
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

static bool traits_fit_one_cell(const Traits *traits) {
    return traits->footprint.x == 1 && traits->footprint.y == 1;
}

/* See Sweep.plain. */
static bool metric_is_plain(const Metric *metric) {
    const Traits *traits = &metric->traits;
    return !(metric->moves->used & DIAGONAL_MOVES) && metric->moves->list[EAST].share_count == 1 &&
           traits->cell_priced && traits->walls_only && traits_fit_one_cell(traits) &&
           !traits->wrap.x && !traits->wrap.y && !traits->has_links && !metric->base &&
           world_is_loaded(metric->world);
}

/* Whether no price is 0, or so far below another that it could be lost in their sum. */
static bool prices_are_comparable(const Metric *metric, const Bounds *bounds) {
    return bounds->zero_cost_steps == 0 &&
           metric->world->grid.stats.highest * metric->lengths.longest < bounds->least * 0x1p20;
}

/* The toll, or 0 if the sweep must go without, or could not refund it exactly. */
static double sweep_find_toll(const Sweep *sweep) {
    const Metric *metric = sweep->metric;
    const Lanes *lanes = &sweep->layout.lanes;
    bool is_field = !sweep->target && !sweep->wanted && sweep->max_cost == INFINITY;
    if (!sweep->backward || !(is_field || sweep->mirror) || lanes->needs.turning || metric->extra ||
        !traits_fit_one_cell(&metric->traits) || !(metric_reversal_toll(metric, NAN) > 0))
        return 0;
    if (is_field && !lanes_are_integers(lanes)) {
        if (!metric_is_plain(metric) || !prices_are_comparable(metric, &lanes->needs.bounds))
            return 0;
        for (size_t i = 0; i < sweep->seed_count; i++) {
            if (sweep->seeds[i].cost != 0) return 0;
        }
    }
    return lanes->factors[__builtin_ctz(metric->moves->used)];
}

/* Starts afresh in the lanes that have been chosen. */
static void sweep_begin(Sweep *sweep) {
    const Lanes *lanes = &sweep->layout.lanes;
    const LaneNeeds *needs = &lanes->needs;
    sweep->toll = sweep_find_toll(sweep);
    sweep->travel = sweep->backward && sweep->toll == 0 ? IN : OUT;
    layout_fit(&sweep->layout, sweep->travel == IN);
    sweep->kernel = sweep_kernel(&sweep->layout);
    sweep->plain = sweep->travel == OUT && metric_is_plain(sweep->metric);
    sweep->bits = sweep->layout.plane_bits;
    sweep->seed_plane = sweep->leaf_plane = 0;
    if (needs->turning) {
        int ends[] = {needs->turning->facing, needs->turning->goal_facing};
        sweep->seed_plane = sweep_plane_of(sweep, ends[sweep->backward]);
        sweep->leaf_plane = sweep_plane_of(sweep, ends[!sweep->backward]);
    }
    sweep->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "sweeps"};
    sweep->end = NO_PLACE;
    sweep->overflowed = false;
    sweep->counts_steps = needs->fewest_steps && lanes->bias == 0;
    sweep->defers = sweep->weight > SLIGHT_WEIGHT;
    sweep->best = sweep->cutoff = INFINITY;
    sweep->highest = sweep->highest_lane = sweep->max_price = 0;
    sweep->limit = lanes_limit(lanes, sweep->max_cost);
    if (sweep->target) sweep_find_slopes(sweep);
    queue_reset(&sweep->work->queue, needs->bounds.typical * lanes->unit * TILE_SIDE);
    sweep_seed(sweep);
}

/* The next tile to visit, which still has its key. NULL if there is none, or the sweep must end. */
static SweptTile *sweep_pop(Sweep *sweep) {
    Queue *queue = &sweep->work->queue;
    QueueEntry entry;
    while (!sweep->overflowed && job_ok(sweep->job) && queue_pop(sweep->job, queue, &entry)) {
        SweptTile *swept = pages_find(&sweep->work->pages, entry.item);
        sweep->outcome.max_open = max_int64(sweep->outcome.max_open, (int64_t)queue->count + 1);
        if (swept->key == entry.key) return swept;
        sweep->outcome.stale_pops++;
    }
    return NULL;
}

static bool target_is_far(const Target *target) {
    const World *world = target->metric->world;
    return target->lone && world_is_loaded(world) &&
           distance_between(&target->metric->steps, grid_point(&world->grid, target->start),
                            target->goals.items->point) > FAR_GOAL;
}

/* Visits tiles until no key is below the best arrival, or all that is wanted has been settled. */
static void sweep_one_way(Sweep *sweep) {
    const Target *goal = sweep->backward ? NULL : sweep->target;
    size_t probing_visit = goal && target_is_far(goal) ? 1 : LONG_SWEEP;
    size_t settled = 0;
    size_t visits = 0;
    for (SweptTile *swept; (swept = sweep_pop(sweep)); sweep_visit(sweep, swept)) {
        for (; settled < sweep->wanted_count; settled++) {
            Place place = sweep->wanted[settled];
            double total = swept_leaf_total(sweep, sweep_tile(sweep, place), place % TILE_CELLS);
            if (place != NO_PLACE && total > swept->key) break;
        }
        if (swept->key >= sweep->cutoff || (sweep->wanted && settled == sweep->wanted_count))
            return;
        const QueueEntry *next = queue_peek(&sweep->work->queue);
        if (next) sweep_prefetch(sweep, next->item);
        if (++visits == probing_visit && goal && target_is_sealed(goal)) return;
        sweep->overflowed |= swept->key > sweep->layout.lanes.most_key;
        sweep->defers |= visits > LONG_SWEEP + USUAL_VISITS * sweep->work->pages.list.count;
    }
}

/* Notes the cheapest path through a tile, if both sweeps have reached it. */
static void sweep_join(Sweep *sweep, uint32_t tile) {
    const SweptTile *ours = pages_find(&sweep->work->pages, tile);
    const SweptTile *theirs = pages_find(&sweep->mirror->work->pages, tile);
    if (!ours || !theirs || !ours->totals || !theirs->totals) return;
    double totals[2][TILE_CELLS];
    swept_read(sweep, ours, totals[0]);
    swept_read(sweep->mirror, theirs, totals[1]);
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        if (!(totals[0][cell] + totals[1][cell] < sweep->best)) continue;
        sweep->best = totals[0][cell] + totals[1][cell];
        sweep->end = tile * TILE_CELLS + cell;
    }
}

/* This sweep and its mirror take turns, until their keys show that no path can beat the best that
 * joins them. */
static void sweep_two_ways(Sweep *sweep) {
    Sweep *mirror = sweep->mirror;
    mirror->layout.lanes = sweep->layout.lanes;
    sweep_begin(mirror);
    /* A toll counts one step twice, which the heuristics do not. */
    double slack =
        sweep->span * sweep->rate * sweep->layout.lanes.unit + sweep->slopes[0] + sweep->slopes[1];
    Sweep *sweeps[2] = {sweep, mirror};
    SweptTile *next[2] = {sweep_pop(sweep), sweep_pop(mirror)};
    for (int end = 0; next[0] && next[1] && next[0]->key + next[1]->key < sweep->best + slack;
         end = !end) {
        sweep_visit(sweeps[end], next[end]);
        if (job_ok(sweep->job)) sweep_join(sweep, next[end]->number);
        next[end] = sweep_pop(sweeps[end]);
        if (next[end]) sweep_prefetch(sweeps[end], next[end]->number);
    }
    outcome_add(&sweep->outcome, &mirror->outcome);
    sweep->fractional |= mirror->fractional;
    sweep->overflowed |= mirror->overflowed;
}

Attempt sweep_search(Sweep *sweep) {
    const World *world = sweep->metric->world;
    Lanes *lanes = &sweep->layout.lanes;
    LaneNeeds *needs = &lanes->needs;
    *needs =
        (LaneNeeds){.moves = sweep->metric->moves,
                    .turning = sweep->turning && sweep->turning->priced ? sweep->turning : NULL,
                    .bounds = metric_bounds(sweep->metric),
                    .highest = world_is_loaded(world) ? world->grid.stats.highest : 0,
                    .exact_totals = sweep->reads_totals};
    needs->fewest_steps = sweep->reads_steps && needs->bounds.zero_cost_steps > 0;
    assert(needs->turning ? sweep_suits_turning(sweep->metric) : sweep_suits(sweep->metric));
    if (needs->turning && world_place_limit(world) > NO_STATE / FLAT_MOVES) return ATTEMPT_DECLINED;
    sweep->fractional = false;
    /* Landmarks' bounds vary too much within a tile for 16 bits. */
    LaneKind kind = sweep->target && sweep->target->heuristic ? LANES_UINT32 : LANES_UINT16;
    for (; kind < LANE_KINDS && job_ok(sweep->job); kind++) {
        if ((sweep->fractional && kind < LANES_BIASED_REALS) || !lanes_choose(lanes, kind))
            continue;
        sweep_begin(sweep);
        if (sweep->mirror)
            sweep_two_ways(sweep);
        else
            sweep_one_way(sweep);
        double top =
            sweep->end != NO_PLACE ? sweep->best : min_double(sweep->highest, sweep->limit);
        if (sweep->overflowed || !lanes_hold(lanes, top)) continue;
        /* Rounding may swallow the cheapest steps of a large total, as if they cost nothing. */
        sweep->counts_steps |=
            kind == LANES_REALS && sweep->reads_steps && !(top * 0x1p-48 < needs->bounds.least);
        if (sweep->counts_steps) sweep_count_seeds(sweep);
        return job_attempt(sweep->job, !(sweep->counts_steps && needs->turning));
    }
    return job_attempt(sweep->job, false);
}

/* Whether to sweep a trip from both ends. That needs a heuristic with no discount, and steps that
 * all raise a total. */
static bool sweep_suits_two_ways(const Sweep *sweep) {
    const Target *target = sweep->target;
    const Metric *metric = sweep->metric;
    const CostStats *stats = &metric->world->grid.stats;
    return sweep->weight == 1 && sweep->max_cost == INFINITY && !sweep->turning->priced &&
           target_is_far(target) && target->within == 0 && target->goals.items->place != NO_PLACE &&
           !target->heuristic && target_estimate(target, target->start) < INFINITY &&
           target->rate <= 1.1 * target->bounds.rate && sweep_keeps_rims(metric) &&
           prices_are_comparable(metric, &target->bounds) && !metric->traits.has_links &&
           (double)stats->cheapest[0].cells <= MOST_CHEAPEST_SHARE * (double)stats->open &&
           target->bounds.typical > WEAK_HEURISTIC * target->rate * metric->lengths.across;
}

Attempt sweep_find(const Target *target, Workspace *work, const Method *method,
                   const Turning *turning, Outcome *outcome) {
    const Goal *goal = target->goals.items;
    Step ends[2] = {{0, target->start, VIA_NOTHING}, {0, goal->place, VIA_NOTHING}};
    Sweep sweep = {target->job,
                   work,
                   target->metric,
                   .seeds = &ends[0],
                   .seed_count = 1,
                   .max_cost = method->max_cost,
                   .weight = method->weight,
                   .target = target,
                   .reads_steps = true,
                   .turning = turning};
    Sweep mirror;
    if (sweep_suits_two_ways(&sweep)) {
        sweep.origin = world_point(sweep.metric->world, target->start);
        sweep.span = distance_between(&sweep.metric->lengths, sweep.origin, goal->point);
        sweep.rate = min_double(target->rate, target->bounds.rate);
        mirror = sweep;
        mirror.work = pool_take(sweep.job, target->pool);
        mirror.backward = true;
        mirror.seeds = &ends[1];
        mirror.origin = goal->point;
        mirror.mirror = &sweep;
        sweep.mirror = &mirror;
    }
    Attempt attempt = sweep_search(&sweep);
    if (attempt == ATTEMPT_DONE && sweep.end != NO_PLACE)
        attempt = sweep_trace_path(&sweep, sweep.end);
    if (sweep.mirror) pool_give(target->pool, sweep.mirror->work);
    *outcome = sweep.outcome;
    return attempt;
}
