/* One unit's distances to its goal, computed only as far as it asks for them. */
#ifndef PLAN_FLEET_DISTANCES_H
#define PLAN_FLEET_DISTANCES_H

#include "plan/fleet_roadmap.h"
#include "search/queue.h"

#include <math.h>

typedef struct {
    VEC(double *) pages; /* a distance that may still fall is stored negated */
    Queue queue;
    Point start;
} Distances;

bool distances_begin(Roadmap *roadmap, Distances *distances, Vertex start, Vertex goal);
double distances_resume(Roadmap *roadmap, Distances *distances, Vertex vertex);
void distances_free(Distances *distances);

/* Infinite if there is no way, or the job failed. */
static inline double distance_from(Roadmap *roadmap, Distances *distances, Vertex vertex) {
    size_t page = vertex / VERTEX_PAGE;
    if (page < distances->pages.count && distances->pages.items[page]) {
        double distance = distances->pages.items[page][vertex % VERTEX_PAGE];
        if (!signbit(distance)) return distance;
    }
    return distances_resume(roadmap, distances, vertex);
}

#endif
