/* The table of questions. */
#include "api/question.h"
#include "api/questions/array.h"

static const Question *const questions[] = {
    &path_question,         &cost_question,       &stats_question,     &trace_question,
    &nearest_question,      &draw_question,       &range_question,     &field_question,
    &matrix_question,       &regions_question,    &check_question,     &tour_question,
    &fleet_question,        &cut_question,        &draw_tour_question, &draw_fleet_question,
    &draw_cut_question,     &visible_question,    &geojson_question,   &snap_question,
    &alternatives_question, &draw_graph_question,
};

static bool question_has_twin(const Question *question, Kind kind, bool is_array) {
    if (kind == KIND_GRAPH ? question->grids_only : question->graphs_only) return false;
    return !is_array || (question->array && (kind != KIND_GRAPH || question->array->own_shape));
}

int questions_register(Host *host) {
    static const Kind kinds[] = {KIND_PLANE, KIND_FLOORS, KIND_GRAPH};
    Twin **link = &((Connection *)host->product)->twins;
    int code = array_aggregates_register(host);
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (size_t i = 0; i < 2 * COUNT_OF(questions) && code == SQLITE_OK; i++) {
            const Question *question = questions[i / 2];
            bool is_array = i % 2;
            if (!question_has_twin(question, kinds[k], is_array)) continue;
            Twin *twin = *link = twin_new(question, kinds[k], is_array);
            if (!twin) return SQLITE_NOMEM;
            link = &twin->next;
            code = twin_is_scalar(twin) ? scalar_register(host, &twin->scalar)
                                        : table_register(host, &twin->table);
        }
    }
    return code;
}
