/* A hash table that numbers distinct byte strings from 0, in order of arrival. */
#ifndef BASE_KEYS_H
#define BASE_KEYS_H

#include "base/memory.h"

#define KEY_NONE UINT32_MAX

/* Keys are equal if both their tags and their bytes are. */
typedef struct {
    const void *bytes;
    size_t size;
    uint8_t tag;
} Key;

typedef struct {
    uint32_t hash;
    uint32_t offset, size; /* in `bytes` */
    uint32_t value;
} KeyRecord;

/* All zeros is empty. */
typedef struct {
    VEC(KeyRecord) records;
    VEC(uint8_t) bytes; /* each key's tag, then its bytes */
    uint32_t *slots;    /* a key's number plus 1, or 0 */
    size_t slot_count;
} Keys;

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

uint32_t keys_find(const Keys *keys, Key key);
/* Adds the key unless it is there, and returns its number. KEY_NONE if the job failed. */
uint32_t keys_add(Job *job, Keys *keys, Key key);
/* The bytes are unaligned, and last until the next keys_add. */
Key keys_get(const Keys *keys, uint32_t number);
/* Each key has a value for the caller's use, which starts as 0. The first gives 0 for a key that is
 * not there. The second adds it, and gives NULL if the job failed. */
uint32_t keys_value(const Keys *keys, Key key);
uint32_t *keys_value_at(Job *job, Keys *keys, Key key);
size_t keys_size(const Keys *keys);
void keys_free(Keys *keys);

#endif
