#include "api/search/user_query.h"

#include "host/host.h"
#include "host/sql.h"
#include "host/tokens.h"
#include "store/table/callers.h"

#include <string.h>

/* Skips white space, comments and semicolons. */
static Token first_token(const char *sql) {
    Token token = token_next(&sql);
    while (token_is(token, ";"))
        token = token_next(&sql);
    return token;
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
    /* This is checked first, since merely to prepare some pragmas changes a setting. */
    Token first = first_token(sql);
    bool is_query =
        token_is(first, "SELECT") || token_is(first, "WITH") || token_is(first, "VALUES");
    const char *tail = "";
    if (is_query && !sql_check(job, sqlite3_prepare_v2(job->host->db, first.text, -1,
                                                       &query->statement, &tail)))
        return false;
    if (!query->statement || !sqlite3_stmt_readonly(query->statement) || first_token(tail).size) {
        return job_fail(job,
                        "%s must be one read-only statement that starts with SELECT, WITH or "
                        "VALUES",
                        what);
    }
    int found = sqlite3_column_count(query->statement);
    if (found == columns)
        return callers_check_query(job, sql) && user_query_bind(job, query, what, goal);
    return job_fail(job, "%s must give %s, and it gives %d", what,
                    columns == 1 ? "one column" : "two columns, a state and a cost", found);
}

bool user_query_start(Job *job, const UserQuery *query, const Value *state) {
    sqlite3_reset(query->statement);
    return query->state ? value_bind(job, query->statement, query->state, state) : job_ok(job);
}
