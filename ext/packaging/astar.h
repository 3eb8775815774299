/* sqlite-astar, for a program that links it: compile astar.c with -DSQLITE_CORE, and call
 *
 *     sqlite3_auto_extension((void (*)(void))sqlite3_astar_init);
 *
 * before opening a database. */
#ifndef SQLITE_ASTAR_H
#define SQLITE_ASTAR_H

#include <sqlite3.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds the functions to a connection, and returns an SQLite code. On failure *error may hold a
 * message, for the caller to sqlite3_free. With SQLITE_CORE, `api` may be NULL. */
int sqlite3_astar_init(sqlite3 *db, char **error, const sqlite3_api_routines *api);

#ifdef __cplusplus
}
#endif

#endif
