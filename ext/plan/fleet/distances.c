/* Reverse resumable A* (Silver, "Cooperative Pathfinding", 2005): a search from the goal towards
 * the unit's start, which goes on whenever a vertex is asked for that it has not settled. */
#include "plan/fleet/distances.h"

/* The roadmap rounds prices down, so a bound from true costs must be lowered to stay consistent. A
 * total above MAX_BOUND may hold a price that the roadmap caps. */
#define BOUND_SHARE (1 - 0x1p-10)
#define MAX_BOUND 1e200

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

/* NULL if the job failed. */
static inline const LandmarkTotals *landmark_totals(Roadmap *roadmap, FleetLandmarks *landmarks,
                                                    Vertex vertex) {
    while (landmarks->totals.count <= vertex) {
        Place place = roadmap->records.items[landmarks->totals.count].place;
        LandmarkTotals totals;
        for (int n = 0; n < FLEET_LANDMARKS; n++)
            totals.to[n] =
                n < landmarks->count ? flood_total(landmarks->fields[n], place) : INFINITY;
        if (!job_work(roadmap->job, 1) || !VEC_PUSH(roadmap->job, &landmarks->totals, totals))
            return NULL;
    }
    return &landmarks->totals.items[vertex];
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
    double left = 0;
    if (distances->landmarks) {
        const LandmarkTotals *totals = landmark_totals(roadmap, distances->landmarks, vertex);
        if (!totals) return false;
        UNROLLED(8)
        for (int n = 0; n < FLEET_LANDMARKS; n++)
            left = max_double(left, distances->from_start.to[n] - totals->to[n]);
        left *= BOUND_SHARE;
    } else {
        Point point = world_point(roadmap->metric->world, roadmap->records.items[vertex].place);
        left = roadmap_estimate(roadmap, distances->start, point);
    }
    /* The record is next read when the vertex is settled. */
    prefetch(&roadmap->records.items[vertex], 1);
    return queue_push(job, &distances->queue, distance + left, 0, vertex);
}

bool fleet_landmarks_build(const Planner *planner, const Place *candidates, size_t count,
                           FleetLandmarks *landmarks) {
    Job *job = planner->job;
    while (landmarks->count < FLEET_LANDMARKS && job_work(job, count)) {
        Place farthest = NO_PLACE;
        double greatest = 0;
        for (size_t n = 0; n < count; n++) {
            double least = INFINITY;
            for (int i = 0; i < landmarks->count; i++)
                least = min_double(least, flood_total(landmarks->fields[i], candidates[n]));
            if (least <= greatest) continue;
            greatest = least;
            farthest = candidates[n];
        }
        if (!farthest) break;
        Site site = {world_point(planner->metric->world, farthest), 0};
        Flood *field = flood_field(planner, &site, 1, &(Status){0}, &(Point){0});
        if (!field) break;
        landmarks->fields[landmarks->count++] = field;
    }
    job_clear_over_limit(job);
    return job_ok(job);
}

void fleet_landmarks_free(FleetLandmarks *landmarks) {
    for (int n = 0; n < landmarks->count; n++)
        shared_drop(landmarks->fields[n]);
    mem_free(landmarks->totals.items);
}

bool distances_begin(Roadmap *roadmap, Distances *distances, FleetLandmarks *landmarks,
                     Vertex start, Vertex goal) {
    const VertexRecord *records = roadmap->records.items;
    const LandmarkTotals *totals =
        landmarks->count ? landmark_totals(roadmap, landmarks, start) : NULL;
    for (int n = 0; totals && n < FLEET_LANDMARKS; n++)
        distances->from_start.to[n] = totals->to[n] < MAX_BOUND ? totals->to[n] : -(double)INFINITY;
    distances->landmarks = totals ? landmarks : NULL;
    distances->start = world_point(roadmap->metric->world, records[start].place);
    queue_reset(&distances->queue, roadmap->typical);
    return distances_lower(roadmap, distances, goal, 0);
}

double distances_resume(Roadmap *roadmap, Distances *distances, Vertex vertex) {
    Job *job = roadmap->job;
    QueueEntry entry;
    while (job_ok(job) && queue_pop(job, &distances->queue, &entry)) {
        double distance = -distances_mark(distances, entry.item);
        if (distance < 0) continue;
        distances_put(distances, entry.item, distance);
        distances->settled++;
        Arcs arcs = arcs_entering(roadmap, entry.item);
        job_work(job, 1 + arcs.count / 8);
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
    *distances = (Distances){0};
}
