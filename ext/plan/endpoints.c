/* Places the starts and goals of a plan, under "avoid" and "snap". */
#include "plan/plans.h"

/* Begins the planner anew, without the cells of "avoid" that lie under the starts. metric_spare
 * would not do, since a search under turns makes its own metric from the query. */
static void endpoints_spare_starts(Endpoints *endpoints) {
    Planner *planner = &endpoints->planner;
    AUTO_DROP Sites *under = metric_avoided_under(planner->job, planner->metric,
                                                  endpoints->starts.sites, endpoints->starts.count);
    Sites *rest = under ? sites_new(planner->job) : NULL;
    if (!rest) return;
    VEC_EACH (site, &endpoints->query.avoid->list) {
        if (!sites_meet(under, box_of(site->point)))
            (void)VEC_PUSH(planner->job, &rest->list, *site);
    }
    endpoints->avoid = rest;
    endpoints->query.avoid = rest->list.count > 0 ? rest : NULL;
    planner_begin(planner);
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

static bool slot_put(Job *job, Slots *slots, Place place, uint32_t value) {
    uint32_t *slot = slots_at(job, slots, place);
    if (slot) *slot = value;
    return slot != NULL;
}

/* Gives a site the nearest free place. If it has none, other snapped sites move to make one. After
 * a search that finds none its places stay closed, since no later search could free them. */
static void match_site(Matching *matching, uint32_t first) {
    const Planner *planner = matching->planner;
    Job *job = planner->job;
    Place *places = matching->placed->places;
    Place vacant = NO_PLACE;
    uint32_t count = 1, site = first;
    matching->queue[0] = first;
    for (uint32_t head = 0; head < count && !vacant && job_ok(job); head++) {
        site = matching->queue[head];
        Point point = matching->placed->sites[site].point;
        vacant = planner_stand_clear(planner, planner->metric, point, &matching->holders);
        while (!vacant) {
            Place held = planner_stand_clear(planner, planner->metric, point, &matching->closed);
            if (!held || !slot_put(job, &matching->closed, held, 1)) break;
            uint32_t holder = slots_get(&matching->holders, held) - 1;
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

/* Places sites so that "snap" gives none another's place. One that finds no room is blocked. */
static void spread_apart(const Planner *planner, PlacedSites *placed) {
    Job *job = planner->job;
    AUTO_FREE uint32_t *queue = mem_alloc(job, placed->count, sizeof *queue);
    AUTO_FREE uint32_t *asker = mem_alloc(job, placed->count, sizeof *asker);
    Matching matching = {planner, placed, .queue = queue, .asker = asker};
    for (uint32_t n = 0; n < placed->count && job_ok(job) && job_work(job, 1); n++) {
        placed->places[n] = metric_stand(job, planner->metric, placed->sites[n].point);
        if (!placed->places[n]) continue;
        slot_put(job, &matching.holders, placed->places[n], n + 1);
        slot_put(job, &matching.closed, placed->places[n], 1);
    }
    for (uint32_t n = 0; n < placed->count && job_ok(job); n++) {
        if (!placed->places[n]) match_site(&matching, n);
    }
    slots_free(&matching.holders);
    slots_free(&matching.closed);
}

static void endpoints_place(Endpoints *endpoints, PlacedSites *placed, Status if_blocked) {
    const Planner *planner = &endpoints->planner;
    Job *job = planner->job;
    placed->places = mem_alloc(job, placed->count, sizeof(Place));
    bool spreads = placed->apart && endpoints->query.snap > 0;
    if (spreads) spread_apart(planner, placed);
    for (size_t n = 0; !spreads && n < placed->count && job_ok(job) && job_work(job, 1); n++) {
        Point point = placed->sites[n].point;
        /* A point on an edge is open whatever its source is. */
        bool on_edge = planner->metric->world->is_graph && point_is_on_edge(point);
        placed->places[n] =
            on_edge ? (Place)point.x : planner_stand(planner, planner->metric, point);
    }
    for (size_t n = 0; n < placed->count && job_ok(job); n++) {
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
    endpoints_spare_starts(endpoints);
    endpoints_place(endpoints, &endpoints->starts, STATUS_BLOCKED_START);
    endpoints_place(endpoints, &endpoints->goals, STATUS_BLOCKED_GOAL);
    return job_ok(planner->job);
}

void endpoints_end(Endpoints *endpoints) {
    if (endpoints->avoid) planner_end(&endpoints->planner);
    shared_drop(endpoints->avoid);
    mem_free(endpoints->starts.places);
    mem_free(endpoints->goals.places);
}
