/* Reference counting. A counted struct begins with a Shared. To "hold" an object is to own one
 * reference to it, which shared_drop gives up. */
#ifndef BASE_SHARED_H
#define BASE_SHARED_H

#include "base/memory.h"

typedef struct {
    size_t holders;
    void (*clear)(void *object); /* frees what the object owns, but not the object */
} Shared;

/* A zeroed object with one holder, the caller. */
static inline void *shared_new(Job *job, size_t size, void (*clear)(void *object)) {
    Shared *shared = mem_zeroed(job, 1, size);
    if (shared) *shared = (Shared){1, clear};
    return shared;
}

static inline size_t shared_tally(Shared *shared, size_t change) {
    return mem_tally(mem_header(shared)->memory, &shared->holders, change);
}

static inline void *shared_hold(void *object) {
    if (object) shared_tally(object, 1);
    return object;
}

static inline void shared_drop(void *object) {
    Shared *shared = object;
    if (!shared || shared_tally(shared, (size_t)-1) > 0) return;
    shared->clear(object);
    mem_free(object);
}

/* Goes before a local pointer to an object that is held, to drop it when its scope ends. */
#define AUTO_DROP ON_EXIT(shared_drop_at)
static inline void shared_drop_at(const void *address) {
    void *object;
    memcpy(&object, address, sizeof object);
    shared_drop(object);
}

/* Ends a constructor: returns the object, or if the job has failed drops it and returns NULL. */
static inline void *shared_finish(Job *job, void *object) {
    if (job_ok(job)) return object;
    shared_drop(object);
    return NULL;
}

#endif
