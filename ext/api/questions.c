/* The table of questions, and their twins: each one's name, usage and columns, and how it runs. */
#include "api/questions/array.h"

static const Question *const questions[] = {
    &path_question,         &cost_question,       &stats_question,     &trace_question,
    &nearest_question,      &draw_question,       &range_question,     &field_question,
    &matrix_question,       &regions_question,    &check_question,     &tour_question,
    &fleet_question,        &cut_question,        &draw_tour_question, &draw_fleet_question,
    &draw_cut_question,     &visible_question,    &geojson_question,   &snap_question,
    &alternatives_question, &draw_graph_question,
};

typedef struct {
    const char *prefix, *source;
    const char *ends[2];
    const char *columns[2 * MAX_AXES]; /* for each axis, and then its other name; or NULL */
} PlaceSyntax;

static const PlaceSyntax place_syntaxes[] = {
    [KIND_GRAPH] = {"astar_graph", "edges", {"start", "goal"}, {"node"}},
    [KIND_PLANE] = {"astar", "source", {"x0, y0", "x1, y1"}, {"x", "y", NULL, "col", "row"}},
    [KIND_FLOORS] = {"astar3d",
                     "source",
                     {"x0, y0, z0", "x1, y1, z1"},
                     {"x", "y", "z", "col", "row"}},
};

static void twin_give(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const Twin *twin = (const Twin *)scalar_function(result);
    Call call;
    if (call_begin(&call, job, connection_scalar_scope(job, result), twin, arguments))
        twin->question->give(&call, result);
    call_end(&call);
}

/* Keeps what the rows' values borrow from the call, in place of what the last call left. */
static void rows_hold(Rows *rows, const Call *call) {
    shared_drop(rows->codec);
    rows->codec = call ? shared_hold(call->map.codec) : NULL;
    for (int i = 0; i < MAX_LISTS; i++) {
        shared_drop(rows->lists[i]);
        rows->lists[i] = call ? shared_hold(call->lists[i]) : NULL;
    }
}

/* Lists the rows, and returns how many. If there is an `array`, it also writes them to that. */
static size_t rows_call(Job *job, Rows *rows, Scope *scope, sqlite3_value **arguments,
                        Array *array) {
    const Question *question = rows->twin->question;
    size_t count = 0;
    Call call;
    if (call_begin(&call, job, scope, rows->twin, arguments) &&
        (!array || array_open(array, &call))) {
        count = question->list(&call, rows);
        rows_hold(rows, &call);
        if (array && job_ok(job)) question->array->write(array, rows, count);
        rows->rows_read = map_rows_read(&call.map);
    }
    call_end(&call);
    return count;
}

void rows_run(Job *job, void *state, TableCall *table) {
    Rows *rows = state;
    rows->twin = (const Twin *)table->function;
    rows->wants_costly = table->wants_costly;
    table->end = rows_call(job, rows, &rows->scope, table->arguments, NULL);
}

void rows_repeat(Job *job, void *state) {
    (void)job;
    ((Rows *)state)->rows_read = 0;
}

static void rows_clear(void *state) {
    Rows *rows = state;
    if (rows->twin && rows->twin->question->clear) rows->twin->question->clear(state);
    rows_hold(rows, NULL);
    scope_end(&rows->scope);
}

static void twin_give_array(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const Twin *twin = (const Twin *)scalar_function(result);
    AUTO_FREE Rows *rows = mem_zeroed(job, 1, twin->question->rows_size);
    if (!rows) return;
    rows->twin = twin;
    Array array = {.job = job};
    rows_call(job, rows, connection_scalar_scope(job, result), arguments, &array);
    array_give(&array, result);
    rows_clear(rows);
}

static void twin_write_usage(Twin *twin) {
    const PlaceSyntax *place = &place_syntaxes[twin->kind];
    TEXT_APPEND(twin->usage, "%s", place->source);
    for (int i = 0; i < MAX_PARAMETERS && twin->question->parameters[i]; i++) {
        const char *name = twin->question->parameters[i];
        bool is_end = strcmp(name, i ? "goal" : "start") == 0;
        TEXT_APPEND(twin->usage, ", %s", is_end ? place->ends[i] : name);
        twin->required += is_end ? (int)twin->kind : 1;
        twin->end_count += is_end;
    }
    TEXT_APPEND(twin->usage, " [, options]");
}

static void twin_write_columns(Twin *twin) {
    static const char *const one_column[2 * MAX_AXES] = {""};
    bool on_graph = twin->kind == KIND_GRAPH;
    const char *place_type = on_graph ? "" : "INTEGER";
    int column = 0;
    for (size_t i = 0; i < twin->question->output_count; i++) {
        const Output *output = &twin->question->outputs[i];
        if (!output->name || output->flags & (on_graph ? OUTPUT_ON_GRIDS : OUTPUT_ON_GRAPHS))
            continue;
        const char *const *endings = output->type ? one_column : place_syntaxes[twin->kind].columns;
        for (int n = 0; n < 2 * MAX_AXES; n++) {
            if (!endings[n]) continue;
            TEXT_APPEND(twin->columns, "%s%s%s %s%s", column ? ", " : "", output->name, endings[n],
                        output->type ? output->type : place_type,
                        n >= MAX_AXES || output->flags & OUTPUT_HIDDEN ? " HIDDEN" : "");
            assert(column < MAX_COLUMNS && strlen(twin->columns) + 1 < sizeof twin->columns);
            if (output->flags & OUTPUT_KEY) twin->table.key_columns[n % MAX_AXES] |= 1U << column;
            if (output->flags & OUTPUT_COSTLY) twin->table.costly_columns |= 1U << column;
            twin->parts[column++] = (Part){(uint8_t)i, (uint8_t)(n % MAX_AXES)};
        }
    }
}

static void twin_register(Host *host, const Question *question, Kind kind, bool is_array) {
    Connection *connection = host->product;
    assert(connection->twin_count < COUNT_OF(connection->twins));
    Twin *twin = &connection->twins[connection->twin_count++];
    Uses use = question->use | (is_array ? USE_ARRAY : 0);
    *twin = (Twin){.question = question,
                   .kind = kind,
                   .use = kind == KIND_GRAPH ? ON_GRAPHS(use) : use,
                   .name = twin->own_name,
                   .required = 1};
    TEXT_APPEND(twin->own_name, "%s%s%s", place_syntaxes[kind].prefix, question->name,
                is_array ? "_array" : "");
    twin_write_usage(twin);
    twin->table = (TableFunction){.name = twin->name,
                                  .usage = twin->usage,
                                  .required = twin->required,
                                  .optional = 1,
                                  .columns = twin->columns,
                                  .borrows_first = true,
                                  .text_keys = kind == KIND_GRAPH,
                                  .state_size = question->rows_size,
                                  .run = question->run ? question->run : rows_run,
                                  .repeat = rows_repeat,
                                  .column = question->column,
                                  .identity = question->identity,
                                  .clear = rows_clear};
    twin_write_columns(twin);
    if (is_array || question->give) {
        twin->scalar =
            (ScalarFunction){twin->name, twin->required, 1, question->gives_json ? GIVES_JSON : 0,
                             is_array ? twin_give_array : twin_give};
        scalar_register(host, &twin->scalar);
    } else {
        table_register(host, &twin->table);
    }
}

void questions_register(Host *host) {
    static const Kind kinds[] = {KIND_PLANE, KIND_FLOORS, KIND_GRAPH};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        bool on_graph = kinds[k] == KIND_GRAPH;
        for (size_t i = 0; i < COUNT_OF(questions); i++) {
            const Question *question = questions[i];
            if (on_graph ? question->grids_only : question->graphs_only) continue;
            twin_register(host, question, kinds[k], false);
            if (question->array && (!on_graph || question->array->own_shape))
                twin_register(host, question, kinds[k], true);
        }
    }
}
