/* The base of the aggregates, which gather rows of x, y and perhaps a value, and make one thing of
 * them. The arguments after those are settings, and must be the same in every row. */
#ifndef TILEMAP_GATHER_H
#define TILEMAP_GATHER_H

#include "host/option.h"
#include "host/scalar.h"
#include "tilemap/scene.h"

enum { MAX_SETTINGS = 2 };

/* The first member of each aggregate's state. All zeros before the first row. */
typedef struct {
    bool started, placed, failed;
    Value settings[MAX_SETTINGS]; /* copies of the first row's */
    /* `least` and `most` count from the first row's position, so that they are small wherever the
     * map lies. */
    int64_t first[2];
    int32_t least[2], most[2];
} Gather;

typedef struct {
    AggregateFunction function; /* from GATHER_FUNCTION */
    const char *product;        /* "a picture", for messages */
    bool valued;                /* a value follows x and y */
    size_t state_size;
    /* `options` may be NULL, and lasts until this returns. */
    bool (*begin)(Job *job, void *state, const Json *options);
    bool (*add)(Job *job, void *state, Cell cell, const Value *value);
    /* Not called unless some row was placed. */
    void (*finish)(Job *job, void *state, sqlite3_context *result);
    void (*clear)(void *state);
} Aggregate;

void gather_step(Job *job, sqlite3_context *result, sqlite3_value **arguments);
void gather_final(Job *job, sqlite3_context *result);

/* The options follow the `required` arguments, and may be left out. */
#define GATHER_FUNCTION(name, required, flags)                                                     \
    { {name, required, 1, SQLITE_INNOCUOUS | (flags), gather_step}, gather_final }

/* Sets `at`, and widens the bounds to hold it. False, with no error, if a side would pass
 * `longest`, which is at most 2^30. */
bool gather_place(Gather *gather, Cell cell, int32_t longest, int32_t at[2]);

static inline uint32_t gather_side(const Gather *gather, int axis) {
    return (uint32_t)(gather->most[axis] - gather->least[axis] + 1);
}

/* The number of a cell within the bounds, row after row. */
static inline size_t gather_index(const Gather *gather, const int32_t at[2]) {
    return (size_t)(at[1] - gather->least[1]) * gather_side(gather, 0) +
           (size_t)(at[0] - gather->least[0]);
}

#endif
