/* Reverse resumable A* (Silver, "Cooperative Pathfinding", 2005): a search from the goal towards
 * the unit's start, which goes on whenever a vertex is asked for that it has not settled. */
#include "plan/fleet_distances.h"

static double *add_distances(Job *job, Distances *distances, size_t page) {
    while (distances->pages.count <= page) {
        if (!VEC_PUSH(job, &distances->pages, NULL)) return NULL;
    }
    double *items = distances->pages.items[page] = mem_alloc(job, VERTEX_PAGE, sizeof *items);
    for (int n = 0; items && n < VERTEX_PAGE; n++)
        items[n] = -INFINITY;
    return items;
}

static inline double *distance_slot(Job *job, Distances *distances, Vertex vertex) {
    size_t page = vertex / VERTEX_PAGE;
    double *items = page < distances->pages.count ? distances->pages.items[page] : NULL;
    if (!items) items = add_distances(job, distances, page);
    return items ? items + vertex % VERTEX_PAGE : NULL;
}

static inline bool offer_distance(Roadmap *roadmap, Distances *distances, Vertex vertex,
                                  double distance) {
    double *slot = distance_slot(roadmap->job, distances, vertex);
    if (!slot) return false;
    if (*slot >= -distance) return true;
    *slot = -distance;
    Point point = world_point(roadmap->metric->world, roadmap->records.items[vertex].place);
    double left = roadmap_estimate(roadmap, distances->start, point);
    return queue_push(roadmap->job, &distances->queue, distance + left, 0, vertex);
}

bool distances_begin(Roadmap *roadmap, Distances *distances, Vertex start, Vertex goal) {
    distances->start = world_point(roadmap->metric->world, roadmap->records.items[start].place);
    queue_reset(&distances->queue, roadmap->typical, NULL, NULL);
    return offer_distance(roadmap, distances, goal, 0);
}

double distances_resume(Roadmap *roadmap, Distances *distances, Vertex vertex) {
    Job *job = roadmap->job;
    QueueEntry entry;
    while (job_ok(job) && job_work(job, 1) && queue_pop(job, &distances->queue, &entry)) {
        Vertex at = entry.item;
        double *slot = &distances->pages.items[at / VERTEX_PAGE][at % VERTEX_PAGE];
        if (!signbit(*slot)) continue;
        double distance = *slot = -*slot;
        Arcs arcs = arcs_entering(roadmap, at);
        for (uint32_t n = 0; n < arcs.count; n++) {
            if (!offer_distance(roadmap, distances, arcs.items[n].to,
                                distance + arcs.items[n].price))
                return INFINITY;
        }
        if (at == vertex) return distance;
    }
    return INFINITY;
}

void distances_free(Distances *distances) {
    for (size_t page = 0; page < distances->pages.count; page++)
        mem_free(distances->pages.items[page]);
    mem_free(distances->pages.items);
    queue_free(&distances->queue);
}
