#include "store/tracking/savepoint.h"

#include "host/host.h"
#include "host/sql.h"

bool savepoint_open(Job *job, Savepoint *savepoint, const char *what) {
    *savepoint = (Savepoint){.outermost = sqlite3_get_autocommit(job->host->db)};
    if (sql_inside_write(job->host->db)) {
        return job_fail(job, "%s cannot change inside a statement that writes; use a plain SELECT",
                        what);
    }
    savepoint->reader = sql_prepare(job, "PRAGMA schema_version");
    sql_row(job, savepoint->reader);
    savepoint->open = sql_run(job, sql_prepare(job, "SAVEPOINT astar_tracking"));
    return savepoint->open;
}

bool savepoint_run_drop(Job *job, const Savepoint *savepoint, sqlite3_stmt *drop) {
    sqlite3_reset(savepoint->reader);
    sql_run(job, drop);
    return sql_check(job, sqlite3_step(savepoint->reader));
}

static void savepoint_undo(sqlite3 *db, const Savepoint *savepoint) {
    if (sqlite3_get_autocommit(db) || !(savepoint->open || savepoint->outermost)) return;
    const char *undo =
        savepoint->outermost ? "ROLLBACK" : "ROLLBACK TO astar_tracking; RELEASE astar_tracking";
    /* After sqlite3_interrupt nothing runs, and no SQL with a space in it even compiles. But to
     * interrupt a write rolls everything back, and this one does nothing inside a transaction. */
    if (sqlite3_exec(db, undo, NULL, NULL, NULL) == SQLITE_INTERRUPT && !sqlite3_get_autocommit(db))
        sqlite3_exec(db, "VACUUM;", NULL, NULL, NULL);
}

void savepoint_close(Job *job, const Savepoint *savepoint) {
    if (!sql_run(job, sql_prepare(job, "RELEASE astar_tracking")))
        savepoint_undo(job->host->db, savepoint);
    sqlite3_finalize(savepoint->reader);
}
