/* SQL values, read once into plain fields. */
#ifndef HOST_VALUE_H
#define HOST_VALUE_H

#include "base/keys.h"

typedef struct {
    int type;        /* as stored: SQLITE_NULL, SQLITE_INTEGER ... */
    bool numeric;    /* `real` holds it */
    bool is_integer; /* `integer` holds it too */
    int64_t integer;
    double real;
    const char *bytes; /* of text, with a NUL after them, or of a blob; borrowed */
    size_t size;
} Value;

static inline Value value_of_integer(int64_t integer) {
    return (Value){SQLITE_INTEGER, true, true, integer, (double)integer, NULL, 0};
}

static inline Value value_of_real(double real) {
    bool is_integer = real > -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real;
    return (Value){SQLITE_FLOAT, true, is_integer, is_integer ? (int64_t)real : 0, real, NULL, 0};
}

static inline Value value_of_text(const char *bytes, size_t size) {
    return (Value){.type = SQLITE_TEXT, .bytes = bytes, .size = size};
}

bool value_peek_slowly(Job *job, sqlite3_value *from, int type, Value *value);

/* Reads a value as it is stored. NULL reads as SQL's NULL. */
static inline bool value_peek(Job *job, sqlite3_value *from, Value *value) {
    int type = from ? sqlite3_value_type(from) : SQLITE_NULL;
    if (type == SQLITE_INTEGER)
        *value = value_of_integer(sqlite3_value_int64(from));
    else if (type == SQLITE_NULL)
        *value = (Value){.type = SQLITE_NULL};
    else
        return value_peek_slowly(job, from, type, value);
    return true;
}

void value_read_number(sqlite3_value *from, Value *text);

/* As value_peek, but text that SQLite takes for a number is numeric too, and `from` becomes that
 * number. */
static inline bool value_read(Job *job, sqlite3_value *from, Value *value) {
    if (!value_peek(job, from, value)) return false;
    if (value->type == SQLITE_TEXT) value_read_number(from, value);
    return true;
}

/* What value_peek and value_read give. On failure that is NULL, and the job has the error. */
Value value_stored(Job *job, sqlite3_value *from);
Value value_numeric(Job *job, sqlite3_value *from);

/* The largest double has 309 digits when it is printed in full. */
enum { MAX_NUMBER_LENGTH = 400 };

/* The decimal number that all of `text` spells, in any locale; or else `text`. */
Value number_of_text(Value text);

/* Text without the white space around it; any other value unchanged. No NUL need follow it. */
Value value_trimmed(Value value);

/* NULL, or text of nothing but white space. */
bool value_is_blank(const Value *value);

/* Whether they have the same stored type and the same value, so that 1 is not 1.0. */
static inline bool value_identical(const Value *a, const Value *b) {
    return a->type == b->type && a->integer == b->integer && a->real == b->real &&
           a->size == b->size &&
           (!a->bytes || !b->bytes || memcmp(a->bytes, b->bytes, a->size) == 0);
}

/* Numeric values are the same key if they are the same number. The key borrows from `value`. */
Key value_key(const Value *value);
Value value_of_key(Key key);

/* Keeps the value's stored type, and copies its bytes. */
void value_result(sqlite3_context *result, const Value *value);

/* A value as an SQL literal, cut short if need be, for messages: `value_shown(&value).text`. */
typedef struct {
    char text[96];
} ValueText;
ValueText value_shown(const Value *value);

#endif
