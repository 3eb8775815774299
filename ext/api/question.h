/* A question is a function as it is written once, for planes, floors and graphs alike. Its twins
 * are the SQL functions that are made from it. A new question needs a row in questions.c. */
#ifndef API_QUESTION_H
#define API_QUESTION_H

#include "api/options/options.h"
#include "host/table.h"

typedef struct Call Call;
typedef struct ArrayForm ArrayForm;

enum {
    OUTPUT_HIDDEN = 1 << 0,
    OUTPUT_ON_GRIDS = 1 << 1, /* and not on graphs */
    OUTPUT_ON_GRAPHS = 1 << 2,
    OUTPUT_COSTLY = 1 << 3, /* `list` prepares it only under Rows.wants_costly */
    OUTPUT_KEY = 1 << 4     /* the place by which a join may look a row up */
};

/* A column, or several. With no type it is a place, and `name` is the prefix of its columns:
 * "next_" makes next_x and next_y, with the hidden next_col and next_row, and perhaps next_z; or
 * next_node. */
typedef struct {
    const char *name, *type;
    unsigned flags;
} Output;

enum { MAX_PARAMETERS = 3, MAX_LISTS = 2, MAX_COLUMNS = 32 };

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
    /* If a join can look a row up, these are the TableFunction's, and `run` calls rows_run. */
    void (*run)(Job *job, void *rows, TableCall *table);
    uint64_t (*identity)(void *rows, size_t row);
    const ArrayForm *array; /* or NULL; see questions/array.h */
} Question;

#define OUTPUTS(array) .outputs = (array), .output_count = COUNT_OF(array)

/* What a column shows. */
typedef struct {
    uint8_t output; /* a position in Question.outputs */
    uint8_t axis;   /* the coordinate, if that output is a place */
} Part;

/* One SQL function: a question for one kind of place, as rows, a value or an array. */
typedef struct {
    union { /* first, so that a pointer to either is also one to the Twin */
        TableFunction table;
        ScalarFunction scalar; /* for a question's `give`, or its array */
    };
    const Question *question;
    Kind kind;
    Uses use;
    const char *name;
    int end_count; /* how many of "start" and "goal" it takes */
    int required;  /* arguments; the options follow them */
    Part parts[MAX_COLUMNS];
    char own_name[32], usage[64], columns[448]; /* what the fields above point to */
} Twin;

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
    Points *lists[MAX_LISTS]; /* held: Call.lists. They and the codec are set after `list` */
    int64_t rows_read;        /* of the source; 0 where the rows serve a call again */
    bool wants_costly;        /* the statement reads an OUTPUT_COSTLY column */
} Rows;

/* A twin's `run`, which calls `list`, and its `repeat`. */
void rows_run(Job *job, void *rows, TableCall *table);
void rows_repeat(Job *job, void *rows);

static inline Part rows_part(const Rows *rows, int column) {
    return rows->twin->parts[column];
}

#endif
