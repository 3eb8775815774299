/* The grammar of JSON (RFC 8259), for the parsers that build things from it. SQLite's json_tree
 * takes some 300 ns a value, cannot say where a fault lies, and uses memory that we cannot count.
 */
#ifndef HOST_JSON_SYNTAX_H
#define HOST_JSON_SYNTAX_H

#include "host/lexer.h"

typedef enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_TEXT, JSON_ARRAY, JSON_OBJECT } JsonType;

/* The type of a well-formed value that begins with this character. */
JsonType json_type_at(char first);

/* Moves past the value that begins at the cursor, and counts the values in it, itself included. If
 * it is malformed, gives 0 and no error. It lies inside `depth` others. To nest more than `levels`
 * in all is an error, in which `what` names the text. */
size_t json_skip(Job *job, Lexer *in, int depth, int levels, const char *what);

/* *escaped is what lies between the quotes. Unless `strict`, it may hold control characters. */
bool json_take_string(Lexer *lexer, bool strict, Value *escaped);

/* Writes what json_take_string gave as plain text, and a NUL. That takes at most escaped.size + 1
 * bytes. */
Value json_unescape(Value escaped, char *to);

#endif
