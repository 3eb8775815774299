#include "search/ring.h"

#include <string.h>

bool ring_reset(Job *job, Ring *ring, uint64_t level, uint64_t span) {
    size_t buckets = 2;
    while (buckets <= span && buckets < MOST_BUCKETS)
        buckets *= 2;
    ring->entries.count = 0;
    if (!VEC_RESERVE(job, &ring->ends, buckets) || !VEC_RESERVE(job, &ring->entries, RING_CHUNK))
        return false;
    memset(ring->ends.items, 0, buckets * sizeof *ring->ends.items);
    /* Chunk 0 is in no list. It takes the entries that there was no memory for. */
    ring->entries.count = RING_CHUNK;
    ring->spare = 0;
    ring->level = level;
    ring->mask = buckets - 1;
    ring->count = 0;
    return true;
}

void ring_free(Ring *ring) {
    mem_free(ring->entries.items);
    mem_free(ring->ends.items);
}

uint32_t ring_add_chunk(Job *job, Ring *ring, uint32_t previous_end) {
    uint32_t first = ring->spare;
    if (first) {
        ring->spare = ring->entries.items[first].state;
    } else if (job_ok(job) && VEC_RESERVE(job, &ring->entries, RING_CHUNK)) {
        first = (uint32_t)ring->entries.count;
        ring->entries.count += RING_CHUNK;
    }
    ring->entries.items[first].state = previous_end;
    return first + 1;
}
