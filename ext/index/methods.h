/* What an index must provide to be kept with its world. index_kinds in indexed_world.c has a row of
 * these for each kind. */
#ifndef INDEX_METHODS_H
#define INDEX_METHODS_H

#include "search/batch.h"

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

#endif
