#include "tilemap/formats/document.h"

#include "host/decimals.h"
#include "host/sql.h"

enum { EACH_KEY, EACH_TYPE, EACH_VALUE };
enum { FIRST_WITH_ERROR_POSITION = 3042000 };

static void document_free(Fields *fields) {
    for (size_t i = 0; i < fields->count; i++) {
        mem_free((void *)fields->items[i].name);
        mem_free((void *)fields->items[i].value.bytes);
    }
    mem_free(fields->items);
}

/* The statement borrows the text until it is reset. */
static sqlite3_stmt *document_bind(Job *job, sqlite3_stmt *statement, const Value *text) {
    if (job_ok(job))
        sql_check(job,
                  sqlite3_bind_text(statement, 1, text->bytes, (int)text->size, SQLITE_STATIC));
    return statement;
}

/* The caller frees the fields, on failure too. */
static bool document_split(Document *document, const Value *text, Fields *fields) {
    Job *job = document->job;
    sqlite3_stmt *each = document_bind(job, document->each, text);
    while (sql_row(job, each) && VEC_RESERVE(job, fields, 1) && job_work(job, 1)) {
        Field *field = &fields->items[fields->count++];
        field->name = mem_copy_text(job, sql_text(job, each, EACH_KEY));
        field->type = json_type_named(sql_text(job, each, EACH_TYPE));
        Value *value = &field->value;
        value_peek(job, sqlite3_column_value(each, EACH_VALUE), value);
        if (value->bytes) value->bytes = mem_copy(job, value->bytes, value->size);
    }
    sqlite3_reset(each);
    return job_ok(job);
}

bool document_each(Document *document, const Field *array, DocumentVisitor *visit) {
    Job *job = document->job;
    Fields elements = {0};
    if (array) document_split(document, &array->value, &elements);
    for (size_t i = 0; i < elements.count && job_ok(job); i++) {
        Field element = elements.items[i];
        element.name = array->name;
        Fields object = {0};
        if (element.type != JSON_OBJECT)
            field_refuse(job, &element, "made of objects");
        else if (document_split(document, &element.value, &object))
            visit(document, &object);
        document_free(&object);
    }
    document_free(&elements);
    return job_ok(job);
}

bool document_each_in(Document *document, const Fields *object, const char *name,
                      DocumentVisitor *visit) {
    return document_each(document, field_typed(document->job, object, name, JSON_ARRAY, false),
                         visit);
}

/* Replaces SQLite's "malformed JSON", which says neither where nor what to do. */
static void document_explain(Job *job, Scan scan, const Value *text) {
    job_forgive(job);
    if (text->bytes[text->size - 1] != '}') {
        job_record(job, SQLITE_ERROR, "the JSON does not end with '}'; get the whole file");
        scan.at = scan.end;
    } else {
        int64_t position = 0;
        if (sqlite3_libversion_number() >= FIRST_WITH_ERROR_POSITION) {
            sqlite3_stmt *ask = sql_prepare(job, "SELECT json_error_position(?1)");
            position = sql_integer(job, document_bind(job, ask, text));
        }
        job_record(job, SQLITE_ERROR,
                   "the JSON is malformed, cut off or nested too deeply; look for a stray comma, "
                   "quote or comment, or export the file again");
        if (position == 0) return;
        for (scan.at = text->bytes; --position > 0 && !scan_done(&scan);)
            scan.at += utf8_size(*scan.at);
    }
    blame(job, "line %lld", (long long)scan_line(&scan));
}

bool document_read(Job *job, const Scan *scan, void *reader, DocumentVisitor *visit) {
    Value text = value_trimmed(text_of(scan->at, (size_t)(scan->end - scan->at)));
    if (text.size == 0 || text.bytes[0] != '{') {
        return job_fail(job, "the data does not begin with '{'; check that the format fits the "
                             "file, and pass its contents, not its name");
    }
    Document document = {.job = job, .reader = reader};
    document.each = sql_prepare(job, "SELECT key, type, value FROM json_each(?1)");
    Fields root = {0};
    char *copy = decimals_protect(job, &text);
    if (document_split(&document, &text, &root))
        visit(&document, &root);
    else if (document.each && root.count == 0 && job->code == SQLITE_ERROR)
        document_explain(job, *scan, &text);
    document_free(&root);
    mem_free(copy);
    sqlite3_finalize(document.each);
    return job_ok(job);
}
