/* Every place within a budget, cheapest first. */
#include "api/questions/place_rows.h"

static const Output range_outputs[] = {
    [PLACE_ITSELF] = {"", NULL, 0},
    [PLACE_NUMBER] = {"total_cost", "REAL", 0},
    [PLACE_NEIGHBOUR] = {"prev_", NULL, 0},
    [PLACE_EDGE] = {"via_edge", "", OUTPUT_ON_GRAPHS},
    [PLACE_FRACTION] = {"via_fraction", "REAL", OUTPUT_ON_GRAPHS | OUTPUT_HIDDEN}};

static bool range_read_budget(Call *call) {
    Value budget;
    if (!value_read(call->job, call->arguments[0], &budget) || budget.type == SQLITE_NULL)
        return job_ok(call->job);
    if (!budget.numeric || budget.real < 0) {
        return job_fail(call->job,
                        "the budget must be a number that is not negative, or NULL for no limit, "
                        "not %s",
                        value_shown(&budget).text);
    }
    call->query.method.max_cost = min_double(call->query.method.max_cost, budget.real);
    return true;
}

static size_t range_list(Call *call, void *rows) {
    Answer *answer = range_read_budget(call) ? place_rows_answer(call, rows) : NULL;
    if (!answer) return 0;
    Status status = STATUS_FOUND;
    answer->flood = flood_range(&call->planner, call->ends[0], &status);
    return call_judge(call, status, call->ends[0]);
}

static const ArrayForm range_array = {
    "total_cost", {'f', 8, false}, INFINITY, .write = place_rows_write};

const Question range_question = {
    .name = "_range",
    .parameters = {"start", "budget"},
    .use = USE_RANGE,
    OUTPUTS(range_outputs),
    PLACE_ROWS,
    .list = range_list,
    .array = &range_array,
};
