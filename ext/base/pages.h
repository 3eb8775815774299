/* An arena of blocks that are found by number, made on demand and all released at once. The memory
 * is kept for the next use, which may have blocks of another size. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include "base/memory.h"

enum { PAGE_ALIGNMENT = 64 };

typedef struct {
    void *block;
    uint32_t number;
} Page;

/* All zeros is empty. */
typedef struct {
    VEC(Page) list; /* in the order in which they were made */
    VEC(void *) by_number;
    VEC(char *) chunks;
    size_t block_size;
    size_t chunks_used;
    char *next;  /* the first unused byte of the last chunk in use */
    size_t room; /* how many bytes follow it */
    size_t size; /* of all chunks */
} Pages;

void pages_reset(Pages *pages, size_t block_size);
void pages_free(Pages *pages);

/* NULL if there is none. */
static inline void *pages_find(const Pages *pages, uint32_t number) {
    return number < pages->by_number.count ? pages->by_number.items[number] : NULL;
}

/* A block for a number that has none. It is not cleared, and never moves. NULL on failure. */
void *pages_add(Job *job, Pages *pages, uint32_t number);

/* The block of a number, which is added as zeros if there is none. NULL on failure. */
static inline void *pages_at(Job *job, Pages *pages, uint32_t number) {
    void *block = pages_find(pages, number);
    if (block) return block;
    block = pages_add(job, pages, number);
    return block ? memset(block, 0, pages->block_size) : NULL;
}

/* Like pages_add, for a block of any size that has no number. */
void *pages_take(Job *job, Pages *pages, size_t size);

/* A sparse array of 32-bit numbers, all 0 at first, whose pages are allocated on first use. */
typedef Pages Slots;
enum { SLOTS_PAGE = 1024 };

/* The slot's address, or NULL if its page has not been allocated. */
static inline uint32_t *slots_find(const Slots *slots, uint32_t index) {
    uint32_t *page = pages_find(slots, index / SLOTS_PAGE);
    return page ? page + index % SLOTS_PAGE : NULL;
}

static inline uint32_t slots_get(const Slots *slots, uint32_t index) {
    const uint32_t *slot = slots_find(slots, index);
    return slot ? *slot : 0;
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
