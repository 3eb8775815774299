#include "base/pages.h"

#include <assert.h>

enum { SMALLEST_CHUNK = 20 << 10, LARGEST_CHUNK = 1 << 20, CHUNK_OVERHEAD = 2 * PAGE_ALIGNMENT };

void pages_reset(Pages *pages, size_t block_size) {
    VEC_EACH (page, &pages->list) {
        void **directory = pages->directories.items[page->number / PAGES_PER_DIRECTORY];
        directory[page->number % PAGES_PER_DIRECTORY] = NULL;
    }
    pages->list.count = pages->chunks_used = pages->room = 0;
    pages->block_size = (block_size + PAGE_ALIGNMENT - 1) / PAGE_ALIGNMENT * PAGE_ALIGNMENT;
}

void pages_free(Pages *pages) {
    for (size_t i = 0; i < pages->directories.count; i++)
        mem_free(pages->directories.items[i]);
    for (size_t i = 0; i < pages->chunks.count; i++)
        mem_free(pages->chunks.items[i]);
    mem_free(pages->list.items);
    mem_free(pages->directories.items);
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

void *pages_take(Job *job, Pages *pages, size_t size) {
    assert(size % PAGE_ALIGNMENT == 0 && size <= SMALLEST_CHUNK - CHUNK_OVERHEAD);
    if (pages->room < size && !pages_next_chunk(job, pages)) return NULL;
    pages->room -= size;
    return (pages->next += size) - size;
}

void *pages_add(Job *job, Pages *pages, uint32_t number) {
    assert(!pages_find(pages, number));
    while (pages->directories.count <= number / PAGES_PER_DIRECTORY) {
        if (!VEC_PUSH(job, &pages->directories, NULL)) return NULL;
    }
    void ***directory = &pages->directories.items[number / PAGES_PER_DIRECTORY];
    if (!*directory && !(*directory = mem_zeroed(job, PAGES_PER_DIRECTORY, sizeof(void *))))
        return NULL;
    void *block = pages_take(job, pages, pages->block_size);
    if (!block || !VEC_PUSH(job, &pages->list, (Page){block, number})) return NULL;
    return (*directory)[number % PAGES_PER_DIRECTORY] = block;
}
