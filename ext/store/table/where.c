/* The option "where" as SQL about the table `t`. */
#include "store/table/scan.h"

/* Its values are the parameters from this number on. */
enum { WHERE_FIRST_PARAMETER = 4 };

/* '7' spells 7. '007' and '1.10' are names, which may differ from '7' and '1.1'. */
static bool where_is_integer(const Value *value) {
    if (!value->is_integer || value->type != SQLITE_TEXT) return value->is_integer;
    char plain[24];
    sqlite3_snprintf(sizeof plain, plain, "%lld", (long long)value->integer);
    return strcmp(plain, value->bytes) == 0;
}

/* A column of text, or of no type, holds a number as its writer spelled it: .import leaves '7', and
 * a host that has only doubles '7.0'. A list of the spellings can still use an index. */
static void where_append_test(sqlite3_str *sql, const Column *column, const Value *value,
                              int parameter) {
    bool is_text = value->type == SQLITE_TEXT;
    sqlite3_str_appendf(sql, "t.\"%w\"", column->name);
    if (column->numeric || !(is_text ? where_is_integer(value) : value->numeric)) {
        sqlite3_str_appendf(sql, " IS ?%d", parameter);
        return;
    }
    sqlite3_str_appendf(sql, " IN (?%d, ?%d || ''", parameter, parameter);
    if (value->is_integer && !is_text) sqlite3_str_appendf(sql, ", ?%d || '.0'", parameter);
    sqlite3_str_appendall(sql, ")");
}

bool where_check(Job *job, const Source *source, const Json *where) {
    if (!where) return true;
    JSON_EACH (test, where) {
        if (!source_column(source, test->key.bytes))
            return source_lacks(job, source, test->key.bytes, "Correct the option \"where\"");
    }
    return true;
}

void where_append(Job *job, sqlite3_str *sql, const Source *source, const Json *where) {
    if (!where || !where_check(job, source, where)) return;
    int parameter = WHERE_FIRST_PARAMETER;
    JSON_EACH (test, where) {
        const Column *column = source_column(source, test->key.bytes);
        sqlite3_str_appendall(sql, " AND ");
        where_append_test(sql, column, &test->value, parameter++);
    }
}

void where_append_link_ends(Job *job, sqlite3_str *sql, const Source *source, const Json *where) {
    if (!where) return;
    int parameter = WHERE_FIRST_PARAMETER - 1;
    JSON_EACH (test, where) {
        parameter++;
        const Column *far = source_prefixed_column(job, source, "to_", test->key.bytes);
        if (!far) continue;
        /* A link that leaves its far end blank stays where it began. */
        sqlite3_str_appendf(sql, " AND (trim(coalesce(t.\"%w\", '')) = '' OR ", far->name);
        where_append_test(sql, far, &test->value, parameter);
        sqlite3_str_appendall(sql, ")");
        const Column *near = source_column(source, test->key.bytes);
        if (!near) continue;
        sqlite3_str_appendall(sql, " AND ");
        where_append_test(sql, near, &test->value, parameter);
    }
}

void where_bind(Job *job, sqlite3_stmt *statement, const Json *where) {
    if (!where) return;
    int parameter = WHERE_FIRST_PARAMETER;
    JSON_EACH (test, where) {
        if (parameter > sqlite3_bind_parameter_count(statement)) return;
        Value value = test->value;
        if (where_is_integer(&value)) value.type = SQLITE_INTEGER;
        value_bind(job, statement, parameter++, &value);
    }
}

bool where_fixes(const Source *source, const Json *where, const Column *column) {
    if (!where || !column) return false;
    JSON_EACH (test, where) {
        if (source_column(source, test->key.bytes) == column) return true;
    }
    return false;
}
