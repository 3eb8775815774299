/* The reservations of the units' tracks, and the search for a cheap track among them. */
#ifndef PLAN_FLEET_SIPP_H
#define PLAN_FLEET_SIPP_H

#include "plan/fleet/units.h"

/* Reserves all of the unit's track, or cancels that. Both do nothing once the job has failed. */
void reserve_track(Fleet *fleet, uint32_t unit, bool holding);

/* NO_UNIT if the vertex is free at that tick. */
uint32_t reserved_by(const Fleet *fleet, Vertex vertex, uint32_t tick);

/* Set `fleet`, and leave the rest zeros. */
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

#endif
