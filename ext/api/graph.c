/* astar_graph: the cheapest path over a table of directed edges. */
#include "api/call.h"
#include "api/functions.h"
#include "api/named_path.h"
#include "store/network.h"

#include <string.h>

enum { GRAPH_EDGES, GRAPH_START, GRAPH_GOAL, GRAPH_OPTIONS };

static bool graph_is_goal(void *world, State state) {
    return state == ((GraphWorld *)world)->goal;
}

/* A node comes back with the type that the table has it in, so that joins to the table work. */
static Value graph_name(void *world, State state, char digits[24]) {
    const Graph *graph = ((GraphWorld *)world)->graph;
    Value name = value_of_key(keys_get(&graph->names, state));
    if (!name.whole || !graph->as_text.items[state]) return name;
    sqlite3_snprintf(24, digits, "%lld", (long long)name.integer);
    return (Value){.type = SQLITE_TEXT, .bytes = digits, .size = strlen(digits)};
}

/* False, with no error, if it is NULL. */
static bool graph_read_end(Job *job, sqlite3_value *argument, const char *what, Value *name) {
    if (!value_peek(job, argument, name) || !job_ok(job) || value_is_blank(name)) return false;
    return network_name(name) ||
           job_fail(job, "the %s must be an integer or text, not %s", what, value_shown(name).text);
}

static bool graph_find_end(Job *job, const Graph *graph, const Value *name, const char *what,
                           const char *table, bool strict, State *node) {
    *node = keys_find(&graph->names, value_key(name));
    if (*node != KEY_NONE || !strict) return *node != KEY_NONE;
    return job_fail(job,
                    "the %s %s is not in %s; choose a node that has an edge, or pass "
                    "{\"strict\":false} to treat it as unreachable",
                    what, value_shown(name).text, table);
}

static void graph_route(Job *job, NamedPath *path, const Options *options, TableCall *table) {
    Value ends[2];
    bool has_start = graph_read_end(job, table->arguments[GRAPH_START], "start", &ends[0]);
    bool has_goal = graph_read_end(job, table->arguments[GRAPH_GOAL], "goal", &ends[1]);
    const char *edges = has_start && has_goal
                            ? argument_name(job, table->arguments[GRAPH_EDGES], "the edges")
                            : NULL;
    if (!edges || !scope_enter(job, &connection_of(job)->store, &path->scope)) return;

    Naming naming = {graph_is_goal, graph_name, graph_shortcut, options->stats, 0};
    Graph *graph = network_open(job, &path->scope, edges, &options->reading, options->nodes,
                                &naming.rows_read);
    GraphWorld world = {job, graph, 0};
    State start;
    bool strict = options->style.strict;
    if (graph && graph_find_end(job, graph, &ends[0], "start", edges, strict, &start) &&
        graph_find_end(job, graph, &ends[1], "goal", edges, strict, &world.goal)) {
        Search search = graph_search(&world, &options->style.method, options->nodes != NULL);
        named_path_find(path, &search, start, &naming, table);
    }
    shared_drop(graph);
}

static void graph_run(Job *job, void *state, TableCall *table) {
    Options *options =
        connection_options(job, table->arguments[GRAPH_OPTIONS], USE_GRAPH, "astar_graph");
    if (options) graph_route(job, state, options, table);
    shared_drop(options);
}

const TableFunction graph_function = {
    .name = "astar_graph",
    .usage = "edges, start, goal [, options]",
    .required = 3,
    .optional = 1,
    .columns = NAMED_PATH_COLUMNS("node"),
    .state_size = sizeof(NamedPath),
    .run = graph_run,
    .repeat = named_path_repeat,
    .column = named_path_column,
    .clear = named_path_clear,
};
