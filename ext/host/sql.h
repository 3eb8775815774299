/* Running SQL of our own inside a call. Each helper does nothing once the job has failed, and
 * takes a NULL statement, so errors need checking only where the work ends. */
#ifndef HOST_SQL_H
#define HOST_SQL_H

#include "base/memory.h"

#include <stdarg.h>

/* Turns a result code of the connection into the job's error. */
bool sql_check(Job *job, int code);

/* Formats are sqlite3_mprintf's: "%w" for names. The caller finalizes the statement. */
sqlite3_stmt *sql_prepare(Job *job, const char *format, ...);
sqlite3_stmt *sql_prepare_list(Job *job, const char *format, va_list arguments);

/* Goes before a local statement, to finalize it when its scope ends. */
#define AUTO_FINALIZE ON_EXIT(sql_finalize_at)
static inline void sql_finalize_at(sqlite3_stmt *const *statement) {
    sqlite3_finalize(*statement);
}

/* Steps. False at the end and on an error alike: job_ok() tells which. */
bool sql_row(Job *job, sqlite3_stmt *statement);

/* Run a statement to its end, and finalize it. The first gives its last row's first column. */
int64_t sql_integer(Job *job, sqlite3_stmt *statement);
bool sql_run(Job *job, sqlite3_stmt *statement);

/* A column as text; "" for NULL and on failure. */
const char *sql_text(Job *job, sqlite3_stmt *statement, int column);

/* Ends a string builder. The caller frees the text with mem_free. NULL if the job has failed. */
char *sql_finish(Job *job, sqlite3_str *builder);

/* Whether a statement that writes is in the middle of a step, so that we run inside it. */
bool sql_inside_write(sqlite3 *db);

#endif
