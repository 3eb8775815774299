/* Alternatives from a hierarchy, with no search of the graph (Abraham, Delling, Goldberg and
 * Werneck, "Alternative Routes in Road Networks", 2013). The common ancestors of the start and the
 * goal include a separator between them, so every route passes one of these hubs. */
#include "plan/alternatives/selection.h"

#include "index/hierarchy/query.h"
#include "plan/path/route.h"

/* The most hubs that are tried for each path wanted. */
enum { HUBS_PER_PATH = 30 };

typedef struct {
    const Planner *planner;
    Selection *selection;
    Route route;
    Steps path;
} HubSearch;

static bool route_between(HubSearch *search, Place from, Place to, bool total_only) {
    search->route.total_only = total_only;
    return route_find(search->planner, (Point){from, 0, 0}, &(Site){{to, 0, 0}, 0}, 1,
                      &search->route) &&
           search->route.outcome.status == STATUS_FOUND;
}

/* False if that makes a loop. */
static bool append_route(HubSearch *search, Place from, Place to) {
    if (!route_between(search, from, to, false)) return false;
    for (size_t n = search->path.count > 0; n < search->route.waypoints.count; n++) {
        const Waypoint *waypoint = &search->route.waypoints.items[n];
        if (!selection_extend(search->selection, &search->path,
                              (Step){waypoint->cost, (Place)waypoint->point.x, waypoint->via}))
            return false;
    }
    return true;
}

/* Whether the stretch of the path round its step `hub` is itself a shortest path. */
static bool has_no_detour(HubSearch *search, size_t hub) {
    const Step *steps = search->path.items;
    double reach = LOCAL_OPTIMALITY / 2 * search->selection->chosen.items[0].total, before = 0,
           after = 0;
    size_t first = hub, last = hub;
    while (first > 0 && before < reach)
        before += steps[first--].cost;
    while (last + 1 < search->path.count && after < reach)
        after += steps[++last].cost;
    return route_between(search, steps[first].to, steps[last].to, true) &&
           before + after <= search->route.outcome.total * (1 + TOLERANCE);
}

static void offer_hub(HubSearch *search, Place hub) {
    Selection *selection = search->selection;
    search->path.count = 0;
    if (!append_route(search, selection->start, hub)) return;
    size_t middle = search->path.count - 1;
    if (append_route(search, hub, selection->goal) && has_no_detour(search, middle))
        selection_offer(selection, search->path.items, search->path.count);
}

void hubs_offer(Selection *selection, const Planner *planner) {
    Job *job = selection->job;
    const Hierarchy *hierarchy = planner->indexed->hierarchy;
    HubLabel from = {0}, to = {0};
    Keyed *hubs = mem_alloc(job, 2 * (size_t)hierarchy->height, sizeof *hubs);
    size_t count = 0;
    if (hubs && hub_label_begin(job, &from, hierarchy, OUT) &&
        hub_label_begin(job, &to, hierarchy, IN) && hub_label_climb(job, &from, selection->start) &&
        hub_label_climb(job, &to, selection->goal)) {
        for (uint32_t n = 0; n < from.count && n < to.count && from.ancestors[n] == to.ancestors[n];
             n++) {
            hubs[count] = (Keyed){from.totals[n] + to.totals[n],
                                  hierarchy_place(hierarchy, from.ancestors[n])};
            count += hubs[count].key <= selection->horizon;
        }
        keyed_sort(hubs, count, hubs + count);
    }
    HubSearch search = {planner, .selection = selection};
    for (size_t n = 0, tries = 0;
         n < count && tries / HUBS_PER_PATH < selection->wanted && selection_is_open(selection);
         n++) {
        /* A hub on a path that has been tried would mostly give that path again. */
        const uint32_t *passed = slots_find(&selection->visits, hubs[n].item);
        if (passed && *passed) continue;
        tries++;
        offer_hub(&search, hubs[n].item);
    }
    mem_free(search.route.waypoints.items);
    mem_free(search.path.items);
    mem_free(from.totals);
    mem_free(to.totals);
    mem_free(hubs);
}
