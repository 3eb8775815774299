/* The base of the aggregates, which gather rows of coordinates and perhaps a value, and make one
 * thing of them. The arguments after those are settings, which must be the same in every row. The
 * last is the options, and may be left out. */
#ifndef HOST_AGGREGATE_H
#define HOST_AGGREGATE_H

#include "host/host.h"
#include "host/value.h"

enum { MAX_COORDINATES = 3, MAX_ROW_SETTINGS = 2 };

typedef struct {
    ScalarFunction step; /* from CELL_AGGREGATE */
    int axes;
    bool valued;         /* a value follows the coordinates */
    const char *product; /* "a picture", for messages */
    size_t state_size;   /* of a struct that begins with an AggregateRun, and starts as zeros */
    /* Before the first row. A setting that was left out is a NULL pointer. */
    void (*begin)(Job *job, void *state, sqlite3_value **settings);
    /* For each row but those whose coordinates are all blank, as a LEFT JOIN may give. */
    void (*add)(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value);
    /* If `begin` ran, and all went well. */
    void (*finish)(Job *job, void *state, sqlite3_context *result);
    void (*clear)(void *state);
} CellAggregate;

typedef struct {
    const CellAggregate *function; /* NULL before the first row */
    bool failed;
    Value settings[MAX_ROW_SETTINGS]; /* copies of the first row's */
} AggregateRun;

void aggregate_register(Host *host, const CellAggregate *function);

void aggregate_step(Job *job, sqlite3_context *result, sqlite3_value **arguments);
/* The options follow the `required` arguments. */
#define CELL_AGGREGATE(name, required, flags)                                                      \
    { name, required, 1, SQLITE_INNOCUOUS | (flags), aggregate_step }

#endif
