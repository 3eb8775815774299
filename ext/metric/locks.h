/* Doors and keys, with their names turned into numbers. */
#ifndef METRIC_LOCKS_H
#define METRIC_LOCKS_H

#include "world/point.h"

/* A set of keys has a bit for each name. A door whose key lies nowhere has the number NO_KEY. */
enum { MAX_KEY_NAMES = 64, NO_KEY = MAX_KEY_NAMES };

#define EVERY_KEY UINT64_MAX

/* Both lists are held and indexed, and a Site's cost is the number of its name. Doors that the
 * mover can open from the start are left out, and so are keys that open nothing. */
typedef struct {
    Shared shared;
    Sites *doors;
    Sites *keys; /* or NULL */
} Locks;

static inline bool door_is_shut(const Site *door, uint64_t held) {
    return door->cost == NO_KEY || !(held >> (int)door->cost & 1);
}

#endif
