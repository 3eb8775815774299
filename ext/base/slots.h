/* A sparse array of 32-bit numbers, all 0 at first, whose pages are allocated on first use. */
#ifndef BASE_SLOTS_H
#define BASE_SLOTS_H

#include "base/memory.h"

enum { SLOTS_PAGE = 1024 };

/* All zeros is empty. */
typedef VEC(uint32_t *) Slots;

/* The slot's address, or NULL if its page has not been allocated. */
static inline uint32_t *slots_find(const Slots *slots, uint32_t index) {
    uint32_t *page = index / SLOTS_PAGE < slots->count ? slots->items[index / SLOTS_PAGE] : NULL;
    return page ? page + index % SLOTS_PAGE : NULL;
}

uint32_t *slots_add_page(Job *job, Slots *slots, uint32_t index);

/* The slot's address, allocating its page if need be. NULL if the job failed. */
static inline uint32_t *slots_at(Job *job, Slots *slots, uint32_t index) {
    uint32_t *slot = slots_find(slots, index);
    return slot ? slot : slots_add_page(job, slots, index);
}

void slots_free(Slots *slots);

#endif
