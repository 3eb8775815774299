/* A tour is a matrix, an order, and a path for each leg. */
#include "plan/tour/tour.h"

#include "base/keys.h"
#include "plan/graph/roads.h"
#include "plan/tour/order.h"

typedef struct {
    const Planner *planner;
    const TourRequest *request;
    Site *stops;
    uint32_t count;
    Status status;
    Point blocked;
    bool has_rivals; /* its order was chosen among others, and each leg alone can be made */
    Route route;
    RoadWalk *by_road; /* gives the legs under turns, or with stops on edges; or NULL */
} Tour;

/* Stops in one place are one location, so that they cost no search and do not crowd out near stops.
 */
typedef struct {
    Site *sites; /* the first is the start */
    uint32_t count;
    uint32_t *first; /* each location's first stop */
    uint32_t *next;  /* each stop's next in its location, or NO_ITEM */
} Locations;

/* Groups the first `count` stops by their points. */
static bool gather_locations(Job *job, const Site *stops, uint32_t count, Locations *locations) {
    Keys points = {0};
    uint32_t before = locations->count;
    for (uint32_t stop = 0; stop < count && job_work(job, 1); stop++) {
        uint32_t location = keys_add(job, &points, (Key){&stops[stop].point, sizeof(Point), 0});
        if (location == KEY_NONE) break;
        location += before;
        if (location == locations->count) locations->sites[locations->count++] = stops[stop];
        locations->first[location] = NO_ITEM;
        locations->next[stop] = location;
    }
    for (uint32_t stop = count; job_ok(job) && stop-- > 0;) {
        uint32_t location = locations->next[stop];
        locations->next[stop] = locations->first[location];
        locations->first[location] = stop;
    }
    keys_free(&points);
    return job_ok(job);
}

/* Under "moves":"any", a matrix gives the costs of 8 moves. Those rank the legs of a long tour well
 * enough, but a short tour's order must be the cheapest, so each of its legs is searched. */
static bool price_legs(Tour *tour, const Site *sites, uint32_t count, bool exact, double *costs) {
    const Planner *planner = tour->planner;
    if (!planner->metric->traits.any_angle || !exact) {
        Matrix matrix = {sites, sites, count, count, .totals = costs};
        tour->status = roads_matrix(planner, &matrix);
        tour->blocked = matrix.blocked;
    } else {
        const Outcome *outcome = &tour->route.outcome;
        for (uint32_t n = 0; n < count * count && tour->status == STATUS_FOUND; n++) {
            if (!route_find(planner, sites[n / count].point, &sites[n % count], 1, &tour->route))
                break;
            if (outcome->status == STATUS_LIMIT) tour->status = STATUS_LIMIT;
            costs[n] = outcome->status == STATUS_FOUND ? outcome->total : INFINITY;
        }
    }
    return job_ok(planner->job) && tour->status == STATUS_FOUND;
}

/* Orders the locations. One more stands for the finish, and if the tour may begin anywhere, so does
 * location 0 for the start. Where an end is free, its legs cost nothing. */
static bool order_locations(Tour *tour, Locations *locations, uint32_t *order) {
    Job *job = tour->planner->job;
    int finish = tour->request->finish;
    bool free_start = tour_chooses_start(tour->request);
    uint32_t last = locations->count, count = last + 1;
    bool exact = last - free_start <= ORDER_EXACT_STOPS;
    locations->sites[last] = tour->stops[finish == FINISH_LAST ? tour->count - 1 : 0];
    double *costs = mem_alloc(job, (size_t)count * count, sizeof *costs);
    bool found = costs && price_legs(tour, locations->sites, count, exact, costs);
    for (size_t n = 0; found && n < count; n++) {
        if (finish == FINISH_ANYWHERE) costs[n * count + last] = 0;
        if (free_start) costs[n] = costs[n * count] = 0;
    }
    Legs legs = {count, costs};
    found = found && (exact ? order_exactly(job, &legs, order)
                            : order_by_search(job, &legs, tour->request->effort, order));
    tour->has_rivals = found && count > 3;
    for (uint32_t n = 1; tour->has_rivals && n < count; n++)
        tour->has_rivals = leg_cost(&legs, order[n - 1], order[n]) < INFINITY;
    mem_free(costs);
    return found;
}

/* Puts the stops' indexes in the cheapest order. One that must stay last is left where it is. */
static bool order_stops(Tour *tour, uint32_t *indexes) {
    Job *job = tour->planner->job;
    uint32_t count = tour->count - (tour->request->finish == FINISH_LAST);
    uint32_t free_start = tour_chooses_start(tour->request);
    if (count + free_start <= 2) return true;
    uint32_t *order = mem_alloc(job, count + 2, sizeof *order);
    Locations locations = {.sites = mem_alloc(job, count + 2, sizeof(Site)),
                           .first = mem_alloc(job, count + 1, sizeof(uint32_t)),
                           .next = mem_alloc(job, count, sizeof(uint32_t))};
    if (job_ok(job) && free_start) {
        locations.sites[locations.count++] = tour->stops[0];
        locations.first[0] = NO_ITEM;
    }
    bool found = job_ok(job) && gather_locations(job, tour->stops, count, &locations) &&
                 order_locations(tour, &locations, order);
    for (uint32_t n = 0; found && n < locations.count; n++) {
        for (uint32_t stop = locations.first[order[n]]; stop != NO_ITEM;
             stop = locations.next[stop])
            *indexes++ = stop;
    }
    mem_free(order);
    mem_free(locations.sites);
    mem_free(locations.first);
    mem_free(locations.next);
    return found;
}

/* A row for a stop that is made without a step. */
static Visit visit_in_place(Point point, double total, uint32_t step, uint32_t stop) {
    return (Visit){{point, 0, total, NO_HEADING, VIA_NOTHING, step}, .item = stop};
}

/* Walks on to `site`, and makes `stop` there. False if there is no way, or the job failed. */
static bool walk_leg(Tour *tour, const Site *site, uint32_t stop, Itinerary *walk) {
    Job *job = tour->planner->job;
    Route *route = &tour->route;
    const Visit from = walk->items[walk->count - 1];
    if (!job_work(job, 1)) return false;
    if (point_equal(from.waypoint.point, site->point))
        return stop == NO_ITEM || VEC_PUSH(job, walk,
                                           visit_in_place(site->point, from.waypoint.total,
                                                          from.waypoint.step + 1, stop));
    if (tour->by_road ? !road_walk_next(tour->by_road, route)
                      : !route_find(tour->planner, from.waypoint.point, site, 1, route))
        return false;
    tour->status = route->outcome.status;
    if (tour->status != STATUS_FOUND || !VEC_RESERVE(job, walk, route->waypoints.count))
        return false;
    for (size_t n = 1; n < route->waypoints.count; n++) {
        Waypoint waypoint = route->waypoints.items[n];
        waypoint.total += from.waypoint.total;
        waypoint.step += from.waypoint.step;
        walk->items[walk->count++] = (Visit){waypoint, .item = NO_ITEM};
    }
    Visit *last = &walk->items[walk->count - 1];
    last->item = stop;
    if (!search_is_finite(job, last->waypoint.total)) return false;
    if (!fits_budget(last->waypoint.total, tour->planner->query->method.max_cost))
        tour->status = STATUS_NO_PATH;
    return tour->status == STATUS_FOUND && job_work(job, route->waypoints.count);
}

static bool walk_stops(Tour *tour, const uint32_t *indexes, Itinerary *walk) {
    Visit start = visit_in_place(tour->stops[indexes[0]].point, 0, 0, indexes[0]);
    if (!VEC_PUSH(tour->planner->job, walk, start)) return false;
    for (uint32_t n = 1; n < tour->count; n++) {
        if (!walk_leg(tour, &tour->stops[indexes[n]], indexes[n], walk)) return false;
    }
    return tour->request->finish != FINISH_START || walk_leg(tour, tour->stops, NO_ITEM, walk);
}

/* A turn holds through a stop, so all the legs are planned together. */
static bool walk_roads(Tour *tour, const uint32_t *indexes, Itinerary *walk) {
    Site *stops = mem_alloc(tour->planner->job, tour->count + 1, sizeof *stops);
    if (!stops) return false;
    for (uint32_t n = 0; n <= tour->count; n++)
        stops[n] = tour->stops[n < tour->count ? indexes[n] : 0];
    RoadWalk by_road;
    tour->by_road = &by_road;
    bool planned = road_walk_begin(&by_road, tour->planner, stops,
                                   tour->count + (tour->request->finish == FINISH_START));
    tour->status = by_road.status;
    /* The matrix does not know how a stop is left, so another order might still be possible. */
    if (tour->status == STATUS_NO_PATH && tour->has_rivals &&
        tour->planner->query->method.max_cost == INFINITY) {
        job_record(
            tour->planner->job, SQLITE_ERROR,
            "banned turns leave no way through the stops in the order that was chosen, as when "
            "one is in a dead end; give such turns a cost, or pass \"order\":\"given\"");
    }
    planned = planned && tour->status == STATUS_FOUND && walk_stops(tour, indexes, walk);
    tour->by_road = NULL;
    road_walk_end(&by_road);
    mem_free(stops);
    return planned;
}

Status tour_find(Endpoints *endpoints, const TourRequest *request, Itinerary *walk) {
    Job *job = endpoints->planner.job;
    uint32_t count = (uint32_t)endpoints->goals.count;
    Tour tour = {&endpoints->planner, request, mem_alloc(job, count, sizeof(Site)), count,
                 .status = STATUS_FOUND};
    uint32_t *indexes = mem_alloc(job, count, sizeof *indexes);
    for (uint32_t n = 0; n < count && job_ok(job); n++) {
        Point point = endpoints->goals.sites[n].point;
        /* A graph snaps nothing, and its stop may lie on an edge. */
        if (!tour.planner->metric->world->is_graph)
            point = endpoints_point(endpoints, endpoints->goals.places[n]);
        tour.stops[n] = (Site){point, 0};
        indexes[n] = n;
    }
    if (!job_ok(job) || (request->order == ORDER_BEST && !order_stops(&tour, indexes)) ||
        !(roads_apply(tour.planner, tour.stops, count) ? walk_roads : walk_stops)(&tour, indexes,
                                                                                  walk))
        walk->count = 0;
    mem_free(tour.route.waypoints.items);
    mem_free(tour.stops);
    mem_free(indexes);
    endpoints->blocked = tour.blocked;
    return tour.status;
}
