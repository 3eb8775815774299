/* astar_options: the rows that parse the options, as a table. */
#include "api/connection.h"
#include "api/functions.h"

enum { LIST_NAME, LIST_APPLIES_TO, LIST_DEFAULT, LIST_HELP };

static void option_list_run(Job *job, void *state, TableCall *table) {
    *(const Twin **)state = connection_of(job)->twins;
    table->end = options_table().count;
}

static void option_list_function(sqlite3_str *out, bool applies, const char *name) {
    if (applies) sqlite3_str_appendf(out, "%s%s", sqlite3_str_length(out) ? ", " : "", name);
}

static void option_list_functions(sqlite3_str *out, const Twin *twins, Uses uses) {
    for (const Twin *twin = twins; twin; twin = twin->next)
        option_list_function(out, uses & twin->use, twin->name);
    option_list_function(out, uses & USE_SEARCH, "astar_search");
    option_list_function(out, uses & USE_TRACK, "astar_track");
    option_list_function(out, uses & USE_INDEX, "astar_index");
    option_list_function(out, uses & USE_CELLS, "astar_cells, astar3d_cells");
    option_list_function(out, uses & ON_GRAPHS(USE_EDGES), "astar_graph_edges");
    option_list_function(out, uses & USE_AGGREGATE, "astar_array, astar3d_array");
}

static void option_list_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Option *option = &options_table().options[row];
    if (column == LIST_NAME || column == LIST_DEFAULT) {
        sqlite3_result_text(result, column == LIST_NAME ? option->name : option->usual, -1,
                            SQLITE_STATIC);
        if (column == LIST_DEFAULT && option->usual) json_mark_result(result);
        return;
    }
    sqlite3_str *builder = sqlite3_str_new(NULL);
    if (column == LIST_APPLIES_TO)
        option_list_functions(builder, *(const Twin **)state, option->uses);
    else
        sqlite3_str_appendf(builder, "%s. Give %s.", option->help, option->expects);
    if (sqlite3_str_errcode(builder) == SQLITE_OK)
        sqlite3_result_text(result, sqlite3_str_value(builder), sqlite3_str_length(builder),
                            SQLITE_TRANSIENT);
    else
        sqlite3_result_error_nomem(result);
    sqlite3_free(sqlite3_str_finish(builder));
}

static void option_list_clear(void *state) {
    (void)state;
}

const TableFunction options_function = {
    .name = "astar_options",
    .usage = "",
    .columns = "name TEXT, applies_to TEXT, default_value TEXT, help TEXT",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .state_size = sizeof(const Twin *),
    .run = option_list_run,
    .column = option_list_column,
    .clear = option_list_clear,
};
