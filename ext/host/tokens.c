#include "host/tokens.h"

static bool token_is_word_byte(char c) {
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c & 0x80;
    return is_letter || (c >= '0' && c <= '9') || c == '_' || c == '$';
}

/* The quote that ends a token which begins with `c`, or NUL. */
static char token_closing_quote(char c) {
    return (char)(c == '[' ? ']' : c == '"' || c == '\'' || c == '`' ? c : '\0');
}

static const char *token_skip_space(const char *at) {
    for (;;) {
        while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            at++;
        const char *end = NULL;
        if (at[0] == '-' && at[1] == '-') end = "\n";
        if (at[0] == '/' && at[1] == '*') end = "*/";
        if (end) {
            const char *found = strstr(at + 2, end);
            at = found ? found + strlen(end) : at + strlen(at);
        } else if (*at == '\xef' && strncmp(at, "\xef\xbb\xbf", 3) == 0) {
            at += 3; /* SQLite takes a byte order mark for a space */
        } else {
            return at;
        }
    }
}

Token token_next(const char **sql) {
    const char *start = token_skip_space(*sql);
    const char *at = start + (*start != '\0');
    char quote = token_closing_quote(*start);
    if (quote) {
        const char *end = strchr(at, quote);
        while (end && quote != ']' && end[1] == quote)
            end = strchr(end + 2, quote);
        at = end ? end + 1 : at + strlen(at);
    }
    while (token_is_word_byte(*start) && token_is_word_byte(*at))
        at++;
    *sql = at;
    return (Token){start, (size_t)(at - start)};
}

bool token_is(Token token, const char *word) {
    return token.size == strlen(word) && sqlite3_strnicmp(token.text, word, (int)token.size) == 0;
}

bool token_names(Token token, const char *name) {
    char quote = token_closing_quote(*token.text);
    if (!quote) return token_is(token, name);
    for (size_t i = 1; i + 1 < token.size; i += token.text[i] == quote ? 2 : 1) {
        if (sqlite3_strnicmp(token.text + i, name++, 1) != 0) return false;
    }
    return *name == '\0';
}

bool token_names_function(const Host *host, Token token) {
    for (size_t i = 0; i < host->function_count; i++) {
        if (token_names(token, host->registered[i].name)) return true;
    }
    return false;
}
