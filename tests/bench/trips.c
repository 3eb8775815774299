#include "trips.h"

#include <string.h>

typedef struct {
    int x, y;
} Cell;

static int random_below(uint64_t *seed, int end) {
    return (int)(end * random_next(seed));
}

static size_t flood(const Map *map, Cell start, bool *reached, Cell *queue) {
    size_t count = 0;
    memset(reached, 0, map_cells(map) * sizeof *reached);
    reached[map_index(map, start.x, start.y)] = true;
    queue[count++] = start;
    for (size_t i = 0; i < count; i++) {
        int x = queue[i].x, y = queue[i].y;
        const Cell around[] = {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}};
        for (const Cell *next = around; next < around + COUNT_OF(around); next++) {
            if (map_cost(map, next->x, next->y) == 0) continue;
            bool *seen = &reached[map_index(map, next->x, next->y)];
            if (!*seen) queue[count++] = *next;
            *seen = true;
        }
    }
    return count;
}

/* A flag for each cell of the region that covers most of the map, for free(). It is found here so
 * that the choice of queries owes nothing to the code being measured. */
static bool *find_mainland(const Map *map) {
    bool *reached = allocate(map_cells(map), sizeof *reached);
    Cell *queue = allocate(map_cells(map), sizeof *queue);
    for (Cell start = {0, map->height / 2}; start.x < map->width; start.x++) {
        if (map_cost(map, start.x, start.y) == 0) continue;
        if (flood(map, start, reached, queue) <= map_cells(map) / 2) continue;
        free(queue);
        return reached;
    }
    fail("no region covers half of %s", map->name);
}

static Trip draw_trip(const Map *map, uint64_t *seed, int steps) {
    Trip trip;
    trip.x0 = random_below(seed, map->width);
    trip.y0 = random_below(seed, map->height);
    if (steps == 0) {
        trip.x1 = random_below(seed, map->width);
        trip.y1 = random_below(seed, map->height);
        return trip;
    }
    int across = random_below(seed, 2 * steps + 1) - steps;
    trip.x0 = map->width / 4 + trip.x0 / 2;
    trip.y0 = map->height / 4 + trip.y0 / 2;
    trip.x1 = trip.x0 + across;
    trip.y1 = trip.y0 + (steps - abs(across)) * (random_below(seed, 2) ? 1 : -1);
    return trip;
}

/* With 0 steps, the ends may be anywhere. */
Trips trips_short(const Map *map, size_t count, int steps) {
    bool *mainland = find_mainland(map);
    uint64_t seed = UINT64_MAX; /* no cell's */
    Trips trips = {0};
    while (trips.count < count) {
        Trip trip = draw_trip(map, &seed, steps);
        if (map_cost(map, trip.x1, trip.y1) > 0 && mainland[map_index(map, trip.x0, trip.y0)] &&
            mainland[map_index(map, trip.x1, trip.y1)])
            trips.items[trips.count++] = trip;
    }
    free(mainland);
    return trips;
}

Trips trips_random(const Map *map, size_t count) {
    return trips_short(map, count, 0);
}

static bool read_problem(FILE *file, Trip *trip) {
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (sscanf(line, "%*d %*s %*d %*d %d %d %d %d", &trip->x0, &trip->y0, &trip->x1,
                   &trip->y1) == 4)
            return true;
    }
    return false;
}

Trips trips_published(const Map *map, size_t count) {
    FILE *file = fopen(format("%s/%s.map.scen", SHARED_MAPS, map->name).text, "r");
    if (!file) fail("cannot open the problems of %s", map->name);
    size_t problems = 0;
    Trip trip;
    while (read_problem(file, &trip))
        problems++;
    if (problems < count) fail("%s has only %zu problems", map->name, problems);
    rewind(file);
    Trips trips = {0};
    for (size_t i = 0; trips.count < count && read_problem(file, &trip); i++) {
        if (i == trips.count * problems / count) trips.items[trips.count++] = trip;
    }
    fclose(file);
    return trips;
}

void expect_same_totals(const char *what, const Trips *trips, const Result *ours,
                        const Result *theirs) {
    for (size_t i = 0; i < trips->count; i++)
        expect_same(trip_shown(what, trips->items[i]).text, ours->totals[i], theirs->totals[i]);
}

Text trip_shown(const char *what, Trip trip) {
    return format("%s, from (%d, %d) to (%d, %d)", what, trip.x0, trip.y0, trip.x1, trip.y1);
}
