/* The rows of the questions that give one for each place, and the look-up of a place among them. */
#ifndef API_QUESTIONS_PLACE_ROWS_H
#define API_QUESTIONS_PLACE_ROWS_H

#include "api/question.h"
#include "api/questions/answers.h"
#include "api/questions/array.h"

typedef struct {
    Rows rows;
    Host *host;
    IndexedWorld *indexed; /* held for as long as `answer` is */
    Answer *answer;        /* held; NULL if an argument is */
    uint64_t answered_in;  /* the id of the scope in which it was up to date */
    bool looks_up;         /* so the answer is worth keeping */
    const Place *places;   /* of the rows */
    size_t place_count;    /* any rows after those are the flood's parts of edges */
    Place found;           /* by a look-up */

    /* The last step and goal that were asked for, since several columns show each. */
    Place step_from, goal_from;
    Step step;
    size_t goal;
} PlaceRows;

/* For a question's `list`, once it has read its lists of points. Gives an Answer to fill in, or
 * NULL if one was kept, or the job failed. What `list` returns is not used. */
Answer *place_rows_answer(Call *call, void *rows);

void place_rows_run(Job *job, PlaceRows *rows, TableCall *table);
uint64_t place_rows_identity(void *rows, size_t row);
void place_rows_clear(void *rows);

/* A question's `column` and its array's `write`. Its outputs are those below, in that order, as far
 * as it has them. */
enum {
    PLACE_ITSELF,
    PLACE_NUMBER,
    PLACE_NEIGHBOUR,
    PLACE_GOAL,
    PLACE_EDGE,
    PLACE_GOAL_ID,
    PLACE_FRACTION
};
void place_rows_column(void *rows, size_t row, int column, sqlite3_context *result);
void place_rows_write(Array *array, void *rows, size_t count);

#define PLACE_ROWS                                                                                 \
    .rows_size = sizeof(PlaceRows), .column = place_rows_column, .clear = place_rows_clear,        \
    .of_places = true

#endif
