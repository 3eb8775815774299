#include "tilemap/formats/document.h"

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

static bool document_visit(Document *document, const Value *text, DocumentVisitor *visit) {
    Fields object = {0};
    bool done = document_split(document, text, &object) && visit(document, &object);
    document_free(&object);
    return done && job_ok(document->job);
}

bool document_each(Document *document, const Field *array, DocumentVisitor *visit) {
    Job *job = document->job;
    Fields elements = {0};
    if (array) document_split(document, &array->value, &elements);
    for (size_t i = 0; i < elements.count && job_ok(job); i++) {
        Field element = elements.items[i];
        element.name = array->name;
        if (element.type == JSON_OBJECT)
            document_visit(document, &element.value, visit);
        else
            field_refuse(job, &element, "made of objects");
    }
    document_free(&elements);
    return job_ok(job);
}

bool document_each_in(Document *document, const Fields *object, const char *name,
                      DocumentVisitor *visit) {
    return document_each(document, field_typed(document->job, object, name, JSON_ARRAY, false),
                         visit);
}

static int64_t document_ask(Job *job, const char *function, const Value *text) {
    return sql_integer(job, document_bind(job, sql_prepare(job, "SELECT %s(?1)", function), text));
}

static bool document_check(Job *job, Scan scan, const Value *text) {
    scan_skip_space(&scan);
    if (!scan_take(&scan, '{')) {
        job_record(job, SQLITE_ERROR,
                   "this is not a JSON object; check that the format fits the file, and pass its "
                   "contents, not its name");
    } else if (document_ask(job, "json_valid", text)) {
        return true;
    } else if (text->bytes[text->size - 1] != '}') {
        job_record(job, SQLITE_ERROR, "the JSON does not end with '}'; get the whole file");
        scan.at = scan.end;
    } else {
        bool can_ask = sqlite3_libversion_number() >= FIRST_WITH_ERROR_POSITION;
        int64_t position = can_ask ? document_ask(job, "json_error_position", text) : 0;
        job_record(job, SQLITE_ERROR,
                   "the JSON is malformed, cut off or nested too deeply; look for a stray comma, "
                   "quote or comment, or export the file again");
        if (position == 0) return false;
        for (scan.at = text->bytes; --position > 0 && !scan_done(&scan);)
            scan.at += utf8_size(*scan.at);
    }
    return blame(job, "line %lld", (long long)scan_line(&scan));
}

bool document_read(Job *job, const Scan *scan, void *reader, DocumentVisitor *visit) {
    Value text = value_trimmed(text_of(scan->at, (size_t)(scan->end - scan->at)));
    if (!document_check(job, *scan, &text)) return false;
    Document document = {job, sql_prepare(job, "SELECT key, type, value FROM json_each(?1)"),
                         reader};
    bool done = document_visit(&document, &text, visit);
    sqlite3_finalize(document.each);
    return done;
}
