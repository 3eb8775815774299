/* One map's trips, by us and by libtcod, with the totals compared. */
#ifndef BENCH_DUEL_H
#define BENCH_DUEL_H

#include "db.h"

/* Seconds a trip. */
typedef struct {
    double tcod;
    double cost;      /* astar_cost */
    double landmarks; /* astar_cost with 16 landmarks */
    double path;      /* astar, with every row fetched; 0 unless asked for */
} Duel;

typedef struct {
    int moves;
    bool fetch_paths;
    bool tcod_may_lose; /* it stops on first seeing the goal, which a diagonal may reach dearly */
} DuelRules;

/* Prints the map's own figures, which have no targets. */
Duel duel_run(sqlite3 *db, const Map *map, const Trips *trips, DuelRules rules);

/* Prints the geometric means of the duels beside their targets. */
void duel_report(const char *workload, const Duel *duels, size_t count, double target,
                 double landmarks_target);

#endif
