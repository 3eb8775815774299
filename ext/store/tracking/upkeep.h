/* Adding our objects to a database and removing them, from inside an SQL function. A savepoint
 * makes each call's changes whole or not at all. */
#ifndef STORE_TRACKING_UPKEEP_H
#define STORE_TRACKING_UPKEEP_H

#include "store/store.h"
#include "store/tracking/sql_schema.h"

/* One call of astar_track, astar_index or their opposites. Fill in the first part. */
typedef struct {
    Job *job;
    const char *function; /* for errors */
    const char *table;    /* as the user gave it */

    bool changed;                      /* the call had something to do */
    bool read_only;                    /* the table's database cannot be written */
    bool outermost, open;              /* of the savepoint */
    int64_t last_rowid, total_changes; /* the connection's, beforehand */
    /* Once a connection has run out of memory, no SQL runs until the user's statement has ended.
     * But a reader that ends in that state rolls everything back, so one is kept running. */
    sqlite3_stmt *reader;
} Upkeep;

/* Waits for the write lock of the table's database. Call it before anything is read, since SQLite
 * does not let a reader wait. upkeep_end is due even if this fails. */
bool upkeep_begin(Upkeep *upkeep);

/* Keeps the changes, unless the job has failed. */
void upkeep_end(const Upkeep *upkeep);

/* Adds the table's tracking, repairs it or upgrades it. Gives the table, held, or else NULL. */
Source *upkeep_install(Upkeep *upkeep, const ReadOptions *reading);

/* The stored index, the log with its triggers, or both. */
typedef enum { UNINSTALL_INDEX = 1, UNINSTALL_LOG, UNINSTALL_ALL } Uninstall;

/* These remove our objects and nothing else: of a source, or of the table that the user named,
 * even if it has been dropped. */
void upkeep_uninstall_from(Upkeep *upkeep, const Source *source, Uninstall what);
void upkeep_uninstall(Upkeep *upkeep, Uninstall what);

#endif
