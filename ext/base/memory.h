/* Allocations from sqlite3_malloc, counted against a connection's limit, and growable arrays.
 * Nearly every file needs these, so this header also brings the parts of libc that most use. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/compare.h"
#include "base/compiler.h"
#include "base/job.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Memory {
    size_t used;
    uint64_t limit;
    const char *limit_name; /* with `remedy`, the words of the error for passing the limit */
    const char *remedy;
    /* Frees something idle, or returns false. Any allocation may call it. May be NULL. */
    bool (*reclaim)(void *owner);
    void *owner;
    bool threaded; /* helper threads are running */
} Memory;

/* Each allocation is preceded by one, so that mem_free can update the count without a Job. */
typedef struct {
    _Alignas(8) Memory *memory;
    uint32_t size;
    bool from_helper;
} BlockHeader;

static inline const BlockHeader *mem_header(const void *block) {
    return (const BlockHeader *)block - 1;
}

/* Adds to a counter and returns the sum. The addition is atomic only while helper threads run. */
static inline size_t mem_tally(const Memory *memory, size_t *count, size_t change) {
    if (memory->threaded) return __atomic_add_fetch(count, change, __ATOMIC_ACQ_REL);
    return *count += change;
}

void *mem_alloc(Job *job, size_t count, size_t size);
void *mem_zeroed(Job *job, size_t count, size_t size);
/* With every byte set to `byte`. */
void *mem_filled(Job *job, size_t count, size_t size, uint8_t byte);
/* On failure `block` is untouched and still the caller's. */
void *mem_resize(Job *job, void *block, size_t count, size_t size);
/* Copies the bytes, and appends a NUL. */
char *mem_copy(Job *job, const void *bytes, size_t size);
char *mem_copy_text(Job *job, const char *text);
size_t mem_size(const void *block);
void mem_free(void *block);

/* Goes before a local pointer to a block, or a local VEC, to free it when its scope ends. */
#define AUTO_FREE ON_EXIT(mem_free_at)
void mem_free_at(const void *address);

/* Reclaims until `extra` more bytes fit within the limit, or nothing is left to reclaim. */
bool mem_make_room(Memory *memory, uint64_t extra);

/* A growable array. All zeros is empty; mem_free(vec.items) frees it. */
#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define VEC_ITEM_SIZE(vec) sizeof(__typeof__((vec)->items[0]))

/* Makes room for `extra` more items. */
#define VEC_RESERVE(job, vec, extra)                                                               \
    ((vec)->capacity - (vec)->count >= (size_t)(extra) ||                                          \
     vec_grow(job, &(vec)->items, &(vec)->capacity, (vec)->count + (size_t)(extra),                \
              VEC_ITEM_SIZE(vec)))

#define VEC_PUSH(job, vec, ...)                                                                    \
    (VEC_RESERVE(job, vec, 1) && ((vec)->items[(vec)->count] = (__VA_ARGS__), ++(vec)->count))

/* Appends `number` items, copied from `from`. */
#define VEC_APPEND(job, vec, from, number)                                                         \
    vec_append(job, vec, 1 ? (from) : (vec)->items, number, VEC_ITEM_SIZE(vec))

/* Appends zeros until there are `wanted` items, unless there are so many already. */
#define VEC_EXTEND(job, vec, wanted)                                                               \
    ((vec)->count >= (size_t)(wanted) ||                                                           \
     vec_append(job, vec, NULL, (size_t)(wanted) - (vec)->count, VEC_ITEM_SIZE(vec)))

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* Whether two hold the same bytes. */
#define VEC_SAME(a, b)                                                                             \
    ((a)->count == (b)->count &&                                                                   \
     ((a)->count == 0 || memcmp((a)->items, (b)->items, (a)->count * sizeof *(a)->items) == 0))

#define VEC_SORT(vec, order) sort_items((vec)->items, (vec)->count, VEC_ITEM_SIZE(vec), order)

/* Sorts, and keeps one of each run of equal items. */
#define VEC_SORT_UNIQUE(vec, order)                                                                \
    ((vec)->count = sort_unique((vec)->items, (vec)->count, VEC_ITEM_SIZE(vec), order))

/* Loops with `item` pointing to each element. It avoids NULL + 0, which is undefined. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define VEC_EACH(item, vec)                                                                        \
    for (const __typeof__(*(vec)->items) *item = (vec)->items,                                     \
                                         *item##_end = (item) ? (item) + (vec)->count : NULL;      \
         (item) != item##_end; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool vec_grow(Job *job, void *items_address, size_t *capacity, size_t needed, size_t size);
bool vec_append(Job *job, void *vec, const void *from, size_t number, size_t size);

typedef int Order(const void *a, const void *b);

/* qsort, but `items` may be NULL if there are none. */
void sort_items(void *items, size_t count, size_t size, Order *order);
size_t sort_unique(void *items, size_t count, size_t size, Order *order);

#endif
