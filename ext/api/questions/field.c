/* From every place, the cost to its cheapest goal and the next step. */
#include "api/questions/place_rows.h"

static const Output field_outputs[] = {[PLACE_ITSELF] = {"", NULL, OUTPUT_KEY},
                                       [PLACE_NUMBER] = {"total_cost", "REAL", 0},
                                       [PLACE_NEIGHBOUR] = {"next_", NULL, 0},
                                       [PLACE_GOAL] = {"goal_", NULL, 0},
                                       [PLACE_EDGE] = {"via_edge", "", OUTPUT_ON_GRAPHS},
                                       [PLACE_GOAL_ID] = {"goal_point_id", "", OUTPUT_HIDDEN}};

static size_t field_list(Call *call, void *rows) {
    Points *goals = call_points(call, 0, call_goals_form(call));
    Answer *answer = goals ? place_rows_answer(call, rows) : NULL;
    if (!answer) return 0;
    Status status = STATUS_FOUND;
    Point blocked = {0};
    answer->goals = shared_hold(goals);
    answer->flood = flood_field(&call->planner, goals->sites.list.items, goals->sites.list.count,
                                &status, &blocked);
    return call_judge(call, status, blocked);
}

static const ArrayForm field_array = {
    "total_cost", {'f', 8, false}, INFINITY, .list_count = 1, .write = place_rows_write};

const Question field_question = {
    .name = "_field",
    .parameters = {"goals"},
    .use = USE_FIELD,
    OUTPUTS(field_outputs),
    PLACE_ROWS,
    .list = field_list,
    .array = &field_array,
};
