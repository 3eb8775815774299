#include "base/job.h"

#include <stdarg.h>

void job_record(Job *job, int code, const char *format, ...) {
    if (!job_ok(job)) return;
    job->code = code;
    if (!format || job->on_helper) return;
    va_list arguments;
    va_start(arguments, format);
    job->message = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!job->message) job->code = SQLITE_NOMEM;
}

void job_clear_error(Job *job) {
    if (job->message) sqlite3_free(job->message);
    job->message = NULL;
    job->code = SQLITE_OK;
}
