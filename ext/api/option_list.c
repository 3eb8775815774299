/* astar_options: the rows that parse the options, as a table. */
#include "api/functions.h"
#include "api/options.h"

enum { LIST_NAME, LIST_APPLIES_TO, LIST_DEFAULT, LIST_HELP };

static void option_list_run(Job *job, void *state, TableCall *table) {
    (void)job, (void)state;
    table->end = options_table().count;
}

static void option_list_functions(sqlite3_str *out, unsigned uses) {
    static const struct {
        unsigned use;
        const char *names;
    } kinds[] = {{USE_PATH, "astar, astar_cost, astar_stats, astar_trace, astar_nearest"},
                 {USE_DRAW, "astar_draw"},
                 {USE_FLOOD, "astar_range, astar_field, astar_matrix"},
                 {USE_REGIONS, "astar_regions"},
                 {USE_CHECK, "astar_check"},
                 {USE_GRAPH, "astar_graph"},
                 {USE_SEARCH, "astar_search"},
                 {USE_TRACK, "astar_track"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (uses & kinds[i].use)
            sqlite3_str_appendf(out, "%s%s", sqlite3_str_length(out) ? ", " : "", kinds[i].names);
    }
}

static void option_list_column(void *state, size_t row, int column, sqlite3_context *result) {
    (void)state;
    const Option *option = &options_table().options[row];
    if (column == LIST_NAME || column == LIST_DEFAULT) {
        sqlite3_result_text(result, column == LIST_NAME ? option->name : option->usual, -1,
                            SQLITE_STATIC);
        return;
    }
    sqlite3_str *builder = sqlite3_str_new(NULL);
    if (column == LIST_APPLIES_TO)
        option_list_functions(builder, option->uses);
    else
        sqlite3_str_appendf(builder, "%s. Give %s.", option->help, option->expects);
    char *text = sqlite3_str_finish(builder);
    if (text)
        sqlite3_result_text(result, text, -1, sqlite3_free);
    else
        sqlite3_result_error_nomem(result);
}

static void option_list_clear(void *state) {
    (void)state;
}

const TableFunction options_function = {
    .name = "astar_options",
    .usage = "",
    .columns = "name TEXT, applies_to TEXT, default_value TEXT, help TEXT",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .run = option_list_run,
    .column = option_list_column,
    .clear = option_list_clear,
};
