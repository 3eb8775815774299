/* What the stages of planning a fleet share. */
#ifndef PLAN_FLEET_UNITS_H
#define PLAN_FLEET_UNITS_H

#include "base/rng.h"
#include "plan/fleet/distances.h"

#define NO_UNIT UINT32_MAX
#define NO_HORIZON UINT32_MAX

/* Where a unit is at each tick from 0. After the last tick it stays where it is. */
typedef VEC(Vertex) Track;

typedef struct {
    uint32_t number;    /* its index in the caller's list */
    Vertex start, goal; /* within a horizon, the goal may be a waypoint on its path */
    double beyond;      /* the cost from `goal` to the unit's true goal */
    Place true_goal;
    bool leaves; /* it is gone after the tick on which it first stands on `goal` */
    Distances distances;
    double ideal; /* its cost if it were alone */
    Track track;
} Unit;

typedef struct {
    Job *job;
    const Planner *planner; /* with no limit on a search */
    Roadmap roadmap;
    FleetLandmarks landmarks;
    Unit *units;
    uint32_t count;
    uint32_t *by_distance; /* the units, from the one with farthest to go */
    uint32_t horizon;      /* the last tick that is planned, or NO_HORIZON */
    size_t path_steps;     /* within a horizon, the steps of all the units' full paths */
    bool pressed;          /* some unit's path takes over half of the horizon */
    Rng rng;
    bool erratic;          /* every run of LaCAM has random steps */
    double moves;          /* that the last run of LaCAM tried, one for each unit and tick */
    uint64_t work, budget; /* in passes of an inner loop */
} Fleet;

/* Expanding one state of a search counts as this much work. */
enum { EXPANSION_WORK = 16 };

/* Counts work against the budget, and polls. False once the job has failed. */
static inline bool fleet_spend(Fleet *fleet, uint64_t work) {
    fleet->work += work;
    return job_work(fleet->job, (size_t)((work + 3) / 4)) && job_ok(fleet->job);
}

static inline bool fleet_has_budget(const Fleet *fleet) {
    return fleet->work < fleet->budget;
}

static inline double distance_left(Fleet *fleet, uint32_t unit, Vertex vertex) {
    return distance_from(&fleet->roadmap, &fleet->units[unit].distances, vertex);
}

/* A configuration keeps a unit that has left on its goal, where it is in nobody's way. */
static inline bool unit_has_left(const Fleet *fleet, uint32_t unit, Vertex vertex) {
    return fleet->units[unit].leaves && vertex == fleet->units[unit].goal;
}

static inline Vertex track_at(const Track *track, uint32_t tick) {
    return track->items[tick < track->count ? tick : track->count - 1];
}

/* The prices along a track, plus the distance from its end to the unit's goal. */
static inline double track_cost(Fleet *fleet, uint32_t unit, const Track *track) {
    double cost = distance_left(fleet, unit, track->items[track->count - 1]);
    for (size_t tick = 1; tick < track->count; tick++)
        cost += arc_between(&fleet->roadmap, track->items[tick - 1], track->items[tick])->price;
    fleet_spend(fleet, track->count);
    return cost;
}

typedef enum { LACAM_FOUND, LACAM_IMPOSSIBLE, LACAM_GAVE_UP } LacamEnd;

/* The default of max_expanded: 250,000 ticks of the whole fleet, but at most 20 million moves. */
static inline double lacam_default_limit(const Fleet *fleet) {
    return min_double(250000.0 * fleet->count, 2e7);
}

/* Fills the units' tracks, unless that takes more than `limit` moves of a unit. The tracks are
 * untouched if it finds none. */
LacamEnd lacam_search(Fleet *fleet, double limit);

/* Plans the units one by one in this order, each avoiding those before it, and replaces their
 * tracks. Gives how many it planned before one found no way, or the sum of their delays reached
 * `slack`. */
uint32_t plan_in_turn(Fleet *fleet, const uint32_t *order, double slack);

/* Lowers the cost of the units' tracks, until the budget is spent or it stops gaining. */
bool lns_improve(Fleet *fleet, double effort);

/* Spends the effort on the tracks that LaCAM has just found. Each unit of effort buys at most
 * `most_expansions`. If `repriced`, the tracks were found before costs were taken into account. */
bool fleet_improve(Fleet *fleet, bool repriced, double effort, double most_expansions);

#endif
