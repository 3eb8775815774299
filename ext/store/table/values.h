/* A list of SQL values that owns their bytes, at 16 bytes for a number. */
#ifndef STORE_TABLE_VALUES_H
#define STORE_TABLE_VALUES_H

#include "host/value.h"

typedef struct {
    union {
        int64_t integer; /* for text or a blob, where its bytes begin */
        double real;
    };
    uint32_t size;
    int type;
} PackedValue;

/* All zeros is empty. */
typedef struct {
    VEC(PackedValue) list;
    VEC(char) bytes;
} Values;

/* A value as a name. The text '7', as .import leaves it, becomes the integer. '007' and '1.10' stay
 * text and are not numeric, since as names they differ from '7' and '1.1'. */
Value value_of_spelling(Value value);

/* Keeps the stored type. */
bool values_add(Job *job, Values *values, const Value *value);
/* NULL past the end. The bytes last until the next values_add. */
Value values_get(const Values *values, size_t index);
/* The order of ORDER BY, except that text which spells an integer is that number. */
int values_compare(const Values *values, size_t a, size_t b);

static inline bool values_same(const Values *a, const Values *b) {
    return VEC_SAME(&a->list, &b->list) && VEC_SAME(&a->bytes, &b->bytes);
}

size_t values_size(const Values *values);
void values_free(Values *values);

#endif
