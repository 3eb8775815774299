/* SQL about one table: asking SQLite for its schema, and adding objects of our own to that. */
#ifndef STORE_TRACKING_SQL_SCHEMA_H
#define STORE_TRACKING_SQL_SCHEMA_H

#include "store/table/source.h"

/* The names of our objects are one of these, and then the name of the user's table. A guard has its
 * number and "_" in between. */
#define LOG_PREFIX "astar_log_"
#define INDEX_PREFIX "astar_index_"
#define PARTS_PREFIX "astar_stored_parts_"
#define TILES_PREFIX "astar_stored_tiles_"
#define GUARD_PREFIX "astar_stored_guard_"
#define SEAL_PREFIX "astar_stored_seal_"

#define SEAL_BODY " AS SELECT 'A trigger made after this view may have missed a write' AS purpose"

/* As kept_statement, sql_prepare, sql_ask and sql_exec, with placeholders in the format. {db} and
 * {table} are the quoted names of the source's database and of the source; {log}, {parts}, {tiles}
 * and {seal} are those of our objects for it; and {name} is the source's name as an SQL string. */
sqlite3_stmt *table_keep(Job *job, KeptStatement *kept, const Source *source, const char *format,
                         ...);
#define table_prepare(job, ...) table_keep(job, NULL, __VA_ARGS__)
#define table_ask(job, ...) sql_integer(job, table_prepare(job, __VA_ARGS__))
#define table_exec(job, ...) sql_run(job, table_prepare(job, __VA_ARGS__))

/* Columns of the pragmas index_list and index_xinfo. */
enum { INDEX_LIST_NAME = 1, INDEX_LIST_UNIQUE, INDEX_LIST_PARTIAL = 4 };
enum { INDEX_INFO_NAME = 2, INDEX_INFO_COLLATION = 4, INDEX_INFO_IS_KEY };

/* The rowid, under a name that no column has taken. NULL if the table has none. */
const Column *source_rowid(const Source *source);

/* The table's primary key, or NULL unless that is a single column. */
const Column *source_primary_key(const Source *source);

/* What the log of a table of edges identifies a row by: the rowid, or else a numeric primary key.
 * NULL if the table has neither. */
const Column *source_row_key(const Source *source);

/* False if the host's authorizer has the column read as NULL. If it denies that, the job fails. */
bool column_is_visible(Job *job, const Source *source, const Column *column);

/* SQLite's count of the changes to the schema of the source's database. */
int64_t schema_cookie(Job *job, const Source *source);

/* The CREATE statement of a table or index in the source's database, for mem_free. */
char *schema_sql(Job *job, const Source *source, const char *name);

/* SQL statements, in order. For the last two functions they are CREATE statements as sqlite_schema
 * holds them, in which the first quoted name is the object's. */
typedef Keys Script;
#define AUTO_SCRIPT ON_EXIT(keys_free)

/* Appends a statement, formatted as by table_prepare. */
void script_add(Job *job, Script *script, const Source *source, const char *format, ...);
void script_create(Job *job, const Script *script, const Source *source);
/* Whether the source's database has every object, with exactly that SQL. */
bool script_exists(Job *job, const Script *script, const Source *source);

#endif
