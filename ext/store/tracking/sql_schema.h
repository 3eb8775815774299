/* Asking SQLite about a table and its database's schema, and adding objects to that. */
#ifndef STORE_TRACKING_SQL_SCHEMA_H
#define STORE_TRACKING_SQL_SCHEMA_H

#include "store/table/source.h"

/* The rowid, under a name that no column has taken. NULL if the table has none. */
const Column *rowid_column(Job *job, const Source *source);

/* The table's primary key, or NULL unless that is a single column. */
const Column *primary_key_column(Job *job, const Source *source);

/* What the log of a table of edges identifies a row by: the rowid, or else a numeric primary key.
 * NULL if the table has neither. */
const Column *row_key_column(Job *job, const Source *source);

/* False if the host's authorizer has the column read as NULL. If it denies that, the job fails. */
bool column_is_visible(Job *job, const Source *source, const Column *column);

/* SQLite's count of the changes to the schema of the source's database. */
int64_t schema_cookie(Job *job, const Source *source);

/* Appends the table's CREATE statement. */
void table_append_sql(Job *job, sqlite3_str *text, const Source *source);

/* An object of the schema: CREATE `type` "`name`"`body`. */
typedef struct {
    const char *type;
    char *name, *body;
} SchemaObject;

typedef VEC(SchemaObject) SchemaObjects;

/* Appends an object, taking over `body`. Its name is made as by sqlite3_mprintf. */
void schema_objects_add(Job *job, SchemaObjects *objects, const char *type, sqlite3_str *body,
                        const char *name_format, ...);
void schema_objects_free(SchemaObjects *objects);
void schema_objects_create(Job *job, const Source *source, const SchemaObjects *objects);

/* Whether the source's database has all of them, with exactly that SQL. */
bool schema_objects_exist(Job *job, const Source *source, const SchemaObjects *objects);

#endif
