/* The labels of a jump point search, in buckets by key (Dial, 1969). Unlike a Queue it sorts no
 * bucket: the newest label comes first. That makes searches about 1.5 times as fast. */
#ifndef SEARCH_JPS_QUEUE_H
#define SEARCH_JPS_QUEUE_H

#include "search/jps/jps.h"

/* A bucket spans 2^BUCKET_BITS units, about half a step. A word of bits says which have labels. */
enum { BUCKET_BITS = STEP_BITS - 1, JUMP_BUCKETS = 1024, WORD_BUCKETS = 64 };

#define NO_LABEL UINT32_MAX

typedef struct {
    Job *job;
    Queue *later;   /* the labels past the last bucket */
    int64_t origin; /* key >> BUCKET_BITS, for the first bucket */
    int64_t word;   /* the first word of `occupied` that may not be 0 */
    uint64_t occupied[JUMP_BUCKETS / WORD_BUCKETS];
    uint32_t first[JUMP_BUCKETS];
} JumpQueue;

static inline void jump_queue_reset(JumpQueue *queue, Job *job, Queue *later, Units least) {
    queue->job = job;
    queue->later = later;
    queue->origin = (int64_t)(least >> BUCKET_BITS);
    queue->word = 0;
    memset(queue->occupied, 0, sizeof queue->occupied);
    queue_reset(later, 0);
}

/* False if it lies past the last bucket. A key below the current word goes to its first bucket. */
ALWAYS_INLINE bool jump_queue_push(JumpQueue *queue, Label *labels, uint32_t number) {
    int64_t wanted = (int64_t)(labels[number].key >> BUCKET_BITS) - queue->origin;
    size_t bucket =
        (size_t)(wanted > queue->word * WORD_BUCKETS ? wanted : queue->word * WORD_BUCKETS);
    if (bucket >= JUMP_BUCKETS) {
        queue_push(queue->job, queue->later, (double)(wanted + queue->origin), number, number);
        return false;
    }
    uint64_t *occupied = &queue->occupied[bucket / WORD_BUCKETS];
    /* NO_LABEL if the bucket is empty, with no branch. */
    labels[number].next =
        queue->first[bucket] | ((uint32_t)(*occupied >> bucket % WORD_BUCKETS & 1) - 1);
    queue->first[bucket] = number;
    *occupied |= (uint64_t)1 << bucket % WORD_BUCKETS;
    return true;
}

/* NULL once it is plain that no key is below the limit. */
static inline Label *jump_queue_pop(JumpQueue *queue, Label *labels, Units limit) {
    uint64_t occupied;
    while (!(occupied = queue->occupied[queue->word])) {
        if (++queue->word < JUMP_BUCKETS / WORD_BUCKETS) continue;
        QueueEntry entry;
        if (!queue_pop(queue->job, queue->later, &entry)) return NULL;
        queue->origin = (int64_t)entry.key;
        queue->word = 0;
        while (jump_queue_push(queue, labels, entry.item) &&
               queue_pop(queue->job, queue->later, &entry))
            continue;
    }
    int64_t bucket = queue->word * WORD_BUCKETS + __builtin_ctzll(occupied);
    Label *label = &labels[queue->first[bucket]];
    queue->first[bucket] = label->next;
    queue->occupied[queue->word] = occupied & (occupied - (label->next == NO_LABEL));
    bool past = label->key >= limit && bucket % WORD_BUCKETS != 0 &&
                (Units)(queue->origin + bucket) << BUCKET_BITS >= limit;
    return past ? NULL : label;
}

#endif
