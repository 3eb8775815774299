/* The fewest places that part some starts from some goals: a row for each. */
#include "plan/cut.h"
#include "api/plans/plans.h"

static const Output cut_outputs[] = {{"", NULL, 0}};
static const VisitPart cut_parts[] = {VISIT_PLACE};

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

static void cut_refuse(Call *call, Inseparable pair) {
    Job *job = call->job;
    const World *world = call->planner.metric->world;
    LocationText start = map_shown(job, &call->map, world_point(world, pair.start));
    if (pair.start == pair.goal)
        job_fail(job, "no cut exists, since the start %s is also a goal; remove it from one list",
                 start.text);
    else
        job_fail(job,
                 "no cut exists, since one step leads from the start %s to the goal %s; choose "
                 "points that lie further apart",
                 start.text, map_shown(job, &call->map, world_point(world, pair.goal)).text);
}

static size_t cut_list(Call *call, void *rows) {
    Itinerary *cut = plan_begin(rows, cut_parts);
    if (!cut_check_moves(call->job, call->planner.metric)) return 0;
    const Points *starts = call_points(call, 0, 0), *goals = call_points(call, 1, 0);
    if (!starts || !goals) return 0;
    ON_EXIT(endpoints_end)
    Endpoints endpoints = {.starts = {starts->sites.list.items, .count = starts->sites.list.count},
                           .goals = {goals->sites.list.items, .count = goals->sites.list.count}};
    if (!endpoints_begin(&endpoints, &call->planner) ||
        !call_judge(call, endpoints.status, endpoints.blocked))
        return 0;
    Inseparable pair = cut_find(&endpoints, cut);
    if (pair.goal) cut_refuse(call, pair);
    if (cut->count == 0 && endpoints.starts.count > 0 && endpoints.goals.count > 0 &&
        job_ok(call->job))
        call_check_spacing(call);
    return cut->count;
}

const Question cut_question = {
    .name = "_cut",
    .parameters = {"starts", "goals"},
    .use = USE_CUT,
    .reads_all = true,
    OUTPUTS(cut_outputs),
    .rows_size = sizeof(PlanRows),
    .list = cut_list,
    .column = plan_column,
    .clear = plan_clear,
};
