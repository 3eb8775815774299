/* SQL text as tokens, for the little that SQLite's interface will not tell about a statement. */
#ifndef HOST_TOKENS_H
#define HOST_TOKENS_H

#include "host/host.h"

/* A word, a name or string with its quotes, or any other single character. Empty at the end. */
typedef struct {
    const char *text;
    size_t size;
} Token;

/* Skips white space and comments, and moves *sql past the token. */
Token token_next(const char **sql);

/* Whether it is this keyword or sign, in any letter case and with no quotes. */
bool token_is(Token token, const char *word);

/* Whether SQLite could take it for this name. That includes a string in single quotes. */
bool token_names(Token token, const char *name);
/* The same for the name of any function that the host has registered. */
bool token_names_function(const Host *host, Token token);

#endif
