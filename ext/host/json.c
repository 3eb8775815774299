#include "host/json.h"

#include "host/sql.h"

enum { TREE_ID, TREE_PARENT, TREE_TYPE, TREE_KEY, TREE_ATOM };
enum { DEEPEST_JSON = 8 };
enum { FIRST_WITH_JSON5 = 3042000, FIRST_WITH_JSONB = 3045000 };

typedef struct {
    VEC(Json) nodes;
    VEC(char) text; /* the bytes of their keys and values, in order, each with a NUL */
} JsonTree;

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

static JsonType json_type_named(const char *name) {
    if (!strcmp(name, "integer") || !strcmp(name, "real")) return JSON_NUMBER;
    if (!strcmp(name, "array")) return JSON_ARRAY;
    if (!strcmp(name, "text")) return JSON_TEXT;
    if (!strcmp(name, "object")) return JSON_OBJECT;
    return !strcmp(name, "null") ? JSON_NULL : JSON_BOOLEAN;
}

static void json_read_column(Job *job, sqlite3_stmt *rows, int column, JsonTree *tree,
                             Value *value) {
    value_read(job, sqlite3_column_value(rows, column), value);
    if (value->bytes && VEC_APPEND(job, &tree->text, value->bytes, value->size))
        (void)VEC_PUSH(job, &tree->text, '\0');
}

/* Moves the text to the end of the nodes' block, points them at it, and hands the block over. */
static Json *json_join(Job *job, JsonTree *tree) {
    size_t count = tree->nodes.count;
    Json *root = mem_resize(job, tree->nodes.items, count * sizeof *root + tree->text.count, 1);
    if (!root) return NULL;
    tree->nodes.items = NULL;
    char *text = (char *)(root + count);
    if (tree->text.count) memcpy(text, tree->text.items, tree->text.count);
    for (size_t i = 0; i < 2 * count; i++) {
        Value *value = i % 2 ? &root[i / 2].value : &root[i / 2].key;
        if (!value->bytes) continue;
        value->bytes = text;
        text += value->size + 1;
    }
    return root;
}

/* Reads the rows of json_tree, beginning with the row that it is on. */
static void json_read_tree(Job *job, sqlite3_stmt *rows, JsonTree *tree, const char *what) {
    struct {
        int64_t id;
        size_t at;
    } open[DEEPEST_JSON];
    size_t depth = 0;
    do {
        while (depth > 1 && open[depth - 1].id != sqlite3_column_int64(rows, TREE_PARENT))
            depth--;
        if (depth == DEEPEST_JSON) {
            job_fail(job, "the JSON of %s is nested too deeply; flatten it", what);
            return;
        }
        Json fresh = {.type = json_type_named(sql_text(job, rows, TREE_TYPE)), .span = 1};
        if (!VEC_PUSH(job, &tree->nodes, fresh)) return;
        Json *node = &VEC_LAST(&tree->nodes);
        json_read_column(job, rows, TREE_KEY, tree, &node->key);
        json_read_column(job, rows, TREE_ATOM, tree, &node->value);
        for (size_t i = 0; i < depth; i++)
            tree->nodes.items[open[i].at].span++;
        if (depth > 0) tree->nodes.items[open[depth - 1].at].count++;
        open[depth].id = sqlite3_column_int64(rows, TREE_ID);
        open[depth++].at = tree->nodes.count - 1;
    } while (sql_row(job, rows));
}

/* The argument of json_tree, from text ?1 and perhaps the same as a blob ?2. json_valid keeps out
 * JSON5, but is left out of older versions, where it mistakes a lack of memory for bad JSON. */
static const char *json_input(void) {
    if (sqlite3_libversion_number() < FIRST_WITH_JSON5) return "?1";
    if (sqlite3_libversion_number() < FIRST_WITH_JSONB) return "iif(json_valid(?1), ?1, NULL)";
    return "CASE WHEN json_valid(?1) THEN ?1 WHEN json_valid(?2, 8) THEN json(?2) END";
}

static void json_refuse(Job *job, const Value *text, const char *what) {
    bool may_be_jsonb = text->type == SQLITE_BLOB && sqlite3_libversion_number() < FIRST_WITH_JSONB;
    job_fail(job,
             "malformed JSON in %s: %s; put keys and text in double quotes, or build it with "
             "json_object() and json_array()%s",
             what, value_shown(text).text,
             may_be_jsonb ? ". JSONB needs SQLite 3.45 or later" : "");
}

bool json_reread_numbers(const Value *text, Json *node) {
    bool quoted = false;
    for (size_t at = 0; at < text->size; at++) {
        size_t first = at;
        quoted ^= text->bytes[at] == '"';
        at += text->bytes[at] == '\\';
        if (quoted || !strchr("-0123456789", text->bytes[first])) continue;
        while (at + 1 < text->size && strchr("+-.0123456789Ee", text->bytes[at + 1]))
            at++;
        while (node->type != JSON_NUMBER)
            node++;
        if (node->value.type == SQLITE_FLOAT)
            node->value = number_of_text(value_of_text(text->bytes + first, at + 1 - first));
        if (!node->value.numeric) return false;
        node++;
    }
    return true;
}

/* NULL, with no error, if it is malformed. */
static Json *json_try_parse(Job *job, const Value *text, size_t expected_nodes, const char *what) {
    sqlite3_stmt *rows = kept_statement(
        job, &job->host->json, "SELECT id, parent, type, key, atom, ?2 IS :kept FROM json_tree(%s)",
        json_input());
    if (!rows) return NULL;
    /* A blob is tried as text first, as readfile() gives one. */
    Value as_text = text->bytes ? value_of_text(text->bytes, text->size) : *text;
    if (text->size == 0 || !memchr(text->bytes, '\0', text->size))
        value_bind(job, rows, 1, &as_text);
    if (text->type == SQLITE_BLOB && sqlite3_libversion_number() >= FIRST_WITH_JSONB)
        value_bind(job, rows, 2, text);

    JsonTree tree = {0};
    if (job_ok(job) && VEC_RESERVE(job, &tree.nodes, expected_nodes)) {
        if (sql_row(job, rows))
            json_read_tree(job, rows, &tree, what);
        else if (job->code == SQLITE_ERROR)
            job_clear_error(job); /* json_tree does not say which text it refuses */
    }
    sqlite3_reset(rows);
    sqlite3_bind_null(rows, 1);
    sqlite3_bind_null(rows, 2);
    /* Before 3.42, some builds of SQLite, Debian's among them, read JSON numbers with strtod. In a
     * host whose locale has decimal commas, they take 1.5 for 1. */
    bool misreads = sqlite3_libversion_number() < FIRST_WITH_JSON5 && strtod("0.5", NULL) == 0;
    bool parsed = job_ok(job) && tree.nodes.count > 0 &&
                  (!misreads || json_reread_numbers(text, tree.nodes.items));
    Json *root = parsed ? json_join(job, &tree) : NULL;
    mem_free(tree.nodes.items);
    mem_free(tree.text.items);
    return root;
}

/* Scans to the first comma of the outermost array or object that lies `least` bytes on, or else to
 * the end. `at` is just inside that array. Counts in *nodes no fewer than it passes. */
static const char *json_scan(const char *at, const char *end, size_t least, size_t *nodes) {
    int64_t depth = 0;
    bool quoted = false;
    for (const char *start = at; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (*at == ',' && depth == 0 && (size_t)(at - start) >= least)
            break;
        else {
            bool opens = *at == '[' || *at == '{';
            depth += opens - (*at == ']' || *at == '}');
            *nodes += opens || *at == ',';
        }
    }
    return at;
}

Json *json_parse(Job *job, const Value *text, const char *what) {
    /* SQLite parses all the text before it gives a node, in memory that we cannot count. So there
     * must first be room for that, and for our nodes. */
    enum { SHORT_JSON = 4096, SQLITE_NODE_BYTES = 40, SQLITE_TEXT_COPIES = 2 };
    size_t nodes = 1;
    if (text->size > SHORT_JSON) json_scan(text->bytes, text->bytes + text->size, SIZE_MAX, &nodes);
    uint64_t needed = (uint64_t)nodes * (sizeof(Json) + SQLITE_NODE_BYTES) +
                      (uint64_t)text->size * SQLITE_TEXT_COPIES;
    Memory *memory = job->memory;
    if (text->size > SHORT_JSON && !mem_make_room(memory, needed)) {
        job_record(job, JOB_OVER_LIMIT,
                   "to parse the JSON of %s needs more memory than %s (%llu bytes); pass a long "
                   "list as a table, or %s",
                   what, memory->limit_name, (unsigned long long)memory->limit, memory->remedy);
        return NULL;
    }
    Json *root = json_try_parse(job, text, nodes, what);
    if (!root) json_refuse(job, text, what);
    return root;
}

bool json_text_begins(const Value *text, char bracket) {
    if (text->type != SQLITE_TEXT && text->type != SQLITE_BLOB) return false;
    Value trimmed = value_trimmed(value_of_text(text->bytes, text->size));
    return trimmed.size > 1 && trimmed.bytes[0] == bracket;
}

Json *json_parse_slice(Job *job, const Value *text, size_t *done, const char *what) {
    enum { SLICE_BYTES = 1 << 14 };
    const char *end = text->bytes + text->size;
    const char *first = *done ? text->bytes + *done : memchr(text->bytes, '[', text->size);
    size_t nodes = 0;
    const char *last = json_scan(first + 1, end, SLICE_BYTES, &nodes);
    bool is_all = *done == 0 && last == end;
    *done = (size_t)(last - text->bytes);
    if (is_all) return json_parse(job, text, what);

    /* The commas at its ends become brackets. */
    size_t size = (size_t)(last - first) + (last < end);
    AUTO_FREE char *copy = mem_copy(job, first, size);
    if (!copy) return NULL;
    copy[0] = '[';
    if (last < end) copy[size - 1] = ']';
    Json *slice = json_parse(job, &(Value){.type = SQLITE_TEXT, .bytes = copy, .size = size}, what);
    if (!slice || slice->count > 0) return slice;
    json_refuse(job, text, what); /* it ended in a comma */
    mem_free(slice);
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
