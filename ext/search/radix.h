/* A radix heap: a priority queue whose keys never fall below the last one popped. A lower key is
 * raised to that, which leaves A* exact so long as it reopens states. Equal keys pop newest first,
 * which follows one good path to its end. */
#ifndef SEARCH_RADIX_H
#define SEARCH_RADIX_H

#include "base/memory.h"

typedef struct {
    uint64_t key; /* below 2^63 */
    uint32_t item;
} RadixEntry;

/* Bin n has the keys whose highest bit to differ from `last` is bit n - 1. All zeros is empty. */
typedef struct {
    VEC(RadixEntry) bins[64];
    uint64_t filled; /* a bit for each bin that may have entries */
    uint64_t last;
    size_t count;
} Radix;

static inline bool radix_file(Job *job, Radix *radix, RadixEntry entry) {
    int bin = 63 - __builtin_clzll((entry.key ^ radix->last) << 1 | 1);
    radix->filled |= (uint64_t)1 << bin;
    return VEC_PUSH(job, &radix->bins[bin], entry);
}

static inline bool radix_push(Job *job, Radix *radix, uint64_t key, uint32_t item) {
    radix->count++;
    return radix_file(job, radix, (RadixEntry){key > radix->last ? key : radix->last, item});
}

/* Moves the least keys to bin 0. */
bool radix_advance(Job *job, Radix *radix);

/* False if it is empty, or the job failed. */
static inline bool radix_pop(Job *job, Radix *radix, uint32_t *item) {
    if (radix->count == 0 || (radix->bins[0].count == 0 && !radix_advance(job, radix)))
        return false;
    radix->count--;
    *item = radix->bins[0].items[--radix->bins[0].count].item;
    return true;
}

void radix_reset(Radix *radix);
void radix_free(Radix *radix);

#endif
