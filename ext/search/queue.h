/* The priority queue of every search: a calendar of buckets (Dial, 1969; Brown, 1988) in front of a
 * binary heap. The order is exact whatever the buckets' width, which only sets the speed.
 *
 * A bucket is sorted when its turn comes, and becomes a stack. An entry that belongs on top of the
 * stack goes there, and one that fits neither the stack nor the calendar goes to the heap. */
#ifndef SEARCH_QUEUE_H
#define SEARCH_QUEUE_H

#include "base/memory.h"

enum { QUEUE_BUCKETS = 1024 };

/* The least key comes first, then the least tie, then the least rank, and then as a rule the
 * newest.
 */
typedef struct {
    double key, tie, rank;
    uint32_t item;
    uint32_t next; /* the queue's own */
} QueueEntry;

typedef struct {
    size_t count;
    double origin, scale; /* a key's day is (key - origin) * scale, rounded down */
    double today;         /* the calendar holds the days after this one */
    VEC(QueueEntry) stack, heap, filed, spare;
    VEC(uint32_t) ends; /* for sorting, as `spare` is */
    uint32_t vacant;    /* a chain through `filed` */
    size_t filed_count;
    uint64_t occupied[QUEUE_BUCKETS / 64];
    uint32_t first[QUEUE_BUCKETS];
} Queue;

/* `typical` is roughly how far a new key lies above the least, or 0 if that is not known. */
void queue_reset(Queue *queue, double typical);
void queue_free(Queue *queue);

bool queue_push_ranked(Job *job, Queue *queue, double key, double tie, double rank, uint32_t item);

static inline bool queue_push(Job *job, Queue *queue, double key, double tie, uint32_t item) {
    return queue_push_ranked(job, queue, key, tie, 0, item);
}

/* False if it is empty, or the job failed. */
bool queue_pop(Job *job, Queue *queue, QueueEntry *entry);

#endif
