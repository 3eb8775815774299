#include "store/stored/hierarchy.h"
#define stored_graph_open stored_map_open
