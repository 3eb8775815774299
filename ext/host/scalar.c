#include "host/scalar.h"

#include <assert.h>

typedef struct {
    Host *host;
    const ScalarFunction *function;
} ScalarBinding;

const ScalarFunction *scalar_function(sqlite3_context *result) {
    return ((const ScalarBinding *)sqlite3_user_data(result))->function;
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
    const ScalarBinding *binding = sqlite3_user_data(result);
    sqlite3_value *arguments[MAX_ARGUMENTS] = {0};
    assert(count <= MAX_ARGUMENTS);
    for (int i = 0; i < count; i++)
        arguments[i] = given[i];
    Job job;
    if (host_begin(binding->host, &job)) binding->function->run(&job, result, arguments);
    scalar_end(&job, result);
}

static void scalar_unbind(void *binding) {
    host_drop(((ScalarBinding *)binding)->host);
    sqlite3_free(binding);
}

static void aggregate_finish(sqlite3_context *result) {
    const ScalarBinding *binding = sqlite3_user_data(result);
    Job job;
    host_begin(binding->host, &job);
    ((const AggregateFunction *)binding->function)->finish(&job, result);
    scalar_end(&job, result);
}

static int function_register(Host *host, const ScalarFunction *function, bool aggregate) {
    host_note_function(host, function->name);
    int code = SQLITE_OK;
    for (int extra = 0; extra <= function->optional && code == SQLITE_OK; extra++) {
        ScalarBinding *binding = sqlite3_malloc(sizeof *binding);
        if (!binding) return SQLITE_NOMEM;
        *binding = (ScalarBinding){host, function};
        host->holders++;
        code = sqlite3_create_function_v2(
            host->db, function->name, function->required + extra, SQLITE_UTF8 | function->flags,
            binding, aggregate ? NULL : scalar_call, aggregate ? scalar_call : NULL,
            aggregate ? aggregate_finish : NULL, scalar_unbind);
    }
    return code;
}

int scalar_register(Host *host, const ScalarFunction *function) {
    return function_register(host, function, false);
}

int aggregate_function_register(Host *host, const AggregateFunction *function) {
    return function_register(host, &function->step, true);
}
