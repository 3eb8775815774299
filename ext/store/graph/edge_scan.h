#include "store/graph/edge_table.h"
