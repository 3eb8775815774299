/* One walk through some stops: a row for each step. */
#include "plan/tour/tour.h"
#include "api/plans/plans.h"

/* In the order of VisitPart. */
static const Output tour_outputs[] = {{"step", "INTEGER", 0}, {"", NULL, 0},
                                      {"cost", "REAL", 0},    {"total_cost", "REAL", 0},
                                      {"stop", "", 0},        {"via_edge", "", OUTPUT_ON_GRAPHS}};

bool plan_tour(Call *call, Plan *plan) {
    Job *job = call->job;
    const Options *options = call->options;
    options_need(job, options, "effort", options->order == ORDER_BEST,
                 "has nothing to improve under \"order\":\"given\"");
    options_need(job, options, "begin",
                 options->order == ORDER_BEST || options->begin == BEGIN_FIRST,
                 "cannot be \"anywhere\" under \"order\":\"given\"; remove one of them");
    plan->points = shared_hold(call_points(call, 0, POINTS_BY_ID));
    if (!plan->points || plan->points->sites.list.count == 0) return job_ok(job);
    const Site *stops = plan->points->sites.list.items;
    size_t count = plan->points->sites.list.count;
    if (count > MAX_STOPS && options->order == ORDER_BEST) {
        return job_fail(job,
                        "a tour can put %d stops in order, and this has %lld; split it, or pass "
                        "{\"order\":\"given\"}",
                        MAX_STOPS, (long long)count);
    }
    TourRequest request = {options->order, options->begin, options->finish, options->effort};
    Endpoints endpoints = {.starts = {stops, .count = !tour_chooses_start(&request)},
                           .goals = {stops, .count = count}};
    if (endpoints_begin(&endpoints, &call->planner) &&
        call_judge(call, endpoints.status, endpoints.blocked) && endpoints.status == STATUS_FOUND) {
        Status status = tour_find(&endpoints, &request, &plan->itinerary);
        if (status == STATUS_NO_PATH) call_check_spacing(call);
        call_judge(call, status, endpoints.blocked);
    }
    endpoints_end(&endpoints);
    return job_ok(job);
}

static size_t tour_list(Call *call, void *rows) {
    return plan_rows_list(call, rows, plan_tour);
}

static void tour_column(void *rows, size_t row, int column, sqlite3_context *result) {
    Part part = rows_part(rows, column);
    plan_give_visit(rows, row, part.output, part.axis, result);
}

const Question tour_question = {
    .name = "_tour",
    .parameters = {"stops"},
    .use = USE_TOUR,
    OUTPUTS(tour_outputs),
    .rows_size = sizeof(PlanRows),
    .list = tour_list,
    .column = tour_column,
    .clear = plan_rows_clear,
};
