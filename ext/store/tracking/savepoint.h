/* Changes to the schema, from inside an SQL function, that are made whole or not at all. */
#ifndef STORE_TRACKING_SAVEPOINT_H
#define STORE_TRACKING_SAVEPOINT_H

#include "base/job.h"

typedef struct {
    bool outermost, open;
    /* Once a connection has run out of memory, no SQL runs until the user's statement has ended.
     * But a reader that ends in that state rolls everything back, so one is kept running. */
    sqlite3_stmt *reader;
} Savepoint;

/* `what` is to change. savepoint_close is due even if this fails. It keeps the changes if the job
 * has not failed. */
bool savepoint_open(Job *job, Savepoint *savepoint, const char *what);
void savepoint_close(Job *job, const Savepoint *savepoint);

/* As sql_run, for a DROP, which SQLite refuses beside any reader. */
bool savepoint_run_drop(Job *job, const Savepoint *savepoint, sqlite3_stmt *drop);

#endif
