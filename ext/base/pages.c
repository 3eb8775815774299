#include "base/pages.h"

/* A new chunk has room for its first block, and for a quarter of the arena within these bounds. */
enum { LEAST_SPARE = 4 << 10, MOST_SPARE = 256 << 10 };

void pages_reset(Pages *pages, size_t block_size) {
    VEC_EACH (page, &pages->list)
        pages->by_number.items[page->number] = NULL;
    pages->list.count = pages->chunks_used = pages->room = 0;
    pages->block_size = block_size;
}

void pages_free(Pages *pages) {
    VEC_EACH (chunk, &pages->chunks)
        mem_free(*chunk);
    mem_free(pages->list.items);
    mem_free(pages->by_number.items);
    mem_free(pages->chunks.items);
    *pages = (Pages){0};
}

void *pages_take(Job *job, Pages *pages, size_t size) {
    size += -size % PAGE_ALIGNMENT;
    while (pages->room < size) {
        if (!VEC_EXTEND(job, &pages->chunks, pages->chunks_used + 1)) return NULL;
        char *chunk = pages->chunks.items[pages->chunks_used];
        if (!chunk) {
            chunk = mem_alloc(job, size + min_size(pages->size / 4 + LEAST_SPARE, MOST_SPARE), 1);
            if (!chunk) return NULL;
            pages->size += mem_size(chunk);
        }
        pages->chunks.items[pages->chunks_used++] = chunk;
        pages->next = chunk + -(uintptr_t)chunk % PAGE_ALIGNMENT;
        pages->room = mem_size(chunk) - sizeof(BlockHeader) - PAGE_ALIGNMENT;
    }
    pages->room -= size;
    pages->next += size;
    return pages->next - size;
}

void *pages_add(Job *job, Pages *pages, uint32_t number) {
    assert(!pages_find(pages, number));
    if (!VEC_EXTEND(job, &pages->by_number, (size_t)number + 1)) return NULL;
    void *block = pages_take(job, pages, pages->block_size);
    if (!block || !VEC_PUSH(job, &pages->list, (Page){block, number})) return NULL;
    return pages->by_number.items[number] = block;
}
