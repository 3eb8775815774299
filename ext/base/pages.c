#include "base/pages.h"

#include <assert.h>

enum { SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20, CHUNK_OVERHEAD = 2 * PAGE_ALIGNMENT };

void pages_reset(Pages *pages, size_t block_size) {
    assert(block_size <= SMALLEST_CHUNK - CHUNK_OVERHEAD);
    for (size_t i = 0; i < pages->list.count; i++) {
        uint32_t number = pages->list.items[i].number;
        pages->shelves.items[number / PAGES_PER_DIRECTORY][number % PAGES_PER_DIRECTORY] = NULL;
    }
    pages->list.count = pages->chunks_used = pages->room = 0;
    pages->block_size = (block_size + PAGE_ALIGNMENT - 1) / PAGE_ALIGNMENT * PAGE_ALIGNMENT;
}

void pages_free(Pages *pages) {
    for (size_t i = 0; i < pages->shelves.count; i++)
        mem_free(pages->shelves.items[i]);
    for (size_t i = 0; i < pages->chunks.count; i++)
        mem_free(pages->chunks.items[i]);
    mem_free(pages->list.items);
    mem_free(pages->shelves.items);
    mem_free(pages->chunks.items);
    *pages = (Pages){0};
}

static bool pages_next_chunk(Job *job, Pages *pages) {
    if (pages->chunks_used == pages->chunks.count) {
        size_t size = pages->size / 4 + SMALLEST_CHUNK;
        if (!VEC_RESERVE(job, &pages->chunks, 1)) return false;
        char *chunk = mem_alloc(job, size < LARGEST_CHUNK ? size : LARGEST_CHUNK, 1);
        if (!chunk) return false;
        pages->chunks.items[pages->chunks.count++] = chunk;
        pages->size += mem_size(chunk);
    }
    char *chunk = pages->chunks.items[pages->chunks_used++];
    pages->next = chunk + -(uintptr_t)chunk % PAGE_ALIGNMENT;
    pages->room = mem_size(chunk) - CHUNK_OVERHEAD;
    return true;
}

void *pages_add(Job *job, Pages *pages, uint32_t number) {
    while (pages->shelves.count <= number / PAGES_PER_DIRECTORY) {
        if (!VEC_PUSH(job, &pages->shelves, NULL)) return NULL;
    }
    void ***shelf = &pages->shelves.items[number / PAGES_PER_DIRECTORY];
    if (!*shelf && !(*shelf = mem_zeroed(job, PAGES_PER_DIRECTORY, sizeof(void *)))) return NULL;
    if (pages->room < pages->block_size && !pages_next_chunk(job, pages)) return NULL;
    void *block = pages->next;
    if (!VEC_PUSH(job, &pages->list, (Page){block, number})) return NULL;
    pages->next += pages->block_size;
    pages->room -= pages->block_size;
    return (*shelf)[number % PAGES_PER_DIRECTORY] = block;
}
