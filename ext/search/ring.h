/* A ring of buckets: a queue for small whole priorities, called levels, that seldom fall.
 *
 * Entries leave in batches from the lowest bucket, newest batch first. A search that works through
 * a batch in separate passes has many loads in flight and few branches to guess. */
#ifndef SEARCH_RING_H
#define SEARCH_RING_H

#include "base/memory.h"

enum { RING_CHUNK = 32, RING_BATCH = RING_CHUNK - 1, MOST_BUCKETS = 8192 };

typedef struct {
    uint32_t state, note;
} RingEntry;

/* A bucket is a list of chunks. The first entry of a chunk holds the end of the one before. */
typedef struct {
    VEC(RingEntry) entries;
    VEC(uint32_t) ends; /* for each bucket, the place after its newest entry, or 0 */
    uint32_t spare;     /* a list of free chunks */
    uint64_t level, mask;
    size_t count;
} Ring;

/* Empties it, for levels from `level` that are at most `span` apart at any time. */
bool ring_reset(Job *job, Ring *ring, uint64_t level, uint64_t span);
void ring_free(Ring *ring);

uint32_t ring_add_chunk(Job *job, Ring *ring, uint32_t previous_end);

/* A level below the ring's is raised to that. Look at the job before the next ring_take. */
static inline void ring_push(Job *job, Ring *ring, uint64_t level, RingEntry entry) {
    uint32_t *end = &ring->ends.items[(level > ring->level ? level : ring->level) & ring->mask];
    uint32_t at = *end % RING_CHUNK ? *end : ring_add_chunk(job, ring, *end);
    ring->entries.items[at] = entry;
    *end = at + 1;
    ring->count++;
}

/* Gives 1 to RING_BATCH entries of ring->level, oldest first, which last until the next push. The
 * ring must not be empty. */
static inline size_t ring_take(Ring *ring, const RingEntry **batch) {
    while (ring->ends.items[ring->level & ring->mask] == 0)
        ring->level++;
    uint32_t *end = &ring->ends.items[ring->level & ring->mask];
    uint32_t first = (*end - 1) / RING_CHUNK * RING_CHUNK;
    size_t count = *end - first - 1;
    RingEntry *chunk = &ring->entries.items[first];
    *end = chunk->state;
    chunk->state = ring->spare;
    ring->spare = first;
    ring->count -= count;
    *batch = chunk + 1;
    return count;
}

#endif
