/* Running SQL of our own inside a call, and building text. Each helper does nothing once the job
 * has failed, and takes a NULL statement, so errors need checking only where the work ends. Formats
 * are sqlite3_mprintf's: "%w" for names, and %Q for text. */
#ifndef HOST_SQL_H
#define HOST_SQL_H

#include "host/host.h"
#include "host/value.h"

#include <stdarg.h>

/* Turns a result code of the connection into the job's error. */
bool sql_check(Job *job, int code);

/* The caller finalizes the statement. */
sqlite3_stmt *sql_prepare(Job *job, const char *format, ...);
sqlite3_stmt *sql_prepare_list(Job *job, const char *format, va_list arguments);

/* Goes before a local statement, to finalize it when its scope ends. */
#define AUTO_FINALIZE ON_EXIT(sql_finalize_at)
static inline void sql_finalize_at(sqlite3_stmt *const *statement) {
    sqlite3_finalize(*statement);
}

/* A statement that is prepared on first use, and kept between calls. Its SQL must use :kept, which
 * reads as NULL, and must name no view, since a view may hold on to our tables. The caller resets
 * it after use. */
sqlite3_stmt *kept_statement(Job *job, KeptStatement *kept, const char *format, ...);
void kept_finalize(KeptStatement *kept);

/* Keeps the value's stored type, and copies its bytes. */
bool value_bind(Job *job, sqlite3_stmt *statement, int parameter, const Value *value);

/* Steps. False at the end and on an error alike: job_ok() tells which. */
bool sql_row(Job *job, sqlite3_stmt *statement);
/* The same for a user's view or query, which may call us. Those calls get this one's level, and so
 * its maps, none of which may be half changed now. */
bool sql_user_row(Job *job, sqlite3_stmt *statement);

/* Run a statement to its end, and finalize it. The first gives its last value, or 0. */
int64_t sql_integer(Job *job, sqlite3_stmt *statement);
bool sql_run(Job *job, sqlite3_stmt *statement);
/* The same two, for SQL that has no parameters to bind. */
#define sql_ask(job, ...) sql_integer(job, sql_prepare(job, __VA_ARGS__))
#define sql_exec(job, ...) sql_run(job, sql_prepare(job, __VA_ARGS__))

/* A column as text; "" for NULL and on failure. */
const char *sql_text(Job *job, sqlite3_stmt *statement, int column);
/* A column as it is stored; NULL on failure. Its bytes last until the next step. */
static inline Value sql_value(Job *job, sqlite3_stmt *statement, int column) {
    return value_stored(job, sqlite3_column_value(statement, column));
}

/* Whether a statement that writes is in the middle of a step, so that we run inside it. */
bool sql_inside_write(sqlite3 *db);

/* These give text for mem_free, or NULL if the job has failed. The second ends a string builder. */
char *sql_format(Job *job, const char *format, ...);
char *sql_finish(Job *job, sqlite3_str *builder);

/* Ends a string builder, and makes its text or its error the function's result. A job's error
 * replaces that when the call ends. */
void sql_result_built(sqlite3_context *result, sqlite3_str *builder);

/* Appends to the text in an array of char, as far as there is room. */
#define TEXT_APPEND(text, ...)                                                                     \
    sqlite3_snprintf((int)(sizeof(text) - strlen(text)), (text) + strlen(text), __VA_ARGS__)

/* Appends an item of a list, after `separator` unless the builder is empty. */
void sql_append_item(sqlite3_str *builder, const char *separator, const char *format, ...);

#endif
