/* Every function of the extension. Each is defined in the file of its name, or of its kin. */
#ifndef API_FUNCTIONS_H
#define API_FUNCTIONS_H

#include "host/table.h"

extern const TableFunction path_function, nearest_function, stats_function, trace_function;
extern const TableFunction range_function, field_function, regions_function, matrix_function;
extern const TableFunction graph_function, search_function, cache_function, options_function;

extern const ScalarFunction cost_function, check_function, draw_function;
extern const ScalarFunction track_function, untrack_function, config_function, version_function;

/* The arguments of a search between two cells. */
#define ENDS_USAGE "source, x0, y0, x1, y1 [, options]"
enum { ENDS_ARGUMENTS = 5 };

/* A pair of coordinate columns, and their hidden aliases. */
#define PAIR(prefix) prefix "x INTEGER, " prefix "y INTEGER"
#define PAIR_ALIASES(prefix) prefix "col INTEGER HIDDEN, " prefix "row INTEGER HIDDEN"

#endif
