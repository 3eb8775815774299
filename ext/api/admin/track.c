/* astar_track and astar_untrack. Each gives 1 if it changed the schema, and 0 if it had no need. */
#include "api/call.h"
#include "api/functions.h"
#include "store/tracking/install.h"
#include "store/tracking/uninstall.h"

static void track_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Options *options = connection_upkeep_options(job, arguments[1], USE_TRACK, "astar_track");
    const char *table = options ? argument_name(job, arguments[0], "the table") : NULL;
    if (table)
        sqlite3_result_int(result,
                           tracking_add(job, &connection_of(job)->store, table, &options->reading));
    shared_drop(options);
}

static void untrack_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const char *table = argument_name(job, arguments[0], "the table");
    if (table)
        sqlite3_result_int(result,
                           uninstall(job, &connection_of(job)->store, table, UNINSTALL_TRACKING));
}

/* They change the schema, which a database's views and triggers must not be able to. */
const ScalarFunction track_function = {"astar_track", 1, 1, SQLITE_DIRECTONLY, track_run};
const ScalarFunction untrack_function = {"astar_untrack", 1, 0, SQLITE_DIRECTONLY, untrack_run};
