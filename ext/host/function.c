/* Registering functions, and the life of a call. */
#include "host/sql.h"

enum { OLDEST_SQLITE = 3037000 };

int host_new(sqlite3 *db, const char *name, Host **host, char **error) {
    *host = NULL;
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *error = sqlite3_mprintf("%s needs SQLite 3.37 or later, and this is %s; upgrade SQLite",
                                 name, sqlite3_libversion());
        return SQLITE_ERROR;
    }
    *host = sqlite3_malloc(sizeof **host);
    if (!*host) return SQLITE_NOMEM;
    **host = (Host){.db = db, .name = name, .holders = 1, .memory.limit = (uint64_t)2 << 30};
    return SQLITE_OK;
}

void host_drop(void *object) {
    Host *host = object;
    if (!host || --host->holders > 0) return;
    if (host->product) host->free_product(host->product);
    sqlite3_free(host);
}

int host_loaded(Host *host) {
    int code = host->load_code;
    host_drop(host);
    return code;
}

Registration *host_register(Host *host, const char *name, const void *function) {
    assert(host->function_count < MAX_FUNCTIONS);
    host->registered[host->function_count] = (Registration){host, name, function};
    return &host->registered[host->function_count++];
}

void host_unregister(void *registration) {
    host_drop(((Registration *)registration)->host);
}

/* Only a running statement sees both sqlite3_interrupt and the progress handler, so a poll runs
 * one. Its columns are there to count as instructions, by which the handler is called. */
static bool host_poll(Job *job) {
    sqlite3_stmt *poll = kept_statement(job, &job->host->polls[job->level],
                                        "SELECT :kept, 1, 2, 3, 4, 5, 6, 7, 8, 9");
    sql_row(job, poll);
    sqlite3_reset(poll);
    return job_ok(job);
}

bool host_begin(Host *host, Job *job) {
    *job = (Job){.memory = &host->memory, .host = host, .poll = host_poll, .level = host->level++};
    host->depth++;
    if (host->memory.threaded)
        return job_fail(job, "a callback cannot make a call while another has threads running; "
                             "set PRAGMA threads = 0");
    if (host->depth <= DEEPEST_CALL) return true;
    return job_fail(job,
                    "calls are nested more than %d deep; check for a view or query that calls "
                    "the function on itself",
                    DEEPEST_CALL);
}

int host_end(Job *job) {
    Host *host = job->host;
    host->depth--;
    host->level = job->level;

    /* The error of a nested call has its prefix already. */
    size_t length = job->message ? strlen(host->name) : 0;
    if (length && (strncmp(job->message, host->name, length) != 0 || job->message[length] != ':')) {
        job->message = sqlite3_mprintf("%s: %z", host->name, job->message);
        if (!job->message) job->code = SQLITE_NOMEM;
    }
    return job->code == JOB_OVER_LIMIT ? SQLITE_ERROR : job->code;
}

void scalar_end(Job *job, sqlite3_context *result) {
    int code = host_end(job);
    if (code == SQLITE_OK) return;
    if (code == SQLITE_NOMEM) {
        sqlite3_result_error_nomem(result);
    } else {
        sqlite3_result_error(result, job->message ? job->message : sqlite3_errstr(code), -1);
        sqlite3_result_error_code(result, code);
    }
    sqlite3_free(job->message);
}

static void scalar_call(sqlite3_context *result, int count, sqlite3_value **given) {
    const Registration *called = sqlite3_user_data(result);
    sqlite3_value *arguments[MAX_ARGUMENTS] = {0};
    assert(count <= MAX_ARGUMENTS);
    for (int i = 0; i < count; i++)
        arguments[i] = given[i];
    Job job;
    if (host_begin(called->host, &job))
        ((const ScalarFunction *)called->function)->run(&job, result, arguments);
    scalar_end(&job, result);
}

void function_register(Host *host, const ScalarFunction *function,
                       void (*final)(sqlite3_context *)) {
    Registration *registration = host_register(host, function->name, function);
    for (int extra = 0; extra <= function->optional && host->load_code == SQLITE_OK; extra++) {
        host->holders++;
        host->load_code = sqlite3_create_function_v2(
            host->db, function->name, function->required + extra, SQLITE_UTF8 | function->flags,
            registration, final ? NULL : scalar_call, final ? scalar_call : NULL, final,
            host_unregister);
    }
}
