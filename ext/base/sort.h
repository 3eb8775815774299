/* A stable sort by numbers that are not negative: a radix sort from the most significant bits. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double key;
    uint32_t item;
} Keyed;

/* `spare` has room for as many. */
void keyed_sort(Keyed *items, size_t count, Keyed *spare);

#endif
