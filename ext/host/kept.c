/* Statements that are prepared once and kept between calls.
 *
 * sqlite3_close refuses while a statement exists, but it first disconnects virtual tables. So an
 * empty one, the anchor, is connected before anything is kept, and finalizes it all as it goes.
 *
 * A host may also finalize our statements itself, through sqlite3_next_stmt. Each has a pointer
 * bound to the parameter :kept, whose destructor tells us. */
#include "host/sql.h"

typedef struct {
    sqlite3_vtab base;
    Host *host; /* held: SQLite may destroy a replaced module before it disconnects its table */
} Anchor;

void kept_finalize(KeptStatement *kept) {
    sqlite3_finalize(kept->statement);
}

/* The destructor of :kept. */
static void kept_forget(void *object) {
    KeptStatement *kept = object;
    *kept->link = kept->next;
    if (kept->next) kept->next->link = kept->link;
    *kept = (KeptStatement){0};
}

static int anchor_connect(sqlite3 *db, void *host, int argc, const char *const *argv,
                          sqlite3_vtab **table, char **error) {
    (void)argc, (void)argv, (void)error;
    int code = sqlite3_declare_vtab(db, "CREATE TABLE anchor(unused)");
    if (code != SQLITE_OK) return code;
    Anchor *anchor = sqlite3_malloc(sizeof *anchor);
    if (!anchor) return SQLITE_NOMEM;
    *anchor = (Anchor){.host = host};
    anchor->host->anchored = true;
    anchor->host->holders++;
    *table = &anchor->base;
    return SQLITE_OK;
}

static int anchor_disconnect(sqlite3_vtab *table) {
    Host *host = ((Anchor *)table)->host;
    host->anchored = false;
    while (host->kept)
        kept_finalize(host->kept);
    sqlite3_free(table);
    host_drop(host);
    return SQLITE_OK;
}

/* The anchor cannot be read, so no user's statement ever holds it past sqlite3_close. */
static int anchor_refuse(sqlite3_vtab *table, sqlite3_index_info *plan) {
    (void)plan;
    table->zErrMsg = sqlite3_mprintf("this table is internal, and has no rows to read");
    return SQLITE_ERROR;
}

/* SQLite learns that a database is in UTF-16 when it reads the schema. If the calling statement
 * names no table, that happens only now, and on its next run it would misread its own strings. So
 * it is made to be prepared again, which any change of a setting does. */
static void kept_read_schema(Job *job, const char *anchor) {
    sqlite3 *db = job->host->db;
    const char *bytes_per_letter = "SELECT length(CAST('a' AS BLOB))";
    int64_t before = sql_ask(job, bytes_per_letter);
    sqlite3_finalize(sql_prepare(job, "PRAGMA table_info(%s)", anchor));
    if (job->code == SQLITE_LOCKED && sqlite3_extended_errcode(db) == SQLITE_LOCKED) {
        job_clear_error(job);
        job_record(job, SQLITE_LOCKED,
                   "this version of SQLite cannot open a UTF-16 database inside a statement; first "
                   "run one that names a table, such as SELECT count(*) FROM sqlite_schema");
    }
    if (sql_ask(job, bytes_per_letter) <= before) return;
    int setting = 0;
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRIGGER_EQP, -1, &setting);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRIGGER_EQP, !setting, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRIGGER_EQP, setting, NULL);
}

/* Registered at first use. At load time it would displace the anchor of an earlier load, which
 * stays in use when SQLite refuses to replace its functions. */
static bool kept_connect_anchor(Job *job) {
    static const sqlite3_module module = {
        .xConnect = anchor_connect, .xDisconnect = anchor_disconnect, .xBestIndex = anchor_refuse};
    Host *host = job->host;
    if (host->anchored) return true;
    char name[64];
    sqlite3_snprintf(sizeof name, name, "%s_internal_anchor", host->name);
    host->holders++;
    sql_check(job, sqlite3_create_module_v2(host->db, name, &module, host, host_drop));
    kept_read_schema(job, name);
    return host->anchored || job_fail(job, "the name %s is taken; rename that table", name);
}

sqlite3_stmt *kept_statement(Job *job, KeptStatement *kept, const char *format, ...) {
    if (kept->statement) return kept->statement;
    if (!kept_connect_anchor(job)) return NULL;
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = sql_prepare_list(job, format, arguments);
    va_end(arguments);
    if (!statement) return NULL;

    Host *host = job->host;
    *kept = (KeptStatement){statement, host->kept, &host->kept};
    if (kept->next) kept->next->link = &kept->next;
    host->kept = kept;
    sqlite3_bind_pointer(statement, sqlite3_bind_parameter_index(statement, ":kept"), kept, "kept",
                         kept_forget);
    return statement;
}
