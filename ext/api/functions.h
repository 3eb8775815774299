/* The functions that are not questions about a map. */
#ifndef API_FUNCTIONS_H
#define API_FUNCTIONS_H

#include "host/aggregate.h"
#include "host/table.h"

extern const TableFunction search_function, cache_function, options_function;
extern const TableFunction cells_function, floor_cells_function, graph_edges_function;
extern const ScalarFunction track_function, untrack_function, index_function, unindex_function;
extern const ScalarFunction config_function, version_function;
extern const CellAggregate array_function, floor_array_function;

#endif
