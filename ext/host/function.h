/* The life of a call, and the base of every scalar and aggregate function. */
#ifndef HOST_FUNCTION_H
#define HOST_FUNCTION_H

#include "host/host.h"

/* Every host_begin, failed or not, is followed by host_end. That returns the job's result code,
 * and leaves job->message ready for the user, for the caller to sqlite3_free. */
bool host_begin(Host *host, Job *job);
int host_end(Job *job);

enum { MAX_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    int required, optional; /* numbers of arguments */
    int flags;              /* such as SQLITE_DIRECTONLY */
    /* An optional argument that was left out is a NULL pointer. Errors go to the job. */
    void (*run)(Job *job, sqlite3_context *result, sqlite3_value **arguments);
} ScalarFunction;

/* An error goes to host->load_code. With a `final` it is an aggregate, and `run` is called for each
 * row. */
void function_register(Host *host, const ScalarFunction *function,
                       void (*final)(sqlite3_context *));
#define scalar_register(host, function) function_register(host, function, NULL)

/* Inside `run`: the function that was called. */
static inline const ScalarFunction *scalar_function(sqlite3_context *result) {
    return ((const Registration *)sqlite3_user_data(result))->function;
}

/* Ends the job, as host_end does, and makes its error, if any, the function's result. */
void scalar_end(Job *job, sqlite3_context *result);

#endif
