/* astar_track, astar_index and their opposites. Each gives 1 if it had something to do, or else 0.
 */
#include "api/call.h"
#include "api/functions.h"
#include "store/stored/indexing.h"
#include "store/tracking/install.h"
#include "store/tracking/uninstall.h"

/* One call, inside its savepoint. */
typedef struct {
    Job *job;
    Store *store;
    Savepoint savepoint;
    const char *table;
    sqlite3_value **arguments;
} Upkeep;

static bool upkeep_track(Upkeep *upkeep) {
    Job *job = upkeep->job;
    Options *options =
        connection_upkeep_options(job, upkeep->arguments[1], USE_TRACK, track_function.name);
    bool changed = options && tracking_install(job, &upkeep->savepoint, upkeep->store,
                                               upkeep->table, &options->reading);
    shared_drop(options);
    return changed;
}

/* The map and its landmarks are opened as for any question. */
static void index_map(Indexing *indexing, Kind kind, sqlite3_value **arguments) {
    static const Question question = {.use = USE_INDEX};
    const Twin twin = {.question = &question,
                       .kind = kind,
                       .use = USE_INDEX,
                       .name = index_function.name,
                       .source = "the table",
                       .required = 1};
    Call call;
    if (call_begin(&call, indexing->job, &indexing->scope, &twin, arguments))
        indexing_write(indexing, &call.map, call.planner.landmarks);
    call_end(&call);
}

static bool upkeep_index(Upkeep *upkeep) {
    Job *job = upkeep->job;
    sqlite3_value *given = upkeep->arguments[1];
    Options *options = connection_upkeep_options(job, given, USE_INDEX, index_function.name);
    if (options && options->reading.kind == KIND_PLANE &&
        indexing_finds_floors(job, upkeep->store, upkeep->table, &options->reading)) {
        shared_drop(options);
        options = connection_options(job, given, KIND_FLOORS, USE_INDEX, index_function.name);
    }
    bool changed = false;
    if (options && job_ok(job)) {
        Indexing indexing;
        if (indexing_begin(&indexing, job, &upkeep->savepoint, upkeep->store, upkeep->table,
                           &options->reading))
            index_map(&indexing, options->reading.kind, upkeep->arguments);
        changed = indexing_end(&indexing);
    }
    shared_drop(options);
    return changed;
}

static void upkeep_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const ScalarFunction *function = scalar_function(result);
    Upkeep upkeep = {.job = job,
                     .store = &connection_of(job)->store,
                     .table = argument_name(job, arguments[0], "the table"),
                     .arguments = arguments};
    if (!upkeep.table) return;
    bool changed = savepoint_open(job, &upkeep.savepoint, function->name, upkeep.table);
    if (changed && function == &track_function)
        changed = upkeep_track(&upkeep);
    else if (changed && function == &index_function)
        changed = upkeep_index(&upkeep);
    else if (changed)
        changed = uninstall(job, &upkeep.savepoint, upkeep.store, upkeep.table,
                            function == &untrack_function ? UNINSTALL_ALL : UNINSTALL_INDEX);
    savepoint_close(job, &upkeep.savepoint, changed);
    sqlite3_result_int(result, changed);
}

/* They change the schema, which a database's views and triggers must not be able to. */
const ScalarFunction track_function = {"astar_track", 1, 1, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction untrack_function = {"astar_untrack", 1, 0, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction index_function = {"astar_index", 1, 1, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction unindex_function = {"astar_unindex", 1, 0, SQLITE_DIRECTONLY, upkeep_run};
