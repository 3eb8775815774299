/* Blocks of one size, found by a number, that are made as they are needed and all let go at once.
 * The memory stays for the next use, which may have blocks of another size. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include "base/memory.h"

enum { PAGE_ALIGNMENT = 64, PAGES_PER_DIRECTORY = 256 };

typedef struct {
    void *block;
    uint32_t number;
} Page;

/* All zeros is empty. */
typedef struct {
    VEC(Page) list;       /* in the order in which they were made */
    VEC(void **) shelves; /* the blocks by number */
    VEC(char *) chunks;
    size_t block_size;
    size_t chunks_used, room; /* the last chunk in use has room left for so many bytes */
    char *next;
    size_t size;
} Pages;

void pages_reset(Pages *pages, size_t block_size);
void pages_free(Pages *pages);

/* NULL if there is none. */
static inline void *pages_find(const Pages *pages, uint32_t number) {
    size_t at = number / PAGES_PER_DIRECTORY;
    void **shelf = at < pages->shelves.count ? pages->shelves.items[at] : NULL;
    return shelf ? shelf[number % PAGES_PER_DIRECTORY] : NULL;
}

/* A block for a number that has none. It is not cleared, and never moves. NULL if the job failed.
 */
void *pages_add(Job *job, Pages *pages, uint32_t number);

#endif
