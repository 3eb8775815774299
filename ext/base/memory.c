#include "base/memory.h"

#include <string.h>

/* Stands before each block, so that freeing needs no job. */
typedef struct {
    _Alignas(8) Memory *memory;
    uint64_t size;
} BlockHeader;

/* sqlite3_malloc64 refuses requests of about 2 GiB and more. */
#define LARGEST_BLOCK ((size_t)0x7ffff000)

bool mem_make_room(Memory *memory, uint64_t extra) {
    if (extra > memory->limit) return false;
    while (memory->used > memory->limit - extra) {
        if (!memory->reclaim || !memory->reclaim(memory->owner)) return false;
    }
    return true;
}

void *mem_resize(Job *job, void *block, size_t count, size_t size) {
    Memory *memory = job->memory;
    bool possible = size == 0 || count <= LARGEST_BLOCK / size;
    uint64_t old_size = mem_size(block);
    uint64_t new_size = (uint64_t)count * size + sizeof(BlockHeader);
    if (new_size > old_size && !mem_make_room(memory, new_size - old_size)) {
        job_record(job, SQLITE_ERROR, "this call needs more memory than %s (%llu bytes); %s",
                   memory->limit_name, (unsigned long long)memory->limit, memory->remedy);
        return NULL;
    }
    if (!possible) {
        job_record(job, SQLITE_ERROR,
                   "this call needs over 2 GiB in one piece, which SQLite cannot allocate; "
                   "work on a part of the data");
        return NULL;
    }
    BlockHeader *header = sqlite3_realloc64(block ? (BlockHeader *)block - 1 : NULL, new_size);
    if (!header) {
        job_out_of_memory(job);
        return NULL;
    }
    *header = (BlockHeader){memory, new_size};
    memory->used += new_size - old_size;
    return header + 1;
}

void *mem_alloc(Job *job, size_t count, size_t size) {
    return mem_resize(job, NULL, count, size);
}

void *mem_zeroed(Job *job, size_t count, size_t size) {
    void *block = mem_alloc(job, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

char *mem_copy(Job *job, const void *bytes, size_t size) {
    char *copy = mem_alloc(job, size + 1, 1);
    if (!copy) return NULL;
    if (size) memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *mem_copy_text(Job *job, const char *text) {
    return mem_copy(job, text, strlen(text));
}

size_t mem_size(const void *block) {
    return block ? (size_t)((const BlockHeader *)block - 1)->size : 0;
}

void mem_free(void *block) {
    if (!block) return;
    BlockHeader *header = (BlockHeader *)block - 1;
    header->memory->used -= header->size;
    sqlite3_free(header);
}

bool vec_grow(Job *job, void *items_address, size_t *capacity, size_t needed, size_t size) {
    size_t wanted = *capacity + *capacity / 2 + 8;
    if (wanted < needed) wanted = needed;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = mem_resize(job, items, wanted, size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
