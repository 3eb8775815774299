/* A map as a graph. */
#ifndef BENCH_EDGES_H
#define BENCH_EDGES_H

#include "db.h"

/* As db_of_map, with the 4-way steps as edges(source, target, cost), and nodes(id, x, y). */
sqlite3 *db_of_edges(const Map *map);

/* SQL for the nodes of a trip's start and goal. */
#define START_NODE "(?1 + ?2 * 65536)"
#define GOAL_NODE "(?3 + ?4 * 65536)"

#endif
