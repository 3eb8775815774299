/* The price of a path that is given. Where a link and a move join the same places, the better may
 * depend on the turns to come, so there is a total for each heading. */
#include "metric/sight.h"
#include "plan/path/route.h"

typedef struct {
    const Planner *planner;
    Metric *metric;
    Steps steps;
    double totals[HEADINGS]; /* without turn_cost, only the first counts */
} PathCheck;

/* The least total after turning to a heading. */
static double path_check_turned(const PathCheck *check, int heading) {
    const Turning *turning = &check->planner->query->turning;
    const Moves *moves = check->metric->moves;
    double least = INFINITY;
    for (int from = 0; from < HEADINGS; from++) {
        if (check->totals[from] < least)
            least = min_double(
                least,
                check->totals[from] +
                    (heading == NO_HEADING ? 0 : turning_price(turning, moves, from, heading)));
    }
    return least;
}

/* False if there is no such step. */
static bool path_check_step(PathCheck *check, Place from, Place to) {
    Job *job = check->planner->job;
    Metric *metric = check->metric;
    bool turns = check->planner->query->turning.priced;
    Point point = world_point(metric->world, from);
    Steps *steps = &check->steps;
    steps->count = 0;
    if (!metric_steps(job, metric, from, OUT, steps)) return false;
    if (metric->traits.any_angle) {
        Step line = {sight_price(job, metric, point, world_point(metric->world, to)), to, VIA_LINK};
        if (line.cost < INFINITY && !VEC_PUSH(job, steps, line)) return false;
    }
    double totals[HEADINGS];
    for (int i = 0; i < HEADINGS; i++)
        totals[i] = INFINITY;
    bool joined = false;
    for (size_t i = 0; i < steps->count; i++) {
        Step step = steps->items[i];
        if (step.to != to) continue;
        joined = true;
        int heading = turns ? metric_heading(metric, from, step.via) : NO_HEADING;
        if (heading != NO_HEADING)
            totals[heading] =
                min_double(totals[heading], path_check_turned(check, heading) + step.cost);
        for (int kept = 0; heading == NO_HEADING && kept < HEADINGS; kept++)
            totals[kept] = min_double(totals[kept], check->totals[kept] + step.cost);
    }
    for (int i = 0; i < HEADINGS; i++)
        check->totals[i] = totals[i];
    return joined && job_work(job, 1);
}

bool route_check(const Planner *planner, const Site *points, size_t count, Route *route) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Outcome *outcome = &route->outcome;
    *outcome = (Outcome){.status = STATUS_NO_PATH};
    PathCheck check = {planner,
                       count > 0 ? metric_spare(job, planner->metric, points->point) : NULL,
                       .steps = {0}};
    if (!check.metric) return job_ok(job);
    unsigned headings = query->turning.facing == NO_HEADING ? check.metric->moves->headings
                                                            : 1U << query->turning.facing;
    for (int i = 0; i < HEADINGS; i++)
        check.totals[i] = headings >> i & 1 ? 0 : INFINITY;
    Place here = metric_stand(job, check.metric, points->point);
    for (size_t i = 1; i < count && here != NO_PLACE; i++) {
        Place next = metric_stand(job, check.metric, points[i].point);
        if (next == here) continue;
        here = next != NO_PLACE && path_check_step(&check, here, next) ? next : NO_PLACE;
        outcome->steps++;
    }
    outcome->total = path_check_turned(&check, query->turning.goal_facing);
    if (here != NO_PLACE && fits_budget(outcome->total, query->method.max_cost) &&
        search_is_finite(job, outcome->total))
        outcome->status = STATUS_FOUND;
    mem_free(check.steps.items);
    shared_drop(check.metric);
    return job_ok(job);
}
