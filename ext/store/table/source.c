#include "store/table/source.h"

static Database *catalog_database(Job *job, Catalog *catalog, const char *name) {
    for (Database *database = catalog->databases; database; database = database->next) {
        if (strcmp(database->name, name) == 0) return database;
    }
    size_t size = strlen(name) + 1;
    Database *database = mem_zeroed(job, 1, sizeof *database + size);
    if (!database) return NULL;
    database->name = memcpy(database + 1, name, size);
    database->next = catalog->databases;
    return catalog->databases = database;
}

/* Brings the database's versions up to date. To step a statement opens a read transaction, which
 * notices other connections' commits; and SQLite prepares it again after any change of schema,
 * even one rolled back, and after DETACH, a new temporary table or a new setting.
 *
 * False if the versions cannot be trusted: a memdb database can be replaced without a trace. */
static bool database_check(Job *job, Catalog *catalog, Database *database) {
    sqlite3 *db = job->host->db;
    if (!database->probe.statement) database->reprepares = -1;
    sqlite3_stmt *probe = kept_statement(
        job, &database->probe, "SELECT (SELECT 1 FROM \"%w\".sqlite_schema LIMIT 0), :kept",
        database->name);
    unsigned data_version = 0;
    sqlite3_vfs *vfs = NULL;
    if (sql_row(job, probe)) {
        sqlite3_file_control(db, database->name, SQLITE_FCNTL_DATA_VERSION, &data_version);
        sqlite3_file_control(db, database->name, SQLITE_FCNTL_VFS_POINTER, &vfs);
    }
    sqlite3_reset(probe);
    if (!job_ok(job)) return false;

    int reprepares = sqlite3_stmt_status(probe, SQLITE_STMTSTATUS_REPREPARE, 0);
    int64_t changes = sqlite3_total_changes64(db);
    if (reprepares != database->reprepares) {
        bool uncommitted = sql_ask(job, "PRAGMA read_uncommitted") != 0;
        if (!job_ok(job)) return false;
        catalog->reads_uncommitted = uncommitted;
        database->schema_version = database->version = ++job->host->clock;
    }
    if (data_version != database->data_version || changes != database->changes)
        database->version = ++job->host->clock;
    database->reprepares = reprepares;
    database->data_version = data_version;
    database->changes = changes;
    return vfs && strcmp(vfs->zName, "memdb") != 0 && !catalog->reads_uncommitted;
}

/* The latest versions of some databases. */
typedef struct {
    uint64_t version, schema_version;
    bool trusted;
} Versions;

static void versions_add(Job *job, Catalog *catalog, Versions *versions, const char *schema) {
    Database *database = catalog_database(job, catalog, schema);
    if (!database) return;
    versions->trusted &= database_check(job, catalog, database);
    if (database->version > versions->version) versions->version = database->version;
    if (database->schema_version > versions->schema_version)
        versions->schema_version = database->schema_version;
}

/* Sets the source's `version` from all that it can depend on, and returns the latest
 * version of those schemas. `versions` are main's. Only a temporary view reaches further than its
 * own database. */
static uint64_t source_check(Job *job, Catalog *catalog, Source *source, Versions versions) {
    const char *schema = source->database->name;
    if (strcmp(schema, "main") != 0) versions_add(job, catalog, &versions, schema);
    if (!source->ordinary && strcmp(schema, "temp") == 0) {
        AUTO_FINALIZE sqlite3_stmt *list = sql_prepare(job, "PRAGMA database_list");
        while (sql_row(job, list))
            versions_add(job, catalog, &versions, sql_text(job, list, 1));
    }
    source->version = versions.trusted ? versions.version : 0;
    return versions.schema_version;
}

static void source_forget_columns(Source *source) {
    VEC_EACH (column, &source->columns) {
        mem_free(column->name);
        mem_free(column->definition);
    }
    source->columns.count = 0;
}

static void source_clear(void *object) {
    Source *source = object;
    source_forget_columns(source);
    mem_free(source->columns.items);
    shared_drop(source->change_log);
}

/* SQLite's rules of affinity. ANY has none in a STRICT table. */
static bool type_is_numeric(const char *type) {
    static const char *const others[] = {"%CHAR%", "%CLOB%", "%TEXT%", "%BLOB%", "ANY", ""};
    if (sqlite3_strlike("%INT%", type, 0) == 0) return true;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (sqlite3_strlike(others[i], type, 0) == 0) return false;
    }
    return true;
}

static void source_read_columns(Job *job, Source *source) {
    enum { NAME = 1, TYPE, NOT_NULL, DEFAULT, KEY_PLACE, HIDDEN };
    source_forget_columns(source);
    AUTO_FINALIZE sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_xinfo(%Q)", source->database->name, source->name);
    while (sql_row(job, list) && VEC_RESERVE(job, &source->columns, 1)) {
        const char *type = sql_text(job, list, TYPE);
        const char *fallback = sql_text(job, list, DEFAULT);
        Column column = {
            .name = mem_copy_text(job, sql_text(job, list, NAME)),
            .numeric = type_is_numeric(type),
            .generated = sqlite3_column_int(list, HIDDEN) > 1,
            .key_place = sqlite3_column_int(list, KEY_PLACE),
            .defaults_null = sqlite3_column_int(list, NOT_NULL) && *fallback,
        };
        column.definition = sql_format(job, "%Q %Q", type, fallback);
        if (column.name) source->columns.items[source->columns.count++] = column;
    }
}

/* The catalog's one Source for a table. On the way it lets go of those that are out of date and
 * that nothing else holds. */
static Source *catalog_source(Job *job, Catalog *catalog, Database *database, const char *name) {
    for (Source **link = &catalog->sources; *link;) {
        Source *source = *link;
        if (source->database == database && strcmp(source->name, name) == 0) return source;
        bool outdated = source->schema_version < source->database->schema_version;
        if (source->shared.holders > 1 || !outdated) {
            link = &source->next;
        } else {
            *link = source->next;
            shared_drop(source);
        }
    }
    size_t size = strlen(name) + 1;
    Source *source = shared_new(job, sizeof *source + size, source_clear);
    if (!source) return NULL;
    source->name = memcpy(source + 1, name, size);
    source->database = database;
    source->next = catalog->sources;
    return catalog->sources = source;
}

/* Looks in the schema whose name is the first `length` bytes of `schema`, or, if that is NULL, as
 * SQLite would. Only what this pragma lists is ever read, which leaves out eponymous tables. */
static Source *catalog_look_up(Job *job, Catalog *catalog, const char *schema, size_t length,
                               const char *name) {
    enum { SCHEMA, NAME, TYPE, WITHOUT_ROWID = 4 };
    Source *found = NULL;
    AUTO_FINALIZE sqlite3_stmt *list = sql_prepare(job, "PRAGMA table_list(%Q)", name);
    while (sql_row(job, list)) {
        const char *in = sql_text(job, list, SCHEMA);
        bool wanted = schema
                          ? strlen(in) == length && sqlite3_strnicmp(in, schema, (int)length) == 0
                          : !found || strcmp(in, "temp") == 0;
        Database *database = wanted ? catalog_database(job, catalog, in) : NULL;
        if (!database) continue;
        shared_drop(found);
        found = shared_hold(catalog_source(job, catalog, database, sql_text(job, list, NAME)));
        if (!found) break;
        const char *type = sql_text(job, list, TYPE);
        found->without_rowid = sqlite3_column_int(list, WITHOUT_ROWID);
        found->is_virtual = strcmp(type, "virtual") == 0;
        found->ordinary = strcmp(type, "table") == 0 || strcmp(type, "shadow") == 0;
    }
    return shared_finish(job, found);
}

static Source *catalog_resolve(Job *job, Catalog *catalog, const char *name, Versions of_main) {
    Source *source = catalog_look_up(job, catalog, NULL, 0, name);
    bool bare = source != NULL;
    for (const char *dot = strchr(name, '.'); dot && !source; dot = strchr(dot + 1, '.'))
        source = catalog_look_up(job, catalog, name, (size_t)(dot - name), dot + 1);
    if (!source) return NULL;
    uint64_t schema_version = source_check(job, catalog, source, of_main);
    if (source->schema_version != schema_version) {
        source_read_columns(job, source);
        source->shadowed_in_schema = callers_schema_shadows(job, source->name);
        source->schema_version = job_ok(job) ? schema_version : 0;
        source->has_bare_name = false;
    }
    const char *schema = source->database->name;
    source->has_bare_name |=
        job_ok(job) && bare && (strcmp(schema, "main") == 0 || strcmp(schema, "temp") == 0);
    return shared_finish(job, source);
}

Source *source_find(Job *job, Catalog *catalog, const char *name) {
    Versions of_main = {.trusted = true};
    versions_add(job, catalog, &of_main, "main");
    /* A bare name in main or temp keeps its meaning until one of their schemas changes. */
    for (Source *source = catalog->sources; source; source = source->next) {
        if (!source->has_bare_name || sqlite3_stricmp(source->name, name) != 0) continue;
        source->has_bare_name =
            source_check(job, catalog, source, of_main) == source->schema_version;
        if (source->has_bare_name) return job_ok(job) ? shared_hold(source) : NULL;
    }
    return catalog_resolve(job, catalog, name, of_main);
}

Source *source_require(Job *job, Catalog *catalog, const char *name) {
    Source *source = source_find(job, catalog, name);
    if (!source) {
        const char *hint =
            ". A map as text needs a line end, and only questions about grids take one";
        job_fail(job,
                 "no such table or view: %s; give its name as 'name' or 'schema.name'. For a query "
                 "or a WITH clause, create a view%s",
                 name, sqlite3_strglob("*[A-Za-z]*", name) == 0 ? "" : hint);
        return NULL;
    }
    if (sqlite3_stricmp(name, source->name) == 0)
        callers_check_with(job, name, source->shadowed_in_schema);
    if (source->is_virtual) callers_check_virtual(job, name);
    return shared_finish(job, source);
}

const Column *source_column(const Source *source, const char *name) {
    const Column *padded = NULL;
    VEC_EACH (column, &source->columns) {
        if (sqlite3_stricmp(column->name, name) == 0) return column;
        Value bare = value_trimmed(value_of_text(column->name, strlen(column->name)));
        if (bare.size == strlen(name) && sqlite3_strnicmp(bare.bytes, name, (int)bare.size) == 0)
            padded = column;
    }
    return padded;
}

const Column *source_prefixed_column(Job *job, const Source *source, const char *prefix,
                                     const char *name) {
    AUTO_FREE char *prefixed = sql_format(job, "%s%s", prefix, name);
    return prefixed ? source_column(source, prefixed) : NULL;
}

const Column *source_id_column(Job *job, const Source *source) {
    static const Column rowid = {.name = "rowid"};
    const Column *id = source_column(source, "id");
    if (id) return id;
    int code = sqlite3_table_column_metadata(job->host->db, source->database->name, source->name,
                                             rowid.name, NULL, NULL, NULL, NULL, NULL);
    if (code == SQLITE_NOMEM) job_out_of_memory(job);
    return code == SQLITE_OK ? &rowid : NULL;
}

bool source_lacks(Job *job, const Source *source, const char *wanted, const char *remedy) {
    sqlite3_str *builder = sqlite3_str_new(NULL);
    VEC_EACH (column, &source->columns)
        sql_append_item(builder, ", ", "%s", column->name);
    AUTO_FREE char *found = sql_finish(job, builder);
    bool single = source->columns.count == 1;
    if (found && strpbrk(found, single ? ",;\t|\r" : "\r"))
        remedy = "It seems to have been imported with the wrong separator: use .import --csv, or "
                 "set .separator. Otherwise see the option \"columns\"";
    else if (found && (single || strstr(found, ", ?"))) /* the shell's name for an empty heading */
        remedy = "If lines stood above the file's header, import it with --skip and their number. "
                 "Otherwise see the option \"columns\"";
    return job_fail(job, "%s has no column %s; its columns are: %s. %s", source->name, wanted,
                    found, remedy);
}

void catalog_free(Catalog *catalog) {
    for (Source *source; (source = catalog->sources);) {
        catalog->sources = source->next;
        shared_drop(source);
    }
    for (Database *database; (database = catalog->databases);) {
        catalog->databases = database->next;
        kept_finalize(&database->probe);
        mem_free(database);
    }
}
