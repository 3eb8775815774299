/* Plans: tours, fleets and cuts. Each begins by placing its starts and goals, and gives its rows as
 * an itinerary. Errors go to the job. */
#ifndef PLAN_PLANS_H
#define PLAN_PLANS_H

#include "plan/path/route.h"

#define NO_ITEM UINT32_MAX

typedef struct {
    Waypoint waypoint; /* its step is 0 where a walk begins */
    uint32_t item;     /* the index of the unit, the path or the stop made here, or NO_ITEM */
    bool left;         /* the unit is gone after this tick */
    bool forward;      /* of an alternative: the step goes from its edge's source */
} Visit;

/* A tour's one walk, a walk for each unit of a fleet or for each alternative, or a cut's points. */
typedef VEC(Visit) Itinerary;

typedef struct {
    const Site *sites;
    size_t count;
    bool apart;    /* "snap" must not put a site in the place of another */
    Place *places; /* after "snap"; NO_PLACE for one that is blocked */
} PlacedSites;

/* The starts and goals of a plan. As for a path, "avoid" spares the cells under a start, so the
 * plan runs under a planner of its own. It must not move. */
typedef struct {
    PlacedSites starts, goals;
    Planner planner;
    Status status; /* STATUS_FOUND, or that a start or a goal is blocked */
    Point blocked; /* the first that is */

    Query query;
    Sites *avoid; /* held, if `planner` has been begun anew for it */
} Endpoints;

/* Fill in the sites and their counts. endpoints_end is due even if this fails. */
bool endpoints_begin(Endpoints *endpoints, const Planner *planner);
void endpoints_end(Endpoints *endpoints);

enum { ORDER_BEST, ORDER_GIVEN };
enum { BEGIN_FIRST, BEGIN_ANYWHERE };
enum { FINISH_ANYWHERE, FINISH_START, FINISH_LAST };

typedef struct {
    int order, finish;
    bool free_start; /* it may begin at any stop; never under FINISH_START */
    double effort;
} TourRequest;

/* One walk through the goals, of which there is at least one, and none is blocked. If there is no
 * walk, it stays empty and the endpoints' status says why. */
void tour_find(Endpoints *endpoints, const TourRequest *request, Itinerary *walk);

enum { ON_ARRIVAL_STAY, ON_ARRIVAL_LEAVE };

typedef struct {
    uint32_t horizon; /* the last tick to plan, or UINT32_MAX to plan until all have arrived */
    double effort;
    bool leave; /* a unit is gone after it first arrives */
} FleetRequest;

/* A timetable in which no two units share a place, swap places or cross. It is by unit and then by
 * tick, and stays empty if there is none. Unit n goes from start n to goal n, and no start is
 * repeated. Without a horizon nothing is blocked, and units that stay have different goals. Within
 * one, a unit whose start is blocked is left out. */
bool fleet_find(const Endpoints *endpoints, const FleetRequest *request, Itinerary *timetable);

/* A start and a goal with no place between them. `goal` is NO_PLACE if there is no such pair. */
typedef struct {
    Place start, goal;
} Inseparable;

/* Lists the fewest places that part the starts from the goals, in point_order, unless it finds such
 * a pair. Of equally small cuts, it is the one nearest the starts. The world must be fully loaded.
 * Blocked points are left out. */
Inseparable cut_find(const Endpoints *endpoints, Itinerary *cut);

#endif
