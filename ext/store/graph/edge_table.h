/* A table of edges as a graph in the cache: read from the table or from its stored index, and
 * patched from its log.
 *
 * A graph from the index has a hierarchy, and numbers its nodes by rank. A patch puts new nodes
 * last. Where answers go by the nodes' numbers, open the map with `needs_all`: that graph always
 * comes from the table, and has its nodes in the order of their names. */
#ifndef STORE_GRAPH_EDGE_TABLE_H
#define STORE_GRAPH_EDGE_TABLE_H

#include "store/stored/map.h"

enum { KEPT_JUNCTIONS = 4 };

/* What ties a cached graph to its table. */
typedef struct EdgeTable {
    Shared shared;
    bool keyed;            /* every edge has the integer by which the log names its row */
    VEC(int64_t) keys;     /* those, by edge, until the first patch moves them to `numbers` */
    Keys numbers;          /* from a row's key to its edge */
    VEC(uint32_t) degrees; /* by place, from the first patch on */
    size_t deleted;        /* edges */
    KeptStatement row_query;

    StoredMap *stored; /* held, if the graph comes from that index */

    struct Junctions *junctions[KEPT_JUNCTIONS]; /* held, or NULL; the last used comes first */
    void *positions; /* held, or NULL: the table of nodes that gave the graph its positions */
} EdgeTable;

/* The second is in store/stored/graph.c. */
extern const TileSource from_edge_table, from_edge_index;

/* Makes an open graph ready for a call. With `ends`, the call asks only for a total or a path
 * between those two names, so an indexed graph reads no more than that needs. */
bool edge_table_prepare(Job *job, const Map *map, const Value *ends);

/* Gives an open graph the positions in the table that the option "nodes" names. */
bool edge_table_place(Job *job, const Map *map, const Json *nodes);

/* The graph split by a table of turns, which may be NULL, and a price for U-turns. It is held. */
struct Junctions *edge_table_junctions(Job *job, const Map *map, const Json *turns_table,
                                       double u_turn_cost);

/* Drops all but the first `kept`. */
static inline void edge_table_drop_junctions(EdgeTable *table, size_t kept) {
    for (; kept < KEPT_JUNCTIONS; kept++) {
        shared_drop(table->junctions[kept]);
        table->junctions[kept] = NULL;
    }
}

/* Gives an edge its id. `number` is at most the count of ids. */
static inline bool edge_ids_put(Job *job, Values *ids, size_t number, const Value *id) {
    size_t count = ids->list.count;
    ids->list.count = number;
    bool added = values_add(job, ids, id);
    ids->list.count = max_size(ids->list.count, count);
    return added;
}

/* The column of the edges' ids, or NULL. */
const Column *edge_id_column(Job *job, const ReadOptions *reading, const Source *source);

/* With the columns of the source, target, cost, reverse cost and id. It can fail the job. */
Scan edge_table_scan(Job *job, const Map *map);

/* For the two sources. The first gives map->cached an empty graph, or is NULL if the job failed. */
EdgeTable *edge_table_begin(Job *job, const Map *map);
bool edge_table_patch(Job *job, Map *map);

#endif
