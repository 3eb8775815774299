/* The price of a path that is given. Where a link and a move join the same places, the better may
 * depend on the turns to come, so it keeps a total for each facing. */
#include "plan/path/route.h"

/* Follows the path to its next place, from the states of a mover that begin with `first`. `totals`
 * are by facing, and NAN for one that the mover cannot have. Gives the first of the new states, or
 * NO_STATE if there is no such step. `steps` is scratch. */
static State follow_to(States *states, State first, Place to, double totals[HEADINGS],
                       Steps *steps) {
    Job *job = states->job;
    Metric *metric = states_metric(states, first);
    Place from = states_place(states, first);
    steps->count = 0;
    if (to == NO_PLACE || !metric_steps(job, metric, from, OUT, steps)) return NO_STATE;
    Point point = world_point(metric->world, from);
    if (metric->traits.any_angle) {
        double price = line_price(job, metric, point, world_point(metric->world, to));
        if (price < INFINITY) (void)VEC_PUSH(job, steps, (Step){price, to, VIA_LINK});
    }
    double before[HEADINGS] = {0};
    for (unsigned facing = 0; facing < states->facings; facing++) {
        before[facing] = totals[facing];
        totals[facing] = NAN;
    }
    State next = NO_STATE;
    VEC_EACH (plain, steps) {
        for (unsigned facing = 0; plain->to == to && facing < states->facings; facing++) {
            if (isnan(before[facing])) continue;
            Step step = states_follow(states, first + facing, metric_line(metric, point), *plain);
            unsigned turned = states_facing(states, step.to);
            totals[turned] = min_double(totals[turned], before[facing] + step.cost);
            next = step.to - turned;
        }
    }
    return job_ok(job) ? next : NO_STATE;
}

bool route_check(const Planner *planner, const Site *points, size_t count, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Outcome *outcome = &route->outcome;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .total = INFINITY};
    AUTO_DROP Metric *metric = count > 0 ? metric_spare(job, planner->metric, points->point) : NULL;
    if (!metric) return job_ok(job);
    ON_EXIT(states_end) States states;
    if (!states_begin(&states, job, metric, &query->turning, OUT)) return false;
    Place here = metric_stand(job, metric, points->point);
    if (here == NO_PLACE || !metric_admits_start(metric, points->point)) return job_ok(job);
    State first = states_of_start(&states, here);
    double totals[HEADINGS];
    for (unsigned facing = 0; facing < HEADINGS; facing++)
        totals[facing] = states_faces(&states, facing, query->turning.facing) ? 0 : NAN;
    AUTO_FREE Steps steps = {0};
    for (size_t i = 1; i < count && job_ok(job) && job_work(job, 1); i++) {
        Place next = metric_stand(job, metric, points[i].point);
        if (next == here) continue;
        first = follow_to(&states, first, next, totals, &steps);
        if (first == NO_STATE) return job_ok(job);
        here = next;
        outcome->steps++;
    }
    for (unsigned facing = 0; facing < states.facings; facing++) {
        double turn = states_turn(&states, facing, query->turning.goal_facing);
        outcome->total = fmin(outcome->total, totals[facing] + turn);
    }
    if (fits_budget(outcome->total, query->method.max_cost) &&
        search_is_finite(job, outcome->total))
        outcome->status = STATUS_FOUND;
    return job_ok(job);
}
