/* A hash table from keys to numbers above 0. */
#ifndef TILEMAP_LOOKUP_H
#define TILEMAP_LOOKUP_H

#include "base/keys.h"

/* All zeros is empty. */
typedef struct {
    Keys keys;
    VEC(uint32_t) numbers;
} Lookup;

/* 0 if the key is not there. */
static inline uint32_t lookup_get(const Lookup *lookup, const void *key, size_t size) {
    uint32_t at = keys_find(&lookup->keys, (Key){key, size, 0});
    return at < lookup->numbers.count ? lookup->numbers.items[at] : 0;
}

/* Replaces the key's number, if it has one. */
static inline bool lookup_put(Job *job, Lookup *lookup, const void *key, size_t size,
                              size_t number) {
    if (!job_ok(job) || !VEC_RESERVE(job, &lookup->numbers, 1)) return false;
    uint32_t at = keys_add(job, &lookup->keys, (Key){key, size, 0});
    if (at == KEY_NONE) return false;
    lookup->numbers.items[at] = (uint32_t)number;
    lookup->numbers.count = lookup->keys.records.count;
    return true;
}

static inline void lookup_free(Lookup *lookup) {
    keys_free(&lookup->keys);
    mem_free(lookup->numbers.items);
    *lookup = (Lookup){0};
}

#endif
