/* astar_track, astar_index and their opposites. Each gives 1 if it had something to do, or 0. */
#include "api/call.h"
#include "api/functions.h"
#include "store/stored/map.h"

static bool source_has_pair(const Source *source, const char *first, const char *second) {
    return source_column(source, first) && source_column(source, second);
}

/* A table holds edges if "columns" names their ends, or else if it has the columns source and
 * target, and no coordinates. Options that do not parse are left for the caller to report. */
static bool upkeep_finds_edges(const Upkeep *upkeep, sqlite3_value *given) {
    Job *job = upkeep->job;
    Value text = value_stored(job, given);
    AUTO_DROP Options *options =
        job_ok(job) ? options_parse(job, &text, KIND_GRAPH, USE_INDEX) : NULL;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    if (!job_ok(job)) return false;
    if (options) {
        const char *const *names = options->reading.names;
        if (names[ROLE_SOURCE] || names[ROLE_TARGET]) return true;
        if (names[ROLE_X] || names[ROLE_Y] || names[ROLE_ROW] || names[ROLE_COL] ||
            options->reading.blocks)
            return false;
    }
    AUTO_DROP Source *source = source_find(job, &store_of(upkeep->job)->catalog, upkeep->table);
    return source && source_has_pair(source, "source", "target") &&
           !source_has_pair(source, "x", "y") && !source_has_pair(source, "row", "col") &&
           !source_has_pair(source, "row", "column");
}

/* The options, parsed for the kind of map that the table holds. Held, or NULL. */
static Options *upkeep_options(const Upkeep *upkeep, sqlite3_value *given, Uses use) {
    Job *job = upkeep->job;
    if (upkeep_finds_edges(upkeep, given))
        return connection_options(job, given, KIND_GRAPH, ON_GRAPHS(use), upkeep->function);
    if (!job_ok(job)) return NULL;
    AUTO_DROP Options *floors = connection_options(job, given, KIND_FLOORS, use, upkeep->function);
    if (!floors || read_options_have_floors(&floors->reading) ||
        rules_leave_floor(&floors->query.rules))
        return shared_hold(floors);
    AUTO_DROP Options *plane = connection_options(job, given, KIND_PLANE, use, upkeep->function);
    bool has_floors = plane && use == USE_INDEX && indexing_finds_floors(upkeep, &plane->reading);
    return job_ok(job) ? shared_hold(has_floors ? floors : plane) : NULL;
}

/* The map and its landmarks are opened as for any question. */
static void upkeep_index(Upkeep *upkeep, const ReadOptions *reading, sqlite3_value **arguments) {
    static const Question question = {.use = USE_INDEX};
    const Twin twin = {.question = &question,
                       .kind = reading->kind,
                       .use = reading->kind == KIND_GRAPH ? ON_GRAPHS(USE_INDEX) : USE_INDEX,
                       .name = upkeep->function,
                       .required = 1};
    AUTO_DROP StoredMap *stored = indexing_prepare(upkeep, reading);
    if (!stored) return;
    ON_EXIT(scope_end) Scope scope = {.indexing = true};
    Call call;
    if (call_begin(&call, upkeep->job, &scope, &twin, arguments))
        indexing_write(upkeep, stored, &call.map, call.planner.landmarks);
    call_end(&call);
}

static void upkeep_change(Upkeep *upkeep, const ScalarFunction *function,
                          sqlite3_value **arguments) {
    if (function == &untrack_function || function == &unindex_function) {
        upkeep_uninstall(upkeep, function == &untrack_function ? UNINSTALL_ALL : UNINSTALL_INDEX);
        return;
    }
    Uses use = function == &index_function ? USE_INDEX : USE_TRACK;
    AUTO_DROP Options *options = upkeep_options(upkeep, arguments[1], use);
    if (options && use == USE_INDEX) upkeep_index(upkeep, &options->reading, arguments);
    if (options && use == USE_TRACK) shared_drop(upkeep_install(upkeep, &options->reading));
}

static void upkeep_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const ScalarFunction *function = scalar_function(result);
    Upkeep upkeep = {job, function->name, .table = argument_name(job, arguments[0], "the table")};
    if (!upkeep.table) return;
    if (upkeep_begin(&upkeep)) upkeep_change(&upkeep, function, arguments);
    upkeep_end(&upkeep);
    sqlite3_result_int(result, upkeep.changed);
}

/* They change the schema, which a database's views and triggers must not be able to. */
const ScalarFunction track_function = {"astar_track", 1, 1, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction untrack_function = {"astar_untrack", 1, 0, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction index_function = {"astar_index", 1, 1, SQLITE_DIRECTONLY, upkeep_run};
const ScalarFunction unindex_function = {"astar_unindex", 1, 0, SQLITE_DIRECTONLY, upkeep_run};
