#include "search/queue.h"

/* Runs up to this length are sorted by insertion alone. */
enum { SHORT_RUN = 12 };

void queue_reset(Queue *queue, double typical) {
    queue->count = queue->stack.count = queue->heap.count = queue->occupied_count = 0;
    /* The scale is a power of two, so that rounding errors in `typical` cannot reorder ties. */
    bool known = typical > 0x1p-900 && typical < 0x1p900;
    queue->scale = known ? ldexp(QUEUE_BUCKETS_PER_STEP, -ilogb(typical)) : 0;
    memset(queue->occupied, 0, sizeof queue->occupied);
}

void queue_free(Queue *queue) {
    mem_free(queue->stack.items);
    mem_free(queue->heap.items);
    VEC_EACH (list, &queue->lists)
        mem_free(list->entries.items);
    mem_free(queue->lists.items);
    mem_free(queue->spare.items);
    mem_free(queue->ends.items);
}

bool queue_occupy(Job *job, Queue *queue, size_t bucket) {
    if (!VEC_EXTEND(job, &queue->lists, queue->occupied_count + 1)) return false;
    QueueList *list = &queue->lists.items[queue->occupied_count];
    list->entries.count = 0;
    list->bucket = bucket;
    queue->list_of[bucket] = (uint16_t)queue->occupied_count++;
    queue->occupied[bucket / 64] |= (uint64_t)1 << bucket % 64;
    return true;
}

bool queue_push_heap(Job *job, Queue *queue, QueueEntry entry) {
    if (!VEC_RESERVE(job, &queue->heap, 1)) return false;
    QueueEntry *heap = queue->heap.items;
    size_t at = queue->heap.count++;
    for (; at > 0 && entry_precedes(&entry, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
    return true;
}

static QueueEntry heap_pop(Queue *queue) {
    QueueEntry *heap = queue->heap.items;
    QueueEntry first = heap[0];
    size_t count = --queue->heap.count;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += entry_precedes(&heap[child + 1], &heap[child]);
        if (!entry_precedes(&heap[child], &heap[count])) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static inline double entry_field(const QueueEntry *entry, size_t offset) {
    return *(const double *)(const void *)((const char *)entry + offset);
}

/* Spreads the entries over `count` slots by one of their fields. The greatest get slot 0. False if
 * they are all equal in it. */
static bool entries_spread(QueueEntry *entries, size_t count, size_t field) {
    double low = INFINITY;
    double high = -INFINITY;
    for (const QueueEntry *entry = entries; entry < entries + count; entry++) {
        low = min_double(entry_field(entry, field), low);
        high = max_double(entry_field(entry, field), high);
    }
    if (low == high) return false;
    assert(high - low < INFINITY);
    for (QueueEntry *entry = entries; entry < entries + count; entry++)
        entry->slot =
            (uint32_t)((high - entry_field(entry, field)) / (high - low) * (double)(count - 1));
    return true;
}

/* A stable sort into falling order, so that the first entry to pop is last. A counting sort into
 * slots leaves little for the insertion sort to do. */
static void queue_sort(const Queue *queue, QueueEntry *entries, size_t count) {
    size_t sorted = 1;
    while (sorted < count && !entry_precedes(&entries[sorted - 1], &entries[sorted]))
        sorted++;
    if (sorted >= count) return;
    if (count > SHORT_RUN) {
        if (!entries_spread(entries, count, offsetof(QueueEntry, key)) &&
            !entries_spread(entries, count, offsetof(QueueEntry, tie)))
            entries_spread(entries, count, offsetof(QueueEntry, rank));
        uint32_t *ends = memset(queue->ends.items, 0, (count + 1) * sizeof *ends);
        const QueueEntry *spare = memcpy(queue->spare.items, entries, count * sizeof *entries);
        for (size_t i = 0; i < count; i++)
            ends[spare[i].slot + 1]++;
        uint32_t fullest = 0;
        for (size_t slot = 1; slot <= count; slot++) {
            fullest = ends[slot] > fullest ? ends[slot] : fullest;
            ends[slot] += ends[slot - 1];
        }
        for (size_t i = 0; i < count; i++)
            entries[ends[spare[i].slot]++] = spare[i];
        for (size_t first = 0, end = 1; fullest > SHORT_RUN && end <= count; end++) {
            if (end < count && entries[end].slot == entries[first].slot) continue;
            if (end - first > SHORT_RUN) queue_sort(queue, entries + first, end - first);
            first = end;
        }
    }
    for (size_t i = 1; i < count; i++) {
        if (!entry_precedes(&entries[i - 1], &entries[i])) continue;
        QueueEntry entry = entries[i];
        size_t at = i;
        for (; at > 0 && entry_precedes(&entries[at - 1], &entry); at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* The first bucket after the current one that has an entry. */
static int64_t queue_next_bucket(const Queue *queue) {
    assert(queue->occupied_count > 0);
    for (size_t at = (size_t)(int64_t)queue->current_bucket + 1;; at = (at | 63) + 1) {
        uint64_t bits = queue->occupied[at % QUEUE_BUCKETS / 64] >> at % 64;
        if (bits) return (int64_t)at + __builtin_ctzll(bits);
    }
}

/* Makes a bucket the current one, and its entries the stack. */
static bool queue_open(Job *job, Queue *queue, int64_t next) {
    assert(queue->stack.count == 0);
    size_t bucket = (size_t)next % QUEUE_BUCKETS;
    queue->current_bucket = (double)next;
    queue->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
    QueueList *list = &queue->lists.items[queue->list_of[bucket]];
    QueueList *last = &queue->lists.items[--queue->occupied_count];
    QueueEntries entries = list->entries;
    /* The last list in use fills the gap, and the empty stack's memory takes its place. */
    queue->list_of[last->bucket] = queue->list_of[bucket];
    *list = *last;
    last->entries = queue->stack;
    queue->stack = entries;
    size_t count = entries.count;
    if (count > SHORT_RUN &&
        (!VEC_RESERVE(job, &queue->spare, count) || !VEC_RESERVE(job, &queue->ends, count + 1)))
        return false;
    queue_sort(queue, queue->stack.items, count);
    return true;
}

bool queue_pop_slowly(Job *job, Queue *queue, QueueEntry *entry) {
    /* After a failed push, `count` includes an entry that was never stored. */
    if (queue->count == 0 || !job_ok(job)) return false;
    queue->count--;
    const QueueEntry *top = queue->heap.count > 0 ? queue->heap.items : NULL;
    if (queue->stack.count == 0 && queue->occupied_count > 0) {
        int64_t next = queue_next_bucket(queue);
        if ((!top || queue_bucket_of(queue, top->key) >= (double)next) &&
            !queue_open(job, queue, next))
            return false;
    }
    if (queue->stack.count > 0 && (!top || !entry_precedes(top, queue_peek(queue)))) {
        *entry = queue->stack.items[--queue->stack.count];
        return true;
    }
    *entry = heap_pop(queue);
    /* An empty ring starts again from this key. */
    if (queue->stack.count == 0 && queue->occupied_count == 0) {
        queue->origin = entry->key;
        queue->current_bucket = 0;
    }
    return true;
}
