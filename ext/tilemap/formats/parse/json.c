/* JSON into a tree. The text is checked first, so that the code which cuts it into nodes has no
 * faults to look for. */
#include "tilemap/formats/parse/tree.h"

enum { DEEPEST_JSON = 200 };

/* On failure, leaves `lexer` on the fault. */
static bool json_check(Job *job, Lexer *lexer) {
    return (json_skip(job, lexer, DEEPEST_JSON, "the file") && lexer_done(lexer)) ||
           job_fail(job, lexer_done(lexer)
                             ? "the JSON does not end with '}'; get the whole file"
                             : "the JSON is malformed; look for a stray comma, quote or comment, "
                               "or export the file again");
}

static const char *json_skip_string(const char *at) {
    for (at += 1 + strcspn(at + 1, "\"\\"); *at == '\\'; at += strcspn(at, "\"\\"))
        at += 2;
    return at + 1;
}

/* Copies JSON without its white space, and appends a NUL. */
static Value json_minify(Value json, char *to) {
    char *out = to;
    for (const char *at = json.bytes, *string_end = at; at < json.bytes + json.size; at++) {
        if (*at == '"' && at >= string_end) string_end = json_skip_string(at);
        if (*at > ' ' || at < string_end) *out++ = *at;
    }
    *out = '\0';
    return value_of_text(to, (size_t)(out - to));
}

char *json_compact(Job *job, Lexer *lexer) {
    Value json = value_of_text(lexer->at, lexer_left(lexer));
    char *copy = json_check(job, lexer) ? mem_alloc(job, json.size + 1, 1) : NULL;
    if (copy) json_minify(json, copy);
    return copy;
}

Value json_take(const char **at) {
    const char *end = *at;
    for (int depth = 0;;) {
        end += strcspn(end, depth ? "\"[]{}" : "\"[]{},:");
        bool opens = *end == '[' || *end == '{';
        if (*end == '"') {
            end = json_skip_string(end);
        } else if (opens || depth > 0) {
            depth += opens ? 1 : -1;
            end++;
        } else {
            break;
        }
    }
    Value text = value_of_text(*at, (size_t)(end - *at));
    *at = end + 1;
    return text;
}

typedef struct {
    Job *job;
    Lexer in;
    const char *verbatim;
    TreeBytes tree;
    VEC(char) text; /* room for the last result of json_cut_text */
} JsonCutter;

/* The key or value that is next: a string unescaped, or anything else as JSON. */
static Value json_cut_text(JsonCutter *cutter) {
    Value raw = json_take(&cutter->in.at);
    if (!VEC_RESERVE(cutter->job, &cutter->text, raw.size + 1)) return text_of_string("");
    if (*raw.bytes != '"') return json_minify(raw, cutter->text.items);
    Value escaped = value_of_text(raw.bytes + 1, value_trimmed(raw).size - 2);
    return text_of_string(json_unescape(escaped, cutter->text.items).bytes); /* up to any NUL */
}

/* Adds the value that is next, and moves past the comma or bracket that follows it. */
static void json_cut(JsonCutter *cutter, Value name) {
    Job *job = cutter->job;
    Lexer *in = &cutter->in;
    lexer_skip_space(in);
    Lexer inside = *in;
    Node node = {.type = (uint8_t)json_type_at(*in->at)};
    if (node.type == JSON_ARRAY) lexer_take_mark(&inside, '[');
    node.has_children = *inside.at == '{' && !(cutter->verbatim && text_is(name, cutter->verbatim));
    size_t place = tree_open(job, &cutter->tree, &node, name);
    Value text = node.has_children ? text_of_string("") : json_cut_text(cutter);
    if (node.has_children) {
        lexer_take_mark(in, *in->at);
        for (bool more = !lexer_take(in, '}'); more && job_ok(job) && job_work(job, 1);) {
            lexer_skip_space(in);
            json_cut(cutter, node.type == JSON_OBJECT ? json_cut_text(cutter) : text);
            more = in->at[-1] == ',';
        }
        lexer_skip_space(in);
        in->at += !lexer_done(in);
    }
    if (node.type == JSON_BOOLEAN) text = text_of_string(*inside.at == 't' ? "1" : "0");
    tree_close(job, &cutter->tree, place, text);
}

Node *tree_of_json(Job *job, const Lexer *lexer, const char *verbatim) {
    Lexer checked = *lexer;
    lexer_skip_space(&checked);
    if (lexer_peek(&checked) != '{')
        job_fail(job, "the data does not begin with '{'; check that the format fits the file, and "
                      "pass its contents, not its name");
    else if (!json_check(job, &checked))
        blame_line(job, &checked);
    JsonCutter cutter = {job, *lexer, .verbatim = verbatim};
    if (job_ok(job)) json_cut(&cutter, text_of_string(""));
    mem_free(cutter.text.items);
    return tree_finish(job, &cutter.tree);
}
