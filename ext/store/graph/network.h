/* Forwards to store/graph/edge_table.h. */
#ifndef STORE_GRAPH_NETWORK_H
#define STORE_GRAPH_NETWORK_H

#include "store/graph/edge_table.h"

#define network_prepare edge_table_prepare

#endif
