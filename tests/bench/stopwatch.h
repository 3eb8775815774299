/* What the files of the stopwatch share. Include it first: it asks for POSIX. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints the reason, and ends the process. */
_Noreturn void fail(const char *reason, const char *detail);

/* Zeroed, for free(). */
void *allocate(size_t count, size_t size);

/* Adds the table `idle`: the rows of a straight path of 20,000 cells, at the least that a row can
 * cost. */
void idle_register(sqlite3 *db);

/* libtcod, called directly. Opening reads the table `cells` and makes the work space. */
void tcod_open(sqlite3 *db, int moves);

/* The total of its A*, under our default rules; INFINITY if there is no path. */
double tcod_path(int x0, int y0, int x1, int y1);

/* The sum of every cell's cost to the goal, by its Dijkstra. For 4 moves on whole costs. */
double tcod_field(int goal_x, int goal_y);

/* Adds the functions of tcod_sight.c, which give libtcod's field of view. */
void tcod_sight_register(sqlite3 *db);

#endif
