/* The kinds of index that are derived from a world and kept with it. A new kind is a pointer to a
 * Shared in Profile or IndexedWorld, and a row in kinds.c. Its size is then counted, it is told of
 * edits, and it makes way when memory runs short. */
#ifndef INDEX_KINDS_H
#define INDEX_KINDS_H

#include "search/batch.h"

typedef enum {
    /* One for each set of rules, in a Profile. */
    INDEX_OVERLAY,
    INDEX_REGIONS,
    INDEX_LANDMARKS,
    /* One for the world, in its IndexedWorld. */
    INDEX_ANSWERS,
    INDEX_HIERARCHY,
    INDEX_KINDS
} IndexKind;

enum { FIRST_WORLD_INDEX = INDEX_ANSWERS };

/* What it takes to make an index again. When memory runs short, the cheapest go first. */
typedef enum { REBUILD_CHEAP, REBUILD_COSTLY, REBUILD_NEVER } RebuildCost;

/* A change to the world, as an index is told of it. */
typedef struct {
    const Point *cell; /* NULL if the edges of a graph have changed */
    double cost;       /* the cell's new one */
    bool may_fall;     /* false if no step costs less than before */
} WorldChange;

/* Each function may be NULL. */
typedef struct {
    RebuildCost rebuild;
    /* For the worker's metric. `count` is how large an index is wanted. NULL if the job failed. */
    void *(*build)(const Worker *worker, int helpers, int count);
    /* Whether the index still holds. Without this function, any edit drops it. */
    bool (*on_edit)(Job *job, void *index, const WorldChange *change);
    /* Hands the index to the same metric on a copy of its world. Without this, it stays behind. */
    void (*on_copy)(void *index, Metric *metric);
    size_t (*size)(const void *index);
} IndexMethods;

extern const IndexMethods index_kinds[INDEX_KINDS];

#endif
