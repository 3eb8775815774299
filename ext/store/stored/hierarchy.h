/* A graph and its hierarchy in a stored index. ext/index/hierarchy/README.md describes the bytes.
 */
#ifndef STORE_STORED_HIERARCHY_H
#define STORE_STORED_HIERARCHY_H

#include "index/hierarchy/hierarchy.h"
#include "store/map.h"
#include "store/stored/map.h"

enum { GRAPH_FORMAT = 1, TILE_SLOTS = 2048 };
enum { GRAPH_FOLDS_CASE = 1, GRAPH_KEYED = 2 };

/* How a cost is written, in the low 2 bits of the number before it. */
enum { FORM_INFINITE, FORM_INTEGER, FORM_REAL, FORM_REPEATED };

/* The type of an id that is the row's key. The others are SQLite's. */
enum { ID_IS_KEY = 0 };

static inline uint32_t stored_node_tiles(uint32_t node_count) {
    return node_count / TILE_RANKS + 1;
}

static inline size_t stored_slot_count(uint32_t node_count) {
    return 2 * (size_t)node_count + 2;
}

static inline uint32_t stored_tile_count(uint32_t node_count) {
    return stored_node_tiles(node_count) + (uint32_t)(stored_slot_count(node_count) / TILE_SLOTS) +
           1;
}

/* Builds the hierarchy of a graph that was read from its table, writes the tiles, and leaves the
 * graph's part of the head in the writer. A graph that has no hierarchy has no tiles. */
void stored_graph_write(Job *job, Map *map, PartWriter *part);

/* A Shared. The functions that take one take NULL too, and fail the job if it proves damaged. */
typedef struct GraphReader GraphReader;

/* Gives an empty graph, which must outlive the result, its hierarchy and room for all the rest.
 * Nothing is read until it is needed. NULL, with no error, if the index has no hierarchy. */
GraphReader *graph_reader_open(Job *job, StoredMap *stored, CachedMap *cached);

/* Reads what names_find needs for a name. */
bool graph_reader_seek(Job *job, GraphReader *graph, const Value *name);

/* Reads everything, and links the hierarchy. */
bool graph_reader_complete(Job *job, GraphReader *graph);

/* Whether a reading has failed, after which the graph must be dropped. */
bool graph_reader_is_damaged(const GraphReader *graph);

#endif
