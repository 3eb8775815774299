/* A sweep from beginning to end: its lanes, its seeds, the order of visits, and when to stop. */
#include "search/sweep/visit.h"

#include <assert.h>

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

bool sweep_suits(const Metric *metric) {
    return !metric->world->is_graph && !metric->traits.leaves_floor;
}

bool sweep_suits_turning(const Metric *metric) {
    return sweep_keeps_rims(metric) && metric->traits.tiling <= TILING_AXIAL;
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
    layout->alike = !(layout->like[SOUTH] | layout->like[WEST] | layout->like[NORTH]);
}

bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]) {
    assert(sweep_keeps_rims(metric));
    Layout layout;
    lanes_choose(&layout.lanes, LANES_REALS, &(LaneNeeds){.moves = metric->moves});
    layout_fit(&layout, metric->moves, backward, false);
    TileVisit visit;
    memset(&visit, 0, offsetof(TileVisit, edges));
    ON_EXIT(pages_free) Pages arena = {0};
    visit.scratch = pages_take(job, &arena, layout_scratch_size(&layout));
    visit.prices = metric_prices(job, metric, tile, layout.direction);
    if (!visit.scratch || !visit.prices) return false;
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

static bool traits_fit_one_cell(const Traits *traits) {
    return traits->footprint.x == 1 && traits->footprint.y == 1;
}

static bool metric_is_plain(const Metric *metric) {
    const Traits *traits = &metric->traits;
    return !(metric->moves->used & DIAGONAL_MOVES) && metric->moves->list[EAST].share_count == 1 &&
           traits->cell_priced && traits->walls_only && traits_fit_one_cell(traits) &&
           !traits->wrap.x && !traits->wrap.y && !traits->has_links && !metric->base &&
           world_is_loaded(metric->world);
}

/* Whether no price is so far below another, or 0, that it could be lost in their sum. */
static bool prices_are_comparable(const Metric *metric, const LaneNeeds *needs) {
    return needs->zero_cost_steps == 0 &&
           needs->highest * metric->lengths.longest < needs->least * 0x1p20;
}

/* The toll, or 0 if the sweep must go without, or could not refund it exactly. */
static double sweep_find_toll(const Sweep *sweep, const LaneNeeds *needs) {
    const Metric *metric = sweep->metric;
    const Lanes *lanes = &sweep->layout.lanes;
    bool is_field = !sweep->target && !sweep->wanted && sweep->max_cost == INFINITY;
    if (!sweep->backward || !(is_field || sweep->two_way) || needs->turning || metric->extra ||
        !traits_fit_one_cell(&metric->traits) || !(metric_reversal_toll(metric, NAN) > 0))
        return 0;
    if (is_field && !lanes_are_integers(lanes)) {
        if (!metric_is_plain(metric) || !prices_are_comparable(metric, needs)) return 0;
        for (size_t i = 0; i < sweep->seed_count; i++) {
            if (sweep->seeds[i].cost != 0) return 0;
        }
    }
    return lanes->factors[__builtin_ctz(needs->moves->used)];
}

static void sweep_seed(Sweep *sweep, Step seed) {
    double total = sweep_lanes_of(sweep, seed.cost);
    if (sweep->toll > 0) total += sweep->toll * sweep_cell_cost(sweep, seed.to);
    for (int plane = 0; plane < 1 << sweep->bits; plane++) {
        if (sweep->seed_plane == ANY_PLANE || sweep->seed_plane == plane)
            sweep_offer(sweep, seed.to, (unsigned)plane, total);
    }
}

static void sweep_begin(Sweep *sweep, const LaneNeeds *needs, double typical) {
    Layout *layout = &sweep->layout;
    const Lanes *lanes = &layout->lanes;
    const Turning *turning = needs->turning;
    sweep->toll = sweep_find_toll(sweep, needs);
    sweep->travel = sweep->backward && sweep->toll == 0 ? IN : OUT;
    layout_fit(layout, needs->moves, sweep->travel == IN, turning != NULL);
    sweep->plain = sweep->travel == OUT && metric_is_plain(sweep->metric);
    sweep_clear(sweep);
    sweep->bits = layout->plane_bits;
    sweep->seed_plane = sweep->leaf_plane = 0;
    if (turning) {
        int ends[] = {turning->facing, turning->goal_facing};
        sweep->seed_plane = sweep_plane_of(sweep, ends[sweep->backward]);
        sweep->leaf_plane = sweep_plane_of(sweep, ends[!sweep->backward]);
    }
    sweep->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "sweeps"};
    sweep->end = NO_PLACE;
    sweep->counts_steps = needs->reads_steps && needs->zero_cost_steps > 0 && lanes->bias == 0;
    sweep->defers = sweep->weight > SLIGHT_WEIGHT;
    sweep->best = sweep->cutoff = INFINITY;
    sweep->limit = lanes_limit(lanes, needs, sweep->max_cost);
    if (sweep->target) sweep_find_slopes(sweep);

    queue_reset(&sweep->work->queue, typical * lanes->unit * TILE_SIDE);
    for (size_t i = 0; i < sweep->seed_count && job_work(sweep->job, 1); i++)
        sweep_seed(sweep, sweep->seeds[i]);
}

/* The next tile to visit, which still has its key. NULL if there is none, or the sweep must end. */
static SweptTile *sweep_pop(Sweep *sweep) {
    Queue *queue = &sweep->work->queue;
    Outcome *outcome = &sweep->outcome;
    QueueEntry entry;
    while (!sweep->overflowed && job_ok(sweep->job) && queue_pop(sweep->job, queue, &entry)) {
        SweptTile *swept = pages_find(&sweep->work->pages, entry.item);
        if (swept->key != entry.key) {
            outcome->stale_pops++;
            continue;
        }
        if ((int64_t)queue->count >= outcome->max_open)
            outcome->max_open = (int64_t)queue->count + 1;
        return swept;
    }
    return NULL;
}

static bool sweep_is_far(const Sweep *sweep) {
    const Target *target = sweep->target;
    const World *world = sweep->metric->world;
    return target->lone && world_is_loaded(world) &&
           distance_between(&sweep->metric->steps, grid_point(&world->grid, target->start),
                            target->goals.items->point) > FAR_GOAL;
}

static void sweep_one_way(Sweep *sweep) {
    int64_t probing_visit = !sweep->target || sweep->backward ? 0
                            : sweep_is_far(sweep)             ? 1
                                                              : LONG_SWEEP;
    size_t settled = 0;
    int64_t visits = 0;
    for (SweptTile *swept; (swept = sweep_pop(sweep)); sweep_visit(sweep, swept)) {
        while (settled < sweep->wanted_count &&
               (sweep->wanted[settled] == NO_PLACE ||
                sweep_leaf_total(sweep, sweep->wanted[settled]) <= swept->key))
            settled++;
        if (swept->key >= sweep->cutoff || (sweep->wanted && settled == sweep->wanted_count))
            return;
        const QueueEntry *next = queue_peek(&sweep->work->queue);
        if (next) sweep_prefetch(sweep, next->item);
        if (++visits == probing_visit && target_is_sealed(sweep->target)) return;
        sweep->overflowed |= swept->key > sweep->layout.lanes.most_key;
        sweep->defers |=
            visits > LONG_SWEEP + USUAL_VISITS * (int64_t)sweep->work->pages.list.count;
    }
}

/* Whether to sweep a trip from both ends. That needs a heuristic with no discount, and steps that
 * all raise a total. */
static bool sweep_suits_two_ways(const Sweep *sweep, const LaneNeeds *needs, Bounds bounds) {
    const Target *target = sweep->target;
    const Metric *metric = sweep->metric;
    const CostStats *stats = &metric->world->grid.stats;
    return target && !sweep->wanted && sweep->reads_steps && !sweep->reads_totals &&
           !sweep->backward && sweep->weight == 1 && sweep->max_cost == INFINITY &&
           sweep_is_far(sweep) && target->within == 0 && target->goals.items->place != NO_PLACE &&
           target_estimate(target, target->start) < INFINITY && !target->heuristic &&
           target->rate <= 1.1 * bounds.rate && !needs->turning &&
           prices_are_comparable(metric, needs) && sweep_keeps_rims(metric) &&
           !metric->traits.has_links &&
           (double)stats->cheapest[0].cells <= MOST_CHEAPEST_SHARE * (double)stats->open &&
           bounds.typical > WEAK_HEURISTIC * target->rate * metric->lengths.across;
}

/* Notes the cheapest path through a tile, if both sweeps have reached it. */
static void sweep_join(Sweep *sweep, const Sweep *mirror, uint32_t tile) {
    const SweptTile *swept[2] = {pages_find(&sweep->work->pages, tile),
                                 pages_find(&mirror->work->pages, tile)};
    if (!swept[0] || !swept[1] || !swept[0]->totals || !swept[1]->totals) return;
    double totals[2][TILE_CELLS];
    swept_read(sweep, swept[0], totals[0]);
    swept_read(mirror, swept[1], totals[1]);
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        if (!(totals[0][cell] + totals[1][cell] < sweep->best)) continue;
        sweep->best = totals[0][cell] + totals[1][cell];
        sweep->joint = tile * TILE_CELLS + cell;
    }
}

/* Lists in the workspace's path the steps from the joint to the goal, the last first. */
static bool sweep_list_tail(Sweep *sweep, const Sweep *mirror) {
    Steps *path = &sweep->work->path;
    path->count = 0;
    for (Step step = {0, sweep->joint, VIA_NOTHING}; step.to != mirror->seeds->to;) {
        step = sweep_find_parent(sweep->job, mirror, step.to, step.via);
        if (step.to == NO_STATE || !VEC_PUSH(sweep->job, path, step) || !job_work(sweep->job, 1))
            return false;
    }
    steps_reverse(path);
    sweep->end = mirror->seeds->to;
    return true;
}

/* Bidirectional search: this sweep and its mirror from the goal take turns, until their keys show
 * that no path can beat the best that joins them. */
static void sweep_two_ways(Sweep *sweep, const LaneNeeds *needs, double typical) {
    const Target *target = sweep->target;
    Step goal = {0, target->goals.items->place, VIA_NOTHING};
    Sweep mirror = *sweep;
    mirror.backward = true;
    mirror.seeds = &goal;
    if (!(mirror.work = pool_take(sweep->job, target->pool))) return;
    sweep_begin(&mirror, needs, typical);
    /* A toll counts one step twice, which the heuristics do not. */
    double slack =
        sweep->span * sweep->rate * sweep->layout.lanes.unit + sweep->slopes[0] + sweep->slopes[1];
    Sweep *sweeps[2] = {sweep, &mirror};
    SweptTile *next[2] = {sweep_pop(sweep), sweep_pop(&mirror)};
    for (int end = 0; next[0] && next[1] && next[0]->key + next[1]->key < sweep->best + slack;
         end = !end) {
        sweep_visit(sweeps[end], next[end]);
        if (job_ok(sweep->job)) sweep_join(sweep, &mirror, next[end]->number);
        if ((next[end] = sweep_pop(sweeps[end]))) sweep_prefetch(sweeps[end], next[end]->number);
    }
    sweep->outcome.expanded += mirror.outcome.expanded;
    sweep->outcome.stale_pops += mirror.outcome.stale_pops;
    sweep->outcome.max_open += mirror.outcome.max_open;
    sweep->outcome.work += mirror.outcome.work;
    sweep->fractional |= mirror.fractional;
    sweep->overflowed |= mirror.overflowed;
    if (!sweep->overflowed && sweep->best < INFINITY && job_ok(sweep->job))
        sweep->overflowed = !sweep_list_tail(sweep, &mirror);
    pool_give(target->pool, mirror.work);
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
    LaneNeeds needs = {.moves = metric->moves,
                       .turning = sweep->turning && sweep->turning->priced ? sweep->turning : NULL,
                       .least = bounds.least,
                       .highest = world_is_loaded(world) ? world->grid.stats.highest : 0,
                       .zero_cost_steps = bounds.zero_cost_steps,
                       .exact_totals = sweep->reads_totals,
                       .reads_steps = sweep->reads_steps};
    assert(needs.turning ? sweep_suits_turning(metric) : sweep_suits(metric));
    if (needs.turning && world_place_limit(world) > NO_STATE / FLAT_MOVES) return ATTEMPT_DECLINED;
    Lanes *lanes = &sweep->layout.lanes;
    sweep->fractional = false;
    sweep->two_way = sweep_suits_two_ways(sweep, &needs, bounds);
    if (sweep->two_way) {
        sweep->start = grid_point(&world->grid, sweep->seeds->to);
        sweep->rate = min_double(sweep->target->rate, bounds.rate);
        sweep->span =
            distance_between(&metric->lengths, sweep->start, sweep->target->goals.items->point);
    }
    /* Landmarks' bounds vary too much within a tile for 16 bits. */
    LaneKind kind = sweep->target && sweep->target->heuristic ? LANES_UINT32 : LANES_UINT16;
    for (; kind < LANE_KINDS && job_ok(sweep->job); kind++) {
        if ((sweep->fractional && kind < LANES_BIASED_REALS) || !lanes_choose(lanes, kind, &needs))
            continue;
        /* Steps are counted only between places, not between headings. */
        if (kind == LANES_REALS && needs.turning && needs.reads_steps && needs.zero_cost_steps > 0)
            break;
        sweep_begin(sweep, &needs, bounds.typical);
        if (sweep->two_way)
            sweep_two_ways(sweep, &needs, bounds.typical);
        else
            sweep_one_way(sweep);
        double top =
            sweep->end != NO_PLACE ? sweep->best : min_double(sweep->highest, sweep->limit);
        if (sweep->overflowed || !lanes_hold(lanes, &needs, top)) continue;
        /* Rounding may swallow the cheapest steps of a large total, as if they cost nothing. */
        sweep->counts_steps |=
            kind == LANES_REALS && needs.reads_steps && !(top * 0x1p-48 < needs.least);
        if (sweep->counts_steps) sweep_count_seeds(sweep);
        return job_attempt(sweep->job, !(sweep->counts_steps && needs.turning));
    }
    return job_attempt(sweep->job, false);
}
