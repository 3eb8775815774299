/* Reverse resumable A* (Silver, "Cooperative Pathfinding", 2005): a search from the goal towards
 * the unit's start, which goes on whenever a vertex is asked for that it has not settled. Landmarks
 * may guide it (Goldberg and Harrelson, 2005). */
#include "plan/fleet/fleet.h"

/* The roadmap rounds prices down, so a bound from true costs must be lowered to stay consistent. A
 * total above MAX_BOUND may hold a price that the roadmap caps. */
#define BOUND_SHARE (1 - 0x1p-10)
#define MAX_BOUND 1e200

/* The start or goal farthest from the landmarks so far, or NO_PLACE if all are landmarks. */
static Place farthest_end(const Fleet *fleet) {
    Place farthest = NO_PLACE;
    double greatest = 0;
    for (uint32_t n = 0; n < 2 * fleet->count; n++) {
        const Unit *unit = &fleet->units[n / 2];
        Place place = roadmap_place(&fleet->roadmap, n % 2 ? unit->goal : unit->start);
        double least = INFINITY;
        VEC_EACH (field, &fleet->landmarks)
            least = min_double(least, flood_total(*field, place));
        if (least > greatest) farthest = place;
        greatest = max_double(greatest, least);
    }
    return farthest;
}

/* Landmarks repay their time if the searches so far have settled as many vertices as the world has.
 * It makes fewer if max_memory has no room for them all. */
bool fleet_add_landmarks(Fleet *fleet) {
    Job *job = fleet->job;
    const World *world = fleet->roadmap.metric->world;
    if (!world_is_loaded(world) || fleet->settled < world_open_count(world)) return true;
    while (fleet->landmarks.count < FLEET_LANDMARKS && VEC_RESERVE(job, &fleet->landmarks, 1)) {
        Place place = job_work(job, fleet->count) ? farthest_end(fleet) : NO_PLACE;
        if (!place) break;
        Site site = {world_point(world, place), 0};
        Flood *field = flood_field(fleet->planner, &site, 1, &(Status){0}, &(Point){0});
        if (!field) break;
        fleet->landmarks.items[fleet->landmarks.count++] = field;
    }
    job_clear_over_limit(job);
    return job_ok(job);
}

/* NULL if there are no landmarks, or the job failed. */
static inline const LandmarkTotals *landmark_totals(Fleet *fleet, Vertex vertex) {
    if (fleet->landmarks.count == 0) return NULL;
    while (fleet->landmark_totals.count <= vertex) {
        Place place = roadmap_place(&fleet->roadmap, (Vertex)fleet->landmark_totals.count);
        LandmarkTotals totals;
        for (size_t n = 0; n < FLEET_LANDMARKS; n++)
            totals.to[n] = flood_total(fleet->landmarks.items[n % fleet->landmarks.count], place);
        if (!job_work(fleet->job, 1) || !VEC_PUSH(fleet->job, &fleet->landmark_totals, totals))
            return NULL;
    }
    return &fleet->landmark_totals.items[vertex];
}

/* A lower bound on the cost from the unit's start to a vertex. */
static inline double bound_from_start(Fleet *fleet, const Distances *distances, Vertex vertex) {
    const Roadmap *roadmap = &fleet->roadmap;
    const LandmarkTotals *totals = landmark_totals(fleet, vertex);
    if (!totals)
        return roadmap_estimate(
            roadmap, distances->start,
            world_point(roadmap->metric->world, roadmap_place(roadmap, vertex)));
    double bound = 0;
    UNROLLED(8)
    for (int n = 0; n < FLEET_LANDMARKS; n++)
        bound = max_double(bound, distances->from_start.to[n] - totals->to[n]);
    return bound * BOUND_SHARE;
}

/* If this fails, the pages that it has not widened are lost. */
static bool distances_widen(Job *job, Distances *distances) {
    distances->wide = true;
    for (size_t page = 0; page < distances->pages.count; page++) {
        AUTO_FREE int16_t *narrow = distances->pages.items[page];
        double *wide = narrow && job_ok(job) ? mem_alloc(job, VERTEX_PAGE, sizeof *wide) : NULL;
        for (int n = 0; wide && n < VERTEX_PAGE; n++)
            wide[n] = narrow[n];
        distances->pages.items[page] = wide;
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

static bool distances_lower(Fleet *fleet, Distances *distances, Vertex vertex, double distance) {
    Job *job = fleet->job;
    size_t page = vertex / VERTEX_PAGE;
    bool fits = distances->wide || (distance <= INT16_MAX && distance == (int16_t)distance);
    if ((!fits && !distances_widen(job, distances)) ||
        !VEC_EXTEND(job, &distances->pages, page + 1))
        return false;
    void **marks = &distances->pages.items[page];
    if (!*marks)
        *marks = mem_zeroed(job, VERTEX_PAGE, distances->wide ? sizeof(double) : sizeof(int16_t));
    if (!*marks) return false;
    distances_put(distances, vertex, -distance);
    double key = distance + bound_from_start(fleet, distances, vertex);
    return queue_push(job, &distances->queue, key, 0, vertex);
}

bool distances_begin(Fleet *fleet, Unit *unit) {
    const Roadmap *roadmap = &fleet->roadmap;
    Distances *distances = &unit->distances;
    distances_free(distances);
    const LandmarkTotals *totals = landmark_totals(fleet, unit->start);
    for (int n = 0; totals && n < FLEET_LANDMARKS; n++)
        distances->from_start.to[n] = totals->to[n] < MAX_BOUND ? totals->to[n] : -(double)INFINITY;
    distances->start = world_point(roadmap->metric->world, roadmap_place(roadmap, unit->start));
    queue_reset(&distances->queue, roadmap->typical);
    return distances_lower(fleet, distances, unit->goal, 0);
}

double distances_resume(Fleet *fleet, Unit *unit, Vertex vertex) {
    Job *job = fleet->job;
    Distances *distances = &unit->distances;
    if (vertex == unit->goal) return 0;
    for (QueueEntry entry; job_ok(job) && queue_pop(job, &distances->queue, &entry);) {
        double distance = -distances_mark(distances, entry.item);
        if (distance < 0) continue;
        distances_put(distances, entry.item, distance);
        fleet->settled++;
        Arcs arcs = roadmap_arcs(&fleet->roadmap, entry.item, IN);
        job_work(job, 1 + arcs.count / 8);
        for (const Arc *arc = arcs.items; arcs.count-- > 0; arc++) {
            double mark = distances_mark(distances, arc->to), via = distance + arc->price;
            bool lowers = via < -mark || (mark == 0 && arc->to != unit->goal);
            if (lowers && !distances_lower(fleet, distances, arc->to, via)) return INFINITY;
        }
        if (entry.item == vertex) return distance;
    }
    return INFINITY;
}

void distances_free(Distances *distances) {
    VEC_EACH (page, &distances->pages)
        mem_free(*page);
    mem_free(distances->pages.items);
    queue_free(&distances->queue);
    *distances = (Distances){0};
}
