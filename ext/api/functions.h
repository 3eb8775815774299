/* The functions that are not questions about a map. Each is defined in the file of its name, or of
 * its kin. */
#ifndef API_FUNCTIONS_H
#define API_FUNCTIONS_H

#include "host/table.h"

extern const TableFunction search_function, cache_function, options_function;
extern const ScalarFunction track_function, untrack_function, index_function, unindex_function;
extern const ScalarFunction config_function, version_function;

#endif
