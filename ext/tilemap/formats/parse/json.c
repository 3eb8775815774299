/* JSON into a tree. */
#include "tilemap/formats/parse/tree.h"

enum { DEEPEST_JSON = 200 };

/* Copies well-formed JSON without its white space, and appends a NUL. */
static Value json_minify(Value json, char *to) {
    size_t size = 0;
    bool quoted = false;
    for (size_t i = 0; i < json.size; i++) {
        char c = json.bytes[i];
        quoted ^= c == '"';
        if (quoted || c > ' ') to[size++] = c;
        if (c == '\\') to[size++] = json.bytes[++i];
    }
    to[size] = '\0';
    return value_of_text(to, size);
}

char *json_compact(Job *job, Lexer *lexer) {
    Value json = lexer_rest(lexer);
    if (!json_skip(job, lexer, 0, DEEPEST_JSON, "the file")) return NULL;
    lexer_skip_space(lexer);
    char *copy = lexer_done(lexer) ? mem_alloc(job, json.size + 1, 1) : NULL;
    if (copy) json_minify(json, copy);
    return copy;
}

/* Each function of the walk gives false if the job has failed, or if the JSON is malformed. It then
 * leaves `in` on the fault. */
typedef struct {
    Job *job;
    Lexer in;
    const char *verbatim;
    const char *const *unwanted;
    TreeBytes tree;
    VEC(char) scratch; /* holds the last name or text */
} JsonWalk;

/* Text in a tree ends at any NUL. */
static bool walk_string(JsonWalk *walk, Value *text) {
    if (!json_take_string(&walk->in, true, text) ||
        !VEC_RESERVE(walk->job, &walk->scratch, text->size + 1))
        return false;
    *text = text_of_string(json_unescape(*text, walk->scratch.items).bytes);
    return true;
}

/* The text of a node that has no children. */
static bool walk_leaf(JsonWalk *walk, JsonType type, int depth, Value *text) {
    const char *first = walk->in.at;
    if (type == JSON_TEXT && depth < DEEPEST_JSON) return walk_string(walk, text);
    if (!json_skip(walk->job, &walk->in, depth, DEEPEST_JSON, "the file")) return false;
    *text = lexer_since(&walk->in, first);
    if (type == JSON_BOOLEAN) *text = text_of_string(*first == 't' ? "1" : "0");
    if (type != JSON_ARRAY && type != JSON_OBJECT) return true;
    if (!VEC_RESERVE(walk->job, &walk->scratch, text->size + 1)) return false;
    *text = json_minify(*text, walk->scratch.items);
    return true;
}

static bool walk_value(JsonWalk *walk, Value name, int depth);

/* The items of an array or the members of an object, and the brackets around them. */
static bool walk_children(JsonWalk *walk, bool object, int depth) {
    Lexer *in = &walk->in;
    lexer_take_mark(in, object ? '{' : '[');
    if (object && lexer_take(in, '}')) return true;
    do {
        Value name = text_of_string("");
        if (object && !(walk_string(walk, &name) && lexer_take_mark(in, ':'))) return false;
        const char *const *unwanted = walk->unwanted;
        while (unwanted && *unwanted && strcmp(*unwanted, name.bytes) != 0)
            unwanted++;
        bool taken = unwanted && *unwanted
                         ? json_skip(walk->job, in, depth, DEEPEST_JSON, "the file") > 0
                         : walk_value(walk, name, depth);
        if (!taken) return false;
    } while (lexer_take_mark(in, ','));
    return lexer_take(in, object ? '}' : ']');
}

static bool walk_value(JsonWalk *walk, Value name, int depth) {
    Lexer ahead = walk->in; /* to see whether it is an object, or an array that begins with one */
    JsonType type = json_type_at(lexer_peek(&ahead));
    lexer_take_mark(&ahead, '[');
    Node node = {.type = (uint8_t)type,
                 .has_children = lexer_peek(&ahead) == '{' && depth < DEEPEST_JSON &&
                                 !(walk->verbatim && strcmp(name.bytes, walk->verbatim) == 0)};
    size_t place = tree_open(walk->job, &walk->tree, &node, name);
    Value text = text_of_string("");
    bool taken = node.has_children ? walk_children(walk, type == JSON_OBJECT, depth + 1)
                                   : walk_leaf(walk, type, depth, &text);
    if (taken) tree_close(walk->job, &walk->tree, place, text);
    return taken && job_ok(walk->job) && job_work(walk->job, 1);
}

Node *tree_of_json(Job *job, const Lexer *lexer, const char *verbatim,
                   const char *const *unwanted) {
    JsonWalk walk = {job, *lexer, verbatim, .unwanted = unwanted};
    Lexer *in = &walk.in;
    lexer_skip_space(in);
    if (lexer_peek(in) != '{') {
        job_fail(job, "the data does not begin with '{'; check that the format fits the file, and "
                      "pass its contents, not its name");
        return NULL;
    }
    bool sound = walk_value(&walk, text_of_string(""), 0);
    if (sound) lexer_skip_space(in);
    if (!sound || !lexer_done(in))
        job_fail(job, lexer_done(in) ? "the JSON does not end with '}'; get the whole file"
                                     : "the JSON is malformed; look for a stray comma, quote or "
                                       "comment, or export the file again");
    if (job->code == SQLITE_ERROR) blame_line(job, in);
    mem_free(walk.scratch.items);
    return tree_finish(job, &walk.tree);
}
