#include "api/search/user_query.h"

#include "host/host.h"
#include "host/sql.h"

#include <string.h>

/* Skips white space, comments and semicolons. */
static const char *skip_filler(const char *sql) {
    for (;;) {
        sql += strspn(sql, " \t\r\n\f;");
        const char *closer = !strncmp(sql, "--", 2) ? "\n" : !strncmp(sql, "/*", 2) ? "*/" : NULL;
        if (!closer) return sql;
        const char *end = strstr(sql + 2, closer);
        sql = end ? end + strlen(closer) : sql + strlen(sql);
    }
}

/* This comes before SQLite sees the text, since merely to prepare some pragmas changes a setting.
 */
static bool starts_as_query(const char *sql) {
    static const char *const keywords[] = {"SELECT", "WITH", "VALUES"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (sqlite3_strnicmp(sql, keywords[i], (int)strlen(keywords[i])) == 0) return true;
    }
    return false;
}

static bool user_query_bind(Job *job, UserQuery *query, const char *what, const Value *goal) {
    for (int i = sqlite3_bind_parameter_count(query->statement); i > 0; i--) {
        const char *name = sqlite3_bind_parameter_name(query->statement, i);
        if (name && strcmp(name, ":state") == 0)
            query->state = i;
        else if (name && strcmp(name, ":goal") == 0)
            value_bind(job, query->statement, i, goal);
        else
            return job_fail(job, "%s has the parameter %s; use only :state and :goal", what,
                            name ? name : "?");
    }
    return job_ok(job);
}

bool user_query_prepare(Job *job, UserQuery *query, const char *sql, const char *what, int columns,
                        const Value *goal) {
    sql = skip_filler(sql);
    const char *tail = "";
    if (starts_as_query(sql) &&
        !sql_check(job, sqlite3_prepare_v2(job->host->db, sql, -1, &query->statement, &tail)))
        return false;
    if (!query->statement || !sqlite3_stmt_readonly(query->statement) || *skip_filler(tail)) {
        return job_fail(job,
                        "%s must be one read-only statement that starts with SELECT, WITH or "
                        "VALUES",
                        what);
    }
    int found = sqlite3_column_count(query->statement);
    if (found == columns) return user_query_bind(job, query, what, goal);
    return job_fail(job, "%s must give %s, and it gives %d", what,
                    columns == 1 ? "one column" : "two columns, a state and a cost", found);
}

bool user_query_start(Job *job, const UserQuery *query, const Value *state) {
    sqlite3_reset(query->statement);
    return query->state ? value_bind(job, query->statement, query->state, state) : job_ok(job);
}
