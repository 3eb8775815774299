/* A tour is a matrix, an order, and a path for each leg. */
#include "plan/graph/routing.h"
#include "plan/plans.h"
#include "plan/tour/order.h"

typedef struct {
    Job *job;
    Endpoints *endpoints; /* its status tells how the tour is going */
    const TourRequest *request;
    uint32_t count;
    Keyed *stops;   /* their indexes, in the order of the walk */
    bool reordered; /* that order was chosen among others, and each leg alone can be made */
} Tour;

static bool tour_is_going(const Tour *tour) {
    return tour->endpoints->status == STATUS_FOUND && job_ok(tour->job);
}

/* Where a stop is made, after "snap". A graph snaps nothing, and its stop may lie on an edge. */
static Site site_of(const Tour *tour, uint32_t stop) {
    const World *world = tour->endpoints->planner.metric->world;
    const PlacedSites *stops = &tour->endpoints->goals;
    return (Site){
        world->is_graph ? stops->sites[stop].point : world_point(world, stops->places[stop]), 0};
}

/* Under "moves":"any", a matrix gives the costs of 8 moves. Those rank the legs of a long tour well
 * enough, but a short tour's order must be the cheapest, so each of its legs is searched. */
static void price_legs(Tour *tour, const Site *sites, bool exact, const Legs *legs) {
    Endpoints *endpoints = tour->endpoints;
    uint32_t count = legs->count;
    if (!endpoints->planner.metric->traits.any_angle || !exact) {
        Matrix matrix = {sites, sites, count, count, .totals = legs->costs};
        endpoints->status = planner_matrix(&endpoints->planner, &matrix);
        endpoints->blocked = matrix.blocked;
        return;
    }
    Route route = {0};
    for (uint32_t n = 0; n < count * count && tour_is_going(tour); n++) {
        route_find(&endpoints->planner, sites[n / count].point, &sites[n % count], 1, &route);
        if (route.outcome.status == STATUS_LIMIT) endpoints->status = STATUS_LIMIT;
        legs->costs[n] = route.outcome.status == STATUS_FOUND ? route.outcome.total : INFINITY;
    }
    mem_free(route.waypoints.items);
}

/* Orders some sites, of which the first and the last stay where they are. Where an end of the tour
 * is free, the site there is a dummy, and its legs cost nothing. */
static bool order_sites(Tour *tour, const Site *sites, uint32_t count, uint32_t *order) {
    const TourRequest *request = tour->request;
    bool exact = count - 1 - request->free_start <= ORDER_EXACT_STOPS;
    AUTO_FREE double *costs = mem_alloc(tour->job, (size_t)count * count, sizeof *costs);
    Legs legs = {count, costs};
    if (costs) price_legs(tour, sites, exact, &legs);
    if (!costs || !tour_is_going(tour)) return false;
    for (size_t n = 0; n < count; n++) {
        if (request->finish == FINISH_ANYWHERE) costs[n * count + count - 1] = 0;
        if (request->free_start) costs[n] = costs[n * count] = 0;
    }
    bool possible = exact ? order_exactly(tour->job, &legs, order)
                          : order_by_search(tour->job, &legs, request->effort, order);
    tour->reordered = possible && count > 3;
    return job_ok(tour->job);
}

/* Puts the stops in the cheapest order, but for one that must stay last. Stops at one point share a
 * site, so that they cost no search and do not crowd out near stops. A stop's key is first its
 * site, and then that site's position in the order. */
static void order_stops(Tour *tour) {
    Job *job = tour->job;
    bool fixed_last = tour->request->finish == FINISH_LAST;
    uint32_t count = tour->count - fixed_last, dummies = tour->request->free_start;
    if (count + dummies <= 2) return;
    AUTO_FREE Site *sites = mem_alloc(job, count + 2, sizeof *sites);
    AUTO_FREE uint32_t *order = mem_alloc(job, count + 2, sizeof *order);
    AUTO_FREE uint32_t *positions = mem_alloc(job, count + 2, sizeof *positions);
    AUTO_FREE Keyed *spare = mem_alloc(job, count, sizeof *spare);
    ON_EXIT(keys_free) Keys points = {0};
    for (uint32_t stop = 0; stop < count && job_ok(job) && job_work(job, 1); stop++) {
        Site site = site_of(tour, stop);
        uint32_t number = keys_add(job, &points, (Key){&site.point, sizeof(Point), 0});
        if (number != KEY_NONE) sites[dummies + number] = site;
        tour->stops[stop].key = dummies + number;
    }
    if (!job_ok(job)) return;
    uint32_t last = dummies + (uint32_t)points.records.count;
    sites[0] = site_of(tour, 0);
    sites[last] = site_of(tour, fixed_last ? count : 0);
    if (!order_sites(tour, sites, last + 1, order)) return;
    for (uint32_t at = 0; at < last; at++)
        positions[order[at]] = at;
    for (uint32_t stop = 0; stop < count; stop++)
        tour->stops[stop].key = positions[(uint32_t)tour->stops[stop].key];
    keyed_sort(tour->stops, count, spare);
}

/* Appends a leg's rows, and makes `stop` at the last. */
static void append_leg(Tour *tour, const Route *leg, uint32_t stop, Itinerary *walk) {
    const Waypoint from = VEC_LAST(walk).waypoint;
    tour->endpoints->status = leg->outcome.status;
    tour->endpoints->blocked = leg->blocked;
    if (!tour_is_going(tour) || !VEC_RESERVE(tour->job, walk, leg->waypoints.count)) return;
    for (size_t n = 1; n < leg->waypoints.count; n++) {
        Waypoint waypoint = leg->waypoints.items[n];
        waypoint.total += from.total;
        waypoint.step += from.step;
        walk->items[walk->count++] = (Visit){waypoint, .item = NO_ITEM};
    }
    VEC_LAST(walk).item = stop;
    double total = VEC_LAST(walk).waypoint.total;
    job_work(tour->job, leg->waypoints.count);
    if (search_is_finite(tour->job, total) &&
        !fits_budget(total, tour->endpoints->query.method.max_cost))
        tour->endpoints->status = STATUS_NO_PATH;
}

/* Walks through the sites in order. `legs` has the path into each, or is NULL if they can be found
 * one by one. A stop that is made without a step has a row of its own. */
static void walk_sites(Tour *tour, const Site *sites, uint32_t count, const Route *legs,
                       Itinerary *walk) {
    Route route = {0};
    for (uint32_t n = 0; n < count && job_work(tour->job, 1) && tour_is_going(tour); n++) {
        uint32_t stop = n < tour->count ? tour->stops[n].item : NO_ITEM;
        Waypoint from = n ? VEC_LAST(walk).waypoint : (Waypoint){.point = sites[0].point};
        if (!point_equal(from.point, sites[n].point)) {
            if (!legs) route_find(&tour->endpoints->planner, from.point, &sites[n], 1, &route);
            append_leg(tour, legs ? &legs[n] : &route, stop, walk);
        } else if (stop != NO_ITEM) {
            Waypoint stay = {from.point, 0,           from.total,
                             NO_HEADING, VIA_NOTHING, from.step + (n > 0)};
            (void)VEC_PUSH(tour->job, walk, (Visit){stay, .item = stop});
        }
    }
    mem_free(route.waypoints.items);
}

/* For banned turns, and stops on edges. A turn holds through a stop, so all legs are one search. */
static void walk_with_turns(Tour *tour, const Site *sites, uint32_t count, Itinerary *walk) {
    const Planner *planner = &tour->endpoints->planner;
    AUTO_FREE Route *legs = mem_zeroed(tour->job, count, sizeof *legs);
    if (!legs) return;
    Status status = tour->endpoints->status = planner_route_through(planner, sites, count, legs);
    /* The matrix does not know how a stop is left, so another order might still be possible. */
    if (status == STATUS_NO_PATH && tour->reordered && planner->query->method.max_cost == INFINITY)
        job_fail(
            tour->job,
            "banned turns leave no way through the stops in the order that was chosen, as when "
            "one is in a dead end; give such turns a cost, or pass \"order\":\"given\"");
    walk_sites(tour, sites, count, legs, walk);
    for (uint32_t n = 0; n < count; n++)
        mem_free(legs[n].waypoints.items);
}

void tour_find(Endpoints *endpoints, const TourRequest *request, Itinerary *walk) {
    Job *job = endpoints->planner.job;
    uint32_t count = (uint32_t)endpoints->goals.count;
    assert(count > 0);
    AUTO_FREE Keyed *stops = mem_alloc(job, count, sizeof *stops);
    AUTO_FREE Site *sites = mem_alloc(job, count + 1, sizeof *sites);
    if (!job_ok(job)) return;
    Tour tour = {job, endpoints, request, count, .stops = stops};
    for (uint32_t n = 0; n < count; n++)
        stops[n].item = n;
    if (request->order == ORDER_BEST) order_stops(&tour);
    if (!tour_is_going(&tour)) return;
    for (uint32_t n = 0; n <= count; n++)
        sites[n] = site_of(&tour, stops[n % count].item);
    count += request->finish == FINISH_START;
    if (planner_needs_split(&endpoints->planner, sites, count))
        walk_with_turns(&tour, sites, count, walk);
    else
        walk_sites(&tour, sites, count, NULL, walk);
    if (!tour_is_going(&tour)) walk->count = 0;
}
