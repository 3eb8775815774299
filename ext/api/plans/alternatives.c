/* Several paths between two nodes: a row for each step of each. */
#include "plan/alternatives/alternatives.h"
#include "api/plans/plans.h"

enum { MAX_ALTERNATIVES = 100000 };

static const Output alternatives_outputs[] = {{"path", "INTEGER", 0},
                                              {"step", "INTEGER", 0},
                                              {"", NULL, 0},
                                              {"cost", "REAL", 0},
                                              {"total_cost", "REAL", 0},
                                              {"via_edge", "", 0},
                                              {"via_forward", "INTEGER", OUTPUT_HIDDEN}};
static const VisitPart alternatives_parts[] = {VISIT_INDEX, VISIT_STEP, VISIT_PLACE,  VISIT_COST,
                                               VISIT_TOTAL, VISIT_EDGE, VISIT_FORWARD};

/* 0 for NULL. It can fail the job. */
static size_t alternatives_count(Call *call) {
    Value count = value_numeric(call->job, call->arguments[0]);
    if (count.type == SQLITE_NULL) return 0;
    if (count.is_integer && count.integer >= 0 && count.integer <= MAX_ALTERNATIVES)
        return (size_t)count.integer;
    job_fail(call->job, "the count must be a whole number from 0 to %d, not %s", MAX_ALTERNATIVES,
             value_shown(&count).text);
    return 0;
}

static size_t alternatives_list(Call *call, void *rows) {
    Itinerary *paths = plan_begin(rows, alternatives_parts);
    size_t count = alternatives_count(call);
    if (point_is_on_edge(call->ends[0]) || point_is_on_edge(call->ends[1]))
        job_fail(call->job,
                 "alternatives run between nodes, and not points on edges; pass the nearer end "
                 "of the edge");
    Route best = {0};
    if (count > 0 && job_ok(call->job) && call_route(call, &best) &&
        best.outcome.status == STATUS_FOUND)
        alternatives_find(&call->planner, &best, count, call->options->overlap, paths);
    mem_free(best.waypoints.items);
    return paths->count;
}

const Question alternatives_question = {
    .name = "_alternatives",
    .parameters = {"start", "goal", "count"},
    .use = USE_ALTERNATIVES,
    .graphs_only = true,
    OUTPUTS(alternatives_outputs),
    .rows_size = sizeof(PlanRows),
    .list = alternatives_list,
    .column = plan_column,
    .clear = plan_clear,
};
