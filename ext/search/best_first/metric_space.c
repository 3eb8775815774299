#include "search/best_first/metric_space.h"

/* The expansion of a state that holds keys. Those of one place form a list, the latest first. */
typedef struct LayerVisit {
    uint64_t held;
    State state;
    uint32_t earlier; /* an index plus 1, or 0 */
} LayerVisit;

ALWAYS_INLINE Point metric_space_point(const MetricSpace *space, State state) {
    return world_point(space->metric->world, states_place(&space->states, state));
}

/* A number that orders states by floor, row and column, for cells within a million columns and rows
 * of the origin. */
ALWAYS_INLINE double rank_of_point(const MetricSpace *space, Point point, unsigned facing) {
    uint64_t serial = (((uint64_t)point.z - (uint64_t)space->origin.z) << 40) +
                      (((uint64_t)point.y - (uint64_t)space->origin.y) << 20) +
                      ((uint64_t)point.x - (uint64_t)space->origin.x);
    return (double)(int64_t)(serial * HEADINGS + facing);
}

static double metric_space_rank(void *context, State state) {
    const MetricSpace *space = context;
    return rank_of_point(space, metric_space_point(space, state),
                         states_facing(&space->states, state));
}

ALWAYS_INLINE double estimate_at(const Target *target, Place place, Point point) {
    return target->lone && !target->heuristic ? target_distance(target, point)
                                              : target_estimate(target, place);
}

static double metric_space_estimate(void *context, State state) {
    const MetricSpace *space = context;
    return estimate_at(space->target, states_place(&space->states, state),
                       metric_space_point(space, state));
}

static void metric_space_record(void *context, const Node *node, double h, bool expands) {
    MetricSpace *space = context;
    TraceEvent event = {metric_space_point(space, node->state), .g = node->g, .h = h,
                        .expands = expands, .has_previous = node->parent != NO_STATE};
    if (event.has_previous) event.previous = metric_space_point(space, node->parent);
    (void)VEC_PUSH(space->search.job, space->trace, event);
}

static bool place_steps(void *context, State place, Steps *steps) {
    MetricSpace *space = context;
    return metric_steps(space->search.job, space->metric, place, space->states.direction, steps);
}

/* The commonest expansion, twice as fast as search_expand. It tries every flat move, or every
 * second. Most steps improve nothing, and which do cannot be predicted, so none gets a branch. */
ALWAYS_INLINE void expand_by_moves(MetricSpace *space, const Node *from, const Prices *prices,
                                   int every) {
    Search *search = &space->search;
    Place place = from->state;
    unsigned cell = place % TILE_CELLS;
    uint32_t *own = (uint32_t *)pages_find(&search->work->pages, place / NODE_PAGE) + cell;
    bool in_bytes = plane_is_bytes(prices->cell_costs);
    double costs[FLAT_MOVES];
    Place ends[FLAT_MOVES];
    uint32_t *slots[FLAT_MOVES];
    unsigned better = 0;
    UNROLLED(8)
    for (int move = 0; move < FLAT_MOVES; move += every) {
        Offset to = compass[move + move];
        bool legal = mask_has(&prices->legal[move], cell);
        int shift = to.y * TILE_SIDE + to.x;
        ends[move] = place + (Place)shift;
        if ((to.x && place_x(place) == (to.x < 0 ? 0 : TILE_SIDE - 1)) ||
            (to.y && place_y(place) == (to.y < 0 ? 0 : TILE_SIDE - 1))) {
            if (!legal) continue;
            ends[move] = tile_step(prices->tile, cell, to.x, to.y, 0);
            slots[move] = search_slot(search, ends[move]);
            if (!slots[move]) return;
        } else {
            slots[move] = own + shift;
        }
        costs[move] = prices_plain_at(prices, space->metric->moves, OUT, move, cell, in_bytes);
        bool worse = from->g + costs[move] >= search_numbered(search->work, *slots[move])->g;
        better |= (unsigned)(legal & !worse) << move;
    }
    Point here = tile_point(prices->tile, cell);
    for (; better; better &= better - 1) {
        unsigned move = (unsigned)__builtin_ctz(better);
        Point end = {here.x + compass[(size_t)2 * move].x, here.y + compass[(size_t)2 * move].y,
                     here.z};
        double h = search->space.estimate ? estimate_at(space->target, ends[move], end) : 0;
        search_relax(search, slots[move], from, (Step){costs[move], ends[move], move}, h,
                     search->newest_first ? 0 : rank_of_point(space, end, 0));
    }
}

static void expand_cell(Search *search, const Node *from) {
    MetricSpace *space = search->space.context;
    const Moves *moves = space->metric->moves;
    const Prices *prices = metric_known(space->metric, from->state / TILE_CELLS, OUT);
    if (!prices || !prices_are_plain(prices, moves) || prices->has_portals)
        search_expand(search, from);
    else if (moves->used & DIAGONAL_MOVES)
        expand_by_moves(space, from, prices, 1);
    else
        expand_by_moves(space, from, prices, 2);
}

/* A graph's nodes lie far apart in memory, so their edges are prefetched as they are opened. */
static void expand_node(Search *search, const Node *from) {
    const MetricSpace *space = search->space.context;
    const Adjacency *edges = &space->metric->world->graph.adjacency[space->states.direction];
    const Step *end = edges->steps + edges->first[from->state + 1];
    for (const Step *edge = edges->steps + edges->first[from->state]; edge < end; edge++) {
        uint32_t *slot = search_slot(search, edge->to);
        if (!slot) return;
        if (from->g + edge->cost >= search_numbered(search->work, *slot)->g) continue;
        adjacency_prefetch(edges, edge->to);
        double h = search->space.estimate ? target_estimate(space->target, edge->to) : 0;
        search_relax(search, slot, from, *edge, h, edge->to);
    }
}

/* The least total of a state, or of one that differs only in facing and then turns to it. A state
 * that has not been met has NaN, which compares false. */
ALWAYS_INLINE double least_by_turning(const MetricSpace *space, State state) {
    const States *states = &space->states;
    const Workspace *work = space->search.work;
    unsigned facing = states_facing(states, state);
    const uint32_t *page = pages_find(&work->pages, state / NODE_PAGE);
    if (!page) return INFINITY;
    const uint32_t *slots = page + (state - facing) % NODE_PAGE;
    double least = INFINITY;
    UNROLLED(4)
    for (unsigned from = 0; from < states->facings; from++)
        least =
            min_double(search_numbered(work, slots[from])->g + states->turns[facing][from], least);
    return least;
}

/* Notes the expansion of a state in a layer. False if the job failed, or if the state is dominated:
 * a mover was at its place for no more, with all its keys. Only the latest few are compared, which
 * tend to hold the most. */
static bool visit_layer(MetricSpace *space, const Node *node) {
    enum { VISITS_COMPARED = 24 };
    const States *states = &space->states;
    const Search *search = &space->search;
    State state = node->state;
    uint32_t *latest = slots_at(search->job, &space->latest_visit, states_place(states, state));
    if (!latest) return false;
    LayerVisit visit = {states_metric(states, state)->held, state, *latest};
    const LayerVisit *visits = space->visits.items;
    for (uint32_t at = *latest, left = VISITS_COMPARED; at && left--; at = visits[at - 1].earlier) {
        const LayerVisit *other = &visits[at - 1];
        if (visit.held & ~other->held || visit.held == other->held) continue;
        const Node *rival = search_node(search->work, other->state);
        const double *turns = states->turns[states_facing(states, other->state)];
        double g = rival->g + turns[states_facing(states, state)];
        if (g < node->g || (g == node->g && (!search->fewest_steps || rival->steps <= node->steps)))
            return false;
    }
    if (!VEC_PUSH(search->job, &space->visits, visit)) return false;
    *latest = (uint32_t)space->visits.count;
    return true;
}

/* The steps of a mover with a facing or keys, less those that are dominated. */
static bool state_steps(void *context, State state, Steps *steps) {
    MetricSpace *space = context;
    States *states = &space->states;
    const Search *search = &space->search;
    Place place = states_place(states, state);
    double g = search->current->g;
    /* Where the fewest steps settle ties, an equal total may still be the better. */
    double margin = search->fewest_steps ? 1 + TOLERANCE : 1;
    if (least_by_turning(space, state) * margin < g ||
        (states->layered && !visit_layer(space, search->current)) ||
        !metric_steps(search->job, states_metric(states, state), place, states->direction, steps))
        return false;
    int line = metric_line(space->metric, world_point(space->metric->world, place));
    Step *kept = steps->items;
    VEC_EACH (plain, steps) {
        Step step = states_follow(states, state, line, *plain);
        double rival = least_by_turning(space, step.to);
        *kept = step;
        kept += search->fewest_steps ? rival * margin >= g + step.cost
                                     : rival > g + step.cost || rival == INFINITY;
    }
    steps->count = (size_t)(kept - steps->items);
    if (metric_space_may_end(space, state) || !target_arrival(space->target, place))
        return job_ok(search->job);
    Step turn = {states_turn(states, state, space->last_heading),
                 state - states_facing(states, state) + states->facing_of[space->last_heading],
                 VIA_TURN};
    return VEC_PUSH(search->job, steps, turn) && job_ok(search->job);
}

bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction) {
    Search *search = &space->search;
    States *states = &space->states;
    bool on_grid = !metric->world->is_graph;
    Bounds bounds = target ? target->bounds : metric_bounds(metric);
    states_begin(states, search->job, metric, turning, direction);
    space->metric = metric;
    space->target = target;
    space->last_heading = target ? turning->goal_facing : NO_HEADING;
    memset(&space->visits, 0, sizeof space->visits);
    space->latest_visit = (Slots){0};
    bool guided = target && (on_grid || target->placed || target->heuristic);
    bool plain = !turning->priced && !states->layered;
    search->space = (Space){.context = space,
                            .steps = plain ? place_steps : state_steps,
                            .estimate = guided ? metric_space_estimate : NULL,
                            .rank = on_grid ? metric_space_rank : NULL,
                            .record = space->trace ? metric_space_record : NULL,
                            .consistent = !target || (!target->heuristic && target->discount == 0 &&
                                                      !search->exhaustive),
                            .typical = bounds.typical};
    if (plain && on_grid && direction == OUT) search->space.expand = expand_cell;
    if (plain && !on_grid && !metric->base && metric->world->graph.adjacency[direction].first)
        search->space.expand = expand_node;
    search->fewest_steps = bounds.has_zero_costs;
    search_begin(search);
    return job_ok(search->job);
}

void metric_space_end(MetricSpace *space) {
    states_end(&space->states);
    mem_free(space->visits.items);
    slots_free(&space->latest_visit);
}

bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g) {
    if (space->search.node_count == 1) space->origin = world_point(space->metric->world, place);
    space->free_heading = space->states.facings > 1 && heading == NO_HEADING;
    State first = states_of_start(&space->states, place);
    for (unsigned facing = 0; facing < space->states.facings; facing++) {
        if (states_faces(&space->states, facing, heading))
            search_add_source(&space->search, first + facing, g);
    }
    return job_ok(space->search.job);
}

bool metric_space_trace_back(MetricSpace *space, State last) {
    Search *search = &space->search;
    if (!search_trace_back(search, last)) return false;
    Steps *path = &search->work->path;
    for (size_t i = 0; i < path->count; i++)
        path->items[i].to = states_place(&space->states, path->items[i].to);
    /* A source with no heading has every facing. An inexact search may still have turned from one,
     * so the first step that has a heading is priced again without its turn. */
    for (Step *step = path->items + 1; space->free_heading && step < path->items + path->count;
         step++) {
        bool turns = step->via == VIA_TURN;
        if (!turns && metric_heading(space->metric, step[-1].to, step->via) == NO_HEADING) continue;
        Steps *plain = &search->work->steps;
        plain->count = 0;
        if (!turns)
            metric_some_steps(search->job, space->metric, step[-1].to, OUT, 1U << step->via, plain);
        step->cost = plain->count > 0 ? plain->items->cost : 0;
        search->outcome.total = steps_total(path);
        break;
    }
    return job_ok(search->job);
}
