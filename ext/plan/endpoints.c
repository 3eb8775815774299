#include "plan/endpoints.h"

/* The cells of "avoid" that lie under the starts, held and indexed. NULL if the job failed. */
static Sites *sites_under_starts(const Planner *planner, const PlacedSites *starts) {
    Job *job = planner->job;
    Sites *under = sites_new(job);
    for (size_t n = 0; n < starts->count && job_ok(job) && job_work(job, 1); n++) {
        Metric *metric = metric_spare(job, planner->metric, starts->sites[n].point);
        const Sites *spared = metric ? metric->spared : NULL;
        for (size_t i = 0; spared && i < spared->list.count; i++)
            (void)VEC_PUSH(job, &under->list, spared->list.items[i]);
        shared_drop(metric);
    }
    if (job_ok(job)) sites_index(job, under);
    return shared_finish(job, under);
}

static void endpoints_spare_starts(Endpoints *endpoints, const Planner *planner) {
    Job *job = planner->job;
    const Sites *avoid = planner->query->avoid;
    Sites *under = sites_under_starts(planner, &endpoints->starts);
    Sites *rest = under && under->list.count > 0 ? sites_new(job) : NULL;
    for (size_t n = 0; rest && n < avoid->list.count; n++) {
        if (!sites_meet(under, box_of(avoid->list.items[n].point)))
            (void)VEC_PUSH(job, &rest->list, avoid->list.items[n]);
    }
    shared_drop(under);
    endpoints->avoid = shared_finish(job, rest);
    if (!endpoints->avoid) return;
    endpoints->query.avoid = rest->list.count > 0 ? rest : NULL;
    endpoints->planner = (Planner){job, planner->pool, planner->indexed, &endpoints->query,
                                   .helpers = planner->helpers};
    planner_begin(&endpoints->planner);
}

static void endpoints_place(const Planner *planner, PlacedSites *placed) {
    placed->places = mem_alloc(planner->job, placed->count, sizeof(Place));
    for (size_t n = 0; n < placed->count && job_ok(planner->job); n++) {
        Point point = placed->sites[n].point;
        /* A point on an edge is open whatever its source is. */
        bool on_edge = planner->metric->world->is_graph && point_is_on_edge(point);
        placed->places[n] =
            on_edge ? (Place)point.x : planner_stand(planner, planner->metric, point);
        job_work(planner->job, 1);
    }
}

/* A matching of sites to places within "snap" of them, grown by augmenting paths (Kuhn, 1955). */
typedef struct {
    const Planner *planner;
    PlacedSites *placed;
    Slots holders;   /* each place's site, counted from 1 */
    Slots closed;    /* places whose holders may not move, or are already in the queue */
    uint32_t *queue; /* of sites that are asked to move */
    uint32_t *asker; /* for each of those, the site that wants its place */
} Matching;

static Place nearest_not_in(const Matching *matching, uint32_t site, const Slots *taken) {
    const Planner *planner = matching->planner;
    return planner_stand_clear(planner, planner->metric, matching->placed->sites[site].point,
                               taken);
}

static bool slot_put(Job *job, Slots *slots, Place place, uint32_t value) {
    uint32_t *slot = slots_at(job, slots, place);
    if (slot) *slot = value;
    return slot != NULL;
}

/* Gives a site the nearest free place. If it has none, other snapped sites move to make one. After
 * a search that finds none its places stay closed, since no later search could free them. */
static void match_site(Matching *matching, uint32_t first) {
    Job *job = matching->planner->job;
    Place *places = matching->placed->places, vacant = NO_PLACE;
    uint32_t count = 1, site = first;
    places[first] = NO_PLACE;
    matching->queue[0] = first;
    for (uint32_t head = 0; head < count && !vacant && job_ok(job); head++) {
        site = matching->queue[head];
        vacant = nearest_not_in(matching, site, &matching->holders);
        for (Place held; !vacant && (held = nearest_not_in(matching, site, &matching->closed)) &&
                         slot_put(job, &matching->closed, held, 1);) {
            uint32_t holder = *slots_find(&matching->holders, held) - 1;
            matching->asker[holder] = site;
            matching->queue[count++] = holder;
        }
    }
    for (uint32_t n = 1; vacant && n < count; n++)
        *slots_find(&matching->closed, places[matching->queue[n]]) = 0;
    while (vacant && slot_put(job, &matching->holders, vacant, site + 1)) {
        Place left = places[site];
        places[site] = vacant;
        vacant = left;
        if (left) site = matching->asker[site];
    }
}

static bool is_snapped(const Endpoints *endpoints, const PlacedSites *placed, size_t n) {
    Place place = placed->places[n];
    return place && !point_equal(endpoints_point(endpoints, place), placed->sites[n].point);
}

/* Moves snapped sites so that none has another site's place. One that finds no room is blocked. */
static void endpoints_spread(const Endpoints *endpoints, PlacedSites *placed) {
    Job *job = endpoints->planner.job;
    if (!placed->apart || endpoints->query.snap == 0) return;
    Matching matching = {&endpoints->planner, placed,
                         .queue = mem_alloc(job, placed->count, sizeof(uint32_t)),
                         .asker = mem_alloc(job, placed->count, sizeof(uint32_t))};
    for (uint32_t n = 0; n < placed->count && job_ok(job); n++) {
        if (!placed->places[n] || is_snapped(endpoints, placed, n)) continue;
        slot_put(job, &matching.holders, placed->places[n], n + 1);
        slot_put(job, &matching.closed, placed->places[n], 1);
    }
    for (uint32_t n = 0; n < placed->count && job_ok(job); n++) {
        if (is_snapped(endpoints, placed, n)) match_site(&matching, n);
    }
    slots_free(&matching.holders);
    slots_free(&matching.closed);
    mem_free(matching.queue);
    mem_free(matching.asker);
}

static void endpoints_settle(Endpoints *endpoints, PlacedSites *placed, Status if_blocked) {
    endpoints_place(&endpoints->planner, placed);
    endpoints_spread(endpoints, placed);
    for (size_t n = 0; n < placed->count && job_ok(endpoints->planner.job); n++) {
        if (placed->places[n] || endpoints->status != STATUS_FOUND) continue;
        endpoints->status = if_blocked;
        endpoints->blocked = placed->sites[n].point;
    }
}

bool endpoints_begin(Endpoints *endpoints, const Planner *planner) {
    endpoints->query = *planner->query;
    endpoints->planner = *planner;
    endpoints->planner.query = &endpoints->query;
    endpoints->status = STATUS_FOUND;
    if (planner->query->avoid) endpoints_spare_starts(endpoints, planner);
    endpoints_settle(endpoints, &endpoints->starts, STATUS_BLOCKED_START);
    endpoints_settle(endpoints, &endpoints->goals, STATUS_BLOCKED_GOAL);
    return job_ok(planner->job);
}

void endpoints_end(Endpoints *endpoints) {
    if (endpoints->avoid) planner_end(&endpoints->planner);
    shared_drop(endpoints->avoid);
    mem_free(endpoints->starts.places);
    mem_free(endpoints->goals.places);
}
