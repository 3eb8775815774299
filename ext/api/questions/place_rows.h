/* The rows of the questions that give one for each place, and the look-up of a place among them. */
#ifndef API_QUESTIONS_PLACE_ROWS_H
#define API_QUESTIONS_PLACE_ROWS_H

#include "api/question.h"
#include "index/regions.h"
#include "plan/flood.h"

/* It holds each of them. With neither a flood nor regions, it has no rows. */
typedef struct {
    IndexedWorld *indexed;
    PointCodec *codec;
    Flood *flood;
    Regions *regions;
    Points *goals;
} Answer;

typedef struct {
    Rows rows;
    Host *host;
    Answer *answer;
    const Place *places; /* of the rows */
    Place found;         /* by a look-up */

    /* The last that were asked for, since several columns show each. */
    Place stepped, led;
    Step step;
    size_t goal;

    /* A join looks up many places under the same few sets of arguments. */
    Keys arguments;
    VEC(Answer) answers;
    VEC(char) key;
    uint64_t answered_in; /* the scope's id */
    uint64_t size;
} PlaceRows;

/* For a question's `list`, which fills this in, and whose own result is not used. */
Answer *place_rows_answer(const Call *call, void *rows);

void place_rows_run(Job *job, PlaceRows *rows, TableCall *table);
uint64_t place_rows_identity(void *rows, size_t row);
void place_rows_clear(void *rows);

static inline void place_rows_give(const PlaceRows *rows, Place place, int axis,
                                   sqlite3_context *result) {
    Point point = world_point(&rows->answer->indexed->world, place);
    codec_give(rows->answer->codec, &point, axis, result);
}

/* Of a flood: the place at the other end of a place's step, or the edge to it. */
void place_rows_give_neighbour(PlaceRows *rows, Place place, int axis, sqlite3_context *result);
void place_rows_give_edge(PlaceRows *rows, Place place, sqlite3_context *result);

/* Of a field: sets rows->goal. False if that fails, and then `result` has the error. */
bool place_rows_find_goal(PlaceRows *rows, Place place, sqlite3_context *result);

#endif
