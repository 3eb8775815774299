/* From a table of edges to a graph, and from a table of nodes to its positions. */
#ifndef STORE_GRAPH_NETWORK_H
#define STORE_GRAPH_NETWORK_H

#include "store/map.h"

/* Makes the world and its codec. */
bool network_load(Job *job, Map *map, CachedMap *cached);

/* Gives an open graph the positions in the table that the option "nodes" names. */
bool network_place(Job *job, Scope *scope, const Map *map, const Json *nodes);
#define network_place(job, scope, map, nodes) network_place(job, scope, map, SIDE_TABLE(nodes))

#endif
