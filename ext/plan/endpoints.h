/* The starts and goals of a plan, as places. As for a path, "avoid" spares the cells under a start,
 * so the plan runs under a planner of its own. */
#ifndef PLAN_ENDPOINTS_H
#define PLAN_ENDPOINTS_H

#include "plan/planner.h"

typedef struct {
    const Site *sites;
    size_t count;
    bool apart;    /* "snap" must not put a site in the place of another */
    Place *places; /* after "snap"; NO_PLACE for one that is blocked */
} PlacedSites;

/* It must not move. */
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

static inline Point endpoints_point(const Endpoints *endpoints, Place place) {
    return world_point(endpoints->planner.metric->world, place);
}

#endif
