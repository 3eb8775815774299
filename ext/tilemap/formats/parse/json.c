/* JSON into a tree. The text is first checked against the grammar of RFC 8259 and copied without
 * white space, so that the code which cuts it into nodes has no faults to look for.
 *
 * SQLite's json() would do that, but before 3.42 it cannot say where a fault lies, and before 3.45
 * it builds a node of 16 bytes for each cell of a layer. */
#include "host/sql.h"
#include "tilemap/formats/parse/tree.h"

enum { DEEPEST_JSON = 200 };

/* Each check moves past what it names, or else stops at the fault and returns false. */
static bool check_digits(Lexer *lexer) {
    const char *start = lexer->at;
    while (lexer_at_digit(lexer))
        lexer->at++;
    return lexer->at > start;
}

static bool check_number(Lexer *lexer) {
    lexer_take(lexer, '-');
    if (!lexer_take(lexer, '0') && !check_digits(lexer)) return false;
    if (lexer_take(lexer, '.') && !check_digits(lexer)) return false;
    if (!lexer_take(lexer, 'e') && !lexer_take(lexer, 'E')) return true;
    if (!lexer_take(lexer, '+')) lexer_take(lexer, '-');
    return check_digits(lexer);
}

/* The text holds no NUL, which strchr would find. */
static bool check_one_of(Lexer *lexer, const char *characters) {
    return !lexer_done(lexer) && strchr(characters, *lexer->at) && lexer->at++;
}

static bool check_string(Lexer *lexer) {
    if (!lexer_take(lexer, '"')) return false;
    while (!lexer_done(lexer) && *lexer->at != '"' && (uint8_t)*lexer->at >= ' ') {
        if (*lexer->at++ != '\\' || check_one_of(lexer, "\"\\/bfnrt")) continue;
        if (!lexer_take(lexer, 'u')) return false;
        for (int i = 0; i < 4; i++) {
            if (!check_one_of(lexer, "0123456789abcdefABCDEF")) return false;
        }
    }
    return lexer_take(lexer, '"');
}

static bool check_word(Lexer *lexer) {
    const char *word = *lexer->at == 't' ? "true" : *lexer->at == 'f' ? "false" : "null";
    while (*word && lexer_take(lexer, *word))
        word++;
    return !*word;
}

/* With the white space around it. */
static bool check_sign(Lexer *lexer, char sign) {
    lexer_skip_space(lexer);
    bool found = lexer_take(lexer, sign);
    lexer_skip_space(lexer);
    return found;
}

static bool check_value(Job *job, Lexer *lexer, int depth) {
    if (lexer_done(lexer) || !job_work(job, 1)) return false;
    char first = *lexer->at, last = first == '[' ? ']' : '}';
    if (first == '"') return check_string(lexer);
    if (first != '[' && first != '{') return first >= 'a' ? check_word(lexer) : check_number(lexer);
    if (depth == DEEPEST_JSON)
        return job_fail(job, "the JSON is nested more than %d deep; flatten it", depth);
    check_sign(lexer, first);
    if (check_sign(lexer, last)) return true;
    do {
        if (first == '{' && !(check_string(lexer) && check_sign(lexer, ':'))) return false;
        if (!check_value(job, lexer, depth + 1)) return false;
    } while (check_sign(lexer, ','));
    return check_sign(lexer, last);
}

static const char *json_skip_string(const char *at) {
    for (at += 1 + strcspn(at + 1, "\"\\"); *at == '\\'; at += strcspn(at, "\"\\"))
        at += 2;
    return at + 1;
}

char *json_compact(Job *job, Lexer *lexer) {
    const char *at = lexer->at;
    if (!check_value(job, lexer, 0) || !lexer_done(lexer)) {
        job_fail(job, lexer_done(lexer)
                          ? "the JSON does not end with '}'; get the whole file"
                          : "the JSON is malformed; look for a stray comma, quote or comment, "
                            "or export the file again");
        return NULL;
    }
    char *text = mem_alloc(job, (size_t)(lexer->end - at) + 1, 1), *out = text;
    if (!text) return NULL;
    for (const char *string_end = at; at < lexer->end; at++) {
        if (*at == '"' && at >= string_end) string_end = json_skip_string(at);
        if (*at > ' ' || at < string_end) *out++ = *at;
    }
    *out = '\0';
    return text;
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
    const char *at, *verbatim;
    TreeBytes tree;
    sqlite3_stmt *unescape; /* NULL until a string needs it */
} JsonCutter;

/* The text lasts until the next call. */
static Value json_take_string(JsonCutter *cutter) {
    Job *job = cutter->job;
    Value quoted = json_take(&cutter->at);
    if (!memchr(quoted.bytes, '\\', quoted.size))
        return value_of_text(quoted.bytes + 1, quoted.size - 2);
    if (!cutter->unescape) cutter->unescape = sql_prepare(job, "SELECT json_extract(?1, '$')");
    sqlite3_reset(cutter->unescape);
    value_bind(job, cutter->unescape, 1, &quoted);
    return text_of_string(sql_row(job, cutter->unescape) ? sql_text(job, cutter->unescape, 0) : "");
}

static JsonType json_type_at(char first) {
    if (first == '"') return JSON_TEXT;
    if (first == '[' || first == '{') return first == '[' ? JSON_ARRAY : JSON_OBJECT;
    if (first == 't' || first == 'f') return JSON_BOOLEAN;
    return first == 'n' ? JSON_NULL : JSON_NUMBER;
}

/* Adds the value that is next, and moves past the sign that follows it. */
static void json_cut(JsonCutter *cutter, Value name) {
    Job *job = cutter->job;
    const char *start = cutter->at;
    Node node = {.type = (uint8_t)json_type_at(*start)};
    node.has_children = start[node.type == JSON_ARRAY] == '{' &&
                        !(cutter->verbatim && text_is(name, cutter->verbatim));
    size_t place = tree_open(job, &cutter->tree, &node, name);
    Value text = text_of_string("");
    if (node.has_children) {
        cutter->at += start[1] == '}' ? 2 : 1;
        while (cutter->at[-1] != '}' && cutter->at[-1] != ']' && job_ok(job) && job_work(job, 1))
            json_cut(cutter, node.type == JSON_OBJECT ? json_take_string(cutter) : text);
        cutter->at++;
    } else {
        text = node.type == JSON_TEXT ? json_take_string(cutter) : json_take(&cutter->at);
    }
    if (node.type == JSON_BOOLEAN) text = text_of_string(*start == 't' ? "1" : "0");
    tree_close(job, &cutter->tree, place, text);
}

Node *tree_of_json(Job *job, const Lexer *lexer, const char *verbatim) {
    Lexer rest = *lexer;
    lexer_skip_space(&rest);
    if (lexer_done(&rest) || *rest.at != '{') {
        job_fail(job, "the data does not begin with '{'; check that the format fits the file, and "
                      "pass its contents, not its name");
        return NULL;
    }
    AUTO_FREE char *text = json_compact(job, &rest);
    if (!blame_line(job, &rest) || !text) return NULL;
    JsonCutter cutter = {job, text, .verbatim = verbatim};
    json_cut(&cutter, text_of_string(""));
    sqlite3_finalize(cutter.unescape);
    return tree_finish(job, &cutter.tree);
}
