/* Changes to the schema, from inside an SQL function, that are made whole or not at all. */
#ifndef STORE_TRACKING_SAVEPOINT_H
#define STORE_TRACKING_SAVEPOINT_H

#include "base/job.h"

typedef struct {
    const char *function; /* for errors */
    bool outermost, open;
    bool read_only;                    /* the table's database cannot be written */
    int64_t last_rowid, total_changes; /* the connection's, beforehand */
    /* Once a connection has run out of memory, no SQL runs until the user's statement has ended.
     * But a reader that ends in that state rolls everything back, so one is kept running. */
    sqlite3_stmt *reader;
} Savepoint;

/* Waits for the write lock of the table's database. Call it before anything is read, since SQLite
 * does not let a reader wait. savepoint_close is due even if this fails. */
bool savepoint_open(Job *job, Savepoint *savepoint, const char *function, const char *table);

/* Keeps the changes, unless the job has failed. */
void savepoint_close(Job *job, const Savepoint *savepoint, bool changed_schema);

/* As sql_run, for a DROP, which SQLite refuses beside any reader. */
bool savepoint_run_drop(Job *job, Savepoint *savepoint, sqlite3_stmt *drop);

#endif
