/* A fleet's units, and the stages of planning it: their distances to their goals, a first timetable
 * by PIBT and LaCAM, and its improvement by SIPP. */
#ifndef PLAN_FLEET_FLEET_H
#define PLAN_FLEET_FLEET_H

#include "base/rng.h"
#include "plan/fleet/roadmap.h"
#include "plan/flood.h"
#include "search/queue.h"

#define NO_UNIT UINT32_MAX
#define FOREVER UINT32_MAX /* as a tick */

enum { FLEET_LANDMARKS = 8 };

typedef struct {
    double to[FLEET_LANDMARKS];
} LandmarkTotals;

/* One unit's distances to its goal, computed only as far as it asks for them. A vertex's mark is
 * its distance once that is settled, and the distance negated while it may still fall. The mark of
 * the goal, and of a vertex that has not been reached, is 0. Marks take most of a fleet's memory,
 * so they are kept in 16 bits until one does not fit. */
typedef struct {
    VEC(void *) pages; /* of VERTEX_PAGE marks: int16_t, or if `wide` double */
    bool wide;
    Queue queue;
    Point start;
    LandmarkTotals from_start; /* minus infinity where a landmark is of no use */
} Distances;

/* Where a unit is at each tick from 0. After the last tick it stays where it is. */
typedef struct {
    Vertex *items; /* a VEC */
    size_t count, capacity;
    double to_go; /* the distance from its end to the unit's goal */
    double cost;  /* the prices along it, plus `to_go` */
} Track;

typedef struct {
    uint32_t number;    /* its index in the caller's list */
    Vertex start, goal; /* within a horizon, the goal may be a waypoint on its path */
    double beyond;      /* the cost from `goal` to the unit's true goal */
    Place true_goal;
    bool leaves; /* it is gone after the tick on which it first stands on `goal` */
    Distances distances;
    double ideal;      /* its cost if it were alone */
    Track track, best; /* in the timetable that is being worked on, and in the best so far */
    Track spare;       /* its track before a change that may be undone */
} Unit;

typedef struct {
    Job *job;
    const Planner *planner; /* with no limit on a search */
    Roadmap roadmap;
    VEC(Flood *) landmarks;              /* held: fields to a few of the starts and goals */
    VEC(LandmarkTotals) landmark_totals; /* by vertex, as far as they have been copied from those */
    Unit *units;
    uint32_t count;
    uint32_t *by_distance; /* the units, from the one with farthest to go */
    uint32_t horizon;      /* the last tick that is planned, or FOREVER */
    bool foreseen;         /* that lies past the horizon that was asked for */
    size_t path_steps;     /* within a horizon: of all the units' full paths */
    size_t settled;        /* how many vertices the units' distances have settled */
    Rng rng;
    bool erratic;          /* every run of LaCAM has random steps */
    double moves;          /* that the last run of LaCAM tried, one for each unit and tick */
    uint64_t work, budget; /* where expanding a state is EXPANSION_WORK */
} Fleet;

enum { EXPANSION_WORK = 16 };

/* Counts work against the budget, and polls. False once the job has failed. */
static inline bool fleet_spend(Fleet *fleet, uint64_t work) {
    fleet->work += work;
    return job_work(fleet->job, (size_t)((work + 3) / 4)) && job_ok(fleet->job);
}

/* Makes the distances that begin after it quicker, if it judges that to repay its time. */
bool fleet_add_landmarks(Fleet *fleet);

/* Begins a unit's distances anew, under the roadmap's prices. */
bool distances_begin(Fleet *fleet, Unit *unit);
/* The slow path of cost_to_go. */
double distances_resume(Fleet *fleet, Unit *unit, Vertex vertex);
void distances_free(Distances *distances);

static inline double distances_mark(const Distances *distances, Vertex vertex) {
    size_t page = vertex / VERTEX_PAGE;
    const void *marks = page < distances->pages.count ? distances->pages.items[page] : NULL;
    if (!marks) return 0;
    return distances->wide ? ((const double *)marks)[vertex % VERTEX_PAGE]
                           : ((const int16_t *)marks)[vertex % VERTEX_PAGE];
}

/* From a vertex to the unit's goal. Infinite if there is no way, or the job failed. */
static inline double cost_to_go(Fleet *fleet, uint32_t unit, Vertex vertex) {
    double mark = distances_mark(&fleet->units[unit].distances, vertex);
    return mark > 0 ? mark : distances_resume(fleet, &fleet->units[unit], vertex);
}

/* A configuration keeps a unit that has left on its goal, where it is in nobody's way. */
static inline bool unit_has_left(const Fleet *fleet, uint32_t unit, Vertex vertex) {
    return fleet->units[unit].leaves && vertex == fleet->units[unit].goal;
}

static inline Vertex track_at(const Track *track, uint32_t tick) {
    return track->items[tick < track->count ? tick : track->count - 1];
}

/* PIBT moves every unit by one tick. Its owner provides the arrays, and frees the VECs. */
typedef struct {
    Fleet *fleet;
    bool erratic;                /* units take a random step now and then */
    Vertex *from, *to, *crossed; /* by unit; the last is its step's crossing, and starts as zeros */
    VEC(const Arc *) forced;     /* the moves of the first units in the order */
    VEC(struct Chooser) choosers;
} Pibt;

/* Fills `to`, with the units choosing in this order. False if the forced moves leave no way, or the
 * job failed. */
bool pibt_step(Pibt *pibt, const uint32_t *order);

/* The default of max_expanded: 250,000 ticks of the whole fleet, but at most 20 million moves. */
static inline double lacam_default_limit(const Fleet *fleet) {
    return min_double(250000.0 * fleet->count, 2e7);
}

/* Fills the units' tracks, and is then true. If not, they are untouched: either there is no
 * timetable, or fleet->moves has passed `limit`, or the job failed. */
bool lacam_search(Fleet *fleet, double limit);

/* Reserves all of the unit's track, or cancels that. Both do nothing once the job has failed. */
void reserve_track(Fleet *fleet, uint32_t unit, bool adding);

/* NO_UNIT if the vertex is free at that tick. */
uint32_t reserved_by(const Fleet *fleet, Vertex vertex, uint32_t tick);

/* The search for one unit's track among the reservations. Set `fleet`, and leave the rest zeros. */
typedef struct {
    Fleet *fleet;
    VEC(struct Arrival) arrivals; /* from 1 */
    Queue queue;
    uint32_t unit;
    uint32_t goal_free_from; /* the tick from which the unit's goal stays free */
    double bound, greed;
    uint64_t work; /* of the expansion in hand */
} Sipp;

/* Fills `track` with one that costs less than `bound`. The distance left counts 1 + `greed` times,
 * which is quicker and may miss the cheapest. False if it finds none, or the job failed. */
bool sipp_search(Sipp *sipp, uint32_t unit, double bound, double greed, Track *track);
void sipp_free(Sipp *sipp);

/* Makes the units' best tracks from those that LaCAM has just found. If `repriced`, LaCAM ran
 * before costs were taken into account. */
bool fleet_improve(Fleet *fleet, bool repriced, double effort);

#endif
