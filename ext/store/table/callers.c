/* Whether the SQL that calls us may read a source, and means it by that name.
 *
 * SQLite tells a function nothing of its caller, so these checks read the text of the running
 * statements and of the schema. */
#include "host/tokens.h"
#include "store/table/source.h"

/* With `called`, only a name before a parenthesis counts. */
static bool sql_mentions_us(const Host *host, const char *sql, bool called) {
    size_t size = strlen(host->name);
    for (Token token; (token = token_next(&sql)).size;) {
        if (sqlite3_strnicmp(token.text, host->name, (int)size) != 0 &&
            sqlite3_strnicmp(token.text + 1, host->name, (int)size) != 0)
            continue;
        const char *rest = sql;
        if (called && !token_is(token_next(&rest), "(")) continue;
        if (token_names_function(host, token)) return true;
    }
    return false;
}

/* Moves past the ")" that closes a "(" already read. */
static void sql_skip_group(const char **sql) {
    Token token;
    for (size_t depth = 1; depth > 0 && (token = token_next(sql)).size;)
        depth += (size_t)((*token.text == '(') - (*token.text == ')'));
}

/* After WITH: [RECURSIVE] name [(columns)] AS [[NOT] MATERIALIZED] (query), ... */
static bool sql_with_list_has(const char *sql, const char *name) {
    for (;;) {
        Token table = token_next(&sql);
        if (token_is(table, "RECURSIVE")) table = token_next(&sql);
        Token token = token_next(&sql);
        if (token_is(token, "(")) {
            sql_skip_group(&sql);
            token = token_next(&sql);
        }
        if (!token_is(token, "AS")) return false;
        if (token_names(table, name)) return true;
        while (token.size && !token_is(token, "("))
            token = token_next(&sql);
        sql_skip_group(&sql);
        if (!token_is(token_next(&sql), ",")) return false;
    }
}

static bool sql_has_with_table(const char *sql, const char *name) {
    /* Every statement comes through here, and most can be passed over without tokens. */
    if (sqlite3_strlike("%with%", sql, 0) != 0) return false;
    for (Token token; (token = token_next(&sql)).size;) {
        if (token_is(token, "WITH") && sql_with_list_has(sql, name)) return true;
    }
    return false;
}

static bool sql_shadows(const Host *host, const char *sql, const char *name) {
    return sql_has_with_table(sql, name) && sql_mentions_us(host, sql, false);
}

enum { OBJECT_TYPE, OBJECT_NAME, OBJECT_TABLE, OBJECT_SQL };

/* The objects of every schema whose text holds the word, which is in lower case. */
static sqlite3_stmt *schema_objects(Job *job, const char *word, bool with_temp) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    AUTO_FINALIZE sqlite3_stmt *list = sql_prepare(job, "PRAGMA database_list");
    while (sql_row(job, list)) {
        const char *schema = sql_text(job, list, 1);
        if (!with_temp && strcmp(schema, "temp") == 0) continue;
        sql_append_item(sql, " UNION ALL ",
                        "SELECT type, name, tbl_name, sql FROM \"%w\".sqlite_schema "
                        "WHERE instr(lower(sql), %Q)",
                        schema, word);
    }
    AUTO_FREE char *text = sql_finish(job, sql);
    return sql_prepare(job, "%s", text);
}

bool callers_schema_shadows(Job *job, const char *name) {
    if (!job_ok(job)) return false;
    AUTO_FINALIZE sqlite3_stmt *objects = schema_objects(job, "with", true);
    while (sql_row(job, objects)) {
        if (sql_shadows(job->host, sql_text(job, objects, OBJECT_SQL), name)) return true;
    }
    /* A host that hides its schema still gets its tables read. */
    if (job->code == SQLITE_AUTH) job_clear_error(job);
    return false;
}

static bool sql_mentions_any(const char *sql, const Keys *names) {
    for (Token token; names->records.count > 0 && (token = token_next(&sql)).size;) {
        for (uint32_t i = 0; i < names->records.count; i++) {
            if (token_names(token, keys_get(names, i).bytes)) return true;
        }
    }
    return false;
}

/* Whether the statement names a view, or writes and names a table with a trigger, that shadows the
 * name, or that leads in the same way to one that does. */
static bool statement_reaches_shadow(Job *job, sqlite3_stmt *statement, const char *name) {
    ON_EXIT(keys_free) Keys leading = {0};
    AUTO_FINALIZE sqlite3_stmt *objects = schema_objects(job, "create", true);
    for (size_t before = SIZE_MAX; before != leading.records.count; sqlite3_reset(objects)) {
        before = leading.records.count;
        while (sql_row(job, objects)) {
            const char *type = sql_text(job, objects, OBJECT_TYPE);
            const char *sql = sql_text(job, objects, OBJECT_SQL);
            const char *table = sql_text(job, objects, OBJECT_TABLE);
            bool runs = strcmp(type, "view") == 0 ||
                        (strcmp(type, "trigger") == 0 && !sqlite3_stmt_readonly(statement));
            if (runs && (sql_shadows(job->host, sql, name) || sql_mentions_any(sql, &leading)))
                keys_add(job, &leading, (Key){table, strlen(table) + 1, 0});
        }
    }
    return sql_mentions_any(sqlite3_sql(statement), &leading);
}

bool callers_check_with(Job *job, const char *name, bool in_schema) {
    sqlite3 *db = job->host->db;
    /* A busy statement that has no row is inside its step. Newer versions of SQLite keep the last
     * row during the next step, so if none is like that, any busy one may be the caller. */
    bool any_rowless = false, shadowed[2] = {false, false};
    for (sqlite3_stmt *at = sqlite3_next_stmt(db, NULL); at; at = sqlite3_next_stmt(db, at)) {
        if (!sqlite3_stmt_busy(at) || !sqlite3_sql(at)) continue;
        bool rowless = sqlite3_data_count(at) == 0;
        any_rowless |= rowless;
        shadowed[rowless] |= sql_shadows(job->host, sqlite3_sql(at), name) ||
                             (in_schema && statement_reaches_shadow(job, at, name));
    }
    if (!shadowed[any_rowless]) return job_ok(job);
    return job_fail(
        job,
        "%s is also the name of a WITH table here, and a function cannot read one; make that query "
        "a TEMP view, or to read the stored table, qualify its name, as in 'main.%q'",
        name, name);
}

bool callers_check_query(Job *job, const char *sql) {
    const char *at = sql;
    bool in_from = false; /* so that a comma comes before a table */
    for (Token token; job_ok(job) && (token = token_next(&at)).size;) {
        bool begins = token_is(token, "FROM") || token_is(token, "JOIN");
        in_from = begins || (in_from && !token_is(token, "(") && !token_is(token, ")") &&
                             !token_is(token, "SELECT") && !token_is(token, "BY"));
        if (!begins && !(in_from && token_is(token, ","))) continue;
        const char *rest = at;
        Token table = token_next(&rest);
        if (table.size == 0 || token_is(token_next(&rest), ".")) continue;
        size_t quoted = table.size > 1 && strchr("\"'`[", *table.text);
        AUTO_FREE char *name = mem_copy(job, table.text + quoted, table.size - 2 * quoted);
        if (name && !sql_has_with_table(sql, name)) callers_check_with(job, name, false);
    }
    return job_ok(job);
}

bool callers_check_virtual(Job *job, const char *name) {
    int trusted = 1;
    sqlite3_db_config(job->host->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, -1, &trusted);
    if (!trusted) return job_ok(job);
    AUTO_FINALIZE sqlite3_stmt *objects = schema_objects(job, job->host->name, false);
    while (sql_row(job, objects)) {
        const char *type = sql_text(job, objects, OBJECT_TYPE);
        const char *sql = sql_text(job, objects, OBJECT_SQL);
        /* A table can call a function in a CHECK or a DEFAULT, after its own name. */
        bool is_table = strcmp(type, "table") == 0;
        if (is_table) sql += strcspn(sql, "(");
        if (strcmp(type, "index") == 0 || !sql_mentions_us(job->host, sql, is_table)) continue;
        job_fail(job,
                 "%s is a virtual table, and the stored %s %s could read it through this "
                 "function, past SQLite's checks; wrap it in a TEMP view and pass that, or run "
                 "PRAGMA trusted_schema = OFF",
                 name, type, sql_text(job, objects, OBJECT_NAME));
    }
    return job_ok(job);
}
