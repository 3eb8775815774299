/* SQL values, read once into plain fields. */
#ifndef HOST_VALUE_H
#define HOST_VALUE_H

#include "base/keys.h"

typedef struct {
    int type;     /* as stored: SQLITE_NULL, SQLITE_INTEGER ... */
    bool numeric; /* `real` holds it */
    bool whole;   /* `integer` holds it too */
    int64_t integer;
    double real;
    const char *bytes; /* of text, with a NUL after them, or of a blob; borrowed */
    size_t size;
} Value;

/* Reads a value as it is stored. NULL reads as SQL's NULL. */
bool value_peek(Job *job, sqlite3_value *from, Value *value);

/* As value_peek, but text that SQLite takes for a number is numeric too, and `from` becomes that
 * number. */
bool value_read(Job *job, sqlite3_value *from, Value *value);

/* Text without the white space around it; any other value unchanged. No NUL need follow it. */
Value value_trimmed(Value value);

/* NULL, or text of nothing but white space. */
bool value_is_blank(const Value *value);

/* Of the same type, and the same within it. */
bool value_identical(const Value *a, const Value *b);

/* Numeric values are the same key if they are the same number. The key borrows from `value`. */
Key value_key(const Value *value);
Value value_of_key(Key key);

/* These keep the stored type, and copy the bytes. */
bool value_bind(Job *job, sqlite3_stmt *statement, int parameter, const Value *value);
void value_result(sqlite3_context *result, const Value *value);

/* A value as an SQL literal, cut short if need be, for messages: `value_shown(&value).text`. */
typedef struct {
    char text[96];
} Shown;
Shown value_shown(const Value *value);

#endif
