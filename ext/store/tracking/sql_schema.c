#include "store/tracking/sql_schema.h"

/* A mark becomes its opening, a name and a closing quote. The name is the database's for the first,
 * and the table's for the rest. */
static const struct {
    const char *mark, *opening;
} placeholders[] = {{"{db}", "\""},
                    {"{table}", "\""},
                    {"{name}", "'"},
                    {"{log}", "\"" LOG_PREFIX},
                    {"{parts}", "\"" PARTS_PREFIX},
                    {"{tiles}", "\"" TILES_PREFIX},
                    {"{seal}", "\"" SEAL_PREFIX}};

/* As sql_format, with the placeholders filled in first. A name's % signs are doubled, like its
 * quotes, so that they stay text. */
static char *table_format(Job *job, const Source *source, const char *format, va_list arguments) {
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (const char *mark = strchr(format, '{'); mark; mark = strchr(format, '{')) {
        size_t i = 0;
        for (; strncmp(mark, placeholders[i].mark, strlen(placeholders[i].mark)) != 0; i++)
            assert(i + 1 < COUNT_OF(placeholders));
        char quote = placeholders[i].opening[0];
        sqlite3_str_appendf(out, "%.*s%s", (int)(mark - format), format, placeholders[i].opening);
        for (const char *at = i == 0 ? source->database->name : source->name; *at; at++)
            sqlite3_str_appendchar(out, *at == quote || *at == '%' ? 2 : 1, *at);
        sqlite3_str_appendchar(out, 1, quote);
        format = mark + strlen(placeholders[i].mark);
    }
    sqlite3_str_appendall(out, format);
    AUTO_FREE char *filled = sql_finish(job, out);
    out = sqlite3_str_new(NULL);
    if (filled) sqlite3_str_vappendf(out, filled, arguments);
    return sql_finish(job, out);
}

sqlite3_stmt *table_keep(Job *job, KeptStatement *kept, const Source *source, const char *format,
                         ...) {
    if (kept && kept->statement) return kept->statement;
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *sql = table_format(job, source, format, arguments);
    va_end(arguments);
    return kept ? kept_statement(job, kept, "%s", sql) : sql_prepare(job, "%s", sql);
}

const Column *source_rowid(const Source *source) {
    static const Column aliases[] = {{.name = "rowid"}, {.name = "_rowid_"}, {.name = "oid"}};
    for (size_t i = 0; !source->without_rowid && i < COUNT_OF(aliases); i++) {
        if (!source_column(source, aliases[i].name)) return &aliases[i];
    }
    return NULL;
}

const Column *source_primary_key(const Source *source) {
    const Column *key = NULL;
    VEC_EACH (column, &source->columns) {
        if (column->key_place > 1) return NULL;
        if (column->key_place == 1) key = column;
    }
    return key;
}

const Column *source_row_key(const Source *source) {
    const Column *rowid = source_rowid(source);
    const Column *primary = source_primary_key(source);
    return !rowid && primary && primary->numeric ? primary : rowid;
}

/* An aggregate of an outer query's column belongs to that query, which then gives a row even under
 * WHERE 0. Once the authorizer has replaced the column by NULL, it belongs to the subquery. */
bool column_is_visible(Job *job, const Source *source, const Column *column) {
    return table_ask(job, source, "SELECT (SELECT count(t.\"%w\") + 1) FROM {db}.{table} t WHERE 0",
                     column->name);
}

int64_t schema_cookie(Job *job, const Source *source) {
    return table_ask(job, source, "PRAGMA {db}.schema_version");
}

char *schema_sql(Job *job, const Source *source, const char *name) {
    AUTO_FINALIZE sqlite3_stmt *query = table_prepare(
        job, source, "SELECT sql FROM {db}.sqlite_schema WHERE type <> 'trigger' AND name = %Q",
        name);
    return sql_format(job, "%s", sql_row(job, query) ? sql_text(job, query, 0) : "");
}

void script_add(Job *job, Script *script, const Source *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *sql = table_format(job, source, format, arguments);
    va_end(arguments);
    if (sql) keys_add(job, script, (Key){sql, strlen(sql) + 1, 0});
}

void script_create(Job *job, const Script *script, const Source *source) {
    for (uint32_t i = 0; i < script->records.count; i++) {
        const char *sql = keys_get(script, i).bytes;
        const char *name = strchr(sql, '"');
        table_exec(job, source, "%.*s{db}.%s", (int)(name - sql), sql, name);
    }
}

bool script_exists(Job *job, const Script *script, const Source *source) {
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(
        job, source,
        "SELECT sql FROM {db}.sqlite_schema WHERE name GLOB 'astar_*' AND instr(name, {name})");
    size_t missing = script->records.count;
    while (missing > 0 && sql_row(job, list)) {
        const char *sql = sql_text(job, list, 0);
        missing -= keys_find(script, (Key){sql, strlen(sql) + 1, 0}) != KEY_NONE;
    }
    return missing == 0 && job_ok(job);
}
