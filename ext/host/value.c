#include "host/value.h"

enum { LONGEST_SHOWN = 40 };

bool value_peek_slowly(Job *job, sqlite3_value *from, int type, Value *value) {
    if (type == SQLITE_FLOAT) {
        *value = value_of_real(sqlite3_value_double(from));
        return true;
    }
    *value = (Value){.type = type};
    if (type == SQLITE_TEXT)
        value->bytes = (const char *)sqlite3_value_text(from);
    else
        value->bytes = sqlite3_value_bytes(from) ? sqlite3_value_blob(from) : "";
    if (!value->bytes) {
        value->type = SQLITE_NULL;
        return job_out_of_memory(job);
    }
    value->size = (size_t)sqlite3_value_bytes(from);
    return true;
}

void value_read_number(sqlite3_value *from, Value *text) {
    int type = sqlite3_value_numeric_type(from);
    if (type == SQLITE_TEXT) return;
    Value number = type == SQLITE_INTEGER ? value_of_integer(sqlite3_value_int64(from))
                                          : value_of_real(sqlite3_value_double(from));
    number.type = SQLITE_TEXT;
    number.bytes = text->bytes;
    number.size = text->size;
    *text = number;
}

Value value_stored(Job *job, sqlite3_value *from) {
    Value value;
    value_peek(job, from, &value);
    return value;
}

Value value_numeric(Job *job, sqlite3_value *from) {
    Value value;
    value_read(job, from, &value);
    return value;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

Value value_trimmed(Value value) {
    if (value.type != SQLITE_TEXT) return value;
    while (value.size > 0 && is_space(value.bytes[value.size - 1]))
        value.size--;
    for (; value.size > 0 && is_space(value.bytes[0]); value.size--)
        value.bytes++;
    return value;
}

bool value_is_blank(const Value *value) {
    return value->type == SQLITE_NULL ||
           (value->type == SQLITE_TEXT && value_trimmed(*value).size == 0);
}

Key value_key(const Value *value) {
    if (value->is_integer) return (Key){&value->integer, sizeof value->integer, SQLITE_INTEGER};
    if (value->numeric) return (Key){&value->real, sizeof value->real, SQLITE_FLOAT};
    return (Key){value->bytes, value->size, (uint8_t)value->type};
}

Value value_of_key(Key key) {
    Value value = {.type = key.tag, .bytes = key.bytes, .size = key.size};
    if (key.tag != SQLITE_INTEGER && key.tag != SQLITE_FLOAT) return value;
    memcpy(&value.integer, key.bytes, sizeof value.integer);
    memcpy(&value.real, key.bytes, sizeof value.real);
    return key.tag == SQLITE_INTEGER ? value_of_integer(value.integer) : value_of_real(value.real);
}

void value_result(sqlite3_context *result, const Value *value) {
    if (value->type == SQLITE_INTEGER)
        sqlite3_result_int64(result, value->integer);
    else if (value->type == SQLITE_FLOAT)
        sqlite3_result_double(result, value->real);
    else if (value->type == SQLITE_TEXT)
        sqlite3_result_text(result, value->bytes, (int)value->size, SQLITE_TRANSIENT);
    else if (value->type == SQLITE_BLOB)
        sqlite3_result_blob(result, value->bytes, (int)value->size, SQLITE_TRANSIENT);
}

ValueText value_shown(const Value *value) {
    ValueText shown;
    int room = sizeof shown.text;
    if (value->type == SQLITE_INTEGER) {
        sqlite3_snprintf(room, shown.text, "%lld", (long long)value->integer);
    } else if (value->type == SQLITE_FLOAT) {
        sqlite3_snprintf(room, shown.text, "%.15g", value->real);
    } else if (value->type == SQLITE_TEXT) {
        size_t size = value->size < LONGEST_SHOWN ? value->size : LONGEST_SHOWN;
        while (size > 0 && size < value->size && (value->bytes[size] & 0xc0) == 0x80)
            size--; /* back to the start of a UTF-8 character */
        sqlite3_snprintf(room, shown.text, "'%.*s%s'", (int)size, value->bytes,
                         size < value->size ? "..." : "");
    } else {
        sqlite3_snprintf(room, shown.text, value->type == SQLITE_BLOB ? "a blob" : "NULL");
    }
    return shown;
}

/* Moves past decimal digits, and appends them to *number, which stops at INT64_MAX. */
static size_t number_take_digits(const char **at, const char *end, int64_t *number) {
    const char *start = *at;
    for (; *at < end && **at >= '0' && **at <= '9'; ++*at) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **at - '0', number))
            *number = INT64_MAX;
    }
    return (size_t)(*at - start);
}

static bool number_take(const char **at, const char *end, char c) {
    bool found = *at < end && **at == c;
    *at += found;
    return found;
}

static int number_take_sign(const char **at, const char *end) {
    return number_take(at, end, '+') || !number_take(at, end, '-') ? 1 : -1;
}

Value number_of_text(Value text) {
    const char *at = text.bytes;
    const char *end = at + text.size;
    int sign = number_take_sign(&at, end);
    const char *digits = at;
    int64_t mantissa = 0;
    size_t before = number_take_digits(&at, end, &mantissa);
    if (at == end && before > 0 && mantissa < INT64_MAX) return value_of_integer(sign * mantissa);

    size_t after = number_take(&at, end, '.') ? number_take_digits(&at, end, &mantissa) : 0;
    int64_t exponent = 0;
    if (number_take(&at, end, 'e') || number_take(&at, end, 'E')) {
        int exponent_sign = number_take_sign(&at, end);
        if (number_take_digits(&at, end, &exponent) == 0) return text;
        exponent = exponent_sign * (exponent < INT32_MAX ? exponent : INT32_MAX);
    }
    if (at < end || before + after == 0 || text.size > MAX_NUMBER_LENGTH) return text;

    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    /* Where both operands are exact, the division rounds once. */
    if (exponent == 0 && after < COUNT_OF(powers) && mantissa >> 53 == 0)
        return value_of_real(sign * ((double)mantissa / powers[after]));

    /* strtod takes the decimal point from the host's locale, so it is given none: 15e-1. */
    char plain[MAX_NUMBER_LENGTH + 32];
    memcpy(plain, digits, before);
    if (after) memcpy(plain + before, digits + before + 1, after);
    sqlite3_snprintf(32, plain + before + after, "e%lld", (long long)exponent - (long long)after);
    return value_of_real(sign * strtod(plain, NULL));
}
