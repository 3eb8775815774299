#include "search/heap.h"

static inline bool heap_less(const Heap *heap, const HeapEntry *a, const HeapEntry *b) {
    if (a->key != b->key) return a->key < b->key;
    if (a->tie != b->tie) return a->tie < b->tie;
    return heap->before ? heap->before(heap->world, a->state, b->state) : a->state < b->state;
}

static void heap_raise(Heap *heap, size_t hole, HeapEntry entry) {
    HeapEntry *entries = heap->entries.items;
    for (; hole > 0 && heap_less(heap, &entry, &entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        entries[hole] = entries[(hole - 1) / 2];
    entries[hole] = entry;
}

bool heap_push(Job *job, Heap *heap, HeapEntry entry) {
    if (!VEC_RESERVE(job, &heap->entries, 1)) return false;
    heap_raise(heap, heap->entries.count++, entry);
    return true;
}

/* The hole sinks to a leaf, and the last entry rises from there, which is seldom far. */
uint32_t heap_pop(Heap *heap) {
    HeapEntry *entries = heap->entries.items;
    uint32_t node = entries[0].node;
    size_t count = --heap->entries.count;
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && heap_less(heap, &entries[child + 1], &entries[child]);
        entries[hole] = entries[child];
    }
    heap_raise(heap, hole, entries[count]);
    return node;
}
