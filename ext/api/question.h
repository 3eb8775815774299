/* All that a question's file needs. A new question is such a file, and a row in questions.c. */
#ifndef API_QUESTION_H
#define API_QUESTION_H

#include "api/call.h"

extern const Question path_question, cost_question, stats_question, trace_question;
extern const Question nearest_question, range_question, field_question, matrix_question;
extern const Question regions_question, check_question;
extern const Question tour_question, fleet_question, cut_question;
extern const Question draw_question, draw_tour_question, draw_fleet_question, draw_cut_question;
extern const Question alternatives_question, draw_graph_question;
extern const Question visible_question, geojson_question, snap_question;

/* Gives the hidden column `stats`: what astar_stats has, as JSON. */
void counters_give_json(const Outcome *outcome, int64_t rows_read, sqlite3_context *result);

/* Registers every question for every kind of place. Returns an SQLite code. */
int questions_register(Host *host);

/* From sqlite3_malloc, in one piece. NULL if there is no memory. */
Twin *twin_new(const Question *question, Kind kind, bool is_array);

/* Begins the state of a table-valued question. */
typedef struct {
    Scope scope;
    const Twin *twin;
    PointCodec *codec;  /* held: that of the rows' map */
    int64_t rows_read;  /* of the source; 0 where the rows serve a call again */
    bool wants_costly;  /* the statement reads an OUTPUT_COSTLY column */
    SideTables fetched; /* by the running call, if the question is `of_places` */
} Rows;

/* Makes a call of the question, and returns how many rows it listed. */
size_t rows_list(Job *job, Rows *rows, sqlite3_value **arguments);

static inline Part rows_part(const Rows *rows, int column) {
    return rows->twin->parts[column];
}

#endif
