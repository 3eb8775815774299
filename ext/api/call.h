/* Questions, the SQL functions that they become, and what every call of one does first and last:
 * options, arguments, the map, and the errors that a search's status stands for. */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/memo.h"
#include "api/options/options.h"
#include "host/table.h"
#include "plan/path/route.h"
#include "store/map.h"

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

enum { MAX_PARAMETERS = 3, MAX_LISTS = 2, MAX_COLUMNS = 32 };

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

/* What the extension keeps for a connection. */
typedef struct {
    Store store;
    void *parsed;   /* Memos, held: options and lists that were parsed lately */
    Twin twins[80]; /* those registered */
    size_t twin_count;
} Connection;

/* Becomes the host's product. Returns an SQLite code. */
int connection_attach(Host *host);

static inline Connection *connection_of(const Job *job) {
    return job->host->product;
}

/* A list of points as JSON, or as the name of a table; held for the caller. JSON that was read
 * lately is not read again. */
Points *connection_points(Job *job, const ListRequest *request, const Value *text);

/* The options argument, checked and held for the caller. */
Options *connection_options(Job *job, sqlite3_value *argument, Kind kind, Uses use,
                            const char *function);

/* The scope of the place in its statement where a scalar function is called. */
Scope *connection_scalar_scope(Job *job, sqlite3_context *context);

/* A question gets it with the map open and the planner begun. It must not move. */
struct Call {
    Job *job;
    Scope *scope;
    const Twin *twin;
    Options *options;
    Map map;
    Query query; /* a question may change its `method` */
    Planner planner;
    Point ends[2];             /* the question's "start" and "goal" */
    sqlite3_value **arguments; /* its others, in their order */
    Points *doors, *keys;      /* those options' lists, each NULL if it is empty */
    Points *lists[MAX_LISTS];  /* what call_points gave for each argument, or NULL */

    Value given[2 * MAX_AXES]; /* the arguments that `ends` come from */
    bool has_map, has_planner;
    void *held[10]; /* the options, and all the lists and tables above */
    size_t held_count;
    const char *stray_role; /* NULL, or what `stray` is: the first node given that is in no edge */
    Value stray;
};

/* `arguments` are all of the function's. `scope` is NULL if the job has failed. False, with no
 * error, if the start or the goal is NULL. call_end is always due. */
bool call_begin(Call *call, Job *job, Scope *scope, const Twin *twin, sqlite3_value **arguments);
void call_end(Call *call);

/* The name of a table. NULL if the job failed. */
const char *argument_name(Job *job, sqlite3_value *argument, const char *what);

/* One of call->arguments as a budget or radius; INFINITY for NULL. It can fail the job. */
double call_limit(Call *call, int argument);

/* One of call->arguments as a list of points, in a form of POINTS_ bits, and with costs
 * under "goal_cost". It is held until call_end. NULL, with no error, if the argument is NULL. */
Points *call_points(Call *call, int argument, unsigned form);

/* Fails the job if the status is an error under the options. Returns job_ok. */
bool call_judge(Call *call, Status status, Point blocked);

/* For a search that found no path: fails the job if the map lacks the option "spacing". */
bool call_check_spacing(Call *call);

/* As call_judge, and then call_check_spacing if it did not arrive. */
bool call_judge_route(Call *call, const Route *route);

/* Searches from the start to the goal, or else to the nearest of lists[0], and judges the outcome.
 * With route->trace, it uses the reference search unless the options name another. */
bool call_route(Call *call, Route *route);

/* The error for STATUS_LIMIT. */
bool fail_at_limit(Job *job, const Method *method);

#endif
