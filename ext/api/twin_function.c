/* Makes a twin's name, usage and columns from its question and its kind of place, and runs it. */
#include "api/question.h"

#include "api/questions/place_rows.h"

#include <assert.h>
#include <string.h>

typedef struct {
    const char *prefix, *source;
    const char *ends[2];
    const char *type;
    const char *columns[MAX_AXES], *hidden_twins[MAX_AXES];
} PlaceSyntax;

static const PlaceSyntax place_syntaxes[] = {
    [KIND_PLANE] = {"astar", "source", {"x0, y0", "x1, y1"}, "INTEGER", {"x", "y"}, {"col", "row"}},
    [KIND_FLOORS] = {"astar3d",
                     "source",
                     {"x0, y0, z0", "x1, y1, z1"},
                     "INTEGER",
                     {"x", "y", "z"},
                     {"col", "row"}},
    [KIND_GRAPH] = {"astar_graph", "edges", {"start", "goal"}, "", {"node"}, {NULL}},
};

static void twin_give(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const Twin *twin = (const Twin *)scalar_function(result);
    Call call;
    if (call_begin(&call, job, connection_scalar_scope(job, result), twin, arguments))
        twin->question->give(&call, result);
    call_end(&call);
}

static bool twin_has_null_list(const Call *call) {
    for (int i = 0; i < call->twin->question->array->list_count; i++) {
        if (sqlite3_value_type(call->arguments[i]) == SQLITE_NULL) return true;
    }
    return false;
}

/* The array is allocated first, so that one which is too large is refused before the search. */
static void twin_write_array(Call *call, Rows *rows, sqlite3_context *result) {
    const Twin *twin = call->twin;
    const ArrayForm *form = twin->question->array;
    Array array;
    Box box;
    if (array_begin(&array, call->job, form, call->options) && array_select(&array, twin) &&
        !twin_has_null_list(call) &&
        (form->own_shape || (map_array_box(call->job, &call->map, &box) &&
                             array_allocate(&array, box, (int)twin->kind, ARRAY_REMEDY)))) {
        size_t count = twin->question->list(call, rows);
        if (job_ok(call->job)) form->write(&array, rows, count);
    }
    array_give(&array, result);
}

/* Lists the rows, or if there is an `array` to give them to, writes them as that. */
static size_t rows_call(Job *job, Rows *rows, Scope *scope, sqlite3_value **arguments,
                        sqlite3_context *array) {
    Catalog *catalog = &connection_of(job)->store.catalog;
    SideTables *outer = catalog->fetched;
    catalog->fetched = rows->twin->question->of_places ? &rows->fetched : NULL;
    size_t count = 0;
    Call call;
    if (call_begin(&call, job, scope, rows->twin, arguments)) {
        shared_drop(rows->codec);
        rows->codec = shared_hold(call.map.codec);
        if (array)
            twin_write_array(&call, rows, array);
        else
            count = rows->twin->question->list(&call, rows);
        rows->rows_read = map_rows_read(&call.map);
    }
    call_end(&call);
    catalog->fetched = outer;
    if (rows->fetched.items) side_tables_free(&rows->fetched);
    return count;
}

size_t rows_list(Job *job, Rows *rows, sqlite3_value **arguments) {
    return rows_call(job, rows, &rows->scope, arguments, NULL);
}

static void twin_run(Job *job, void *state, TableCall *table) {
    Rows *rows = state;
    rows->twin = (const Twin *)table->function;
    rows->wants_costly = table->wants_costly;
    if (rows->twin->question->of_places)
        place_rows_run(job, state, table);
    else
        table->end = rows_list(job, rows, table->arguments);
}

static void twin_repeat(Job *job, void *state) {
    (void)job;
    ((Rows *)state)->rows_read = 0;
}

static void twin_clear(void *state) {
    Rows *rows = state;
    if (rows->twin->question->clear) rows->twin->question->clear(state);
    shared_drop(rows->codec);
    scope_end(&rows->scope);
}

static void twin_give_array(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const Twin *twin = (const Twin *)scalar_function(result);
    Rows *rows = mem_zeroed(job, 1, twin->question->rows_size);
    if (!rows) return;
    rows->twin = twin;
    rows_call(job, rows, connection_scalar_scope(job, result), arguments, result);
    twin_clear(rows);
    mem_free(rows);
}

static void twin_write_usage(Twin *twin, sqlite3_str *text) {
    const PlaceSyntax *place = &place_syntaxes[twin->kind];
    sqlite3_str_appendall(text, place->source);
    twin->required = 1;
    for (int i = 0; i < MAX_PARAMETERS && twin->question->parameters[i]; i++) {
        const char *name = twin->question->parameters[i];
        bool is_end = strcmp(name, i ? "goal" : "start") == 0;
        sqlite3_str_appendf(text, ", %s", is_end ? place->ends[i] : name);
        twin->required += is_end ? (int)twin->kind : 1;
        twin->end_count += is_end;
    }
    sqlite3_str_appendall(text, " [, options]");
}

static void twin_write_columns(Twin *twin, sqlite3_str *text) {
    const PlaceSyntax *place = &place_syntaxes[twin->kind];
    unsigned elsewhere = twin->kind == KIND_GRAPH ? OUTPUT_ON_GRIDS : OUTPUT_ON_GRAPHS;
    int column = 0;
    for (size_t i = 0; i < twin->question->output_count; i++) {
        const Output *output = &twin->question->outputs[i];
        int count = !output->name || output->flags & elsewhere ? 0
                    : output->type                             ? 1
                                                               : 2 * MAX_AXES;
        for (int n = 0; n < count; n++) {
            int axis = n % MAX_AXES;
            bool hidden = n >= MAX_AXES;
            const char *end =
                output->type ? "" : (hidden ? place->hidden_twins : place->columns)[axis];
            if (!end) continue;
            assert(column < MAX_COLUMNS);
            sqlite3_str_appendf(text, "%s%s%s %s%s", column ? ", " : "", output->name, end,
                                output->type ? output->type : place->type,
                                hidden || output->flags & OUTPUT_HIDDEN ? " HIDDEN" : "");
            if (output->flags & OUTPUT_KEY) twin->table.key_columns[axis] |= 1U << column;
            if (output->flags & OUTPUT_COSTLY) twin->table.costly_columns |= 1U << column;
            twin->parts[column++] = (Part){(uint8_t)i, (uint8_t)axis};
        }
    }
}

/* The name, the usage and the columns, each with its NUL. */
static void twin_write(Twin *twin, sqlite3_str *text) {
    sqlite3_str_appendf(text, "%s%s%s", place_syntaxes[twin->kind].prefix, twin->question->name,
                        twin->is_array ? "_array" : "");
    sqlite3_str_appendchar(text, 1, '\0');
    twin_write_usage(twin, text);
    sqlite3_str_appendchar(text, 1, '\0');
    twin_write_columns(twin, text);
    sqlite3_str_appendchar(text, 1, '\0');
}

static void twin_define(Twin *twin) {
    const Question *question = twin->question;
    const char *usage = twin->name + strlen(twin->name) + 1;
    twin->columns = usage + strlen(usage) + 1;
    if (twin_is_scalar(twin)) {
        twin->scalar =
            (ScalarFunction){twin->name, twin->required, 1, question->gives_json ? GIVES_JSON : 0,
                             twin->is_array ? twin_give_array : twin_give};
        return;
    }
    TableFunction *table = &twin->table;
    table->name = twin->name;
    table->usage = usage;
    table->columns = twin->columns;
    table->required = twin->required;
    table->optional = 1;
    table->borrows_first = true;
    table->text_keys = twin->kind == KIND_GRAPH;
    table->state_size = question->rows_size;
    table->run = twin_run;
    table->repeat = twin_repeat;
    table->column = question->column;
    table->identity = question->of_places ? place_rows_identity : NULL;
    table->clear = twin_clear;
}

Twin *twin_new(const Question *question, Kind kind, bool is_array) {
    Uses use = question->use | (is_array ? USE_ARRAY : 0);
    Twin model = {.question = question,
                  .kind = kind,
                  .use = kind == KIND_GRAPH ? ON_GRAPHS(use) : use,
                  .is_array = is_array,
                  .source = kind == KIND_GRAPH ? "the edges" : "the source"};
    sqlite3_str *builder = sqlite3_str_new(NULL);
    twin_write(&model, builder);
    size_t size = (size_t)sqlite3_str_length(builder);
    char *text = sqlite3_str_finish(builder);
    Twin *twin = text ? sqlite3_malloc64(sizeof *twin + size) : NULL;
    if (twin) {
        *twin = model;
        twin->name = memcpy(twin + 1, text, size);
        twin_define(twin);
    }
    sqlite3_free(text);
    return twin;
}
