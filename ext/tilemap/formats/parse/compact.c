#include "tilemap/formats/parse/compact.h"

#include <string.h>

typedef struct {
    Job *job;
    Lexer lexer;
    char *out;
} Compactor;

static bool compact_number(Lexer *lexer) {
    lexer_take(lexer, '-');
    if (!lexer_take(lexer, '0') && !lexer_digits(lexer)) return false;
    if (lexer_take(lexer, '.') && !lexer_digits(lexer)) return false;
    if (!lexer_take(lexer, 'e') && !lexer_take(lexer, 'E')) return true;
    if (!lexer_take(lexer, '+')) lexer_take(lexer, '-');
    return lexer_digits(lexer);
}

/* The text holds no NUL, which strchr would find. */
static bool compact_one_of(Lexer *lexer, const char *characters) {
    return !lexer_done(lexer) && strchr(characters, *lexer->at) && lexer->at++;
}

static bool compact_string(Lexer *lexer) {
    if (!lexer_take(lexer, '"')) return false;
    while (!lexer_done(lexer) && *lexer->at != '"' && (uint8_t)*lexer->at >= ' ') {
        if (*lexer->at++ != '\\' || compact_one_of(lexer, "\"\\/bfnrt")) continue;
        if (!lexer_take(lexer, 'u')) return false;
        for (int i = 0; i < 4; i++) {
            if (!compact_one_of(lexer, "0123456789abcdefABCDEF")) return false;
        }
    }
    return lexer_take(lexer, '"');
}

static bool compact_word(Lexer *lexer) {
    const char *word = *lexer->at == 't' ? "true" : *lexer->at == 'f' ? "false" : "null";
    while (*word && lexer_take(lexer, *word))
        word++;
    return !*word;
}

static bool compact_token(Compactor *compactor, bool (*take)(Lexer *lexer)) {
    const char *start = compactor->lexer.at;
    if (!take(&compactor->lexer)) return false;
    while (start < compactor->lexer.at)
        *compactor->out++ = *start++;
    return true;
}

static bool compact_mark(Compactor *compactor, char mark) {
    lexer_skip_space(&compactor->lexer);
    if (!lexer_take(&compactor->lexer, mark)) return false;
    *compactor->out++ = mark;
    lexer_skip_space(&compactor->lexer);
    return true;
}

static bool compact_value(Compactor *compactor, int depth) {
    if (lexer_done(&compactor->lexer) || !job_work(compactor->job, 1)) return false;
    char first = *compactor->lexer.at;
    if (first == '"') return compact_token(compactor, compact_string);
    if (first != '[' && first != '{')
        return compact_token(compactor, first >= 'a' ? compact_word : compact_number);
    if (depth == DEEPEST_DOCUMENT)
        return job_fail(compactor->job, "the JSON is nested more than %d deep; flatten it", depth);
    char last = first == '[' ? ']' : '}';
    compact_mark(compactor, first);
    if (compact_mark(compactor, last)) return true;
    do {
        if (first == '{' &&
            !(compact_token(compactor, compact_string) && compact_mark(compactor, ':')))
            return false;
        if (!compact_value(compactor, depth + 1)) return false;
    } while (compact_mark(compactor, ','));
    return compact_mark(compactor, last);
}

char *compact_json(Job *job, Lexer *lexer) {
    char *text = mem_alloc(job, (size_t)(lexer->end - lexer->at) + 1, 1);
    if (!text) return NULL;
    Compactor compactor = {job, *lexer, text};
    bool valid = compact_value(&compactor, 0) && lexer_done(&compactor.lexer);
    *compactor.out = '\0';
    *lexer = compactor.lexer;
    if (valid) return text;
    mem_free(text);
    job_record(job, SQLITE_ERROR,
               lexer_done(lexer)
                   ? "the JSON does not end with '}'; get the whole file"
                   : "the JSON is malformed; look for a stray comma, quote or comment, "
                     "or export the file again");
    return NULL;
}
