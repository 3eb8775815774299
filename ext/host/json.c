#include "host/json.h"

#include "host/decimals.h"
#include "host/host.h"
#include "host/sql.h"

#include <string.h>

enum { TREE_ID, TREE_PARENT, TREE_TYPE, TREE_KEY, TREE_ATOM };
enum { DEEPEST_JSON = 8 };

typedef VEC(Json) JsonNodes;

static void json_free_nodes(Json *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mem_free((void *)nodes[i].key.bytes);
        mem_free((void *)nodes[i].value.bytes);
    }
    mem_free(nodes);
}

void json_free(Json *root) {
    if (root) json_free_nodes(root, root->span);
}

JsonType json_type_named(const char *name) {
    static const struct {
        const char *name;
        JsonType type;
    } types[] = {{"integer", JSON_NUMBER}, {"array", JSON_ARRAY},   {"text", JSON_TEXT},
                 {"real", JSON_NUMBER},    {"object", JSON_OBJECT}, {"true", JSON_BOOLEAN},
                 {"false", JSON_BOOLEAN}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) == 0) return types[i].type;
    }
    return JSON_NULL;
}

static void json_copy_column(Job *job, sqlite3_stmt *tree, int column, Value *value) {
    value_read(job, sqlite3_column_value(tree, column), value);
    if (value->bytes) value->bytes = mem_copy(job, value->bytes, value->size);
}

static void json_read_tree(Job *job, sqlite3_stmt *tree, JsonNodes *nodes, const char *what) {
    struct {
        int64_t id;
        size_t at;
    } open[DEEPEST_JSON];
    size_t depth = 0;
    while (sql_row(job, tree)) {
        while (depth > 1 && open[depth - 1].id != sqlite3_column_int64(tree, TREE_PARENT))
            depth--;
        if (depth == DEEPEST_JSON) {
            job_record(job, SQLITE_ERROR, "the JSON of %s is nested too deeply; flatten it", what);
            return;
        }
        Json fresh = {.type = json_type_named(sql_text(job, tree, TREE_TYPE)), .span = 1};
        if (!VEC_PUSH(job, nodes, fresh)) return;
        Json *node = &nodes->items[nodes->count - 1];
        json_copy_column(job, tree, TREE_KEY, &node->key);
        json_copy_column(job, tree, TREE_ATOM, &node->value);
        for (size_t i = 0; i < depth; i++)
            nodes->items[open[i].at].span++;
        if (depth > 0) nodes->items[open[depth - 1].at].count++;
        open[depth].id = sqlite3_column_int64(tree, TREE_ID);
        open[depth++].at = nodes->count - 1;
    }
}

Json *json_parse(Job *job, const Value *text, const char *what) {
    /* json_valid keeps out JSON5. Before that came, it mistook a lack of memory for bad JSON. */
    bool has_json5 = sqlite3_libversion_number() >= 3042000;
    sqlite3_stmt *tree = kept_statement(
        job, &job->host->json, "SELECT id, parent, type, key, atom, :kept FROM json_tree(%s)",
        has_json5 ? "CASE WHEN json_valid(:text) THEN :text END" : ":text");
    if (!tree) return NULL;
    int parameter = sqlite3_bind_parameter_index(tree, ":text");
    Value as_text = *text; /* readfile() gives a blob */
    if (as_text.type == SQLITE_BLOB) as_text.type = SQLITE_TEXT;

    JsonNodes nodes = {0};
    bool has_nul = text->size > 0 && memchr(text->bytes, '\0', text->size);
    Value safe = as_text;
    char *copy = decimals_protect(job, &safe);
    if (!has_nul && value_bind(job, tree, parameter, &safe))
        json_read_tree(job, tree, &nodes, what);
    mem_free(copy);
    sqlite3_reset(tree);
    sqlite3_bind_null(tree, parameter);
    if (nodes.count == 0) {
        if (job->message && strcmp(job->message, "malformed JSON") == 0) job_forgive(job);
        job_record(job, SQLITE_ERROR,
                   "malformed JSON in %s: %s; put keys and text in double quotes, or build it "
                   "with json_object() and json_array()",
                   what, value_shown(&as_text).text);
    }
    if (job_ok(job)) return nodes.items;
    json_free_nodes(nodes.items, nodes.count);
    return NULL;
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

static void json_write_number(sqlite3_str *out, const Value *number) {
    if (number->type == SQLITE_INTEGER)
        sqlite3_str_appendf(out, "%lld", (long long)number->integer);
    else if (number->real - number->real == 0)
        sqlite3_str_appendf(out, "%!.17g", number->real);
    else
        sqlite3_str_appendall(out, number->real > 0 ? "9e999" : "-9e999");
}

void json_write(sqlite3_str *out, const Json *node) {
    if (node->type == JSON_NULL) {
        sqlite3_str_appendall(out, "null");
    } else if (node->type == JSON_BOOLEAN) {
        sqlite3_str_appendall(out, node->value.integer ? "true" : "false");
    } else if (node->type == JSON_NUMBER) {
        json_write_number(out, &node->value);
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

Shown json_shown(const Json *node) {
    if (node->type == JSON_NULL) return (Shown){"null"};
    if (node->type == JSON_ARRAY) return (Shown){"an array"};
    if (node->type == JSON_OBJECT) return (Shown){"an object"};
    if (node->type != JSON_BOOLEAN) return value_shown(&node->value);
    return node->value.integer ? (Shown){"true"} : (Shown){"false"};
}
