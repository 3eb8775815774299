/* A question, and its twins: the SQL function that it becomes for each kind of place. */
#ifndef API_TWIN_H
#define API_TWIN_H

#include "host/option.h"
#include "host/table.h"
#include "store/table/read_options.h"

typedef struct Call Call;
typedef struct ArrayForm ArrayForm;

enum {
    OUTPUT_HIDDEN = 1 << 0,
    OUTPUT_ON_GRIDS = 1 << 1, /* and not on graphs */
    OUTPUT_ON_GRAPHS = 1 << 2,
    OUTPUT_COSTLY = 1 << 3, /* `list` prepares it only under Rows.wants_costly */
    OUTPUT_KEY = 1 << 4     /* the place by which a join may look a row up */
};

/* A column, or several. With no type it is a place, and `name` begins the names of its columns:
 * "next_" makes next_x and next_y, with the hidden next_col and next_row, and perhaps next_z; or
 * next_node. */
typedef struct {
    const char *name, *type;
    unsigned flags;
} Output;

enum { MAX_PARAMETERS = 3, MAX_COLUMNS = 32 };

/* A function as it is written once, for planes, floors and graphs alike. */
typedef struct {
    const char *name; /* ends the functions' names: "_cost" */
    /* Between the source and the options. "start" and "goal" are places, and come first. */
    const char *parameters[MAX_PARAMETERS];
    Uses use; /* its USE_ bit, which decides the options that it takes */
    bool grids_only, graphs_only;
    bool reads_all; /* all of the map is read, whatever "min_cost" allows */
    bool traces;    /* its answer shows the order of the search */

    /* A scalar function has these two, and none of the rest. */
    bool gives_json;
    void (*give)(Call *call, sqlite3_context *result);

    const Output *outputs;
    size_t output_count;
    size_t rows_size; /* of a struct that begins with Rows, and starts as zeros */
    size_t (*list)(Call *call, void *rows); /* makes the rows anew, and returns how many */
    void (*column)(void *rows, size_t row, int column, sqlite3_context *result);
    void (*clear)(void *rows); /* frees what `list` keeps; may be NULL */
    bool of_places;            /* it gives a row for each place; see questions/places.c */
    const ArrayForm *array;    /* or NULL; see array.h */
} Question;

#define OUTPUTS(array) .outputs = (array), .output_count = COUNT_OF(array)

/* What a column shows: an output, by its position, and of a place which coordinate. */
typedef struct {
    uint8_t output, axis;
} Part;

/* One SQL function: a question for one kind of place, as rows, a value or an array. */
typedef struct {
    TableFunction table;   /* first, so that a pointer to it is also one to the Twin */
    ScalarFunction scalar; /* registered instead, for a question's `give` or its array */
    const Question *question;
    Kind kind;
    Uses use;
    const char *name;
    const char *source; /* what messages call the first argument */
    int end_count;      /* how many of "start" and "goal" it takes */
    int required;       /* arguments; the options follow them */
    Part parts[MAX_COLUMNS];
    char own_name[32], usage[64], columns[448]; /* what the fields above point to */
} Twin;

#endif
