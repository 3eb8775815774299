/* The labels of a jump point search, in buckets by key (Dial, 1969). Unlike a Queue it sorts no
 * bucket: the newest label comes first. */
#ifndef SEARCH_JPS_QUEUE_H
#define SEARCH_JPS_QUEUE_H

#include "search/jps/graph.h"

#include <string.h>

/* A key's day is key >> DAY_BITS: about half a step. A week is the days of one word of bits. */
enum { DAY_BITS = STEP_BITS - 1, DAYS = 1024, WEEK = 64 };

#define NO_LABEL UINT32_MAX

typedef struct {
    Job *job;
    Queue *later;   /* the labels past the last bucket */
    int64_t origin; /* the day of the first bucket */
    int64_t week;   /* the first word of `occupied` that may not be 0 */
    uint64_t occupied[DAYS / WEEK];
    uint32_t first[DAYS];
} JumpQueue;

static inline void jump_queue_reset(JumpQueue *queue, Job *job, Queue *later, Units least) {
    queue->job = job;
    queue->later = later;
    queue->origin = (int64_t)(least >> DAY_BITS);
    queue->week = 0;
    memset(queue->occupied, 0, sizeof queue->occupied);
    queue_reset(later, 0);
}

/* False if it lies past the last bucket. A key from before this week counts as its first day's. */
static inline bool jump_queue_push(JumpQueue *queue, Label *labels, uint32_t number) {
    int64_t day = (int64_t)(labels[number].key >> DAY_BITS) - queue->origin;
    size_t bucket = (size_t)(day > queue->week * WEEK ? day : queue->week * WEEK);
    if (bucket >= DAYS) {
        queue_push(queue->job, queue->later, (double)(day + queue->origin), number, number);
        return false;
    }
    uint64_t *days = &queue->occupied[bucket / WEEK];
    /* NO_LABEL if the bucket is empty, with no branch. */
    labels[number].next = queue->first[bucket] | ((uint32_t)(*days >> bucket % WEEK & 1) - 1);
    queue->first[bucket] = number;
    *days |= (uint64_t)1 << bucket % WEEK;
    return true;
}

/* NULL once it is plain that no key is below the limit. */
static inline Label *jump_queue_pop(JumpQueue *queue, Label *labels, Units limit) {
    uint64_t days;
    while (!(days = queue->occupied[queue->week])) {
        if (++queue->week < DAYS / WEEK) continue;
        QueueEntry entry;
        if (!queue_pop(queue->job, queue->later, &entry)) return NULL;
        queue->origin = (int64_t)entry.key;
        queue->week = 0;
        while (jump_queue_push(queue, labels, entry.item) &&
               queue_pop(queue->job, queue->later, &entry))
            continue;
    }
    int64_t bucket = queue->week * WEEK + __builtin_ctzll(days);
    Label *label = &labels[queue->first[bucket]];
    queue->first[bucket] = label->next;
    queue->occupied[queue->week] = days & (days - (label->next == NO_LABEL));
    bool past = label->key >= limit && bucket % WEEK != 0 &&
                (Units)(queue->origin + bucket) << DAY_BITS >= limit;
    return past ? NULL : label;
}

#endif
