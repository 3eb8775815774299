/* A cursor in text, for every parser. No NUL need follow the text. */
#ifndef HOST_LEXER_H
#define HOST_LEXER_H

#include "base/memory.h"
#include "host/value.h"

/* Each function named "take" moves past something if it is next, and says whether it was. A parser
 * that fails leaves `at` on the fault, so that its caller can say where that is. */
typedef struct {
    const char *start, *at, *end;
    bool xml;     /* the text is a file of XML */
    bool decoded; /* that XML came as text, so it is UTF-8 whatever encoding it declares */
} Lexer;

/* NULL is empty. */
static inline Value text_of_string(const char *string) {
    return string ? value_of_text(string, strlen(string)) : value_of_text("", 0);
}

static inline Lexer lexer_of(Value text) {
    return (Lexer){text.bytes, text.bytes, .end = text.bytes + text.size};
}

static inline size_t lexer_left(const Lexer *lexer) {
    return (size_t)(lexer->end - lexer->at);
}

static inline bool lexer_done(const Lexer *lexer) {
    return lexer->at == lexer->end;
}

/* The next character, or NUL at the end. */
static inline char lexer_peek(const Lexer *lexer) {
    return (char)(lexer_done(lexer) ? '\0' : *lexer->at);
}

static inline Value lexer_rest(const Lexer *lexer) {
    return value_of_text(lexer->at, lexer_left(lexer));
}

/* The text from `from` up to the cursor. */
static inline Value lexer_since(const Lexer *lexer, const char *from) {
    return value_of_text(from, (size_t)(lexer->at - from));
}

static inline bool lexer_at_digit(const Lexer *lexer) {
    return (uint8_t)(lexer_peek(lexer) - '0') < 10;
}

static inline bool lexer_at_space(const Lexer *lexer) {
    char c = lexer_peek(lexer);
    return (uint8_t)c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
}

static inline void lexer_skip_space(Lexer *lexer) {
    while (lexer_at_space(lexer))
        lexer->at++;
}

static inline bool lexer_take(Lexer *lexer, char c) {
    if (lexer_done(lexer) || *lexer->at != c) return false;
    lexer->at++;
    return true;
}

/* Also skips the white space on both sides. */
static inline bool lexer_take_mark(Lexer *lexer, char c) {
    lexer_skip_space(lexer);
    if (!lexer_take(lexer, c)) return false;
    lexer_skip_space(lexer);
    return true;
}

static inline bool lexer_take_text(Lexer *lexer, const char *text) {
    size_t size = strlen(text);
    if (lexer_left(lexer) < size || memcmp(lexer->at, text, size) != 0) return false;
    lexer->at += size;
    return true;
}

static inline void lexer_skip_byte_order_mark(Lexer *lexer) {
    lexer_take_text(lexer, "\xef\xbb\xbf");
}

/* Moves past a plus or a minus, if there is one, and gives 1 or -1. */
static inline int lexer_sign(Lexer *lexer) {
    return lexer_take(lexer, '+') || !lexer_take(lexer, '-') ? 1 : -1;
}

/* Moves past decimal digits, counts them, and appends them to *number, which saturates. */
static inline size_t lexer_digits(Lexer *lexer, uint64_t *number) {
    const char *first = lexer->at;
    for (; lexer_at_digit(lexer); lexer->at++)
        *number =
            *number < UINT64_MAX / 10 ? *number * 10 + (uint64_t)(*lexer->at - '0') : UINT64_MAX;
    return (size_t)(lexer->at - first);
}

/* How many bytes a UTF-8 character has, by its first. */
static inline int utf8_size(char first) {
    uint8_t byte = (uint8_t)first;
    return byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

/* A well-formed UTF-8 character other than NUL. */
bool lexer_take_character(Lexer *lexer, uint32_t *code);

/* From 0 to 15, or else -1. */
static inline int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (c | ' ') - 'a' + 10 : -1;
}

/* A decimal number of at most MAX_NUMBER_LENGTH characters, correctly rounded in any locale. */
bool lexer_take_number(Lexer *lexer, Value *number);

/* Makes text numeric too if it spells a number, as value_read does. */
void text_read_number(Value *text);

#endif
