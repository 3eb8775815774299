/* Finding the graph that astar_index stored for a table of edges. hierarchy.h has its bytes. */
#ifndef STORE_STORED_GRAPH_H
#define STORE_STORED_GRAPH_H

#include "store/map.h"
#include "store/stored/map.h"

/* Only the map's store, source, options and costs are read. map_key_free is due even on failure. */
bool map_key_of_graph(Job *job, MapKey *map_key, const Map *map);

/* NULL, with no error, unless the table has one for the map's options that can be trusted. */
StoredMap *stored_graph_open(Job *job, const Map *map);

#endif
