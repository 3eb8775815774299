#include "host/json.h"

#include "host/sql.h"

enum { DEEPEST_JSON = 8, FIRST_WITH_JSONB = 3045000 };

bool json_is_word(const Json *node, const char *word) {
    return node && node->type == JSON_TEXT && strcmp(node->value.bytes, word) == 0;
}

bool json_is_number(const Json *node, double least, double most) {
    return node && node->type == JSON_NUMBER && node->value.real >= least &&
           node->value.real <= most;
}

bool json_is_integer(const Json *node, double least, double most) {
    return json_is_number(node, least, most) && node->value.is_integer;
}

bool json_is_flag(const Json *node) {
    return json_is_integer(node, 0, 1) || (node && node->type == JSON_BOOLEAN);
}

const Json *json_member(const Json *object, const char *name) {
    if (!object || object->type != JSON_OBJECT) return NULL;
    size_t size = strlen(name);
    JSON_EACH (member, object) {
        if (member->key.size == size && memcmp(member->key.bytes, name, size) == 0) return member;
    }
    return NULL;
}

/* Makes nodes of text that json_skip has passed. */
typedef struct {
    Job *job;
    Lexer in;
    Json *next_node;
    char *next_text;
} JsonBuilder;

static Value json_build_text(JsonBuilder *builder) {
    Value text;
    json_take_string(&builder->in, true, &text);
    text = json_unescape(text, builder->next_text);
    builder->next_text += text.size + 1;
    text_read_number(&text);
    return text;
}

/* False if a number is too long to read, or the job is cancelled. */
static bool json_build(JsonBuilder *builder, Value key) {
    Lexer *in = &builder->in;
    Json *node = builder->next_node++;
    *node = (Json){json_type_at(*in->at), key, {.type = SQLITE_NULL}, .span = 1};
    if (node->type == JSON_NUMBER) return lexer_take_number(in, &node->value);
    if (node->type == JSON_TEXT) {
        node->value = json_build_text(builder);
    } else if (node->type == JSON_BOOLEAN || node->type == JSON_NULL) {
        if (node->type == JSON_BOOLEAN) node->value = value_of_integer(*in->at == 't');
        in->at += strlen(*in->at == 'f' ? "false" : "true");
    } else {
        bool object = node->type == JSON_OBJECT;
        for (lexer_take_mark(in, *in->at); !lexer_take(in, object ? '}' : ']'); node->count++) {
            Value name = object ? json_build_text(builder) : (Value){.type = SQLITE_NULL};
            if (object) lexer_take_mark(in, ':');
            if (!json_build(builder, name)) return false;
            lexer_take_mark(in, ',');
        }
        node->span = (size_t)(builder->next_node - node);
    }
    return job_work(builder->job, 1);
}

/* Parses the value that is next, inside `depth` others. NULL, with no error, if it is malformed. */
static Json *json_take_tree(Job *job, Lexer *in, int depth, const char *what) {
    lexer_skip_space(in);
    Lexer start = *in;
    size_t count = json_skip(job, in, depth, DEEPEST_JSON, what);
    /* The strings follow the nodes, and take no more room than their JSON. */
    size_t text_room = (size_t)(in->at - start.at) / sizeof(Json) + 1;
    Json *root = count > 0 ? mem_alloc(job, count + text_room, sizeof *root) : NULL;
    if (!root) return NULL;
    JsonBuilder builder = {job, start, root, (char *)(root + count)};
    if (json_build(&builder, (Value){.type = SQLITE_NULL})) return root;
    mem_free(root);
    return NULL;
}

/* The same for all of the text. */
static Json *json_try_parse(Job *job, Value text, const char *what) {
    Lexer in = lexer_of(text);
    Json *root = json_take_tree(job, &in, 0, what);
    lexer_skip_space(&in);
    if (lexer_done(&in)) return root;
    mem_free(root);
    return NULL;
}

static void json_refuse(Job *job, const Value *text, const char *what) {
    bool may_be_jsonb = text->type == SQLITE_BLOB && sqlite3_libversion_number() < FIRST_WITH_JSONB;
    job_fail(job,
             "malformed JSON in %s: %s; put keys and text in double quotes, or build it with "
             "json_object() and json_array()%s",
             what, value_shown(text).text,
             may_be_jsonb ? ". JSONB needs SQLite 3.45 or later" : "");
}

char *json_text_of_jsonb(Job *job, const Value *blob) {
    if (sqlite3_libversion_number() < FIRST_WITH_JSONB) return NULL;
    sqlite3_stmt *query = kept_statement(job, &job->host->json_queries[job->level],
                                         "SELECT json(?1), :kept WHERE json_valid(?1, 8)");
    if (!query) return NULL;
    bool valid = value_bind(job, query, 1, blob) && sql_row(job, query);
    char *text = valid ? mem_copy_text(job, sql_text(job, query, 0)) : NULL;
    sqlite3_reset(query);
    sqlite3_clear_bindings(query);
    return text;
}

Json *json_parse(Job *job, const Value *text, const char *what) {
    if (!job_ok(job)) return NULL;
    /* An SQL number is parsed from its digits. A blob is first tried as text, which is what
     * readfile() gives. */
    Json *root =
        json_try_parse(job, text->bytes ? *text : text_of_string(value_shown(text).text), what);
    if (root) return root;
    AUTO_FREE char *converted = text->type == SQLITE_BLOB ? json_text_of_jsonb(job, text) : NULL;
    if (converted) root = json_try_parse(job, text_of_string(converted), what);
    if (!root) json_refuse(job, text, what);
    return root;
}

Json *json_parse_item(Job *job, Lexer *array, const char *what) {
    bool first = array->at == array->start;
    bool expected = lexer_take_mark(array, first ? '[' : ',');
    bool closed = (first || !expected) && lexer_take_mark(array, ']');
    if (!job_ok(job) || (closed && lexer_done(array))) return NULL;
    Json *item = expected && !closed ? json_take_tree(job, array, 1, what) : NULL;
    Value all = value_of_text(array->start, (size_t)(array->end - array->start));
    if (!item) json_refuse(job, &all, what);
    return item;
}

bool json_text_begins(const Value *text, char bracket) {
    if (text->type != SQLITE_TEXT && text->type != SQLITE_BLOB) return false;
    Value trimmed = value_trimmed(value_of_text(text->bytes, text->size));
    return trimmed.size > 1 && trimmed.bytes[0] == bracket;
}

static void json_write_text(sqlite3_str *out, const Value *text) {
    sqlite3_str_appendchar(out, 1, '"');
    for (size_t i = 0; i < text->size; i++) {
        unsigned char c = (unsigned char)text->bytes[i];
        if (c < ' ' || c == '"' || c == '\\')
            sqlite3_str_appendf(out, "\\u%04x", c);
        else
            sqlite3_str_appendchar(out, 1, (char)c);
    }
    sqlite3_str_appendchar(out, 1, '"');
}

void json_write(sqlite3_str *out, const Json *node) {
    const Value *value = &node->value;
    if (node->type == JSON_NULL || node->type == JSON_BOOLEAN ||
        (node->type == JSON_NUMBER && value->type == SQLITE_INTEGER)) {
        sqlite3_str_appendall(out, json_shown(node).text);
    } else if (node->type == JSON_NUMBER && isfinite(value->real)) {
        sqlite3_str_appendf(out, "%!.17g", value->real);
    } else if (node->type == JSON_NUMBER) {
        sqlite3_str_appendall(out, value->real > 0 ? "9e999" : "-9e999");
    } else if (node->type == JSON_TEXT) {
        json_write_text(out, &node->value);
    } else {
        bool object = node->type == JSON_OBJECT;
        sqlite3_str_appendall(out, object ? "{" : "[");
        JSON_EACH (child, node) {
            if (child != node + 1) sqlite3_str_appendall(out, ",");
            if (object) json_write_text(out, &child->key);
            if (object) sqlite3_str_appendall(out, ":");
            json_write(out, child);
        }
        sqlite3_str_appendall(out, object ? "}" : "]");
    }
}

void json_give(sqlite3_context *result, sqlite3_str *builder) {
    sql_result_built(result, builder);
    json_mark_result(result);
}

ValueText json_shown(const Json *node) {
    if (node->type == JSON_NULL) return (ValueText){"null"};
    if (node->type == JSON_ARRAY) return (ValueText){"an array"};
    if (node->type == JSON_OBJECT) return (ValueText){"an object"};
    if (node->type != JSON_BOOLEAN) return value_shown(&node->value);
    return node->value.integer ? (ValueText){"true"} : (ValueText){"false"};
}
