#include "tilemap/formats/parse/tree.h"

#include "host/sql.h"

/* Appends the text, and the zeros that end it. */
static void tree_put(TreeBytes *tree, Value text) {
    assert(tree->capacity - tree->count >= text.size + 4);
    memcpy(tree->items + tree->count, text.bytes, text.size);
    tree->count += text.size;
    memset(tree->items + tree->count, 0, 4);
    tree->count += 4 - tree->count % 4;
}

size_t tree_open(Job *job, TreeBytes *tree, const Node *node, Value name) {
    size_t place = tree->count;
    if (!VEC_RESERVE(job, tree, sizeof *node + name.size + 4)) return place;
    memcpy(tree->items + place, node, sizeof *node);
    tree->count += offsetof(Node, name);
    tree_put(tree, name);
    return place;
}

void tree_close(Job *job, TreeBytes *tree, size_t place, Value text) {
    if (!job_ok(job) || !VEC_RESERVE(job, tree, text.size + 4)) return;
    tree_put(tree, text);
    ((Node *)(tree->items + place))->span = (uint32_t)(tree->count - place);
}

Node *tree_finish(Job *job, TreeBytes *tree) {
    Node *root = job_ok(job) ? mem_resize(job, tree->items, tree->count, 1) : NULL;
    if (!root) mem_free(tree->items);
    return root;
}

static const char *node_body_start(const Node *node) {
    return (const char *)node + ((offsetof(Node, name) + strlen(node->name)) / 4 + 1) * 4;
}

/* NULL at the zeros that end a body. */
static const Node *node_at(const char *bytes) {
    return *(const uint32_t *)bytes ? (const Node *)bytes : NULL;
}

const Node *node_child(const Node *parent) {
    return parent && parent->has_children ? node_at(node_body_start(parent)) : NULL;
}

static const Node *node_after(const Node *node) {
    return node_at((const char *)node + node->span);
}

Value node_body(const Node *node) {
    return text_of_string(node->has_children ? "" : node_body_start(node));
}

Json node_scalar(const Node *node) {
    Value text = node_body(node);
    return (Json){node->type, .key.bytes = node->name,
                  .value = node->type == JSON_TEXT ? text : number_of_text(text)};
}

const Node *node_sibling(Job *job, const Node *node) {
    return job_ok(job) && job_work(job, 1) ? node_after(node) : NULL;
}

const Node *node_next(Job *job, const Node *node) {
    const Node *next = node_sibling(job, node);
    while (next && strcmp(next->name, node->name) != 0)
        next = node_after(next);
    return next;
}

const Node *node_items(Job *job, const Node *array) {
    bool objects = !array || array->has_children || text_is(node_body(array), "[]");
    for (const Node *item = node_child(array); item; item = node_after(item))
        objects &= item->type == JSON_OBJECT;
    if (!objects)
        job_fail(job, "\"%!.60s\" must be made of objects; correct it, or export the file again",
                 array->name);
    return job_ok(job) ? node_child(array) : NULL;
}

const Node *node_list(Job *job, const Node *parent, const char *name) {
    return node_items(job, node_get(job, parent, name, JSON_ARRAY));
}

const Node *node_find(const Node *parent, const char *name) {
    for (const Node *node = node_child(parent); node; node = node_after(node)) {
        if (*node->name == *name && strcmp(node->name, name) == 0)
            return node->type == JSON_NULL ? NULL : node;
    }
    return NULL;
}

const Node *node_get(Job *job, const Node *parent, const char *name, JsonType type) {
    static const char *const types[] = {[JSON_NUMBER] = "a number",
                                        [JSON_TEXT] = "text",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_OBJECT] = "an object"};
    const Node *node = node_find(parent, name);
    if (node && node->type != type) scalar_refuse(job, node_scalar(node), types[type]);
    return job_ok(job) ? node : NULL;
}

const Node *node_require(Job *job, const Node *parent, const char *name, JsonType type) {
    const Node *node = node_get(job, parent, name, type);
    if (!node)
        job_fail(job, "\"%s\" is missing; check that the format fits the file, or export it again",
                 name);
    return node;
}

const char *node_text(Job *job, const Node *parent, const char *name, const char *otherwise) {
    const Node *node = node_get(job, parent, name, JSON_TEXT);
    return node ? node_body_start(node) : otherwise;
}

int64_t node_integer(Job *job, const Node *parent, const char *name, int64_t least,
                     int64_t otherwise) {
    const Node *node = node_find(parent, name);
    if (node) return scalar_integer(job, node_scalar(node), least);
    if (otherwise != NODE_REQUIRED) return otherwise;
    node_require(job, parent, name, JSON_NUMBER);
    return least;
}

double node_number(Job *job, const Node *parent, const char *name, double otherwise) {
    const Node *node = node_find(parent, name);
    return node ? scalar_number(job, node_scalar(node)) : otherwise;
}

Vec2 node_pair(Job *job, const Node *parent, const char *x, const char *y, double otherwise) {
    double first = node_number(job, parent, x, otherwise);
    return (Vec2){first, node_number(job, parent, y, otherwise)};
}

int node_choice(Job *job, const Node *parent, const char *name, const char *const *choices) {
    const char *text = node_text(job, parent, name, "");
    char expected[160] = "one of";
    for (int i = 0; choices[i]; i++) {
        if (!*text || strcmp(text, choices[i]) == 0) return i;
        TEXT_APPEND(expected, " '%s'", choices[i]);
    }
    scalar_refuse(job, node_scalar(node_find(parent, name)), expected);
    return 0;
}

Lexer node_numbers(Job *job, const Node *parent, const char *name) {
    const Node *array = node_require(job, parent, name, JSON_ARRAY);
    if (array && array->has_children) scalar_refuse(job, node_scalar(array), "made of numbers");
    Value text = array && job_ok(job) ? node_body(array) : text_of_string("[]");
    return lexer_of(value_of_text(text.bytes + 1, text.size - 2));
}

Json scalar_take(Lexer *list, const char *name) {
    Value text = value_of_text(list->at, 0);
    for (; !lexer_done(list) && !lexer_take(list, ','); list->at++)
        text.size++;
    return (Json){JSON_TEXT, .key.bytes = name, .value = text};
}

int64_t scalar_integer(Job *job, Json scalar, int64_t least) {
    Value number = scalar.type == JSON_TEXT ? number_of_text(scalar.value) : scalar.value;
    if (number.is_integer && number.integer >= least && number.integer <= INT32_MAX)
        return number.integer;
    char expected[64];
    sqlite3_snprintf(sizeof expected, expected, "a whole number from %lld to %d", (long long)least,
                     INT32_MAX);
    scalar_refuse(job, scalar, expected);
    return least;
}

double scalar_number(Job *job, Json scalar) {
    Value number = scalar.type == JSON_TEXT ? number_of_text(scalar.value) : scalar.value;
    if (scalar.type != JSON_BOOLEAN && number.numeric && fabs(number.real) <= FARTHEST_PIXEL)
        return number.real;
    scalar_refuse(job, scalar, "a number from -1e12 to 1e12");
    return 0;
}

bool scalar_refuse(Job *job, Json scalar, const char *expected) {
    return job_fail(job, "\"%!.60s\" must be %s, not %s; correct it, or export the file again",
                    scalar.key.bytes, expected, json_shown(&scalar).text);
}
