/* astar_index and astar_unindex. Each gives 1 if it changed the database, and 0 if it had no need.
 */
#include "api/call.h"
#include "api/functions.h"
#include "store/stored/indexing.h"
#include "store/tracking/uninstall.h"

static const char index_name[] = "astar_index";

/* The map and its landmarks are opened as for any question. */
static void index_map(Indexing *indexing, Kind kind, sqlite3_value **arguments) {
    static const Question question = {.use = USE_INDEX};
    const Twin twin = {.question = &question,
                       .kind = kind,
                       .use = USE_INDEX,
                       .name = index_name,
                       .source = "the table",
                       .required = 1};
    Call call;
    if (call_begin(&call, indexing->job, &indexing->scope, &twin, arguments))
        indexing_write(indexing, &call.map, call.planner.landmarks);
    call_end(&call);
}

static void index_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Store *store = &connection_of(job)->store;
    Options *options = connection_upkeep_options(job, arguments[1], USE_INDEX, index_name);
    const char *table = options ? argument_name(job, arguments[0], "the table") : NULL;
    if (table && options->reading.kind == KIND_PLANE &&
        indexing_finds_floors(job, store, table, &options->reading)) {
        shared_drop(options);
        options = connection_options(job, arguments[1], KIND_FLOORS, USE_INDEX, index_name);
    }
    if (options && job_ok(job)) {
        Indexing indexing;
        if (indexing_begin(&indexing, job, store, table, &options->reading))
            index_map(&indexing, options->reading.kind, arguments);
        sqlite3_result_int(result, indexing_end(&indexing));
    }
    shared_drop(options);
}

static void unindex_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const char *table = argument_name(job, arguments[0], "the table");
    if (table)
        sqlite3_result_int(result,
                           uninstall(job, &connection_of(job)->store, table, UNINSTALL_INDEX));
}

/* They change the schema, which a database's views and triggers must not be able to. */
const ScalarFunction index_function = {index_name, 1, 1, SQLITE_DIRECTONLY, index_run};
const ScalarFunction unindex_function = {"astar_unindex", 1, 0, SQLITE_DIRECTONLY, unindex_run};
