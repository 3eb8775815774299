/* What the C programs that test the extensions share. They load from the folder in $BUILD. */
#ifndef SUPPORT_DRIVER_H
#define SUPPORT_DRIVER_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `text` comes from malloc, so that it is no part of SQLite's memory. It holds the rows, one a line
 * with | between the columns and blobs in hex, or else the error. */
typedef struct {
    int code;
    char *text;
} Answer;

/* Prints the message, in printf's format, and aborts, unless the condition holds. */
void require(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Loads the extension into the connection, and returns SQLite's result. */
int driver_load(sqlite3 *db, const char *extension);
/* A connection with the extension loaded, or with none if that is NULL. */
sqlite3 *driver_open(const char *path, const char *extension);
/* Requires that nothing keeps the connection open. */
void driver_close(sqlite3 *db);

/* Runs the statement to its end, and resets it. */
Answer driver_step(sqlite3_stmt *statement);
/* Runs statements until one fails. */
Answer driver_ask(sqlite3 *db, const char *sql);
/* Runs statements that must succeed, given in sqlite3_mprintf's format. */
void driver_run(sqlite3 *db, const char *format, ...);

#endif
