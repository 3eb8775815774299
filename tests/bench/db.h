/* Databases on disk with the extension loaded, and timed statements. Any SQL error fails. */
#ifndef BENCH_DB_H
#define BENCH_DB_H

#include "trips.h"

#include <sqlite3.h>

/* Set once, from the command line. */
extern const char *extension_path, *scratch_directory;

/* A new database, with no tables or with the map as cells(x, y, cost), where a wall is NULL. */
sqlite3 *db_new(void);
sqlite3 *db_of_map(const Map *map);

/* Adds the table trips(x0, y0, x1, y1). */
void db_add_trips(sqlite3 *db, const Trips *trips);

/* Another connection to the same database, with nothing cached. */
sqlite3 *db_connect_again(sqlite3 *db);

void db_load(sqlite3 *db, const char *extension);
void db_close(sqlite3 *db);

/* Closes the last connection, and removes the file. */
void db_delete(sqlite3 *db);

void db_execute(sqlite3 *db, const char *script);
sqlite3_stmt *db_prepare(sqlite3 *db, const char *sql);

/* Fetches every column of every row. Returns the last value, or INFINITY for NULL or no rows. */
double db_run(sqlite3_stmt *statement);
double db_value(sqlite3 *db, const char *sql);

/* As db_run, with x0, y0, x1 and y1 bound to as many of ?1 to ?4 as the statement has. */
double db_run_trip(sqlite3_stmt *statement, Trip trip);

/* Time a statement after a round that fills the caches: once, or once for each trip. */
Result db_time(sqlite3 *db, const char *sql);
Result db_time_trips(sqlite3 *db, const char *sql, const Trips *trips);

/* The two ways to ask for a trip over `cells`: its total alone, or every row of its path. */
Text sql_cost(const char *options);
Text sql_path(const char *options);

#endif
