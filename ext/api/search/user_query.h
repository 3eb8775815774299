/* A query that the user gives as text, to be run for one state after another. */
#ifndef API_SEARCH_USER_QUERY_H
#define API_SEARCH_USER_QUERY_H

#include "host/value.h"

/* All zeros is none. The caller finalizes the statement. */
typedef struct {
    sqlite3_stmt *statement;
    int state; /* the number of the parameter :state, or 0 */
} UserQuery;

/* Accepts one SELECT with so many columns, and binds :goal. `what` names it in errors. */
bool user_query_prepare(Job *job, UserQuery *query, const char *sql, const char *what, int columns,
                        const Value *goal);

/* Starts it anew for a state. Step it with sql_row. */
bool user_query_start(Job *job, const UserQuery *query, const Value *state);

#endif
