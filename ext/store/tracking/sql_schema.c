#include "store/tracking/sql_schema.h"

#include "host/sql.h"

const Column *rowid_column(Job *job, const Source *source) {
    static const Column aliases[] = {{.name = "rowid"}, {.name = "_rowid_"}, {.name = "oid"}};
    enum { WITHOUT_ROWID = 4 };
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_list(%Q)", source->database->name, source->name);
    bool has_rowid = sql_row(job, list) && !sqlite3_column_int(list, WITHOUT_ROWID);
    sqlite3_finalize(list);
    for (size_t i = 0; has_rowid && i < COUNT_OF(aliases); i++) {
        if (!source_column(source, aliases[i].name)) return &aliases[i];
    }
    return NULL;
}

const Column *primary_key_column(Job *job, const Source *source) {
    enum { NAME = 1, PLACE_IN_KEY = 5 };
    const Column *key = NULL;
    int count = 0;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_info(%Q)", source->database->name, source->name);
    while (sql_row(job, list)) {
        if (sqlite3_column_int(list, PLACE_IN_KEY) == 0) continue;
        key = source_column(source, sql_text(job, list, NAME));
        count++;
    }
    sqlite3_finalize(list);
    return count == 1 ? key : NULL;
}

const Column *row_key_column(Job *job, const Source *source) {
    const Column *rowid = rowid_column(job, source);
    const Column *primary = rowid ? NULL : primary_key_column(job, source);
    return primary && primary->numeric ? primary : rowid;
}

/* An aggregate of an outer query's column belongs to that query, which then gives a row even under
 * WHERE 0. Once the authorizer has replaced the column by NULL, it belongs to the subquery. */
bool column_is_visible(Job *job, const Source *source, const Column *column) {
    sqlite3_stmt *query =
        sql_prepare(job, "SELECT (SELECT count(t.\"%w\") + 1) FROM \"%w\".\"%w\" AS t WHERE 0",
                    column->name, source->database->name, source->name);
    return sql_integer(job, query) != 0;
}

int64_t schema_cookie(Job *job, const Source *source) {
    return sql_integer(job,
                       sql_prepare(job, "PRAGMA \"%w\".schema_version", source->database->name));
}

void table_append_sql(Job *job, sqlite3_str *text, const Source *source) {
    sqlite3_stmt *query =
        sql_prepare(job, "SELECT sql FROM \"%w\".sqlite_schema WHERE type = 'table' AND name = %Q",
                    source->database->name, source->name);
    if (sql_row(job, query)) sqlite3_str_appendall(text, sql_text(job, query, 0));
    sqlite3_finalize(query);
}

void schema_objects_add(Job *job, SchemaObjects *objects, const char *type, sqlite3_str *body,
                        const char *name_format, ...) {
    sqlite3_str *name = sqlite3_str_new(NULL);
    va_list arguments;
    va_start(arguments, name_format);
    sqlite3_str_vappendf(name, name_format, arguments);
    va_end(arguments);
    SchemaObject object = {type, sql_finish(job, name), sql_finish(job, body)};
    if (job_ok(job) && VEC_PUSH(job, objects, object)) return;
    mem_free(object.name);
    mem_free(object.body);
}

void schema_objects_free(SchemaObjects *objects) {
    VEC_EACH (object, objects) {
        mem_free(object->name);
        mem_free(object->body);
    }
    mem_free(objects->items);
}

void schema_objects_create(Job *job, const Source *source, const SchemaObjects *objects) {
    VEC_EACH (object, objects) {
        sql_run(job, sql_prepare(job, "CREATE %s \"%w\".\"%w\"%s", object->type,
                                 source->database->name, object->name, object->body));
    }
}

bool schema_objects_exist(Job *job, const Source *source, const SchemaObjects *objects) {
    sqlite3_stmt *query =
        sql_prepare(job,
                    "SELECT 1 FROM \"%w\".sqlite_schema WHERE name = ?2 AND sql = "
                    "'CREATE ' || ?1 || ' \"' || replace(name, '\"', '\"\"') || '\"' || ?3",
                    source->database->name);
    bool exist = query != NULL;
    for (size_t i = 0; exist && i < objects->count; i++) {
        const SchemaObject *object = &objects->items[i];
        const char *const texts[] = {object->type, object->name, object->body};
        sqlite3_reset(query);
        for (int at = 0; at < (int)COUNT_OF(texts); at++)
            sql_check(job, sqlite3_bind_text(query, at + 1, texts[at], -1, SQLITE_STATIC));
        exist = sql_row(job, query);
    }
    sqlite3_finalize(query);
    return exist;
}
