#include "base/memory.h"

/* sqlite3_malloc64 refuses requests of about 2 GiB and more. */
#define LARGEST_BLOCK ((size_t)0x7ffff000)

bool mem_make_room(Memory *memory, uint64_t extra) {
    if (extra > memory->limit) return false;
    while (mem_tally(memory, &memory->used, 0) > memory->limit - extra) {
        if (!memory->reclaim || !memory->reclaim(memory->owner)) return false;
    }
    return true;
}

static bool mem_refuse(Job *job) {
    const Memory *memory = job->memory;
    job_record(job, JOB_OVER_LIMIT, "this call needs more memory than %s (%llu bytes); %s",
               memory->limit_name, (unsigned long long)memory->limit, memory->remedy);
    return false;
}

/* Bytes are counted before they are allocated, so that two threads cannot both take the last. */
static bool mem_claim(Job *job, size_t extra) {
    Memory *memory = job->memory;
    if (!job->on_helper && !mem_make_room(memory, extra)) return mem_refuse(job);
    if (mem_tally(memory, &memory->used, extra) <= memory->limit) return true;
    mem_tally(memory, &memory->used, -extra);
    return mem_refuse(job);
}

static bool mem_is_possible(Job *job, size_t count, size_t size) {
    if (size == 0 || count <= LARGEST_BLOCK / size) return true;
    if (count > job->memory->limit / size) return mem_refuse(job);
    job_record(job, JOB_OVER_LIMIT,
               "this call needs over 2 GiB in one piece, which SQLite cannot allocate; "
               "work on a part of the data");
    return false;
}

void *mem_resize(Job *job, void *block, size_t count, size_t size) {
    Memory *memory = job->memory;
    if (!mem_is_possible(job, count, size)) return NULL;
    size_t old_size = mem_size(block);
    size_t new_size = count * size + sizeof(BlockHeader);
    assert(new_size > 0);
    size_t claimed = new_size > old_size ? new_size - old_size : 0;
    if (claimed && !mem_claim(job, claimed)) return NULL;
    BlockHeader *header = block ? (BlockHeader *)block - 1 : NULL;
    bool from_helper = header ? header->from_helper : job->on_helper;
    assert(from_helper || !job->on_helper);
    header = from_helper ? realloc(header, new_size) : sqlite3_realloc64(header, new_size);
    mem_tally(memory, &memory->used, (header ? new_size - old_size : 0) - claimed);
    if (!header) {
        job_out_of_memory(job);
        return NULL;
    }
    *header = (BlockHeader){memory, (uint32_t)new_size, from_helper};
    return header + 1;
}

void *mem_alloc(Job *job, size_t count, size_t size) {
    return mem_resize(job, NULL, count, size);
}

void *mem_filled(Job *job, size_t count, size_t size, uint8_t byte) {
    void *block = mem_alloc(job, count, size);
    return block ? memset(block, byte, count * size) : NULL;
}

void *mem_zeroed(Job *job, size_t count, size_t size) {
    return mem_filled(job, count, size, 0);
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
    return block ? mem_header(block)->size : 0;
}

void mem_free(void *block) {
    if (!block) return;
    BlockHeader *header = (BlockHeader *)block - 1;
    mem_tally(header->memory, &header->memory->used, -(size_t)header->size);
    if (header->from_helper)
        free(header);
    else
        sqlite3_free(header);
}

void mem_free_at(const void *address) {
    void *block;
    memcpy(&block, address, sizeof block);
    mem_free(block);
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

bool vec_append(Job *job, void *vec, const void *from, size_t number, size_t size) {
    if (number == 0) return true;
    VEC(char) any; /* every VEC is laid out alike */
    memcpy(&any, vec, sizeof any);
    if (any.capacity - any.count < number &&
        !vec_grow(job, &any.items, &any.capacity, any.count + number, size))
        return false;
    if (from)
        memcpy(any.items + any.count * size, from, number * size);
    else
        memset(any.items + any.count * size, 0, number * size);
    any.count += number;
    memcpy(vec, &any, sizeof any);
    return true;
}

void sort_items(void *items, size_t count, size_t size, Order *order) {
    if (count > 1) qsort(items, count, size, order);
}

size_t sort_unique(void *items, size_t count, size_t size, Order *order) {
    sort_items(items, count, size, order);
    char *bytes = items;
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++) {
        if (order(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    }
    return kept;
}
