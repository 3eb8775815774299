/* A table of edges as a graph in the cache: read from the table or from its stored index, and
 * patched from its log.
 *
 * A graph from the index has a hierarchy, and numbers its nodes by rank. A patch puts new nodes
 * last. Where answers go by the nodes' numbers, open the map with `needs_all`: that graph always
 * comes from the table, and has its nodes in the order of their names. */
#ifndef STORE_GRAPH_NETWORK_H
#define STORE_GRAPH_NETWORK_H

#include "store/map.h"

extern const TileSource from_edge_table, from_edge_index;

/* Makes an open graph ready for a call. With `ends`, the call asks only for a total or a path
 * between those two names, so an indexed graph reads no more than that needs. */
bool network_prepare(Job *job, const Map *map, const Value *ends);

/* Gives an open graph the positions in the table that the option "nodes" names. */
bool network_place(Job *job, Scope *scope, const Map *map, const Json *nodes);

/* The graph split by a table of turns, which may be NULL, and a price for U-turns. It is held. */
struct Junctions *network_junctions(Job *job, const Map *map, const Json *table,
                                    double u_turn_cost);

#endif
