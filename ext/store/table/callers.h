/* Whether the SQL that calls us may read a source, and means it by that name.
 *
 * SQLite tells a function nothing of its caller, so these checks read the text of the running
 * statements and of the schema. */
#ifndef STORE_TABLE_CALLERS_H
#define STORE_TABLE_CALLERS_H

#include "base/job.h"

/* Whether some view or trigger mentions a function of ours and has a WITH table of this name. */
bool callers_schema_shadows(Job *job, const char *name);

/* Fails if the calling statement has a WITH table of this name, which a function cannot read. With
 * `in_schema`, so do the views and triggers that the statement reaches. */
bool callers_check_with(Job *job, const char *name, bool in_schema);

/* As callers_check_with, for each table that a user's query reads by an unqualified name. */
bool callers_check_query(Job *job, const char *sql);

/* Fails if a stored view or trigger could be the caller. SQLite keeps some virtual tables from
 * those, and does not say which. */
bool callers_check_virtual(Job *job, const char *name);

#endif
