/* What ties a cached graph to the rows of its table. It is a CachedMap's `network`. */
#ifndef STORE_GRAPH_ROWS_H
#define STORE_GRAPH_ROWS_H

#include "store/map.h"

enum { KEPT_JUNCTIONS = 4 };

typedef struct {
    Shared shared;
    bool keyed;        /* every edge has the integer by which the log names its row, */
    VEC(int64_t) keys; /* by the edge's number, until the first patch moves them to `numbers` */
    Keys numbers;
    VEC(uint32_t) uses; /* from then on, how many ends of edges each place is */
    size_t deleted;     /* edges */
    KeptStatement row_query;
    const Column *key; /* NULL until it is needed */

    void *reader; /* held, or NULL: the GraphReader of the index that it comes from */
    /* If the table has an index: the sum of its parts' stamps, and the source's version when that
     * was last seen, or 0. */
    bool has_index;
    double stamps;
    uint64_t stamps_version;
    KeptStatement stamps_query;

    void *junctions[KEPT_JUNCTIONS]; /* each held, or NULL: for the turns last asked for, newest
                                        first */
    void *positions; /* held, or NULL: the table of nodes that the graph was last placed by */
} Network;

/* Drops all but the newest few. */
static inline void network_drop_junctions(Network *network, size_t kept) {
    for (; kept < KEPT_JUNCTIONS; kept++) {
        shared_drop(network->junctions[kept]);
        network->junctions[kept] = NULL;
    }
}

/* Gives an edge its id. There must be room for it. */
static inline bool edge_ids_put(Job *job, Values *ids, size_t number, const Value *id) {
    size_t count = ids->list.count;
    ids->list.count = number;
    bool added = values_add(job, ids, id);
    if (ids->list.count < count) ids->list.count = count;
    return added;
}

/* Reads again the rows with these keys. False if the graph must be read anew. */
bool network_patch_rows(Job *job, Map *map, const Changes *keys);

#endif
