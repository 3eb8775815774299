#include "tilemap/formats/parse/document.h"

#include "host/sql.h"
#include "tilemap/formats/parse/compact.h"

#include <string.h>

void document_free(Fields *fields) {
    for (size_t i = 0; i < fields->count; i++) {
        const Field *field = &fields->items[i];
        mem_free((void *)field->name);
        if (field->type == JSON_TEXT) mem_free((void *)field->value.bytes);
    }
    mem_free(fields->items);
    *fields = (Fields){0};
}

static const char *document_skip_string(const char *at) {
    for (at += 1 + strcspn(at + 1, "\"\\"); *at == '\\'; at += strcspn(at, "\"\\"))
        at += 2;
    return at + 1;
}

Value document_take(const char **at) {
    const char *end = *at;
    for (size_t depth = 0;;) {
        end += strcspn(end, depth ? "\"[]{}" : "\"[]{},:");
        if (*end == '"')
            end = document_skip_string(end);
        else if (*end == '[' || *end == '{')
            depth++, end++;
        else if (depth > 0)
            depth--, end++;
        else
            break;
    }
    Value text = text_of(*at, (size_t)(end - *at));
    *at = end + 1;
    return text;
}

/* A copy, for mem_free; or NULL if the job has failed. */
static char *document_unquote(Document *document, Value quoted) {
    Job *job = document->job;
    if (!memchr(quoted.bytes, '\\', quoted.size))
        return mem_copy(job, quoted.bytes + 1, quoted.size - 2);
    if (!document->unescape) document->unescape = sql_prepare(job, "SELECT json_extract(?1, '$')");
    sqlite3_stmt *unescape = document->unescape;
    value_bind(job, unescape, 1, &quoted);
    char *text = sql_row(job, unescape) ? mem_copy_text(job, sql_text(job, unescape, 0)) : NULL;
    sqlite3_reset(unescape);
    return text;
}

static void document_interpret(Document *document, Value text, Field *field) {
    char first = *text.bytes;
    if (first == '"') {
        char *string = document_unquote(document, text);
        field->type = JSON_TEXT;
        field->value = text_of(string, string ? strlen(string) : 0);
    } else if (first == '[' || first == '{') {
        field->type = first == '[' ? JSON_ARRAY : JSON_OBJECT;
        field->value = text;
    } else if (first != 'n') {
        bool boolean = first == 't' || first == 'f';
        field->type = boolean ? JSON_BOOLEAN : JSON_NUMBER;
        field->value = number_of_text(boolean ? text_of(first == 't' ? "1" : "0", 1) : text);
    }
}

/* Whether `at` is on a member, and not yet on the closing bracket or past it. */
static bool document_within(const Field *container, const char *at) {
    return at < container->value.bytes + container->value.size - 1;
}

bool document_split(Document *document, const Field *container, Fields *fields) {
    Job *job = document->job;
    for (const char *at = container->value.bytes + 1; document_within(container, at);) {
        if (!job_ok(job) || !VEC_PUSH(job, fields, (Field){0})) return false;
        Field *field = &fields->items[fields->count - 1];
        Value name = container->type == JSON_OBJECT ? document_take(&at) : text_of("\"\"", 2);
        field->name = document_unquote(document, name);
        document_interpret(document, document_take(&at), field);
        job_work(job, 1);
    }
    return job_ok(job);
}

Vec2 document_point(Document *document, const Fields *object, const char *name) {
    Job *job = document->job;
    const Field *array = field_typed(job, object, name, JSON_ARRAY, true);
    if (!array) return (Vec2){0};
    double numbers[2] = {0};
    size_t count = 0;
    for (const char *at = array->value.bytes + 1; document_within(array, at); count++) {
        Field element = {name, JSON_TEXT, document_take(&at)};
        if (count < 2) field_as_number(job, &element, &numbers[count]);
    }
    if (count != 2) field_refuse(job, array, "a pair of numbers");
    return (Vec2){numbers[0], numbers[1]};
}

bool document_visit(Document *document, const Field *object, DocumentVisitor *visit) {
    Fields members = {0};
    if (object && document_split(document, object, &members)) visit(document, &members);
    document_free(&members);
    return job_ok(document->job);
}

bool document_each(Document *document, const Field *array, DocumentVisitor *visit) {
    Job *job = document->job;
    if (!array) return job_ok(job);
    for (const char *at = array->value.bytes + 1; document_within(array, at) && job_ok(job);) {
        Field element = {.name = array->name};
        document_interpret(document, document_take(&at), &element);
        if (element.type == JSON_OBJECT)
            document_visit(document, &element, visit);
        else
            field_refuse(job, &element, "made of objects");
        if (element.type == JSON_TEXT) mem_free((void *)element.value.bytes);
    }
    return job_ok(job);
}

bool document_each_in(Document *document, const Fields *object, const char *name,
                      DocumentVisitor *visit) {
    return document_each(document, field_typed(document->job, object, name, JSON_ARRAY, false),
                         visit);
}

bool document_read(Job *job, const Lexer *lexer, void *reader, DocumentVisitor *visit) {
    Lexer rest = *lexer;
    lexer_skip_space(&rest);
    if (lexer_done(&rest) || *rest.at != '{') {
        return job_fail(job, "the data does not begin with '{'; check that the format fits the "
                             "file, and pass its contents, not its name");
    }
    char *plain = compact_json(job, &rest);
    if (!plain) return blame(job, "line %lld", (long long)lexer_line(&rest));
    Document document = {.job = job, .reader = reader};
    Field root = {.type = JSON_OBJECT, .value = text_of(plain, strlen(plain))};
    document_visit(&document, &root, visit);
    sqlite3_finalize(document.unescape);
    mem_free(plain);
    return job_ok(job);
}
