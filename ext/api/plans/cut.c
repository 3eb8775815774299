/* The fewest places that part some starts from some goals: a row for each. */
#include "api/plans/plans.h"

#include <stdlib.h>

static const Output cut_outputs[] = {{"", NULL, 0}};

/* A new wall also closes the steps that pass beside or over it, which a maximum flow cannot model.
 * That is harmless only where side steps join the same cells. */
static bool cut_check_moves(Job *job, const Metric *metric) {
    const Traits *traits = &metric->traits;
    if (metric->moves->reach > 1)
        return job_fail(job,
                        "a cut cannot go with \"moves\":16, whose steps pass over cells; pass 8");
    if (!traits->diagonals_need_sides || traits->walls_only) return true;
    return job_fail(job,
                    "a cut with slopes or \"crossings\" cannot go with diagonals that need open "
                    "cells beside them; pass %s",
                    traits->leaves_floor ? "\"moves\":6" : "\"moves\":4 or \"cut_corners\":2");
}

static bool cut_refuse(Call *call, const Endpoints *endpoints, const Cut *cut) {
    Job *job = call->job;
    LocationText start = map_shown(job, &call->map, endpoints_point(endpoints, cut->start));
    if (cut->start == cut->goal) {
        return job_fail(job,
                        "no cut exists, since the start %s is also a goal; remove it from one list",
                        start.text);
    }
    return job_fail(job,
                    "no cut exists, since one step leads from the start %s to the goal %s; choose "
                    "points that lie further apart",
                    start.text,
                    map_shown(job, &call->map, endpoints_point(endpoints, cut->goal)).text);
}

bool plan_cut(Call *call, Plan *plan) {
    Job *job = call->job;
    if (!cut_check_moves(job, call->planner.metric)) return false;
    plan->points = shared_hold(call_points(call, 0, 0));
    plan->goals = shared_hold(call_points(call, 1, 0));
    if (!plan->points || !plan->goals) return job_ok(job);
    const Sites *starts = &plan->points->sites, *goals = &plan->goals->sites;
    Endpoints endpoints = {.starts = {starts->list.items, .count = starts->list.count},
                           .goals = {goals->list.items, .count = goals->list.count}};
    Cut cut = {0};
    if (endpoints_begin(&endpoints, &call->planner) &&
        call_judge(call, endpoints.status, endpoints.blocked) && cut_find(&endpoints, &cut) &&
        (!cut.start || cut_refuse(call, &endpoints, &cut)) && cut.places.count > 0 &&
        VEC_RESERVE(job, &plan->cut, cut.places.count)) {
        for (size_t n = 0; n < cut.places.count; n++)
            plan->cut.items[plan->cut.count++] = endpoints_point(&endpoints, cut.places.items[n]);
        qsort(plan->cut.items, plan->cut.count, sizeof(Point), point_order);
    }
    if (plan->cut.count == 0 && starts->list.count > 0 && goals->list.count > 0 && job_ok(job))
        call_check_spacing(call);
    mem_free(cut.places.items);
    endpoints_end(&endpoints);
    return job_ok(job);
}

static size_t cut_list(Call *call, void *rows) {
    return plan_rows_list(call, rows, plan_cut);
}

static void cut_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const PlanRows *kept = rows;
    codec_give(kept->rows.codec, &kept->plan.cut.items[row], rows_part(rows, column).axis, result);
}

const Question cut_question = {
    .name = "_cut",
    .parameters = {"starts", "goals"},
    .use = USE_CUT,
    .reads_all = true,
    OUTPUTS(cut_outputs),
    .rows_size = sizeof(PlanRows),
    .list = cut_list,
    .column = cut_column,
    .clear = plan_rows_clear,
};
