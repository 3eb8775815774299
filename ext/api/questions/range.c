/* Every place within a budget, cheapest first. */
#include "api/questions/place_rows.h"

enum { RANGE_PLACE, RANGE_TOTAL, RANGE_PREVIOUS, RANGE_EDGE };

static const Output range_outputs[] = {{"", NULL, 0},
                                       {"total_cost", "REAL", 0},
                                       {"prev_", NULL, 0},
                                       {"via_edge", "", OUTPUT_ON_GRAPHS}};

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
    if (!range_read_budget(call)) return 0;
    Status status = STATUS_FOUND;
    place_rows_answer(call, rows)->flood = flood_range(&call->planner, call->ends[0], &status);
    return call_judge(call, status, call->ends[0]);
}

static void range_column(void *rows, size_t row, int column, sqlite3_context *result) {
    PlaceRows *range = rows;
    Place place = range->places[row];
    Part part = rows_part(rows, column);
    if (part.output == RANGE_PLACE)
        place_rows_give(range, place, part.axis, result);
    else if (part.output == RANGE_TOTAL)
        sqlite3_result_double(result, flood_total(range->answer->flood, place));
    else if (part.output == RANGE_PREVIOUS)
        place_rows_give_neighbour(range, place, part.axis, result);
    else
        place_rows_give_edge(range, place, result);
}

const Question range_question = {
    .name = "_range",
    .parameters = {"start", "budget"},
    .use = USE_RANGE,
    OUTPUTS(range_outputs),
    .rows_size = sizeof(PlaceRows),
    .list = range_list,
    .column = range_column,
    .clear = place_rows_clear,
    .of_places = true,
};
