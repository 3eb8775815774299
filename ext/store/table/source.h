/* The user's tables and views: finding one by name, and telling whether it may have changed. */
#ifndef STORE_TABLE_SOURCE_H
#define STORE_TABLE_SOURCE_H

#include "base/shared.h"
#include "host/sql.h"

/* One schema of the connection. Its versions come from Host.clock, which only rises: `version`
 * after any change that may have touched its rows, and `schema_version` after one of its schema. */
typedef struct Database {
    struct Database *next;
    char *name;
    KeptStatement probe; /* see database_check, which last saw the three numbers below */
    int reprepares;
    unsigned data_version;
    int64_t changes;
    uint64_t version, schema_version;
} Database;

typedef struct {
    char *name;
    bool numeric; /* its affinity turns text into numbers, so an index can find a range */
    bool generated;
    int key_place;      /* in the primary key, from 1; or 0 */
    char *definition;   /* its type and default, as a stored index records them */
    bool defaults_null; /* it is NOT NULL and has a default, which REPLACE puts for a NULL */
} Column;

typedef struct Source {
    Shared shared;
    struct Source *next;
    Database *database;
    char *name;
    bool ordinary; /* a table, and not a view or a virtual table */
    bool is_virtual, without_rowid;
    bool shadowed_in_schema; /* see callers_schema_shadows */
    VEC(Column) columns;
    uint64_t schema_version; /* at which the above were read */
    bool has_bare_name;      /* at that version, its unqualified name meant this source */

    /* As of the last source_find; or 0 if versions may miss even a committed change. */
    uint64_t version;

    void *change_log;            /* held, or NULL; see change_log.h */
    uint64_t change_log_checked; /* the schema_version at which it was looked for */
} Source;

/* The databases and the sources that a connection has used. All zeros is empty. */
typedef struct {
    Database *databases;
    Source *sources;
    bool reads_uncommitted;
} Catalog;

/* The source as it is now, held for the caller. NULL, with no error, if there is none. */
Source *source_find(Job *job, Catalog *catalog, const char *name);

/* As source_find, but its absence is an error, and so is what callers.c refuses. */
Source *source_require(Job *job, Catalog *catalog, const char *name);

/* In any letter case, and ignoring spaces around the column's name. NULL if there is none. */
const Column *source_column(const Source *source, const char *name);
const Column *source_prefixed_column(Job *job, const Source *source, const char *prefix,
                                     const char *name);

/* The column `id`, or else the rowid. NULL for a view or a table that has neither. */
const Column *source_id_column(Job *job, const Source *source);

/* Fails the job, listing the columns that the source has. */
bool source_lacks(Job *job, const Source *source, const char *wanted, const char *remedy);

void catalog_free(Catalog *catalog);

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
