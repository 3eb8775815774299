#define _POSIX_C_SOURCE 200809L
#include "driver.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(bool condition, const char *format, ...) {
    if (condition) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

int driver_load(sqlite3 *db, const char *extension) {
    const char *build = getenv("BUILD");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", build ? build : "build", extension);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, NULL);
    return sqlite3_load_extension(db, path, NULL, NULL);
}

sqlite3 *driver_open(const char *path, const char *extension) {
    sqlite3 *db;
    require(sqlite3_open(path, &db) == SQLITE_OK, "cannot open %s", path);
    /* Lookaside would hide small blocks from the sanitizers and from a failing allocator. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_LOOKASIDE, NULL, 0, 0);
    require(!extension || driver_load(db, extension) == SQLITE_OK, "cannot load %s", extension);
    return db;
}

void driver_close(sqlite3 *db) {
    require(sqlite3_close(db) == SQLITE_OK, "the connection does not close");
}

/* False if SQLite had no memory to give the value. */
static bool print_column(FILE *out, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER) {
        fprintf(out, "%lld", sqlite3_column_int64(statement, column));
    } else if (type == SQLITE_FLOAT) {
        fprintf(out, "%.17g", sqlite3_column_double(statement, column));
    } else if (type == SQLITE_BLOB) {
        const unsigned char *bytes = sqlite3_column_blob(statement, column);
        for (int i = 0; i < sqlite3_column_bytes(statement, column); i++)
            fprintf(out, "%02x", bytes[i]);
    } else if (type == SQLITE_TEXT) {
        const char *text = (const char *)sqlite3_column_text(statement, column);
        if (!text) return false;
        fputs(text, out);
    }
    return true;
}

static int print_rows(FILE *out, sqlite3_stmt *statement) {
    int code;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0, count = sqlite3_column_count(statement); i < count; i++) {
            if (!print_column(out, statement, i)) return SQLITE_NOMEM;
            fputc(i + 1 < count ? '|' : '\n', out);
        }
    }
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

static void answer_finish(Answer *answer, FILE *out, sqlite3 *db) {
    fclose(out);
    if (answer->code == SQLITE_OK) return;
    free(answer->text);
    answer->text = strdup(sqlite3_errmsg(db));
}

Answer driver_step(sqlite3_stmt *statement) {
    Answer answer;
    size_t size;
    FILE *out = open_memstream(&answer.text, &size);
    answer.code = print_rows(out, statement);
    sqlite3_reset(statement);
    answer_finish(&answer, out, sqlite3_db_handle(statement));
    return answer;
}

Answer driver_ask(sqlite3 *db, const char *sql) {
    Answer answer = {SQLITE_OK, NULL};
    size_t size;
    FILE *out = open_memstream(&answer.text, &size);
    while (*sql && answer.code == SQLITE_OK) {
        sqlite3_stmt *statement;
        answer.code = sqlite3_prepare_v2(db, sql, -1, &statement, &sql);
        if (statement) answer.code = print_rows(out, statement);
        sqlite3_finalize(statement);
    }
    answer_finish(&answer, out, db);
    return answer;
}

void driver_run(sqlite3 *db, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    Answer answer = driver_ask(db, sql);
    require(answer.code == SQLITE_OK, "%s\nfailed: %s", sql, answer.text);
    free(answer.text);
    sqlite3_free(sql);
}
