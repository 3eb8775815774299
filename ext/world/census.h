/* Facts about a set of cells, which add up from tiles to a map. They choose and bound searches. */
#ifndef WORLD_CENSUS_H
#define WORLD_CENSUS_H

#include "world/tile.h"

enum { CENSUS_COSTS = 4 };

typedef struct {
    double cost;
    size_t cells;
} Tally;

typedef struct {
    size_t rows; /* cells that are not absent */
    Box box;     /* round those */
    size_t open;
    size_t corners;               /* of walls, inside tiles */
    double sum, highest;          /* of the open cells' costs */
    Tally cheapest[CENSUS_COSTS]; /* the least distinct costs, and then COST_WALL */
} Census;

Census census_empty(void);
/* Counts only the tile's rows, and its box. */
void census_add_rows(Census *census, const Tile *tile);
void census_add_tile(Census *census, const Tile *tile);
void census_add(Census *census, const Census *other);

#endif
