/* A stable MSD radix sort, by keys that are not negative. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/memory.h"

typedef struct {
    double key;
    uint32_t item;
} Keyed;

/* `spare` is scratch space for `count` items. */
void keyed_sort(Keyed *items, size_t count, Keyed *spare);

#endif
