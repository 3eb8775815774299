/* The queries: pairs of cells with a path between them, the same in every run. */
#ifndef BENCH_TRIPS_H
#define BENCH_TRIPS_H

#include "map.h"

typedef struct {
    int x0, y0, x1, y1;
} Trip;

enum { MOST_TRIPS = 1000 };

typedef struct {
    size_t count;
    Trip items[MOST_TRIPS];
} Trips;

/* What one side measured: the time of a trip, and the total of each. */
typedef struct {
    double seconds;
    double totals[MOST_TRIPS];
} Result;

/* Between any two cells. */
Trips trips_random(const Map *map, size_t count);

/* From the map's middle half, to a cell that is `steps` away over open ground. */
Trips trips_short(const Map *map, size_t count, int steps);

/* Evenly spaced through the published problems of a shared map. */
Trips trips_published(const Map *map, size_t count);

void expect_same_totals(const char *what, const Trips *trips, const Result *ours,
                        const Result *theirs);

Text trip_shown(const char *what, Trip trip);

#endif
