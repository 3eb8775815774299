/* One walk through some stops: a row for each step. */
#include "plan/tour/tour.h"
#include "api/plans/plans.h"

enum { MAX_STOPS = 5000 };

static const Output tour_outputs[] = {{"step", "INTEGER", 0}, {"", NULL, 0},
                                      {"cost", "REAL", 0},    {"total_cost", "REAL", 0},
                                      {"stop", "", 0},        {"via_edge", "", OUTPUT_ON_GRAPHS}};
static const VisitPart tour_parts[] = {VISIT_STEP,  VISIT_PLACE, VISIT_COST,
                                       VISIT_TOTAL, VISIT_ID,    VISIT_EDGE};

static size_t tour_list(Call *call, void *rows) {
    Itinerary *walk = plan_begin(rows, tour_parts);
    Job *job = call->job;
    const Options *options = call->options;
    options_need(job, options, "effort", options->order == ORDER_BEST,
                 "has nothing to improve under \"order\":\"given\"");
    options_need(job, options, "begin",
                 options->order == ORDER_BEST || options->begin == BEGIN_FIRST,
                 "cannot be \"anywhere\" under \"order\":\"given\"; remove one of them");
    const Points *points = call_points(call, 0, POINTS_BY_ID);
    size_t count = points ? points->sites.list.count : 0;
    if (count > MAX_STOPS && options->order == ORDER_BEST)
        job_fail(job,
                 "a tour can put %d stops in order, and this has %lld; split it, or pass "
                 "{\"order\":\"given\"}",
                 MAX_STOPS, (long long)count);
    if (count == 0 || !job_ok(job)) return 0;
    TourRequest request = {options->order, options->begin, options->finish, options->effort};
    ON_EXIT(endpoints_end)
    Endpoints endpoints = {
        .starts = {points->sites.list.items, .count = !tour_chooses_start(&request)},
        .goals = {points->sites.list.items, .count = count}};
    if (endpoints_begin(&endpoints, &call->planner) && endpoints.status == STATUS_FOUND)
        tour_find(&endpoints, &request, walk);
    if (job_ok(job) && endpoints.status == STATUS_NO_PATH) call_check_spacing(call);
    return job_ok(job) && call_judge(call, endpoints.status, endpoints.blocked) ? walk->count : 0;
}

const Question tour_question = {
    .name = "_tour",
    .parameters = {"stops"},
    .use = USE_TOUR,
    OUTPUTS(tour_outputs),
    .rows_size = sizeof(PlanRows),
    .list = tour_list,
    .column = plan_column,
    .clear = plan_clear,
};
