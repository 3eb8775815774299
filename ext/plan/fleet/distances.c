/* Reverse resumable A* (Silver, "Cooperative Pathfinding", 2005): a search from the goal towards
 * the unit's start, which goes on whenever a vertex is asked for that it has not settled. */
#include "plan/fleet/distances.h"

static bool distances_add_page(Job *job, Distances *distances, size_t page) {
    if (page >= distances->pages.count) {
        if (!VEC_RESERVE(job, &distances->pages, page + 1 - distances->pages.count)) return false;
        while (distances->pages.count <= page)
            distances->pages.items[distances->pages.count++] = NULL;
    }
    void *marks = distances->pages.items[page] =
        mem_alloc(job, VERTEX_PAGE, distances->wide ? sizeof(double) : sizeof(int16_t));
    if (!marks) return false;
    for (int n = 0; distances->wide && n < VERTEX_PAGE; n++)
        ((double *)marks)[n] = -INFINITY;
    for (int n = 0; !distances->wide && n < VERTEX_PAGE; n++)
        ((int16_t *)marks)[n] = INT16_MIN;
    return true;
}

/* If this fails, no page is left. */
static bool distances_widen(Job *job, Distances *distances) {
    distances->wide = true;
    for (size_t page = 0; page < distances->pages.count; page++) {
        int16_t *narrow = distances->pages.items[page];
        double *wide = narrow && job_ok(job) ? mem_alloc(job, VERTEX_PAGE, sizeof *wide) : NULL;
        for (int n = 0; wide && n < VERTEX_PAGE; n++)
            wide[n] = mark_widened(narrow[n]);
        distances->pages.items[page] = wide;
        mem_free(narrow);
    }
    return job_ok(job);
}

/* The vertex has a page, and the mark fits. */
static inline void distances_put(Distances *distances, Vertex vertex, double mark) {
    void *marks = distances->pages.items[vertex / VERTEX_PAGE];
    if (distances->wide)
        ((double *)marks)[vertex % VERTEX_PAGE] = mark;
    else
        ((int16_t *)marks)[vertex % VERTEX_PAGE] = (int16_t)mark;
}

static bool distances_lower(Roadmap *roadmap, Distances *distances, Vertex vertex,
                            double distance) {
    Job *job = roadmap->job;
    size_t page = vertex / VERTEX_PAGE;
    bool fits = distances->wide || (distance <= INT16_MAX && distance == (int16_t)distance);
    if (!fits && !distances_widen(job, distances)) return false;
    if ((page >= distances->pages.count || !distances->pages.items[page]) &&
        !distances_add_page(job, distances, page))
        return false;
    distances_put(distances, vertex, -distance);
    Point point = world_point(roadmap->metric->world, roadmap->records.items[vertex].place);
    double left = roadmap_estimate(roadmap, distances->start, point);
    return queue_push(job, &distances->queue, distance + left, 0, vertex);
}

bool distances_begin(Roadmap *roadmap, Distances *distances, Vertex start, Vertex goal) {
    distances->start = world_point(roadmap->metric->world, roadmap->records.items[start].place);
    queue_reset(&distances->queue, roadmap->typical);
    return distances_lower(roadmap, distances, goal, 0);
}

double distances_resume(Roadmap *roadmap, Distances *distances, Vertex vertex) {
    Job *job = roadmap->job;
    QueueEntry entry;
    while (job_ok(job) && job_work(job, 1) && queue_pop(job, &distances->queue, &entry)) {
        double distance = -distances_mark(distances, entry.item);
        if (distance < 0) continue;
        distances_put(distances, entry.item, distance);
        Arcs arcs = arcs_entering(roadmap, entry.item);
        for (const Arc *arc = arcs.items; arcs.count-- > 0; arc++) {
            if (distance + arc->price < -distances_mark(distances, arc->to) &&
                !distances_lower(roadmap, distances, arc->to, distance + arc->price))
                return INFINITY;
        }
        if (entry.item == vertex) return distance;
    }
    return INFINITY;
}

void distances_free(Distances *distances) {
    for (size_t page = 0; page < distances->pages.count; page++)
        mem_free(distances->pages.items[page]);
    mem_free(distances->pages.items);
    queue_free(&distances->queue);
}
