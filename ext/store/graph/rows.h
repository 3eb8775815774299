/* Forwards to store/graph/edge_table.h. */
#ifndef STORE_GRAPH_ROWS_H
#define STORE_GRAPH_ROWS_H

#include "store/graph/edge_table.h"

#define Network EdgeTable

#endif
