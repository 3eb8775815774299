/* A table of edges as a graph that is true for one call. */
#ifndef STORE_NETWORK_H
#define STORE_NETWORK_H

#include "search/graph.h"
#include "store/store.h"

/* A cache entry's data. */
typedef struct {
    Shared shared;
    Graph *graph;
    Costs *costs; /* those that priced it, or NULL */
    int64_t rows;
} CachedGraph;

/* Held for the caller. `nodes` names a table of positions, or is NULL. */
Graph *network_open(Job *job, Scope *scope, const char *name, const Reading *reading,
                    const char *nodes, int64_t *rows_read);

/* Makes a value the name of a node: an integer, or text. Text that is an integer written plainly,
 * such as '7' but not '007', is that integer. False if it can be neither. */
bool network_name(Value *value);

#endif
