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
