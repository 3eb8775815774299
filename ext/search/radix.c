#include "search/radix.h"

bool radix_advance(Job *job, Radix *radix) {
    int bin = __builtin_ctzll(radix->filled & ~(uint64_t)1);
    const RadixEntry *entries = radix->bins[bin].items;
    size_t count = radix->bins[bin].count;
    radix->bins[bin].count = 0;
    radix->filled &= ~((uint64_t)1 << bin);

    uint64_t least = entries[0].key;
    for (size_t i = 1; i < count; i++)
        least = entries[i].key < least ? entries[i].key : least;
    radix->last = least;
    /* Each goes to a lower bin than this. */
    for (size_t i = 0; i < count; i++) {
        if (!radix_file(job, radix, entries[i])) return false;
    }
    return true;
}

void radix_reset(Radix *radix) {
    for (; radix->filled; radix->filled &= radix->filled - 1)
        radix->bins[__builtin_ctzll(radix->filled)].count = 0;
    radix->last = 0;
    radix->count = 0;
}

void radix_free(Radix *radix) {
    for (size_t bin = 0; bin < COUNT_OF(radix->bins); bin++)
        mem_free(radix->bins[bin].items);
}
