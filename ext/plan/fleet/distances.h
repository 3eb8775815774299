/* One unit's distances to its goal, computed only as far as it asks for them. */
#ifndef PLAN_FLEET_DISTANCES_H
#define PLAN_FLEET_DISTANCES_H

#include "plan/fleet/roadmap.h"
#include "plan/flood.h"
#include "search/queue.h"

#include <math.h>

enum { FLEET_LANDMARKS = 8 };

typedef struct {
    double to[FLEET_LANDMARKS];
} LandmarkTotals;

/* Fields to a few of the units' own starts and goals. By the triangle inequality they bound the
 * distance between any two places (Goldberg and Harrelson, 2005). */
typedef struct {
    Flood *fields[FLEET_LANDMARKS]; /* held */
    int count;
    VEC(LandmarkTotals) totals; /* by vertex, as far as they have been copied from the fields */
} FleetLandmarks;

/* A vertex's mark is its distance once that is settled. While it may still fall, the mark is
 * negative: minus infinity at first, and then the distance negated. Marks take most of a fleet's
 * memory, so they are kept in 16 bits until one does not fit. */
typedef struct {
    VEC(void *) pages; /* of VERTEX_PAGE marks: int16_t, or if `wide` double */
    bool wide;
    Queue queue;
    Point start;
    FleetLandmarks *landmarks; /* NULL if there were none when it began */
    LandmarkTotals from_start; /* minus infinity where a landmark is of no use */
    size_t settled;            /* how many vertices */
} Distances;

/* Chooses landmarks that lie far apart. It makes fewer if max_memory has no room for them all. */
bool fleet_landmarks_build(const Planner *planner, const Place *candidates, size_t count,
                           FleetLandmarks *landmarks);

void fleet_landmarks_free(FleetLandmarks *landmarks);

/* The landmarks only make it quicker. They must outlive the distances. */
bool distances_begin(Roadmap *roadmap, Distances *distances, FleetLandmarks *landmarks,
                     Vertex start, Vertex goal);
double distances_resume(Roadmap *roadmap, Distances *distances, Vertex vertex);
void distances_free(Distances *distances);

static inline double mark_widened(int16_t mark) {
    return mark == INT16_MIN ? -(double)INFINITY : mark;
}

static inline double distances_mark(const Distances *distances, Vertex vertex) {
    size_t page = vertex / VERTEX_PAGE;
    const void *marks = page < distances->pages.count ? distances->pages.items[page] : NULL;
    if (!marks) return -INFINITY;
    return distances->wide ? ((const double *)marks)[vertex % VERTEX_PAGE]
                           : mark_widened(((const int16_t *)marks)[vertex % VERTEX_PAGE]);
}

/* Infinite if there is no way, or the job failed. */
static inline double distance_from(Roadmap *roadmap, Distances *distances, Vertex vertex) {
    double mark = distances_mark(distances, vertex);
    return mark >= 0 ? mark : distances_resume(roadmap, distances, vertex);
}

#endif
