/* A walk over the tiles near a point, over seams too. A tile can come twice. */
#ifndef METRIC_TILE_WALK_H
#define METRIC_TILE_WALK_H

#include "metric/metric.h"

typedef struct {
    Grid *grid;
    Box parts[4];
    int left;
    bool begun, by_number; /* the part is so large that it is quicker to look at every tile */
    Point corner;
    uint32_t number;
} TileWalk;

/* Over the tiles that have a cell within so many steps of a point. */
void tile_walk_near(TileWalk *walk, const Metric *metric, Point point, int64_t steps);

/* A tile's number, the tile having been read. 0 at the end, or if the job failed. */
uint32_t tile_walk_next(Job *job, TileWalk *walk);

#endif
