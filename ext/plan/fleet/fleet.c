/* A fleet from its starts and goals to its rows. LaCAM finds a timetable if there is one, and the
 * effort goes into making that cheaper. */
#include "plan/fleet/fleet.h"

#include "base/sort.h"
#include "plan/plans.h"

/* Within a horizon, a unit heads for the point of its path that lies this many steps past it. */
enum { LOOKAHEAD = 4 };

/* A call knows nothing of the one before, so units that look only a few ticks ahead may go back and
 * forth for ever. So a small fleet is planned past its horizon: each unit of effort buys
 * FORESEEN_MOVES moves, shared among the units still on their way, up to FORESEEN_TICKS ticks. */
enum { FORESEEN_MOVES = 1024, FORESEEN_TICKS = 128 };

static uint32_t ticks_to_plan(const Endpoints *endpoints, uint32_t horizon, double effort) {
    size_t moving = 1;
    for (size_t unit = 0; unit < endpoints->starts.count; unit++)
        moving += endpoints->starts.places[unit] != endpoints->goals.places[unit];
    double allowed =
        (double)endpoints->query.method.max_expanded / (2.0 * (double)endpoints->starts.count);
    double ticks = min_double(effort * FORESEEN_MOVES / (double)moving, FORESEEN_TICKS);
    return (uint32_t)max_double(horizon, min_double(ticks, allowed));
}

/* Within a horizon only the start of the way matters. So one quick search finds the unit's path,
 * and it needs distances only to a point on that. A unit with no path keeps to its start. */
static Place choose_waypoint(const Fleet *fleet, Unit *unit, Place start, Route *route) {
    const World *world = fleet->roadmap.metric->world;
    if (!unit->true_goal) return start;
    Site goal = {world_point(world, unit->true_goal), 0};
    if (!route_find(fleet->planner, world_point(world, start), &goal, 1, route) ||
        route->outcome.status != STATUS_FOUND)
        return start;
    size_t ahead = (size_t)fleet->horizon + LOOKAHEAD;
    if (ahead >= route->waypoints.count) return unit->true_goal;
    unit->beyond = route->outcome.total - route->waypoints.items[ahead].total;
    return world_find(world, route->waypoints.items[ahead].point);
}

/* Leaves out units whose starts are blocked. Within a horizon, gives the longest path's steps. */
static size_t add_units(Fleet *fleet, const Endpoints *endpoints, bool leave) {
    size_t longest = 0;
    Route route = {0};
    roadmap_number(&fleet->roadmap, NO_PLACE);
    for (uint32_t n = 0; n < endpoints->starts.count && job_ok(fleet->job); n++) {
        Place start = endpoints->starts.places[n], goal = endpoints->goals.places[n];
        if (!start || !job_work(fleet->job, 1)) continue;
        Unit *unit = &fleet->units[fleet->count++];
        unit->number = n;
        unit->true_goal = goal;
        if (fleet->horizon != FOREVER) goal = choose_waypoint(fleet, unit, start, &route);
        fleet->path_steps += route.waypoints.count;
        longest = max_size(longest, route.waypoints.count);
        unit->leaves = leave && goal == unit->true_goal;
        unit->start = roadmap_number(&fleet->roadmap, start);
        unit->goal = roadmap_number(&fleet->roadmap, goal);
    }
    mem_free(route.waypoints.items);
    return longest;
}

static bool has_one_cost(const Metric *metric) {
    const World *world = metric->world;
    if (world->is_graph) return !metric->extra && world->graph.lowest == world->graph.mean;
    return metric_has_one_cost(metric) && !metric->traits.has_links;
}

/* Prices the roadmap, finds each unit's ideal, and ranks the units. False if some unit cannot reach
 * its goal, or the job failed. */
static bool measure_units(Fleet *fleet, bool by_length) {
    uint32_t count = fleet->count;
    AUTO_FREE Keyed *ranked = mem_alloc(fleet->job, count, 2 * sizeof *ranked);
    if (!ranked || !roadmap_price(&fleet->roadmap, by_length)) return false;
    for (uint32_t n = 0; n < count; n++) {
        Unit *unit = &fleet->units[n];
        if (!distances_begin(fleet, unit)) return false;
        unit->ideal = cost_to_go(fleet, n, unit->start);
        if (isinf(unit->ideal)) return false;
        ranked[count - 1 - n] = (Keyed){unit->ideal + unit->beyond, n};
    }
    keyed_sort(ranked, count, ranked + count);
    for (uint32_t n = 0; n < count; n++)
        fleet->by_distance[n] = ranked[count - 1 - n].item;
    return true;
}

static bool find_first(Fleet *fleet, int64_t max_expanded) {
    double limit = fleet->horizon == FOREVER ? lacam_default_limit(fleet) : INFINITY;
    if (max_expanded < INT64_MAX) limit = (double)max_expanded;
    if (lacam_search(fleet, limit)) return true;
    return fleet->moves > limit &&
           job_fail(fleet->job,
                    "no timetable was found within max_expanded (%.0f moves of a unit), and there "
                    "may be none; raise max_expanded, or give the units more room",
                    limit);
}

/* A unit has rows up to the horizon, or up to its last arrival before that. */
static size_t row_count(const Roadmap *roadmap, const Unit *unit, uint32_t horizon) {
    const Track *track = &unit->best;
    if (roadmap_place(roadmap, track_at(track, horizon)) != unit->true_goal)
        return (size_t)horizon + 1;
    size_t count = horizon < track->count ? (size_t)horizon + 1 : track->count;
    while (count > 1 && track->items[count - 2] == track->items[count - 1])
        count--;
    return count;
}

static void append_rows(Roadmap *roadmap, const Unit *unit, const FleetRequest *request,
                        Itinerary *timetable) {
    Job *job = roadmap->job;
    size_t count = row_count(roadmap, unit, request->horizon);
    if (!VEC_RESERVE(job, timetable, count)) return;
    Step step = {0, roadmap_place(roadmap, unit->start), VIA_NOTHING};
    double total = 0;
    for (uint32_t tick = 0; tick < count && job_work(job, 1) && job_ok(job); tick++) {
        Place place = roadmap_place(roadmap, track_at(&unit->best, tick));
        if (tick > 0) step = roadmap_step(roadmap, step.to, place);
        total += step.cost;
        Point point = world_point(roadmap->metric->world, place);
        bool left = request->leave && place == unit->true_goal;
        timetable->items[timetable->count++] = (Visit){
            {point, step.cost, total, NO_HEADING, step.via, tick}, unit->number, .left = left};
        if (!search_is_finite(job, total) || left) return;
    }
}

/* False if there is no timetable, or the job failed. */
static bool plan_tracks(Fleet *fleet, const Endpoints *endpoints, const FleetRequest *request) {
    size_t longest = add_units(fleet, endpoints, request->leave);
    if (!job_ok(fleet->job) || fleet->count == 0) return false;
    /* Costs cannot decide whether a timetable exists, but they can lead PIBT round in circles. So
     * where all units should arrive, the first timetable is that of the same map with one cost. */
    bool by_length = longest <= fleet->horizon / 2 && !has_one_cost(fleet->roadmap.metric);
    if (!measure_units(fleet, by_length) ||
        !find_first(fleet, endpoints->query.method.max_expanded))
        return false;
    if (by_length && !(fleet_add_landmarks(fleet) && measure_units(fleet, false))) return false;
    return fleet_improve(fleet, by_length, request->effort);
}

bool fleet_find(const Endpoints *endpoints, const FleetRequest *request, Itinerary *timetable) {
    Job *job = endpoints->planner.job;
    /* max_expanded limits the fleet's search, and not one unit's path. */
    Query query = endpoints->query;
    query.method = DEFAULT_METHOD;
    Planner planner = endpoints->planner;
    planner.query = &query;
    Fleet fleet = {job,
                   &planner,
                   .roadmap = {job, planner.metric, .placed = query.placed},
                   .units = mem_zeroed(job, endpoints->starts.count, sizeof(Unit)),
                   .by_distance = mem_alloc(job, endpoints->starts.count, sizeof(uint32_t)),
                   .horizon = ticks_to_plan(endpoints, request->horizon, request->effort)};
    fleet.foreseen = fleet.horizon > request->horizon;
    bool found = job_ok(job) && plan_tracks(&fleet, endpoints, request);
    for (uint32_t n = 0; n < fleet.count; n++) {
        Unit *unit = &fleet.units[n];
        distances_free(&unit->distances);
        mem_free(unit->track.items);
        mem_free(unit->spare.items);
        if (found) append_rows(&fleet.roadmap, unit, request, timetable);
        mem_free(unit->best.items);
    }
    VEC_EACH (field, &fleet.landmarks)
        shared_drop(*field);
    mem_free(fleet.landmarks.items);
    mem_free(fleet.landmark_totals.items);
    mem_free(fleet.units);
    mem_free(fleet.by_distance);
    roadmap_free(&fleet.roadmap);
    return job_ok(job);
}
