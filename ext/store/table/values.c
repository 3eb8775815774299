#include "store/table/values.h"

#include "store/coords/node_names.h"

Value value_of_spelling(Value value) {
    if (value.type != SQLITE_TEXT) return value;
    char plain[24];
    long long integer = strtoll(value.bytes, NULL, 10);
    sqlite3_snprintf(sizeof plain, plain, "%lld", integer);
    bool spells = strlen(plain) == value.size && strcmp(plain, value.bytes) == 0;
    return spells ? value_of_integer(integer) : value_of_text(value.bytes, value.size);
}

bool values_add(Job *job, Values *values, const Value *value) {
    PackedValue packed = {.integer = value->integer, .type = value->type};
    if (value->type == SQLITE_FLOAT) packed.real = value->real;
    if (value->type == SQLITE_TEXT || value->type == SQLITE_BLOB) {
        packed.integer = (int64_t)values->bytes.count;
        packed.size = (uint32_t)value->size;
        if (!VEC_APPEND(job, &values->bytes, value->bytes, value->size) ||
            !VEC_PUSH(job, &values->bytes, '\0'))
            return false;
    }
    return VEC_PUSH(job, &values->list, packed);
}

Value values_get(const Values *values, size_t index) {
    if (index >= values->list.count) return (Value){.type = SQLITE_NULL};
    const PackedValue *packed = &values->list.items[index];
    bool has_bytes = packed->type == SQLITE_TEXT || packed->type == SQLITE_BLOB;
    const void *bytes = has_bytes ? values->bytes.items + packed->integer : (const void *)packed;
    return value_of_key((Key){bytes, packed->size, (uint8_t)packed->type});
}

static Value values_get_for_order(const Values *values, size_t index) {
    Value value = values_get(values, index);
    Value name = value;
    return value.type == SQLITE_TEXT && name_of_value(&name) && name.is_integer ? name : value;
}

/* Rises in the order NULL, numbers, text, blobs. */
static int type_rank(const Value *value) {
    if (value->numeric) return SQLITE_INTEGER;
    return value->type == SQLITE_NULL ? 0 : value->type;
}

int values_compare(const Values *values, size_t a, size_t b) {
    Value left = values_get_for_order(values, a);
    Value right = values_get_for_order(values, b);
    int order = type_rank(&left) - type_rank(&right);
    if (order || left.type == SQLITE_NULL) return order;
    if (!left.numeric) {
        assert(left.bytes && right.bytes);
        order = memcmp(left.bytes, right.bytes, min_size(left.size, right.size));
        return order ? order : COMPARE(left.size, right.size);
    }
    return left.is_integer && right.is_integer ? COMPARE(left.integer, right.integer)
                                               : COMPARE(left.real, right.real);
}

size_t values_size(const Values *values) {
    return mem_size(values->list.items) + mem_size(values->bytes.items);
}

void values_free(Values *values) {
    mem_free(values->list.items);
    mem_free(values->bytes.items);
    *values = (Values){0};
}
