/* Answers as .npy arrays. A question that has an ArrayForm gets a twin named ..._array. */
#ifndef API_QUESTIONS_ARRAY_H
#define API_QUESTIONS_ARRAY_H

#include "api/call.h"
#include "host/npy.h"

/* An array that is being written. Its elements are the points of a box, by z, y and x. */
typedef struct Array {
    Job *job;
    Part part; /* the column that it holds */
    const char *column;
    NpyType type;
    double fill;

    Box box;
    size_t width, height, count;
    uint8_t *blob;
    bool filled;    /* every element starts as `fill`. Not so if the type cannot hold that */
    size_t written; /* elements that have been given a value */
} Array;

struct ArrayForm {
    const char *column; /* these three are the defaults of "select", "type" and "fill" */
    NpyType type;
    double fill;
    int list_count; /* the result is NULL if one of so many first arguments, ends aside, is */
    /* Its rows are not the map's places, so `write` calls array_allocate. Graphs have it too. */
    bool own_shape;
    /* Puts the rows that the question's `list` has just made. */
    void (*write)(Array *array, void *rows, size_t count);
};

/* For the array of a question: begins it, finds its column, and unless it has its own shape
 * allocates it, so that one which is too large is refused before the search. False, with no error,
 * if the result is NULL. array_give is then due. */
bool array_open(Array *array, Call *call);

/* `rank` is 2 or 3. `remedy` ends the error if the array is too large. */
bool array_allocate(Array *array, Box box, int rank, const char *remedy);

/* These pass over points outside the box, and must be given no point twice. The fill stands for a
 * NULL value, an infinite double and a label of 0. */
void array_put(Array *array, Point point, const Value *value);
void array_put_all(Array *array, const double *values);
void array_put_tile(Array *array, Point corner, const double values[TILE_CELLS]);
void array_put_labels(Array *array, Point corner, const uint32_t labels[TILE_CELLS]);

/* Makes the array the function's result, unless the job has failed. */
void array_give(Array *array, sqlite3_context *result);

#endif
