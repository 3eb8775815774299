/* A number for each set of places that can reach each other. */
#include "api/questions/place_rows.h"

enum { REGIONS_PLACE, REGIONS_NUMBER };

static const Output regions_outputs[] = {{"", NULL, OUTPUT_KEY}, {"region", "INTEGER", 0}};

static size_t regions_answer(Call *call, void *rows) {
    Answer *answer = place_rows_answer(call, rows);
    answer->regions = regions_build(call->job, call->planner.metric);
    return answer->regions && regions_list(call->job, answer->regions, &answer->indexed->world);
}

static void regions_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const PlaceRows *regions = rows;
    Place place = regions->places[row];
    Part part = rows_part(rows, column);
    if (part.output == REGIONS_PLACE)
        place_rows_give(regions, place, part.axis, result);
    else
        sqlite3_result_int64(result, regions->answer->regions->labels[place]);
}

const Question regions_question = {
    .name = "_regions",
    .use = USE_REGIONS,
    .reads_all = true,
    OUTPUTS(regions_outputs),
    .rows_size = sizeof(PlaceRows),
    .list = regions_answer,
    .column = regions_column,
    .clear = place_rows_clear,
    .of_places = true,
};
