/* A fleet from its starts and goals to its rows. LaCAM finds a timetable if there is one, and the
 * effort goes into making that cheaper. */
#include "plan/fleet/fleet.h"

#include "plan/fleet/units.h"

#include <stdlib.h>

/* The default of max_expanded: so many ticks of the whole fleet, but no more than so many moves.
 * The ticks of a horizon come on top. */
enum { DEFAULT_TICKS = 250000, DEFAULT_MOVES = 20000000 };

/* Within a horizon, a unit makes for the point of its path that lies so many steps past it. */
enum { LOOKAHEAD = 4 };

/* A call knows nothing of the one before, so units that look only a few ticks ahead may go back and
 * forth for ever. The fewer are still on their way, the further they look: so many moves between
 * them for each unit of effort, up to so many ticks. */
enum { FORESEEN_MOVES = 1024, FORESEEN_TICKS = 128 };

typedef struct {
    double distance;
    uint32_t unit;
} RankedUnit;

static int farthest_first(const void *left, const void *right) {
    const RankedUnit *a = left, *b = right;
    if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
    return (a->unit > b->unit) - (a->unit < b->unit);
}

static bool rank_units(Fleet *fleet) {
    RankedUnit *ranked = mem_alloc(fleet->job, fleet->count, sizeof *ranked);
    if (!ranked) return false;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        ranked[unit] = (RankedUnit){fleet->units[unit].ideal + fleet->units[unit].beyond, unit};
    qsort(ranked, fleet->count, sizeof *ranked, farthest_first);
    for (uint32_t n = 0; n < fleet->count; n++)
        fleet->by_distance[n] = ranked[n].unit;
    mem_free(ranked);
    return true;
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

/* False if some unit cannot reach its goal, or the job failed. */
static bool enrol_units(Fleet *fleet, const Endpoints *endpoints) {
    Roadmap *roadmap = &fleet->roadmap;
    /* max_expanded is the fleet's, and not one path's. */
    Query query = endpoints->query;
    query.method = DEFAULT_METHOD;
    Planner planner = endpoints->planner;
    planner.query = &query;
    Route route = {0};
    bool possible = true;
    for (uint32_t n = 0; n < fleet->count && possible; n++) {
        Unit *unit = &fleet->units[n];
        Place start = endpoints->starts.places[n], goal = endpoints->goals.places[n];
        if (fleet->horizon != NO_HORIZON) {
            goal = choose_waypoint(&planner, fleet->horizon, start, goal, &route, &unit->beyond);
            fleet->path_steps += route.waypoints.count;
        }
        unit->final = goal == endpoints->goals.places[n];
        unit->start = roadmap_number(roadmap, start);
        unit->goal = goal && job_ok(fleet->job) ? roadmap_number(roadmap, goal) : 0;
        possible =
            unit->goal && distances_begin(roadmap, &unit->distances, unit->start, unit->goal);
        unit->ideal = possible ? distance_left(fleet, n, unit->start) : INFINITY;
        possible = isfinite(unit->ideal);
    }
    mem_free(route.waypoints.items);
    return possible;
}

static bool find_first(Fleet *fleet, int64_t max_expanded) {
    double limit = min_double((double)DEFAULT_TICKS * fleet->count, DEFAULT_MOVES);
    if (fleet->horizon != NO_HORIZON) limit += (double)fleet->horizon * fleet->count;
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
#define WORK_PER_PATH_STEP 0.6

static double most_work(const Fleet *fleet, uint32_t horizon) {
    bool large = horizon != NO_HORIZON && horizon == fleet->horizon;
    return large ? WORK_PER_PATH_STEP * (double)fleet->path_steps : INFINITY;
}

/* The cheapest step, at its true cost, or the wait. */
static Step step_taken(Roadmap *roadmap, Place from, Place to) {
    if (from == to) return (Step){roadmap_wait_cost(roadmap, to), to, VIA_NOTHING};
    Step best = {INFINITY, to, VIA_NOTHING};
    roadmap->steps.count = 0;
    metric_steps(roadmap->job, roadmap->metric, from, OUT, &roadmap->steps);
    for (size_t n = 0; n < roadmap->steps.count; n++) {
        const Step *step = &roadmap->steps.items[n];
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    return best;
}

/* Up to the horizon, or to the unit's last arrival before it. */
static size_t ticks_to_post(const Unit *unit, uint32_t horizon) {
    const Track *track = &unit->track;
    if (!unit->final || track_at(track, horizon) != unit->goal) return (size_t)horizon + 1;
    size_t count = horizon < track->count ? (size_t)horizon + 1 : track->count;
    while (count > 1 && track->items[count - 2] == unit->goal)
        count--;
    return count;
}

static bool post_track(Fleet *fleet, uint32_t unit, uint32_t horizon, Itinerary *timetable) {
    Roadmap *roadmap = &fleet->roadmap;
    const Track *track = &fleet->units[unit].track;
    size_t count = ticks_to_post(&fleet->units[unit], horizon);
    if (!VEC_RESERVE(fleet->job, timetable, count)) return false;
    Step step = {0, roadmap->records.items[track->items[0]].place, VIA_NOTHING};
    double total = 0;
    for (uint32_t tick = 0; tick < count && job_work(fleet->job, 1); tick++) {
        if (tick)
            step =
                step_taken(roadmap, step.to, roadmap->records.items[track_at(track, tick)].place);
        total += step.cost;
        if (!search_is_finite(fleet->job, total)) return false;
        Waypoint waypoint = {world_point(roadmap->metric->world, step.to), step.cost, total,
                             NO_HEADING, step.via};
        timetable->items[timetable->count++] = (Visit){waypoint, tick, unit};
    }
    return job_ok(fleet->job);
}

bool fleet_find(const Endpoints *endpoints, uint32_t horizon, double effort, Itinerary *timetable) {
    Job *job = endpoints->planner.job;
    uint32_t count = (uint32_t)endpoints->starts.count;
    Fleet fleet = {.job = job,
                   .roadmap =
                       roadmap_begin(job, endpoints->planner.metric, endpoints->query.placed),
                   .units = mem_zeroed(job, count, sizeof(Unit)),
                   .count = count,
                   .by_distance = mem_alloc(job, count, sizeof(uint32_t)),
                   .horizon = ticks_to_plan(endpoints, horizon, effort)};
    bool going = job_ok(job) && enrol_units(&fleet, endpoints) && rank_units(&fleet) &&
                 find_first(&fleet, endpoints->query.method.max_expanded) &&
                 (effort == 0 || fleet_improve(&fleet, effort, most_work(&fleet, horizon)));
    for (uint32_t unit = 0; fleet.units && unit < fleet.count; unit++) {
        distances_free(&fleet.units[unit].distances);
        going = going && post_track(&fleet, unit, horizon, timetable);
        mem_free(fleet.units[unit].track.items);
    }
    mem_free(fleet.units);
    mem_free(fleet.by_distance);
    roadmap_free(&fleet.roadmap);
    return job_ok(job);
}
