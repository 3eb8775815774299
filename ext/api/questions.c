/* The table of questions. */
#include "api/question.h"

static const Question *const questions[] = {
    &path_question,     &cost_question,    &stats_question,     &trace_question,
    &nearest_question,  &draw_question,    &range_question,     &field_question,
    &matrix_question,   &regions_question, &check_question,     &tour_question,
    &fleet_question,    &cut_question,     &draw_tour_question, &draw_fleet_question,
    &draw_cut_question,
};

int questions_register(Host *host) {
    static const Kind kinds[] = {KIND_PLANE, KIND_FLOORS, KIND_GRAPH};
    Twin **link = &((Connection *)host->product)->twins;
    int code = SQLITE_OK;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (size_t i = 0; i < COUNT_OF(questions) && code == SQLITE_OK; i++) {
            if (questions[i]->grids_only && kinds[k] == KIND_GRAPH) continue;
            Twin *twin = *link = twin_new(questions[i], kinds[k]);
            if (!twin) return SQLITE_NOMEM;
            link = &twin->next;
            code = questions[i]->give ? scalar_register(host, &twin->scalar)
                                      : table_register(host, &twin->table);
        }
    }
    return code;
}
