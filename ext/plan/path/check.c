/* The price of a path that is given. Where a link and a move join the same places, the better may
 * depend on the turns to come, so it keeps a total for each facing. */
#include "metric/sight.h"
#include "plan/path/route.h"

/* The ways to have followed the path so far. */
typedef struct {
    State first;             /* the mover's state, with facing 0 */
    double totals[HEADINGS]; /* by facing; NAN for one that it cannot have */
} Progress;

static Progress progress_none(void) {
    Progress none = {.first = NO_STATE};
    for (int facing = 0; facing < HEADINGS; facing++)
        none.totals[facing] = NAN;
    return none;
}

static void progress_offer(Progress *progress, const States *states, State state, double total) {
    unsigned facing = states_facing(states, state);
    progress->first = state - facing;
    progress->totals[facing] = fmin(progress->totals[facing], total);
}

/* Follows the path to its next place. `steps` is scratch. */
static Progress progress_to(const Progress *before, States *states, Place to, Steps *steps) {
    Job *job = states->job;
    Metric *metric = states_metric(states, before->first);
    Place from = states_place(states, before->first);
    steps->count = 0;
    metric_steps(job, metric, from, OUT, steps);
    if (metric->traits.any_angle) {
        double price = sight_price(job, metric, world_point(metric->world, from),
                                   world_point(metric->world, to));
        if (price < INFINITY) (void)VEC_PUSH(job, steps, (Step){price, to, VIA_LINK});
    }
    Progress after = progress_none();
    VEC_EACH (plain, steps) {
        for (unsigned facing = 0; plain->to == to && facing < states->facings; facing++) {
            Step step = states_follow(states, before->first + facing, from, *plain);
            progress_offer(&after, states, step.to, before->totals[facing] + step.cost);
        }
    }
    return after;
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
    Progress progress = progress_none();
    State start;
    for (unsigned i = states_of_start(&states, here, query->turning.facing, &start); i-- > 0;)
        progress_offer(&progress, &states, start + i, 0);
    AUTO_FREE Steps steps = {0};
    for (size_t i = 1; i < count && job_ok(job) && job_work(job, 1); i++) {
        Place next = metric_stand(job, metric, points[i].point);
        if (next == here) continue;
        if (next != NO_PLACE) progress = progress_to(&progress, &states, next, &steps);
        if (next == NO_PLACE || progress.first == NO_STATE) return job_ok(job);
        here = next;
        outcome->steps++;
    }
    for (unsigned facing = 0; facing < states.facings; facing++) {
        double turn = states_turn(&states, facing, query->turning.goal_facing);
        outcome->total = fmin(outcome->total, progress.totals[facing] + turn);
    }
    if (fits_budget(outcome->total, query->method.max_cost) &&
        search_is_finite(job, outcome->total))
        outcome->status = STATUS_FOUND;
    return job_ok(job);
}
