/* A priority queue: a ring of buckets (Dial, 1969; Brown, 1988) in front of a binary heap. The
 * order is exact whatever the buckets' width, which only sets the speed.
 *
 * A bucket is sorted when its turn comes, and becomes a stack. An entry that belongs on top of the
 * stack goes there, and one that fits neither the stack nor the ring goes to the heap. */
#ifndef SEARCH_QUEUE_H
#define SEARCH_QUEUE_H

#include "base/memory.h"

enum {
    QUEUE_BUCKETS = 1024,
    QUEUE_BUCKETS_PER_STEP = 64, /* about how many a typical step spans */
};

/* Entries are ordered by key, then tie, then rank. Of equals, the newest usually comes first. */
typedef struct {
    double key, tie, rank;
    uint32_t item;
    uint32_t slot; /* scratch for the counting sort */
} QueueEntry;

typedef VEC(QueueEntry) QueueEntries;

/* A bucket borrows a list only while it has entries, so that few lists are allocated. */
typedef struct {
    QueueEntries entries;
    size_t bucket;
} QueueList;

typedef struct {
    size_t count;
    double origin, scale;  /* a key's bucket is (key - origin) * scale, rounded down */
    double current_bucket; /* the stack's; the ring holds the buckets after it */
    QueueEntries stack, heap, spare;
    VEC(uint32_t) ends;   /* scratch for the counting sort, like `spare` */
    VEC(QueueList) lists; /* those that are in use come first */
    size_t occupied_count;
    uint64_t occupied[QUEUE_BUCKETS / 64]; /* a bit for each bucket that has a list */
    uint16_t list_of[QUEUE_BUCKETS];
} Queue;

/* `typical` is roughly how far a new key lies above the least, or 0 if that is not known. */
void queue_reset(Queue *queue, double typical);
void queue_free(Queue *queue);

/* The slow paths of the inline functions below. */
bool queue_occupy(Job *job, Queue *queue, size_t bucket);
bool queue_push_heap(Job *job, Queue *queue, QueueEntry entry);
bool queue_pop_slowly(Job *job, Queue *queue, QueueEntry *entry);

static inline bool entry_precedes(const QueueEntry *a, const QueueEntry *b) {
    if (a->key != b->key) return a->key < b->key;
    return a->tie != b->tie ? a->tie < b->tie : a->rank < b->rank;
}

static inline double queue_bucket_of(const Queue *queue, double key) {
    return (key - queue->origin) * queue->scale;
}

/* The top of the stack, which is likely to come next; or NULL. */
static inline const QueueEntry *queue_peek(const Queue *queue) {
    return queue->stack.count > 0 ? &VEC_LAST(&queue->stack) : NULL;
}

ALWAYS_INLINE bool queue_push_ranked(Job *job, Queue *queue, double key, double tie, double rank,
                                     uint32_t item) {
    /* With a field left out, GCC builds it on the stack, and copying it then stalls. */
    QueueEntry entry = {key, tie, rank, item, 0};
    if (queue->count++ == 0) {
        queue->origin = key;
        queue->current_bucket = 0;
    }
    double bucket = queue_bucket_of(queue, key);
    if (!(bucket < queue->current_bucket + QUEUE_BUCKETS))
        return queue_push_heap(job, queue, entry);
    if (bucket >= queue->current_bucket + 1) {
        size_t at = (size_t)(int64_t)bucket % QUEUE_BUCKETS;
        return (queue->occupied[at / 64] >> at % 64 & 1 || queue_occupy(job, queue, at)) &&
               VEC_PUSH(job, &queue->lists.items[queue->list_of[at]].entries, entry);
    }
    if (queue->stack.count > 0 && entry_precedes(&VEC_LAST(&queue->stack), &entry))
        return queue_push_heap(job, queue, entry);
    return VEC_PUSH(job, &queue->stack, entry);
}

ALWAYS_INLINE bool queue_push(Job *job, Queue *queue, double key, double tie, uint32_t item) {
    return queue_push_ranked(job, queue, key, tie, 0, item);
}

/* Whether the top of the stack has this key. Entries elsewhere are not looked at. */
static inline bool queue_has_at_hand(const Queue *queue, double key) {
    return queue->stack.count > 0 && VEC_LAST(&queue->stack).key == key;
}

/* Gives the first entry's key and item. False if there is none, and perhaps if the job failed. */
ALWAYS_INLINE bool queue_pop(Job *job, Queue *queue, QueueEntry *entry) {
    if (queue->stack.count == 0 || queue->heap.count > 0)
        return queue_pop_slowly(job, queue, entry);
    const QueueEntry *top = &queue->stack.items[--queue->stack.count];
    queue->count--;
    entry->key = top->key;
    entry->item = top->item;
    return true;
}

#endif
