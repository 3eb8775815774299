/* JSON: its grammar, an array of nodes in document order that is parsed from it, and writing. */
#ifndef HOST_JSON_H
#define HOST_JSON_H

#include "host/lexer.h"

typedef enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_TEXT, JSON_ARRAY, JSON_OBJECT } JsonType;

typedef struct {
    JsonType type;
    Value key;    /* in an object; numeric too if it reads as a number */
    Value value;  /* of a scalar; numeric too if it reads as a number. A boolean is 1 or 0 */
    size_t count; /* of children */
    size_t span;  /* this node and all below it */
} Json;

/* Loops over the children of a node, or over none if it is NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is a name being declared. */
#define JSON_EACH(child, parent)                                                                   \
    for (const Json *child = (parent) ? (parent) + 1 : NULL;                                       \
         (child) && (child) < (parent) + (parent)->span; (child) += (child)->span)
/* NOLINTEND(bugprone-macro-parentheses) */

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

/* The root of the nodes, which are one block with their text, for mem_free. `text` may be JSONB.
 * `what` names it in the error if it is neither. */
Json *json_parse(Job *job, const Value *text, const char *what);

/* Parses the next item of an array, so that a long one need not be held whole. `array` is at first
 * on text that begins with "[". NULL after the last item, and on failure. */
Json *json_parse_item(Job *job, Lexer *array, const char *what);

/* JSONB as text, for mem_free. NULL, with no error, if it is damaged or SQLite predates it. */
char *json_text_of_jsonb(Job *job, const Value *blob);

/* Whether text, or a blob of it, begins with this bracket after any white space. */
bool json_text_begins(const Value *text, char bracket);

/* The first member of that name. NULL if there is none, or if `object` is NULL or no object. */
const Json *json_member(const Json *object, const char *name);

/* Each of these is false for a NULL node. The ranges include their ends. */
bool json_is_word(const Json *node, const char *word);
bool json_is_number(const Json *node, double least, double most);
bool json_is_integer(const Json *node, double least, double most);
/* Or the number 0 or 1: SQL has no booleans, so json_object('strict', false) writes 0. */
bool json_is_flag(const Json *node);

/* For what is given as [x, y], or as one value for both: the item for an axis. */
static inline const Json *json_of_axis(const Json *node, int axis) {
    return node && node->type == JSON_ARRAY && node->span == 3 ? node + 1 + axis : node;
}

/* Marks the function's result, which is set already, as JSON, so that json_object() and the like
 * nest it and do not quote it. The function must be registered with the flag GIVES_JSON. */
static inline void json_mark_result(sqlite3_context *result) {
    sqlite3_result_subtype(result, 'J');
}

/* Ends a string builder, and makes its text the marked result. */
void json_give(sqlite3_context *result, sqlite3_str *builder);

/* SQLITE_RESULT_SUBTYPE, which headers before 3.45 lack, and libraries before it ignore. */
enum { GIVES_JSON = 0x1000000 };

/* Appends the node as JSON text, with one spelling for one meaning but for the order of keys. */
void json_write(sqlite3_str *out, const Json *node);

/* The node in a few words, for messages. */
ValueText json_shown(const Json *node);

#endif
