/* A sparse array of 32-bit numbers, all 0 at first, whose pages are allocated on first use. */
#ifndef BASE_SLOTS_H
#define BASE_SLOTS_H

#include "base/pages.h"

enum { SLOTS_PAGE = 1024 };

typedef Pages Slots;

/* The slot's address, or NULL if its page has not been allocated. */
static inline uint32_t *slots_find(const Slots *slots, uint32_t index) {
    uint32_t *page = pages_find(slots, index / SLOTS_PAGE);
    return page ? page + index % SLOTS_PAGE : NULL;
}

/* The slot's address, allocating its page if need be. NULL if the job failed. */
static inline uint32_t *slots_at(Job *job, Slots *slots, uint32_t index) {
    uint32_t *slot = slots_find(slots, index);
    if (slot) return slot;
    slots->block_size = sizeof(uint32_t[SLOTS_PAGE]);
    return pages_at(job, slots, index / SLOTS_PAGE) ? slots_find(slots, index) : NULL;
}

static inline void slots_free(Slots *slots) {
    pages_free(slots);
}

#endif
