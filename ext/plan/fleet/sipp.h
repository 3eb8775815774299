/* A cheap track for one unit among the bookings of the others. */
#ifndef PLAN_FLEET_SIPP_H
#define PLAN_FLEET_SIPP_H

#include "plan/fleet/reservations.h"

/* A way of getting into one gap of a vertex's diary. */
typedef struct {
    double cost;
    Vertex vertex;
    uint32_t gap, tick;
    uint32_t parent;
    uint32_t sibling; /* the arrival at the same vertex that was made before this one, or 0 */
    bool outdone;
} Arrival;

typedef struct {
    Fleet *fleet;
    Reservations *reservations;
    VEC(Arrival) arrivals; /* from 1 */
    struct {
        uint32_t *items;
        size_t count;
    } latest; /* each vertex's latest arrival */
    Queue queue;
    uint32_t unit;
    uint32_t goal_free; /* the tick from which the unit's goal stays free */
    double bound, greed;
    uint64_t work; /* of the expansion in hand */
} Sipp;

/* Fills `track` with one that costs less than `bound`. The distance left counts 1 + `greed` times,
 * which is quicker and may miss the cheapest. False if it finds none, or the job failed. */
bool sipp_search(Sipp *sipp, uint32_t unit, double bound, double greed, Track *track);
void sipp_free(Sipp *sipp);

#endif
