#include "tcod.h"

#include "timer.h"

#include <libtcod/path.h>
#include <stddef.h>

/* Floats are what libtcod asks for, and take half the cache of doubles. */
typedef struct {
    float *costs;
    int width;
} Ground;

static Ground ground_new(const Map *map) {
    Ground ground = {allocate(map_cells(map), sizeof *ground.costs), map->width};
    for (size_t i = 0; i < map_cells(map); i++)
        ground.costs[i] = (float)map->costs[i];
    return ground;
}

static float straight_step(int from_x, int from_y, int x, int y, void *object) {
    (void)from_x, (void)from_y;
    const Ground *ground = object;
    return ground->costs[y * ground->width + x];
}

/* libtcod's own map type is no faster than a callback, and would cut corners. */
static float any_step(int from_x, int from_y, int x, int y, void *object) {
    const Ground *ground = object;
    const float *row = &ground->costs[(ptrdiff_t)y * ground->width];
    if (x == from_x || y == from_y) return row[x];
    return row[from_x] > 0 && ground->costs[from_y * ground->width + x] > 0 ? row[x] : 0;
}

/* libtcod gives no total, and keeps its own in single precision. */
static double walk_total(TCOD_path_t path, const Map *map, int from_x, int from_y) {
    double total = 0;
    for (int x, y; TCOD_path_walk(path, &x, &y, false); from_x = x, from_y = y)
        total += map_cost(map, x, y) * (x == from_x || y == from_y ? 1 : sqrt(2));
    return total;
}

/* Its heuristic is the straight-line distance: admissible, and as strong as it can be, because the
 * lowest cost of every map here is 1. */
Result tcod_time_trips(const Map *map, int moves, const Trips *trips) {
    Ground ground = ground_new(map);
    TCOD_path_t path =
        TCOD_path_new_using_function(map->width, map->height, moves == 4 ? straight_step : any_step,
                                     &ground, moves == 4 ? 0 : sqrtf(2));
    if (!path) fail("libtcod is out of memory");
    Result result = {0};
    Timer timer = {0};
    while (timer_wants_more(&timer)) {
        timer_start(&timer);
        for (size_t i = 0; i < trips->count; i++) {
            Trip trip = trips->items[i];
            bool found = TCOD_path_compute(path, trip.x0, trip.y0, trip.x1, trip.y1);
            result.totals[i] = found ? walk_total(path, map, trip.x0, trip.y0) : INFINITY;
        }
        timer_stop(&timer);
    }
    result.seconds = timer_median(&timer) / (double)trips->count;
    TCOD_path_delete(path);
    free(ground.costs);
    return result;
}

Result tcod_time_field(const Map *map, int goal_x, int goal_y) {
    Ground ground = ground_new(map);
    TCOD_dijkstra_t field =
        TCOD_dijkstra_new_using_function(map->width, map->height, straight_step, &ground, 0);
    Timer timer = {0};
    while (timer_wants_more(&timer)) {
        timer_start(&timer);
        TCOD_dijkstra_compute(field, goal_x, goal_y);
        timer_stop(&timer);
    }
    Result result = {.seconds = timer_median(&timer)};
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            /* The way back pays for the goal, and not for the cell. */
            double away = roundf(TCOD_dijkstra_get_distance(field, x, y));
            if (away >= 0)
                result.totals[0] += away + map_cost(map, goal_x, goal_y) - map_cost(map, x, y);
        }
    }
    TCOD_dijkstra_delete(field);
    free(ground.costs);
    return result;
}
