/* From every place, the cost to its cheapest goal and the next step. */
#include "api/questions/place_rows.h"

enum { FIELD_PLACE, FIELD_TOTAL, FIELD_NEXT, FIELD_GOAL, FIELD_EDGE, FIELD_GOAL_ID };

static const Output field_outputs[] = {{"", NULL, OUTPUT_KEY},
                                       {"total_cost", "REAL", 0},
                                       {"next_", NULL, 0},
                                       {"goal_", NULL, 0},
                                       {"via_edge", "", OUTPUT_ON_GRAPHS},
                                       {"goal_point_id", "", OUTPUT_HIDDEN}};

static size_t field_list(Call *call, void *rows) {
    Points *goals = call_points(call, 0, call_goals_form(call));
    if (!goals) return 0;
    Answer *answer = place_rows_answer(call, rows);
    Status status = STATUS_FOUND;
    Point blocked = {0};
    answer->goals = shared_hold(goals);
    answer->flood = flood_field(&call->planner, goals->sites.list.items, goals->sites.list.count,
                                &status, &blocked);
    return call_judge(call, status, blocked);
}

static void field_column(void *rows, size_t row, int column, sqlite3_context *result) {
    PlaceRows *field = rows;
    Place place = field->places[row];
    Part part = rows_part(rows, column);
    if (part.output == FIELD_PLACE)
        place_rows_give(field, place, part.axis, result);
    else if (part.output == FIELD_TOTAL)
        sqlite3_result_double(result, flood_total(field->answer->flood, place));
    else if (part.output == FIELD_NEXT)
        place_rows_give_neighbour(field, place, part.axis, result);
    else if (part.output == FIELD_EDGE)
        place_rows_give_edge(field, place, result);
    else if (!place_rows_find_goal(field, place, result))
        return;
    else if (part.output == FIELD_GOAL)
        points_give(field->answer->goals, field->goal, part.axis, result);
    else
        points_give_id(field->answer->goals, field->goal, result);
}

const Question field_question = {
    .name = "_field",
    .parameters = {"goals"},
    .use = USE_FIELD,
    OUTPUTS(field_outputs),
    .rows_size = sizeof(PlaceRows),
    .list = field_list,
    .column = field_column,
    .clear = place_rows_clear,
    .of_places = true,
};
