/* Disjoint sets of numbers. `parents` starts with each number as its own parent. */
#ifndef BASE_UNION_FIND_H
#define BASE_UNION_FIND_H

#include <stdint.h>

/* The least member of the set. It halves the path to it as it goes. */
static inline uint32_t set_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void set_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = set_root(parents, a);
    b = set_root(parents, b);
    parents[a] = parents[b] = a < b ? a : b;
}

#endif
