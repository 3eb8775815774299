/* Maps in memory, made from a seed or read from the public benchmark set. */
#ifndef BENCH_MAP_H
#define BENCH_MAP_H

#include "bench.h"

#define SHARED_MAPS "../shared/maps"

typedef struct {
    const char *name;
    int width, height;
    double *costs; /* row by row; 0 is a wall, and no other is below 1 */
} Map;

/* Squares of costs from 1 to 9, a fifth of them walls. A smaller one is a corner of a larger. */
Map map_noise(int side);
Map map_real_noise(int side);

/* One cost: square rooms, with a door at a random place in each wall. */
Map map_rooms(int side);

/* One cost, and no walls. */
Map map_open(int width, int height);

bool have_shared_maps(void);

/* One of the shared maps of one cost, and the shared terrain map. */
Map map_shared(const char *name);
Map map_terrain(void);

Map map_centre(const Map *map, int side);
void map_free(Map *map);

static inline size_t map_cells(const Map *map) {
    return (size_t)map->width * (size_t)map->height;
}

static inline size_t map_index(const Map *map, int x, int y) {
    return (size_t)y * (size_t)map->width + (size_t)x;
}

/* Beyond the edge is a wall. */
static inline double map_cost(const Map *map, int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < map->width && y < map->height;
    return inside ? map->costs[map_index(map, x, y)] : 0;
}

#endif
