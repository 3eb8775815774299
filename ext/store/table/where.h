/* The option "where" as SQL about the table `t`. Each takes NULL for `where`. */
#ifndef STORE_TABLE_WHERE_H
#define STORE_TABLE_WHERE_H

#include "host/json.h"
#include "store/table/source.h"

/* The values are the parameters from this number on. */
enum { WHERE_FIRST_PARAMETER = 4 };

/* Appends " AND ..." for each key. */
void where_append(Job *job, sqlite3_str *sql, const Source *source, const Json *where);

/* For a table of links: if it has a column to_KEY, appends tests that both ends are on the map. */
void where_append_link_ends(Job *job, sqlite3_str *sql, const Source *source, const Json *where);

void where_bind(Job *job, sqlite3_stmt *statement, const Json *where);

/* Whether some key names the column. */
bool where_fixes(const Source *source, const Json *where, const Column *column);

/* Whether the option "costs" is {"table":name,...}, and not the price of a value called "table". */
static inline bool where_is_table_form(const Json *costs) {
    const Json *name = json_member(costs, "table");
    return name && name->type == JSON_TEXT && !name->value.numeric && !value_is_blank(&name->value);
}

/* Fails unless the source has all of its columns. */
bool where_check(Job *job, const Source *source, const Json *where);

#endif
