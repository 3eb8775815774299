#include "host/sql.h"

bool sql_check(Job *job, int code) {
    int kind = code & 0xff;
    if (kind == SQLITE_NOMEM || kind == SQLITE_INTERRUPT)
        job_record(job, kind, NULL);
    else if (kind != SQLITE_OK && kind != SQLITE_ROW && kind != SQLITE_DONE)
        job_record(job, code, "%s", sqlite3_errmsg(job->host->db));
    return job_ok(job);
}

sqlite3_stmt *sql_prepare_list(Job *job, const char *format, va_list arguments) {
    if (!job_ok(job)) return NULL;
    sqlite3_stmt *statement = NULL;
    char *sql = sqlite3_vmprintf(format, arguments);
    sql_check(job,
              sql ? sqlite3_prepare_v2(job->host->db, sql, -1, &statement, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
    return statement;
}

sqlite3_stmt *sql_prepare(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = sql_prepare_list(job, format, arguments);
    va_end(arguments);
    return statement;
}

bool value_bind(Job *job, sqlite3_stmt *statement, int parameter, const Value *value) {
    if (!job_ok(job)) return false;
    int code, size = (int)value->size;
    if (value->type == SQLITE_INTEGER)
        code = sqlite3_bind_int64(statement, parameter, value->integer);
    else if (value->type == SQLITE_FLOAT)
        code = sqlite3_bind_double(statement, parameter, value->real);
    else if (value->type == SQLITE_TEXT)
        code = sqlite3_bind_text(statement, parameter, value->bytes, size, SQLITE_TRANSIENT);
    else if (value->type == SQLITE_BLOB)
        code = sqlite3_bind_blob(statement, parameter, value->bytes, size, SQLITE_TRANSIENT);
    else
        code = sqlite3_bind_null(statement, parameter);
    return sql_check(job, code);
}

bool sql_row(Job *job, sqlite3_stmt *statement) {
    if (!job_ok(job)) return false;
    int code = sqlite3_step(statement);
    return sql_check(job, code) && code == SQLITE_ROW;
}

bool sql_user_row(Job *job, sqlite3_stmt *statement) {
    job->host->level--;
    bool has_row = sql_row(job, statement);
    job->host->level++;
    return has_row;
}

int64_t sql_integer(Job *job, sqlite3_stmt *statement) {
    int64_t result = 0;
    while (sql_row(job, statement))
        result = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return result;
}

bool sql_run(Job *job, sqlite3_stmt *statement) {
    sql_integer(job, statement);
    return job_ok(job);
}

const char *sql_text(Job *job, sqlite3_stmt *statement, int column) {
    if (sqlite3_column_type(statement, column) == SQLITE_NULL) return "";
    const char *text = (const char *)sqlite3_column_text(statement, column);
    if (!text) job_out_of_memory(job);
    return text ? text : "";
}

bool sql_inside_write(sqlite3 *db) {
    for (sqlite3_stmt *at = sqlite3_next_stmt(db, NULL); at; at = sqlite3_next_stmt(db, at)) {
        /* A writer that has a row is paused in its RETURNING clause, with its writes done. */
        if (sqlite3_stmt_busy(at) && !sqlite3_stmt_readonly(at) && sqlite3_data_count(at) == 0)
            return true;
    }
    return false;
}

char *sql_format(Job *job, const char *format, ...) {
    sqlite3_str *builder = sqlite3_str_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    sqlite3_str_vappendf(builder, format, arguments);
    va_end(arguments);
    return sql_finish(job, builder);
}

char *sql_finish(Job *job, sqlite3_str *builder) {
    int code = sqlite3_str_errcode(builder);
    if (code != SQLITE_OK) job_record(job, code, NULL);
    size_t length = (size_t)sqlite3_str_length(builder);
    char *text = job_ok(job) ? mem_copy(job, sqlite3_str_value(builder), length) : NULL;
    sqlite3_free(sqlite3_str_finish(builder));
    return text;
}

void sql_result_built(sqlite3_context *result, sqlite3_str *builder) {
    int code = sqlite3_str_errcode(builder), size = sqlite3_str_length(builder);
    char *text = sqlite3_str_finish(builder);
    if (code == SQLITE_TOOBIG)
        sqlite3_result_error_toobig(result);
    else if (code != SQLITE_OK)
        sqlite3_result_error_nomem(result);
    else
        sqlite3_result_text(result, text ? text : "", size, text ? sqlite3_free : SQLITE_STATIC);
}

void sql_append_item(sqlite3_str *builder, const char *separator, const char *format, ...) {
    if (sqlite3_str_length(builder) > 0) sqlite3_str_appendall(builder, separator);
    va_list arguments;
    va_start(arguments, format);
    sqlite3_str_vappendf(builder, format, arguments);
    va_end(arguments);
}
