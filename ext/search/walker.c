#include "search/walker.h"

static bool walker_steps(void *context, State state, Steps *steps) {
    Walker *walker = context;
    return metric_steps(walker->search.job, walker->metric, state, walker->direction, steps);
}

/* The least total at a place after turning to a facing. NaN compares false, so it is passed over.
 */
static inline double walker_turned(const Walker *walker, Place place, unsigned facing) {
    State first = place << walker->bits;
    const Workspace *work = walker->search.work;
    const uint32_t *page = pages_find(&work->pages, first / NODE_PAGE);
    double least = INFINITY;
    for (unsigned from = 0; page && from < walker->facings; from++) {
        double g = search_numbered(work, page[first % NODE_PAGE + from])->g;
        least = lesser(g + walker->turns[facing][from], least);
    }
    return least;
}

static bool walker_turning_steps(void *context, State state, Steps *steps) {
    Walker *walker = context;
    const Search *search = &walker->search;
    Metric *metric = walker->metric;
    Place place = walker_place(walker, state);
    unsigned facing = state - (place << walker->bits);
    double g = search->current->g;
    /* Where the fewest steps settle ties, an equal total may still be the better. */
    double margin = search->fewest_steps ? 1 + TOLERANCE : 1;
    if (walker_turned(walker, place, facing) * margin < g) return true;
    if (!metric_steps(search->job, metric, place, walker->direction, steps)) return false;

    bool lines = metric->rules.moves > MOVES_HEX;
    int line = lines ? moves_line(&metric->rules, world_point(metric->world, place)) : 0;
    Step *kept = steps->items;
    for (size_t i = 0; i < steps->count; i++) {
        Step step = steps->items[i];
        int heading =
            step.via == VIA_LINK ? NO_HEADING : metric->moves->list[step.via].heading[line];
        if (heading != NO_HEADING && walker->direction == IN) heading ^= HEADINGS / 2;
        unsigned next = heading == NO_HEADING ? facing : (unsigned)walker->facing_of[heading];
        step.cost += walker->turns[facing][next];
        double rival = walker_turned(walker, step.to, next);
        step.to = step.to << walker->bits | next;
        *kept = step;
        kept += search->fewest_steps ? rival * margin >= g + step.cost
                                     : rival > g + step.cost || rival == INFINITY;
    }
    steps->count = (size_t)(kept - steps->items);
    if (walker_may_end(walker, state) || !target_arrival(walker->target, place)) return true;
    Step turn = {walker->turns[facing][walker->last_facing],
                 state - facing + (State)walker->last_facing, VIA_TURN};
    return VEC_PUSH(search->job, steps, turn);
}

static double walker_estimate(void *context, State state) {
    const Walker *walker = context;
    return target_estimate(walker->target, walker_place(walker, state));
}

static void walker_price_turns(Walker *walker, const Turning *turning) {
    const Moves *moves = walker->metric->moves;
    int headings[HEADINGS];
    unsigned count = 0;
    for (unsigned left = moves->headings; left; left &= left - 1) {
        walker->facing_of[__builtin_ctz(left)] = (int8_t)count;
        headings[count++] = __builtin_ctz(left);
    }
    walker->facings = count;
    walker->bits = 32U - (unsigned)__builtin_clz(count - 1);
    /* The compass repeats itself in each quarter, and an even one at each point. */
    unsigned period = count == HEADINGS ? HEADINGS / 4 : 1;
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++) {
            walker->turns[from][to] =
                from < period ? turning_price(turning, moves, headings[from], headings[to])
                              : walker->turns[from - period][(to + count - period) % count];
        }
    }
}

bool walker_begin(Walker *walker, Metric *metric, const Target *target, const Turning *turning,
                  Direction direction) {
    Search *search = &walker->search;
    const World *world = metric->world;
    Bounds bounds = target ? target->bounds : metric_bounds(metric);
    walker->metric = metric;
    walker->target = target;
    walker->direction = direction;
    walker->last_facing = -1;
    walker->bits = 0;
    walker->facings = 1;
    walker->turns[0][0] = 0;
    if (turning->priced) walker_price_turns(walker, turning);
    if (turning->priced && target && turning->goal_facing != NO_HEADING)
        walker->last_facing = (int)walker->facing_of[turning->goal_facing];
    bool guided = target && (!world->is_graph || target->placed || target->guide);
    search->space = (Space){
        .context = walker,
        .steps = turning->priced ? walker_turning_steps : walker_steps,
        .estimate = guided ? walker_estimate : NULL,
        .rank = world->is_graph ? NULL : walker_rank,
        .consistent = !target || (!target->guide && target->discount == 0 && !search->exhaustive),
        .prunes = search->method.algorithm == ALGORITHM_AUTO,
        .typical = bounds.typical};
    search->fewest_steps = bounds.free_cells;
    if (!turning->priced && direction == OUT) walker_choose_expansion(walker);
    search_begin(search);
    return world_place_limit(world) <= NO_STATE >> walker->bits ||
           job_fail(search->job,
                    "with \"turn_cost\" and these \"moves\" a map may span %d cells; read a part "
                    "of it with the option \"where\"",
                    (int)(NO_STATE >> walker->bits));
}

bool walker_add_source(Walker *walker, Place place, int heading, double g) {
    if (walker->search.node_count == 1)
        walker->origin = point_serial(world_point(walker->metric->world, place));
    walker->free_heading = walker->facings > 1 && heading == NO_HEADING;
    for (unsigned facing = 0; facing < walker->facings; facing++) {
        if (walker->facings == 1 || heading == NO_HEADING ||
            walker->facing_of[heading] == (int)facing)
            search_add_source(&walker->search, place << walker->bits | facing, g);
    }
    return job_ok(walker->search.job);
}

double walker_total(const Walker *walker, Place place, int heading, State *state) {
    double least = INFINITY;
    bool turns = walker->facings > 1 && heading != NO_HEADING;
    for (unsigned facing = 0; facing < walker->facings; facing++) {
        State at = place << walker->bits | facing;
        double total = search_g(walker->search.work, at) +
                       (turns ? walker->turns[facing][walker->facing_of[heading]] : 0);
        /* Of equals the one with the fewest steps, so that to follow them never leads in a circle.
         */
        if (!(total <= least) || total == INFINITY ||
            (total == least && search_node(walker->search.work, at)->steps >=
                                   search_node(walker->search.work, *state)->steps))
            continue;
        least = total;
        *state = at;
    }
    return least;
}

/* A source with no heading has every facing. An inexact search may still have turned from one. */
static bool walker_waive_first_turn(Walker *walker, Steps *path) {
    const Moves *moves = walker->metric->moves;
    Step *step = path->items + 1;
    Step *end = path->items + path->count;
    while (step < end &&
           (step->via == VIA_LINK ||
            (step->via != VIA_TURN && moves->list[step->via].heading[0] == NO_HEADING)))
        step++;
    if (step == end) return true;
    Steps *plain = &walker->search.work->steps;
    plain->count = 0;
    if (step->via != VIA_TURN && !metric_some_steps(walker->search.job, walker->metric, step[-1].to,
                                                    OUT, 1U << step->via, plain))
        return false;
    step->cost = plain->count > 0 ? plain->items->cost : 0;
    walker->search.outcome.total = steps_total(path);
    return true;
}

bool walker_trace_back(Walker *walker, State last) {
    if (!search_trace_back(&walker->search, last)) return false;
    Steps *path = &walker->search.work->path;
    for (size_t i = 0; i < path->count; i++)
        path->items[i].to = walker_place(walker, path->items[i].to);
    return !walker->free_heading || walker_waive_first_turn(walker, path);
}
