/* The priority queue of every search: a calendar of buckets (Dial, 1969; Brown, 1988) in front of a
 * binary heap. The order is exact whatever the buckets' width, which only sets the speed.
 *
 * A bucket is sorted when its turn comes, and becomes a stack. An entry that belongs on top of the
 * stack goes there, and one that fits neither the stack nor the calendar goes to the heap. */
#ifndef SEARCH_QUEUE_H
#define SEARCH_QUEUE_H

#include "base/compiler.h"
#include "base/memory.h"

#include <math.h>

/* A bucket holds a day, and a typical step spans about so many. */
enum { QUEUE_BUCKETS = 1024, QUEUE_DAYS_FOR_A_STEP = 64 };

/* The least key comes first, then the least tie, then the least rank, and then as a rule the
 * newest.
 */
typedef struct {
    double key, tie, rank;
    uint32_t item;
    uint32_t slot; /* for sorting */
} QueueEntry;

typedef VEC(QueueEntry) QueueEntries;

/* A bucket borrows one of these while it has entries, so that few are needed. */
typedef struct {
    QueueEntries entries;
    size_t next_vacant; /* from 1, or 0 */
} QueueList;

typedef struct {
    size_t count;
    double origin, scale; /* a key's day is (key - origin) * scale, rounded down */
    double today;         /* the calendar holds the days after this one */
    QueueEntries stack, heap, spare;
    VEC(uint32_t) ends; /* for sorting, as `spare` is */
    VEC(QueueList) lists;
    size_t lists_used, vacant; /* `vacant` begins a chain through those used */
    size_t occupied_count;
    uint64_t occupied[QUEUE_BUCKETS / 64];
    uint16_t list_of[QUEUE_BUCKETS];
} Queue;

/* `typical` is roughly how far a new key lies above the least, or 0 if that is not known. */
void queue_reset(Queue *queue, double typical);
void queue_free(Queue *queue);

/* The common cases of a push and a pop are inline. These are the others. */
bool queue_occupy(Job *job, Queue *queue, size_t bucket);
bool queue_push_heap(Job *job, Queue *queue, QueueEntry entry);
bool queue_pop_slowly(Job *job, Queue *queue, QueueEntry *entry);

static inline bool entry_precedes(const QueueEntry *a, const QueueEntry *b) {
    if (a->key != b->key) return a->key < b->key;
    return a->tie != b->tie ? a->tie < b->tie : a->rank < b->rank;
}

static inline double queue_day(const Queue *queue, double key) {
    return (key - queue->origin) * queue->scale;
}

ALWAYS_INLINE bool queue_file(Job *job, Queue *queue, QueueEntry entry, size_t bucket) {
    if (!(queue->occupied[bucket / 64] >> bucket % 64 & 1) && !queue_occupy(job, queue, bucket))
        return false;
    return VEC_PUSH(job, &queue->lists.items[queue->list_of[bucket]].entries, entry);
}

ALWAYS_INLINE bool queue_push_ranked(Job *job, Queue *queue, double key, double tie, double rank,
                                     uint32_t item) {
    QueueEntry entry = {key, tie, rank, item, 0};
    if (queue->count++ == 0) {
        queue->origin = key;
        queue->today = 0;
    }
    double day = queue_day(queue, key);
    if (day >= queue->today + 1) {
        if (day >= queue->today + QUEUE_BUCKETS) return queue_push_heap(job, queue, entry);
        return queue_file(job, queue, entry, (size_t)(int64_t)day % QUEUE_BUCKETS);
    }
    size_t depth = queue->stack.count;
    if (!(day < INFINITY) || (depth > 0 && entry_precedes(&queue->stack.items[depth - 1], &entry)))
        return queue_push_heap(job, queue, entry);
    return VEC_PUSH(job, &queue->stack, entry);
}

static inline bool queue_push(Job *job, Queue *queue, double key, double tie, uint32_t item) {
    return queue_push_ranked(job, queue, key, tie, 0, item);
}

/* Whether it is plain, with no work, that there is an entry with this key. */
static inline bool queue_has_at_hand(const Queue *queue, double key) {
    return queue->stack.count > 0 && queue->stack.items[queue->stack.count - 1].key == key;
}

/* Gives the first entry's key and item. False if it is empty, and perhaps if the job failed. */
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
