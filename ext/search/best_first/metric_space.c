#include "search/best_first/metric_space.h"

static bool metric_space_steps(void *context, State state, Steps *steps) {
    MetricSpace *space = context;
    return metric_steps(space->search.job, space->metric, state, space->states.direction, steps);
}

/* The least total of a state, or of one that differs only in facing and then turns to it. A state
 * that has not been met has NaN, which compares false. */
ALWAYS_INLINE double metric_space_turned(const MetricSpace *space, State state) {
    const States *states = &space->states;
    const Workspace *work = space->search.work;
    unsigned facing = states_facing(states, state);
    const uint32_t *page = pages_find(&work->pages, state / NODE_PAGE);
    double least = INFINITY;
    for (unsigned from = 0; page && from < states->facings; from++) {
        double g = search_numbered(work, page[(state - facing) % NODE_PAGE + from])->g;
        least = min_double(g + states->turns[facing][from], least);
    }
    return least;
}

static double metric_space_leaf_total(const MetricSpace *space, State state) {
    return search_g(space->search.work, state) +
           states_turn(&space->states, state, space->leaf_heading);
}

/* Notes the expansion of a state in a layer. False if the job failed, or if the state is dominated:
 * a mover was at its place for no more, with all its keys. Only the latest few are compared, which
 * tend to hold the most. */
static bool metric_space_visit(MetricSpace *space, const Node *node) {
    enum { VISITS_COMPARED = 24 };
    const States *states = &space->states;
    Job *job = space->search.job;
    uint32_t *latest = slots_at(job, &space->visits.latest, states_place(states, node->state));
    if (!latest) return false;
    LayerVisit visit = {states_metric(states, node->state)->held, node->state, node->state,
                        *latest};
    const LayerVisit *list = space->visits.list.items;
    for (uint32_t at = *latest, left = VISITS_COMPARED; at && left--; at = list[at - 1].earlier) {
        const LayerVisit *other = &list[at - 1];
        if (visit.held & ~other->held || visit.held == other->held) continue;
        const Node *rival = search_node(space->search.work, other->state);
        double g =
            rival->g +
            states->turns[states_facing(states, other->state)][states_facing(states, node->state)];
        if (g < node->g ||
            (g == node->g && (!space->search.fewest_steps || rival->steps <= node->steps)))
            return false;
    }
    if (*latest && metric_space_leaf_total(space, list[*latest - 1].cheapest) <=
                       metric_space_leaf_total(space, node->state))
        visit.cheapest = list[*latest - 1].cheapest;
    if (!VEC_PUSH(job, &space->visits.list, visit)) return false;
    *latest = (uint32_t)space->visits.list.count;
    return true;
}

static bool metric_space_state_steps(void *context, State state, Steps *steps) {
    MetricSpace *space = context;
    States *states = &space->states;
    const Search *search = &space->search;
    Place place = states_place(states, state);
    double g = search->current->g;
    /* Where the fewest steps settle ties, an equal total may still be the better. */
    double margin = search->fewest_steps ? 1 + TOLERANCE : 1;
    if (metric_space_turned(space, state) * margin < g ||
        (states->layered && !metric_space_visit(space, search->current)))
        return job_ok(search->job);
    if (!metric_steps(search->job, states_metric(states, state), place, states->direction, steps))
        return false;
    Step *kept = steps->items;
    VEC_EACH (plain, steps) {
        Step step = states_follow(states, state, place, *plain);
        double rival = metric_space_turned(space, step.to);
        *kept = step;
        kept += search->fewest_steps ? rival * margin >= g + step.cost
                                     : rival > g + step.cost || rival == INFINITY;
    }
    steps->count = (size_t)(kept - steps->items);
    if (!job_ok(search->job)) return false;
    if (metric_space_may_end(space, state) || !target_arrival(space->target, place)) return true;
    unsigned facing = states_facing(states, state);
    Step turn = {states->turns[facing][space->last_facing],
                 state - facing + (State)space->last_facing, VIA_TURN};
    return VEC_PUSH(search->job, steps, turn);
}

static double metric_space_rank(void *context, State state) {
    const States *states = &((const MetricSpace *)context)->states;
    return metric_space_rank_of(context, states_place(states, state), states_facing(states, state));
}

static double metric_space_estimate(void *context, State state) {
    const MetricSpace *space = context;
    return target_estimate(space->target, states_place(&space->states, state));
}

bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction, int leaf_heading) {
    Search *search = &space->search;
    States *states = &space->states;
    const World *world = metric->world;
    Bounds bounds = target ? target->bounds : metric_bounds(metric);
    states_begin(states, search->job, metric, turning, direction);
    space->metric = metric;
    space->target = target;
    space->leaf_heading = leaf_heading;
    space->last_facing = turning->priced && target && turning->goal_facing != NO_HEADING
                             ? (int)states->facing_of[turning->goal_facing]
                             : -1;
    memset(&space->visits, 0, sizeof space->visits);
    bool guided = target && (!world->is_graph || target->placed || target->heuristic);
    bool plain = !turning->priced && !states->layered;
    search->space = (Space){.context = space,
                            .steps = plain ? metric_space_steps : metric_space_state_steps,
                            .estimate = guided ? metric_space_estimate : NULL,
                            .rank = world->is_graph ? NULL : metric_space_rank,
                            .consistent = !target || (!target->heuristic && target->discount == 0 &&
                                                      !search->exhaustive),
                            .prunes = search->method.algorithm == ALGORITHM_AUTO,
                            .typical = bounds.typical};
    search->fewest_steps = bounds.has_zero_costs;
    if (plain) metric_space_choose_expansion(space);
    search_begin(search);
    return job_ok(search->job);
}

void metric_space_end(MetricSpace *space) {
    states_end(&space->states);
    mem_free(space->visits.list.items);
    slots_free(&space->visits.latest);
}

bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g) {
    if (space->search.node_count == 1)
        space->origin = point_serial(world_point(space->metric->world, place));
    space->free_heading = space->states.facings > 1 && heading == NO_HEADING;
    State starts[HEADINGS];
    unsigned count = states_of_start(&space->states, place, heading, starts);
    for (unsigned i = 0; i < count; i++)
        search_add_source(&space->search, starts[i], g);
    return job_ok(space->search.job);
}

double metric_space_total(const MetricSpace *space, Place place, State *state) {
    if (space->states.layered) {
        const uint32_t *latest = slots_find(&space->visits.latest, place);
        if (!latest || *latest == 0) return INFINITY;
        *state = space->visits.list.items[*latest - 1].cheapest;
        return metric_space_leaf_total(space, *state);
    }
    double least = INFINITY;
    for (unsigned facing = 0; facing < space->states.facings; facing++) {
        State at = place << space->states.bits | facing;
        double total = metric_space_leaf_total(space, at);
        /* Of equals take the fewest steps, so that following parents never leads in a circle. */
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
        path->items[i].to = states_place(&space->states, path->items[i].to);
    return !space->free_heading || metric_space_waive_first_turn(space, path);
}
