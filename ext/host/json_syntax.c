/* The grammar of JSON (RFC 8259), for each parser that builds something from it. SQLite's json_tree
 * takes some 300 ns a value, cannot say where a fault lies, and uses memory that we cannot count.
 */
#include "host/json.h"

/* The letters that may follow a backslash, but for u; and the characters that they stand for. */
static const char escape_letters[] = "\"\\/bfnrt", escape_meanings[] = "\"\\/\b\f\n\r\t";

JsonType json_type_at(char first) {
    if (first == '"') return JSON_TEXT;
    if (first == '[' || first == '{') return first == '[' ? JSON_ARRAY : JSON_OBJECT;
    if (first == 't' || first == 'f') return JSON_BOOLEAN;
    return first == 'n' ? JSON_NULL : JSON_NUMBER;
}

/* What follows a backslash. *unit is the UTF-16 code unit that it stands for. */
static bool json_take_escape(Lexer *in, uint32_t *unit) {
    const char *letter = memchr(escape_letters, lexer_peek(in), sizeof escape_letters - 1);
    *unit = letter ? (uint8_t)escape_meanings[letter - escape_letters] : 0;
    if (letter) return lexer_take(in, *letter);
    if (!lexer_take(in, 'u')) return false;
    for (int i = 0; i < 4; i++, in->at++) {
        int digit = hex_digit(lexer_peek(in));
        if (digit < 0) return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    return true;
}

bool json_take_string(Lexer *lexer, bool strict, Value *escaped) {
    if (!lexer_take(lexer, '"')) return false;
    const char *first = lexer->at;
    uint8_t least = strict ? ' ' : 0;
    for (uint32_t unit;;) {
        const char *at = lexer->at;
        while (at < lexer->end && *at != '"' && *at != '\\' && (uint8_t)*at >= least)
            at++;
        lexer->at = at;
        if (!lexer_take(lexer, '\\')) break;
        if (!json_take_escape(lexer, &unit)) return false;
    }
    *escaped = lexer_since(lexer, first);
    return lexer_take(lexer, '"');
}

/* The code point of an escape, or of two that are a surrogate pair. */
static uint32_t json_escaped_code(Lexer *in) {
    uint32_t high, low;
    json_take_escape(in, &high);
    Lexer rest = *in;
    if (high >> 10 != 0xd800 >> 10 || !lexer_take(&rest, '\\') || !json_take_escape(&rest, &low) ||
        low >> 10 != 0xdc00 >> 10)
        return high;
    *in = rest;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

Value json_unescape(Value escaped, char *to) {
    static const uint8_t utf8_leads[] = {0, 0xc0, 0xe0, 0xf0};
    Lexer in = lexer_of(escaped);
    char *out = to;
    for (;;) {
        const char *backslash = memchr(in.at, '\\', lexer_left(&in));
        size_t plain = (size_t)((backslash ? backslash : in.end) - in.at);
        out = (char *)memcpy(out, in.at, plain) + plain;
        if (!backslash) break;
        in.at = backslash + 1;
        uint32_t code = json_escaped_code(&in);
        int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *out++ = (char)(utf8_leads[trailing] | code >> 6 * trailing);
        while (trailing-- > 0)
            *out++ = (char)(0x80 | (code >> 6 * trailing & 0x3f));
    }
    *out = '\0';
    return value_of_text(to, (size_t)(out - to));
}

static bool json_take_scalar(Lexer *in) {
    Value text;
    uint64_t unused = 0;
    if (lexer_peek(in) == '"') return json_take_string(in, true, &text);
    if (lexer_peek(in) >= 'a')
        return lexer_take_text(in, "true") || lexer_take_text(in, "false") ||
               lexer_take_text(in, "null");
    lexer_take(in, '-');
    if (!lexer_take(in, '0') && !lexer_digits(in, &unused)) return false;
    if (lexer_take(in, '.') && !lexer_digits(in, &unused)) return false;
    if (!lexer_take(in, 'e') && !lexer_take(in, 'E')) return true;
    lexer_sign(in);
    return lexer_digits(in, &unused) > 0;
}

size_t json_skip(Job *job, Lexer *in, int depth, int levels, const char *what) {
    if (depth == levels)
        return job_fail(job, "the JSON of %s is nested more than %d deep; flatten it", what,
                        levels);
    if (!job_work(job, 1)) return 0;
    char open = lexer_peek(in), close = open == '[' ? ']' : '}';
    if (open != '[' && open != '{') return json_take_scalar(in);
    lexer_take_mark(in, open);
    size_t count = 1;
    if (lexer_take(in, close)) return count;
    do {
        Value key;
        if (open == '{' && !(json_take_string(in, true, &key) && lexer_take_mark(in, ':')))
            return 0;
        size_t inside = json_skip(job, in, depth + 1, levels, what);
        if (inside == 0) return 0;
        count += inside;
    } while (lexer_take_mark(in, ','));
    return lexer_take(in, close) ? count : 0;
}
