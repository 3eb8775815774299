#include "search/best_first/metric_space.h"

static bool metric_space_steps(void *context, State state, Steps *steps) {
    MetricSpace *space = context;
    return metric_steps(space->search.job, space->metric, state, space->direction, steps);
}

/* The least total at a place after turning to a facing. NaN compares false, so it is passed over.
 */
static inline double metric_space_turned(const MetricSpace *space, Place place, unsigned facing) {
    State first = place << space->bits;
    const Workspace *work = space->search.work;
    const uint32_t *page = pages_find(&work->pages, first / NODE_PAGE);
    double least = INFINITY;
    for (unsigned from = 0; page && from < space->facings; from++) {
        double g = search_numbered(work, page[first % NODE_PAGE + from])->g;
        least = min_double(g + space->turns[facing][from], least);
    }
    return least;
}

static bool metric_space_turning_steps(void *context, State state, Steps *steps) {
    MetricSpace *space = context;
    const Search *search = &space->search;
    Metric *metric = space->metric;
    Place place = metric_space_place(space, state);
    unsigned facing = state - (place << space->bits);
    double g = search->current->g;
    /* Where the fewest steps settle ties, an equal total may still be the better. */
    double margin = search->fewest_steps ? 1 + TOLERANCE : 1;
    if (metric_space_turned(space, place, facing) * margin < g) return true;
    if (!metric_steps(search->job, metric, place, space->direction, steps)) return false;

    Step *kept = steps->items;
    for (size_t i = 0; i < steps->count; i++) {
        Step step = steps->items[i];
        int heading = metric_heading(metric, place, step.via);
        if (heading != NO_HEADING && space->direction == IN) heading ^= HEADINGS / 2;
        unsigned next = heading == NO_HEADING ? facing : (unsigned)space->facing_of[heading];
        step.cost += space->turns[facing][next];
        double rival = metric_space_turned(space, step.to, next);
        step.to = step.to << space->bits | next;
        *kept = step;
        kept += search->fewest_steps ? rival * margin >= g + step.cost
                                     : rival > g + step.cost || rival == INFINITY;
    }
    steps->count = (size_t)(kept - steps->items);
    if (metric_space_may_end(space, state) || !target_arrival(space->target, place)) return true;
    Step turn = {space->turns[facing][space->last_facing],
                 state - facing + (State)space->last_facing, VIA_TURN};
    return VEC_PUSH(search->job, steps, turn);
}

static double metric_space_estimate(void *context, State state) {
    const MetricSpace *space = context;
    return target_estimate(space->target, metric_space_place(space, state));
}

static void metric_space_price_turns(MetricSpace *space, const Turning *turning) {
    const Moves *moves = space->metric->moves;
    int headings[HEADINGS];
    unsigned count = 0;
    for (unsigned left = moves->headings; left; left &= left - 1) {
        space->facing_of[__builtin_ctz(left)] = (int8_t)count;
        headings[count++] = __builtin_ctz(left);
    }
    space->facings = count;
    space->bits = 32U - (unsigned)__builtin_clz(count - 1);
    /* The compass repeats itself in each quarter, and an even one at each point. */
    unsigned period = count == HEADINGS ? HEADINGS / 4 : 1;
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++) {
            space->turns[from][to] =
                from < period ? turning_price(turning, moves, headings[from], headings[to])
                              : space->turns[from - period][(to + count - period) % count];
        }
    }
}

bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction) {
    Search *search = &space->search;
    const World *world = metric->world;
    Bounds bounds = target ? target->bounds : metric_bounds(metric);
    space->metric = metric;
    space->target = target;
    space->direction = direction;
    space->last_facing = -1;
    space->bits = 0;
    space->facings = 1;
    space->turns[0][0] = 0;
    if (turning->priced) metric_space_price_turns(space, turning);
    if (turning->priced && target && turning->goal_facing != NO_HEADING)
        space->last_facing = (int)space->facing_of[turning->goal_facing];
    bool guided = target && (!world->is_graph || target->placed || target->heuristic);
    search->space =
        (Space){.context = space,
                .steps = turning->priced ? metric_space_turning_steps : metric_space_steps,
                .estimate = guided ? metric_space_estimate : NULL,
                .rank = world->is_graph ? NULL : metric_space_rank,
                .consistent =
                    !target || (!target->heuristic && target->discount == 0 && !search->exhaustive),
                .prunes = search->method.algorithm == ALGORITHM_AUTO,
                .typical = bounds.typical};
    search->fewest_steps = bounds.has_zero_costs;
    if (!turning->priced && direction == OUT) metric_space_choose_expansion(space);
    search_begin(search);
    return world_place_limit(world) <= NO_STATE >> space->bits ||
           job_fail(search->job,
                    "with \"turn_cost\" and these \"moves\" a map may span %d cells; read a part "
                    "of it with the option \"where\"",
                    (int)(NO_STATE >> space->bits));
}

bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g) {
    if (space->search.node_count == 1)
        space->origin = point_serial(world_point(space->metric->world, place));
    space->free_heading = space->facings > 1 && heading == NO_HEADING;
    for (unsigned facing = 0; facing < space->facings; facing++) {
        if (space->facings == 1 || heading == NO_HEADING ||
            space->facing_of[heading] == (int)facing)
            search_add_source(&space->search, place << space->bits | facing, g);
    }
    return job_ok(space->search.job);
}

double metric_space_total(const MetricSpace *space, Place place, int heading, State *state) {
    double least = INFINITY;
    bool turns = space->facings > 1 && heading != NO_HEADING;
    for (unsigned facing = 0; facing < space->facings; facing++) {
        State at = place << space->bits | facing;
        double total = search_g(space->search.work, at) +
                       (turns ? space->turns[facing][space->facing_of[heading]] : 0);
        /* Of equals the one with the fewest steps, so that to follow them never leads in a circle.
         */
        if (!(total <= least) || total == INFINITY ||
            (total == least && search_node(space->search.work, at)->steps >=
                                   search_node(space->search.work, *state)->steps))
            continue;
        least = total;
        *state = at;
    }
    return least;
}

/* A source with no heading has every facing. An inexact search may still have turned from one. */
static bool metric_space_waive_first_turn(MetricSpace *space, Steps *path) {
    const Moves *moves = space->metric->moves;
    Step *step = path->items + 1;
    Step *end = path->items + path->count;
    while (step < end &&
           (step->via == VIA_LINK ||
            (step->via != VIA_TURN && moves->list[step->via].heading[0] == NO_HEADING)))
        step++;
    if (step == end) return true;
    Steps *plain = &space->search.work->steps;
    plain->count = 0;
    if (step->via != VIA_TURN && !metric_some_steps(space->search.job, space->metric, step[-1].to,
                                                    OUT, 1U << step->via, plain))
        return false;
    step->cost = plain->count > 0 ? plain->items->cost : 0;
    space->search.outcome.total = steps_total(path);
    return true;
}

bool metric_space_trace_back(MetricSpace *space, State last) {
    if (!search_trace_back(&space->search, last)) return false;
    Steps *path = &space->search.work->path;
    for (size_t i = 0; i < path->count; i++)
        path->items[i].to = metric_space_place(space, path->items[i].to);
    return !space->free_heading || metric_space_waive_first_turn(space, path);
}
