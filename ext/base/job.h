/* The context of one call: its memory limit, its check for cancellation, and its first error.
 *
 * A function that can fail takes a Job and returns false or NULL. The first error stays, and later
 * ones are dropped, so a caller may run several steps and look at job_ok() once. */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include "base/sqlite.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Job Job;
struct Job {
    struct Memory *memory;
    struct Host *host;
    bool (*poll)(Job *job); /* fails the job if the user has cancelled it */
    size_t unpolled;        /* work done since the last poll */
    int code;               /* an SQLite result code */
    char *message;          /* from sqlite3_malloc; NULL where the code says it all */
    /* A job on a helper thread must not call SQLite, so its errors have no message and its memory
     * comes from malloc. */
    bool on_helper;
    uint8_t level; /* see Host.level */
};

/* The job's code once it has passed max_memory. It is an extended SQLITE_ERROR that SQLite does not
 * use, and the user sees a plain SQLITE_ERROR. */
enum { JOB_OVER_LIMIT = SQLITE_ERROR | 0x7f << 8 };

/* The result of a method that does not suit every case, such as a search kernel. */
typedef enum {
    ATTEMPT_FAILED,   /* the job has an error */
    ATTEMPT_DECLINED, /* nothing is wrong, and the caller must use another method */
    ATTEMPT_DONE
} Attempt;

enum { JOB_POLL_INTERVAL = 512 };

static inline bool job_ok(const Job *job) {
    return job->code == SQLITE_OK;
}

/* Records an error, in sqlite3_mprintf's format. */
void job_record(Job *job, int code, const char *format, ...);

/* Records an SQLITE_ERROR, and evaluates to false: `return job_fail(job, "...")`. The false comes
 * from a function, so that the compiler lets a caller ignore it. */
#define job_fail(job, ...) (job_record(job, SQLITE_ERROR, __VA_ARGS__), job_failure())
static inline bool job_failure(void) {
    return false;
}

static inline bool job_out_of_memory(Job *job) {
    job_record(job, SQLITE_NOMEM, NULL);
    return false;
}

/* Drops the error, for a caller that has another way to go on. */
void job_clear_error(Job *job);

/* Drops the error only if it is JOB_OVER_LIMIT, after optional work that found no room. */
static inline void job_clear_over_limit(Job *job) {
    if (job->code == JOB_OVER_LIMIT) job_clear_error(job);
}

/* How an attempt ended: failed if the job has, and otherwise done or declined. */
static inline Attempt job_attempt(const Job *job, bool done) {
    return !job_ok(job) ? ATTEMPT_FAILED : done ? ATTEMPT_DONE : ATTEMPT_DECLINED;
}

/* Every long loop calls this with the number of small steps that it has made. It polls for
 * cancellation now and then, and returns false if the user has cancelled. */
static inline bool job_work(Job *job, size_t work) {
    job->unpolled += work;
    if (job->unpolled < JOB_POLL_INTERVAL) return true;
    job->unpolled = 0;
    return job->poll(job);
}

#endif
