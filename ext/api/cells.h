/* astar_cells and astar3d_cells: a map's cells as they are stored, with no pricing. */
#ifndef API_CELLS_H
#define API_CELLS_H

#include "host/table.h"

extern const TableFunction cells_function, floor_cells_function;

#endif
