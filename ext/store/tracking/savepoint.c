/* The savepoint round a call that changes the schema, and undoing it in spite of any failure. */
#include "store/tracking/upkeep.h"

/* A write to the table that changes nothing, or NULL if none compiles. To look the name up in the
 * usual way would begin a read. With RETURNING, none compiles for a virtual table. */
static sqlite3_stmt *prepare_empty_write(Job *job, const char *table) {
    if (!job_ok(job)) return NULL;
    sqlite3_stmt *write = sql_prepare(job, "DELETE FROM \"%w\" WHERE 0 RETURNING 1", table);
    for (const char *dot = table; job->code == SQLITE_ERROR || job->code == SQLITE_AUTH; dot++) {
        job_clear_error(job);
        if (!(dot = strchr(dot, '.'))) break;
        write = sql_prepare(job, "DELETE FROM \"%.*w\".\"%w\" WHERE 0 RETURNING 1",
                            (int)(dot - table), table, dot + 1);
    }
    return write;
}

bool upkeep_begin(Upkeep *upkeep) {
    Job *job = upkeep->job;
    sqlite3 *db = job->host->db;
    upkeep->outermost = sqlite3_get_autocommit(db);
    upkeep->last_rowid = sqlite3_last_insert_rowid(db);
    upkeep->total_changes = sqlite3_total_changes64(db);
    if (sql_inside_write(db)) {
        return job_fail(job, "%s cannot run inside a statement that writes; use a plain SELECT",
                        upkeep->function);
    }
    sqlite3_stmt *lock = prepare_empty_write(job, upkeep->table);
    upkeep->reader = sql_prepare(job, "PRAGMA schema_version");
    upkeep->open = sql_exec(job, "SAVEPOINT astar_tracking");
    if (lock) sql_run(job, lock);
    /* There may be nothing to change. If there is, the first real write meets the same error. */
    upkeep->read_only = (job->code & 0xff) == SQLITE_READONLY;
    if (upkeep->open && (upkeep->read_only || (job->code & 0xff) == SQLITE_BUSY))
        job_clear_error(job);
    /* It runs even if the job has failed, which may be for lack of memory. */
    return upkeep->reader && sql_check(job, sqlite3_step(upkeep->reader));
}

void upkeep_drop(Upkeep *upkeep, sqlite3_stmt *drop) {
    /* The old reader may have expired, and there might be no memory to prepare it again. */
    sqlite3_stmt *reader = sql_prepare(upkeep->job, "PRAGMA schema_version");
    if (reader) sqlite3_finalize(upkeep->reader);
    upkeep->changed |= sql_run(upkeep->job, drop);
    if (!reader) return;
    upkeep->reader = reader;
    sql_check(upkeep->job, sqlite3_step(reader));
}

static void upkeep_undo(sqlite3 *db, const Upkeep *upkeep) {
    if (sqlite3_get_autocommit(db) || !(upkeep->open || upkeep->outermost)) return;
    const char *undo =
        upkeep->outermost ? "ROLLBACK" : "ROLLBACK TO astar_tracking; RELEASE astar_tracking";
    /* After sqlite3_interrupt nothing runs, and no SQL with a space in it even compiles. But to
     * interrupt a write rolls everything back, and this one does nothing inside a transaction. */
    if (sqlite3_exec(db, undo, NULL, NULL, NULL) == SQLITE_INTERRUPT && !sqlite3_get_autocommit(db))
        sqlite3_exec(db, "VACUUM;", NULL, NULL, NULL);
}

/* dqlite replicates what a query writes only if a COMMIT follows. Otherwise its nodes come to
 * differ, and the leader aborts. It names its VFS after itself. */
static bool is_dqlite(sqlite3 *db) {
    sqlite3_vfs *vfs = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_VFS_POINTER, &vfs);
    return vfs && strncmp(vfs->zName, "dqlite", strlen("dqlite")) == 0;
}

void upkeep_end(const Upkeep *upkeep) {
    Job *job = upkeep->job;
    sqlite3 *db = job->host->db;
    bool wrote = upkeep->changed || sqlite3_total_changes64(db) != upkeep->total_changes;
    if (wrote && upkeep->outermost && is_dqlite(db)) {
        job_fail(job,
                 "on dqlite, call %s between BEGIN and COMMIT, or its writes would not reach the "
                 "other nodes",
                 upkeep->function);
    }
    bool succeeded = job_ok(job);
    if (!sql_exec(job, "RELEASE astar_tracking")) upkeep_undo(db, upkeep);
    /* Another connection's reader can refuse even a commit of nothing. */
    if (succeeded && !wrote && (job->code & 0xff) == SQLITE_BUSY) job_clear_error(job);
    sqlite3_finalize(upkeep->reader);
    sqlite3_set_last_insert_rowid(db, upkeep->last_rowid);
}
