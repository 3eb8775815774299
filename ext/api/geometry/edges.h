#ifndef API_GEOMETRY_EDGES_H
#define API_GEOMETRY_EDGES_H

#include "host/table.h"

extern const TableFunction graph_edges_function;

#endif
