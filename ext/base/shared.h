/* Reference-counted objects. Such a struct begins with a Shared. */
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

/* For the end of a constructor: the object, or NULL, and no object, if the job has failed. */
static inline void *shared_finish(Job *job, void *object) {
    if (job_ok(job)) return object;
    shared_drop(object);
    return NULL;
}

#endif
