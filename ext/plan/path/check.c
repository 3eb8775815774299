/* The price of a path that is given. Where a link and a move join the same places, the better may
 * depend on the turns to come, so it keeps a total for each facing. */
#include "metric/sight.h"
#include "metric/states.h"
#include "plan/path/route.h"

#include <string.h>

typedef struct {
    States states;
    Steps steps;
    State first;             /* the mover's state, with facing 0 */
    double totals[HEADINGS]; /* by facing */
    bool joined[HEADINGS];   /* some steps lead to that facing, even if their sum overflows */
} PathCheck;

/* Lists the steps from a state to a place. */
static bool path_check_list(PathCheck *check, State state, Place to) {
    States *states = &check->states;
    Metric *metric = states_metric(states, state);
    Place from = states_place(states, state);
    Steps *steps = &check->steps;
    steps->count = 0;
    if (!metric_steps(states->job, metric, from, OUT, steps)) return false;
    if (metric->traits.any_angle) {
        Step line = {sight_price(states->job, metric, world_point(metric->world, from),
                                 world_point(metric->world, to)),
                     to, VIA_LINK};
        if (line.cost < INFINITY && !VEC_PUSH(states->job, steps, line)) return false;
    }
    size_t kept = 0;
    VEC_EACH (step, steps) {
        if (step->to == to) steps->items[kept++] = states_follow(states, state, from, *step);
    }
    steps->count = kept;
    return job_ok(states->job) && job_work(states->job, 1);
}

static void path_check_offer(PathCheck *check, State state, double total) {
    unsigned facing = states_facing(&check->states, state);
    check->first = state - facing;
    check->totals[facing] =
        check->joined[facing] ? min_double(check->totals[facing], total) : total;
    check->joined[facing] = true;
}

/* False if there is no such step. */
static bool path_check_step(PathCheck *check, Place to) {
    State first = check->first;
    double totals[HEADINGS];
    bool joined[HEADINGS];
    memcpy(totals, check->totals, sizeof totals);
    memcpy(joined, check->joined, sizeof joined);
    memset(check->joined, 0, sizeof joined);
    for (unsigned facing = 0; facing < check->states.facings; facing++) {
        if (!joined[facing] || !path_check_list(check, first + facing, to)) continue;
        VEC_EACH (step, &check->steps)
            path_check_offer(check, step->to, totals[facing] + step->cost);
    }
    return check->first != first && job_ok(check->states.job);
}

bool route_check(const Planner *planner, const Site *points, size_t count, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Outcome *outcome = &route->outcome;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .total = INFINITY};
    Metric *metric = count > 0 ? metric_spare(job, planner->metric, points->point) : NULL;
    if (!metric) return job_ok(job);
    PathCheck check;
    check.steps = (Steps){0};
    memset(check.joined, 0, sizeof check.joined);
    States *states = &check.states;
    Place here = states_begin(states, job, metric, &query->turning, OUT)
                     ? metric_stand(job, metric, points->point)
                     : NO_PLACE;
    if (here != NO_PLACE && !metric_admits_start(job, metric, here)) here = NO_PLACE;
    State starts[HEADINGS];
    for (unsigned i = here ? states_of_start(states, here, query->turning.facing, starts) : 0;
         i-- > 0;)
        path_check_offer(&check, starts[i], 0);
    for (size_t i = 1; i < count && here != NO_PLACE && job_ok(job) && job_work(job, 1); i++) {
        Place next = metric_stand(job, metric, points[i].point);
        if (next == here) continue;
        here = next != NO_PLACE && path_check_step(&check, next) ? next : NO_PLACE;
        outcome->steps++;
    }
    for (unsigned facing = 0; facing < states->facings; facing++) {
        if (check.joined[facing])
            outcome->total = min_double(
                outcome->total, check.totals[facing] + states_turn(states, check.first + facing,
                                                                   query->turning.goal_facing));
    }
    if (here != NO_PLACE && fits_budget(outcome->total, query->method.max_cost) &&
        search_is_finite(job, outcome->total))
        outcome->status = STATUS_FOUND;
    mem_free(check.steps.items);
    states_end(states);
    shared_drop(metric);
    return job_ok(job);
}
