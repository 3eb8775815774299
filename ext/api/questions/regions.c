/* A number for each set of places that can reach each other. */
#include "api/questions/place_rows.h"

static const Output regions_outputs[] = {
    [PLACE_ITSELF] = {"", NULL, OUTPUT_KEY}, [PLACE_NUMBER] = {"region", "INTEGER", 0}};

static size_t regions_answer(Call *call, void *rows) {
    Answer *answer = place_rows_answer(call, rows);
    if (answer) answer->regions = regions_label(call->job, call->planner.metric, true);
    return 0;
}

static const ArrayForm regions_array = {"region", {'i', 4, false}, 0, .write = place_rows_write};

const Question regions_question = {
    .name = "_regions",
    .use = USE_REGIONS,
    .reads_all = true,
    OUTPUTS(regions_outputs),
    PLACE_ROWS,
    .list = regions_answer,
    .array = &regions_array,
};
