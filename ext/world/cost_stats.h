/* Statistics of a set of cells, which add up from tiles to a map. They choose the search kernel,
 * and give the heuristic its lower bounds. */
#ifndef WORLD_COST_STATS_H
#define WORLD_COST_STATS_H

#include "world/tile.h"

enum { CHEAPEST_COSTS_KEPT = 4 };

typedef struct {
    double cost;
    size_t cells;
} CostCount;

typedef struct {
    size_t rows; /* cells that are not absent */
    Box box;     /* their bounding box */
    size_t open;
    size_t corners;      /* convex corners of walls, not counting across tiles */
    double sum, highest; /* of the open cells' costs */
    CostCount cheapest[CHEAPEST_COSTS_KEPT]; /* the least distinct costs, and then COST_WALL */
} CostStats;

CostStats cost_stats_empty(void);
/* Counts only the tile's rows, and its box. */
void cost_stats_add_rows(CostStats *stats, const Tile *tile);
void cost_stats_add_tile(CostStats *stats, const Tile *tile);
void cost_stats_add(CostStats *stats, const CostStats *other);

/* Updates the statistics of a map for a change in one part of it. False if they can no longer be
 * known without the other parts, because an extreme, such as the highest cost, may be gone. */
bool cost_stats_replace(CostStats *stats, const CostStats *before, const CostStats *after);

#endif
