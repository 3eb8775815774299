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

static bool source_has_pair(const Source *source, const char *first, const char *second) {
    return source_column(source, first) && source_column(source, second);
}

/* A table holds edges if "columns" names their ends, or else if it has the columns source and
 * target, and no coordinates. Options that do not parse are left for the caller to report. */
static bool upkeep_finds_edges(const Upkeep *upkeep) {
    Job *job = upkeep->job;
    Value text;
    Options *options = value_peek(job, upkeep->arguments[1], &text)
                           ? options_parse(job, &text, KIND_GRAPH, USE_INDEX)
                           : NULL;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    const char *const *names = options ? options->reading.names : (const char *[ROLES]){0};
    bool edges = names[ROLE_SOURCE] || names[ROLE_TARGET];
    bool cells = names[ROLE_X] || names[ROLE_Y] || names[ROLE_ROW] || names[ROLE_COL] ||
                 (options && options->reading.blocks);
    shared_drop(options);
    if (edges || cells || !job_ok(job)) return edges;
    Source *source = source_find(job, &upkeep->store->catalog, upkeep->table);
    edges = source && source_has_pair(source, "source", "target") &&
            !source_has_pair(source, "x", "y") && !source_has_pair(source, "row", "col") &&
            !source_has_pair(source, "row", "column");
    shared_drop(source);
    return edges;
}

static Options *upkeep_options(const Upkeep *upkeep, Uses use) {
    Job *job = upkeep->job;
    const char *function = upkeep->savepoint.function;
    if (upkeep_finds_edges(upkeep))
        return connection_options(job, upkeep->arguments[1], KIND_GRAPH, ON_GRAPHS(use), function);
    return job_ok(job) ? connection_upkeep_options(job, upkeep->arguments[1], use, function) : NULL;
}

static bool upkeep_track(Upkeep *upkeep) {
    Job *job = upkeep->job;
    Options *options = upkeep_options(upkeep, USE_TRACK);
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
                       .use = kind == KIND_GRAPH ? ON_GRAPHS(USE_INDEX) : USE_INDEX,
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
    Options *options = upkeep_options(upkeep, USE_INDEX);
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
