/* Places, whether cells or nodes. Questions see no more of a world than this and a Metric. */
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "world/graph.h"
#include "world/grid.h"

typedef struct {
    bool is_graph;
    Grid grid;   /* zeros, if it is a graph */
    Graph graph; /* zeros, if not */
} World;

/* An exclusive upper bound on Place. It grows as the tiles of a lazily read grid are added. */
static inline size_t world_place_limit(const World *world) {
    return world->is_graph ? world->graph.node_count + 1 : world->grid.tiles.count * TILE_CELLS;
}

/* The open cells or the nodes, if all have been read. */
static inline size_t world_open_count(const World *world) {
    return world->is_graph ? world->graph.node_count : world->grid.stats.open;
}

static inline bool world_is_loaded(const World *world) {
    return !world->grid.read_tile;
}

static inline Point world_point(const World *world, Place place) {
    return world->is_graph ? (Point){place, 0, 0} : grid_point(&world->grid, place);
}

/* The Place at a point, or NO_PLACE if its tile is not in memory. It reads nothing. */
static inline Place world_find(const World *world, Point point) {
    return world->is_graph ? (Place)point.x : grid_find(&world->grid, point);
}

#endif
