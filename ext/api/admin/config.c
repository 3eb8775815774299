/* astar_config and astar_version. */
#include "api/functions.h"
#include "search/sweep/sweep.h"

#define ASTAR_VERSION "0.1.0"

static void config_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Value name = value_stored(job, arguments[0]);
    Value value = value_numeric(job, arguments[1]);
    const char *setting = name.type == SQLITE_TEXT ? name.bytes : "";
    if (strcmp(setting, "vectors") == 0) {
        if (arguments[1])
            job_fail(job, "'vectors' is chosen on loading; set the environment variable "
                          "ASTAR_VECTORS before that");
        sqlite3_result_text(result, sweep_vectors(), -1, SQLITE_STATIC);
    } else if (strcmp(setting, "max_memory") != 0) {
        job_fail(job, "unknown setting %s; there are 'max_memory' and 'vectors'",
                 value_shown(&name).text);
    } else if (arguments[1] && (!value.is_integer || value.integer < 1)) {
        job_fail(job, "max_memory must be a whole number of bytes, at least 1, not %s",
                 value_shown(&value).text);
    } else {
        if (arguments[1]) job->memory->limit = (uint64_t)value.integer;
        mem_make_room(job->memory, 0);
        sqlite3_result_int64(result, (sqlite3_int64)job->memory->limit);
    }
}

static void version_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    (void)job, (void)arguments;
    sqlite3_result_text(result, ASTAR_VERSION, -1, SQLITE_STATIC);
}

/* A database's views and triggers must not be able to lift the connection's limits. */
const ScalarFunction config_function = {"astar_config", 1, 1, SQLITE_DIRECTONLY, config_run};

const ScalarFunction version_function = {"astar_version", 0, 0,
                                         SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, version_run};
