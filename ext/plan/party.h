/* The starts and goals of a plan, as places. As for a path, "avoid" spares the cells under a start,
 * so the plan runs under a planner of its own. */
#ifndef PLAN_PARTY_H
#define PLAN_PARTY_H

#include "plan/planner.h"

typedef struct {
    const Site *sites;
    size_t count;
    Place *places; /* after "snap"; NO_PLACE for one that is blocked */
} Stations;

/* It must not move. */
typedef struct {
    Stations starts, goals;
    Planner planner;
    Status status; /* STATUS_FOUND, or that a start or a goal is blocked */
    Point blocked; /* the first that is */

    Query query;
    Sites *avoid; /* held, if `planner` has been begun anew for it */
} Party;

/* Fill in the sites and their counts. party_end is due even if this fails. */
bool party_begin(Party *party, const Planner *planner);
void party_end(Party *party);

static inline Point party_point(const Party *party, Place place) {
    return world_point(party->planner.metric->world, place);
}

#endif
