/* libtcod, called directly, with its map and work space made before the clock starts. */
#ifndef BENCH_TCOD_H
#define BENCH_TCOD_H

#include "trips.h"

/* Its A*, under our default rules for 4 or 8 moves. */
Result tcod_time_trips(const Map *map, int moves, const Trips *trips);

/* Its Dijkstra, with 4 moves on whole costs. The one total is the sum of every cell's cost to the
 * goal. */
Result tcod_time_field(const Map *map, int goal_x, int goal_y);

#endif
