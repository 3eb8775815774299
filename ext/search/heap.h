/* A binary min-heap, for searches that need a full order among equal keys. */
#ifndef SEARCH_HEAP_H
#define SEARCH_HEAP_H

#include "base/step.h"

/* Ordered by key, then tie, then state. */
typedef struct {
    double key, tie;
    State state;
    uint32_t node;
} HeapEntry;

typedef struct {
    VEC(HeapEntry) entries;
    bool (*before)(void *world, State a, State b); /* NULL: by number */
    void *world;
} Heap;

bool heap_push(Job *job, Heap *heap, HeapEntry entry);
/* The least entry's node. The heap must not be empty. */
uint32_t heap_pop(Heap *heap);

#endif
