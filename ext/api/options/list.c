/* astar_options: the rows that parse the options, as a table. */
#include "api/connection.h"
#include "api/functions.h"

enum { LIST_NAME, LIST_APPLIES_TO, LIST_DEFAULT, LIST_HELP };

static void option_list_run(Job *job, void *state, TableCall *table) {
    *(const Connection **)state = connection_of(job);
    table->end = options_table.count;
}

static void option_list_functions(sqlite3_str *out, const Connection *connection, Uses uses) {
    static const struct {
        Uses use;
        const char *names;
    } others[] = {{USE_SEARCH, "astar_search"},
                  {USE_TRACK, "astar_track"},
                  {USE_INDEX, "astar_index"},
                  {USE_CELLS, "astar_cells, astar3d_cells"},
                  {ON_GRAPHS(USE_EDGES), "astar_graph_edges"},
                  {USE_AGGREGATE, "astar_array, astar3d_array"}};
    for (size_t i = 0; i < connection->twin_count; i++) {
        const Twin *twin = &connection->twins[i];
        if (uses & twin->use) sql_append_item(out, ", ", "%s", twin->name);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (uses & others[i].use) sql_append_item(out, ", ", "%s", others[i].names);
    }
}

static void option_list_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Option *option = &options_table.options[row];
    if (column == LIST_DEFAULT && !option->usual) return;
    sqlite3_str *text = sqlite3_str_new(NULL);
    if (column == LIST_APPLIES_TO)
        option_list_functions(text, *(const Connection **)state, option->uses);
    else if (column == LIST_HELP)
        sqlite3_str_appendf(text, "%s. Give %s.", option->help, option->expects);
    else
        sqlite3_str_appendall(text, column == LIST_NAME ? option->name : option->usual);
    sql_result_built(result, text);
    if (column == LIST_DEFAULT) json_mark_result(result);
}

const TableFunction options_function = {
    .name = "astar_options",
    .usage = "",
    .columns = "name TEXT, applies_to TEXT, default_value TEXT, help TEXT",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .state_size = sizeof(const Connection *),
    .run = option_list_run,
    .column = option_list_column,
};
