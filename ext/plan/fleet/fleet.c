/* A fleet from its starts and goals to its rows. LaCAM finds a timetable if there is one, and the
 * effort goes into making that cheaper. */
#include "plan/fleet/fleet.h"

#include "base/sort.h"
#include "plan/fleet/units.h"

/* Within a horizon, a unit heads for the point of its path that lies this many steps past the
 * horizon. */
enum { LOOKAHEAD = 4 };

/* A call knows nothing of the one before, so units that look only a few ticks ahead may go back and
 * forth for ever. So a small fleet is planned past its horizon: each unit of effort buys
 * FORESEEN_MOVES moves, shared among the units still on their way, up to FORESEEN_TICKS ticks. */
enum { FORESEEN_MOVES = 1024, FORESEEN_TICKS = 128 };

static bool has_one_cost(const Metric *metric) {
    const World *world = metric->world;
    if (metric->extra) return false;
    if (world->is_graph) return world->graph.lowest == world->graph.mean;
    return world->grid.counted && world->grid.stats.cheapest[0].cost == world->grid.stats.highest &&
           metric->traits.cell_priced && !metric->traits.has_links;
}

/* Builds landmarks if they would repay that, to judge by how far the searches by length went. */
static bool build_landmarks(Fleet *fleet) {
    const World *world = fleet->roadmap.metric->world;
    size_t settled = 0;
    for (uint32_t n = 0; n < fleet->count; n++)
        settled += fleet->units[n].distances.settled;
    if (!world_is_loaded(world) || settled < world_open_count(world)) return true;
    Place *ends = mem_alloc(fleet->job, fleet->count, 2 * sizeof *ends);
    for (size_t n = 0; ends && n < fleet->count; n++) {
        ends[2 * n] = fleet->roadmap.records.items[fleet->units[n].start].place;
        ends[2 * n + 1] = fleet->roadmap.records.items[fleet->units[n].goal].place;
    }
    if (ends)
        fleet_landmarks_build(fleet->planner, ends, 2 * (size_t)fleet->count, &fleet->landmarks);
    mem_free(ends);
    return job_ok(fleet->job);
}

/* Finds each unit's ideal under the roadmap's prices, and ranks the units. False if some unit
 * cannot reach its goal, or the job failed. */
static bool measure_units(Fleet *fleet) {
    Keyed *ranked = mem_alloc(fleet->job, fleet->count, 2 * sizeof *ranked);
    bool possible = ranked != NULL;
    for (uint32_t n = 0; n < fleet->count && possible; n++) {
        Unit *unit = &fleet->units[n];
        distances_free(&unit->distances);
        possible = distances_begin(&fleet->roadmap, &unit->distances, &fleet->landmarks,
                                   unit->start, unit->goal) &&
                   isfinite(unit->ideal = distance_left(fleet, n, unit->start));
        if (possible) ranked[fleet->count - 1 - n] = (Keyed){unit->ideal + unit->beyond, n};
    }
    if (possible) keyed_sort(ranked, fleet->count, ranked + fleet->count);
    for (uint32_t n = 0; n < fleet->count && possible; n++)
        fleet->by_distance[n] = ranked[fleet->count - 1 - n].item;
    mem_free(ranked);
    return possible;
}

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
static Place choose_waypoint(const Planner *planner, uint32_t horizon, Place start, Place goal,
                             Route *route, double *beyond) {
    const World *world = planner->metric->world;
    if (!goal ||
        !route_find(planner, world_point(world, start), &(Site){world_point(world, goal), 0}, 1,
                    route) ||
        route->outcome.status != STATUS_FOUND)
        return start;
    size_t ahead = (size_t)horizon + LOOKAHEAD;
    if (ahead >= route->waypoints.count) return goal;
    *beyond = route->outcome.total - route->waypoints.items[ahead].total;
    return world_find(world, route->waypoints.items[ahead].point);
}

/* Leaves out the units whose starts are blocked. False if none is left, or the job failed. */
static bool add_units(Fleet *fleet, const Endpoints *endpoints, bool leave) {
    Route route = {0};
    bool possible = true;
    for (uint32_t n = 0; n < endpoints->starts.count && possible; n++) {
        Place start = endpoints->starts.places[n], goal = endpoints->goals.places[n];
        if (!start) continue;
        Unit *unit = &fleet->units[fleet->count++];
        if (fleet->horizon != NO_HORIZON) {
            goal =
                choose_waypoint(fleet->planner, fleet->horizon, start, goal, &route, &unit->beyond);
            fleet->path_steps += route.waypoints.count;
            if (route.waypoints.count > fleet->horizon / 2) fleet->pressed = true;
        }
        unit->number = n;
        unit->true_goal = endpoints->goals.places[n];
        unit->leaves = leave && goal == unit->true_goal;
        unit->start = roadmap_number(&fleet->roadmap, start);
        unit->goal = goal ? roadmap_number(&fleet->roadmap, goal) : 0;
        possible = unit->goal && job_work(fleet->job, 1) && job_ok(fleet->job);
    }
    mem_free(route.waypoints.items);
    return possible && fleet->count > 0;
}

static bool find_first(Fleet *fleet, int64_t max_expanded) {
    double limit = fleet->horizon == NO_HORIZON ? lacam_default_limit(fleet) : INFINITY;
    if (max_expanded < INT64_MAX) limit = (double)max_expanded;
    LacamEnd end = lacam_search(fleet, limit);
    if (end != LACAM_GAVE_UP) return end == LACAM_FOUND;
    return job_fail(fleet->job,
                    "no timetable was found within max_expanded (%.0f moves of a unit), and there "
                    "may be none; raise max_expanded, or give the units more room",
                    limit);
}

/* A game pays for a large fleet's horizon on each frame, so improving it should take no longer than
 * it takes to list the units' paths. */
#define EXPANSIONS_PER_PATH_STEP 0.6

static double most_expansions(const Fleet *fleet, uint32_t horizon) {
    bool large = horizon != NO_HORIZON && horizon == fleet->horizon;
    return large ? EXPANSIONS_PER_PATH_STEP * (double)fleet->path_steps : INFINITY;
}

/* Costs cannot decide whether a timetable exists, but they can lead PIBT round in circles. So where
 * all units should arrive, the first timetable is that of the same map with one cost. */
static bool plan_tracks(Fleet *fleet, int64_t max_expanded, uint32_t horizon, double effort) {
    Roadmap *roadmap = &fleet->roadmap;
    bool by_length = !fleet->pressed && !has_one_cost(roadmap->metric);
    if (!roadmap_price(roadmap, by_length) || !measure_units(fleet) ||
        !find_first(fleet, max_expanded))
        return false;
    if (by_length &&
        !(build_landmarks(fleet) && roadmap_price(roadmap, false) && measure_units(fleet)))
        return false;
    return fleet_improve(fleet, by_length, effort, most_expansions(fleet, horizon));
}

/* The cheapest step between two places, or the wait, at its true cost and not the roadmap's price.
 */
static Step step_taken(Roadmap *roadmap, Place from, Place to) {
    if (from == to) return (Step){roadmap_wait_cost(roadmap, to), to, VIA_NOTHING};
    Step best = {INFINITY, to, VIA_NOTHING};
    roadmap->steps.count = 0;
    metric_steps(roadmap->job, roadmap->metric, from, OUT, &roadmap->steps);
    job_work(roadmap->job, roadmap->steps.count / 8);
    for (size_t n = 0; n < roadmap->steps.count; n++) {
        const Step *step = &roadmap->steps.items[n];
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    return best;
}

/* A unit has rows up to the horizon, or up to its last arrival before that. */
static size_t row_count(const Roadmap *roadmap, const Unit *unit, uint32_t horizon) {
    const Track *track = &unit->track;
    if (roadmap->records.items[track_at(track, horizon)].place != unit->true_goal)
        return (size_t)horizon + 1;
    size_t count = horizon < track->count ? (size_t)horizon + 1 : track->count;
    while (count > 1 && track->items[count - 2] == track->items[count - 1])
        count--;
    return count;
}

static bool append_rows(Fleet *fleet, uint32_t unit, uint32_t horizon, bool leave,
                        Itinerary *timetable) {
    Roadmap *roadmap = &fleet->roadmap;
    const Track *track = &fleet->units[unit].track;
    size_t count = row_count(roadmap, &fleet->units[unit], horizon);
    if (!VEC_RESERVE(fleet->job, timetable, count)) return false;
    Step step = {0, roadmap->records.items[track->items[0]].place, VIA_NOTHING};
    double total = 0;
    for (uint32_t tick = 0; tick < count && job_work(fleet->job, 1) && job_ok(fleet->job); tick++) {
        if (tick)
            step =
                step_taken(roadmap, step.to, roadmap->records.items[track_at(track, tick)].place);
        total += step.cost;
        if (!search_is_finite(fleet->job, total)) return false;
        Waypoint waypoint = {world_point(roadmap->metric->world, step.to),
                             step.cost,
                             total,
                             NO_HEADING,
                             step.via,
                             tick};
        bool left = leave && step.to == fleet->units[unit].true_goal;
        timetable->items[timetable->count++] =
            (Visit){waypoint, fleet->units[unit].number, .left = left};
        if (left) break;
    }
    return job_ok(fleet->job);
}

bool fleet_find(const Endpoints *endpoints, const FleetRequest *request, Itinerary *timetable) {
    Job *job = endpoints->planner.job;
    uint32_t horizon = request->horizon >= 0 ? (uint32_t)request->horizon : NO_HORIZON;
    double effort = request->effort;
    bool leave = request->on_arrival == ON_ARRIVAL_LEAVE;
    uint32_t count = (uint32_t)endpoints->starts.count;
    /* max_expanded limits the fleet's search, and not one unit's path. */
    Query query = endpoints->query;
    query.method = DEFAULT_METHOD;
    Planner planner = endpoints->planner;
    planner.query = &query;
    Fleet fleet = {.job = job,
                   .planner = &planner,
                   .roadmap = {job, endpoints->planner.metric, .placed = endpoints->query.placed},
                   .units = mem_zeroed(job, count, sizeof(Unit)),
                   .by_distance = mem_alloc(job, count, sizeof(uint32_t)),
                   .horizon = ticks_to_plan(endpoints, horizon, effort)};
    bool going = job_ok(job) && add_units(&fleet, endpoints, leave) &&
                 plan_tracks(&fleet, endpoints->query.method.max_expanded, horizon, effort);
    for (uint32_t unit = 0; unit < fleet.count; unit++) {
        distances_free(&fleet.units[unit].distances);
        going = going && append_rows(&fleet, unit, horizon, leave, timetable);
        mem_free(fleet.units[unit].track.items);
    }
    fleet_landmarks_free(&fleet.landmarks);
    mem_free(fleet.units);
    mem_free(fleet.by_distance);
    roadmap_free(&fleet.roadmap);
    return job_ok(job);
}
