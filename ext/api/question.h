/* All that a question's file needs. A new question also needs a row in questions.c. */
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

/* Registers every question for every kind of place. */
void questions_register(Host *host);

/* Begins the state of a table-valued question. */
typedef struct {
    Scope scope;
    const Twin *twin;
    PointCodec *codec;        /* held: that of the rows' map */
    Points *lists[MAX_LISTS]; /* held: what call_points gave. These two are set after `list` */
    int64_t rows_read;        /* of the source; 0 where the rows serve a call again */
    bool wants_costly;        /* the statement reads an OUTPUT_COSTLY column */
    SideTables fetched;       /* by the running call, if the question is `of_places` */
} Rows;

/* A twin's `run`. A question `of_places` has the other two instead, which can look a row up. */
void rows_run(Job *job, void *rows, TableCall *table);
void places_run(Job *job, void *rows, TableCall *table);
uint64_t places_identity(void *rows, size_t row);

/* A TableFunction's `repeat`. */
void rows_repeat(Job *job, void *rows);

static inline Part rows_part(const Rows *rows, int column) {
    return rows->twin->parts[column];
}

#endif
