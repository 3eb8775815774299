/* A cheap track for one unit among the reservations of the others. */
#ifndef PLAN_FLEET_SIPP_H
#define PLAN_FLEET_SIPP_H

#include "plan/fleet/reservations.h"

/* A state of the search: one way of entering a safe interval of a vertex. */
typedef struct {
    double cost;
    Vertex vertex;
    uint32_t interval, tick;
    uint32_t parent;
    uint32_t next_at_vertex; /* in the vertex's list of arrivals; 0 at its end */
    bool dominated;
} Arrival;

typedef struct {
    Fleet *fleet;
    Reservations *reservations;
    VEC(Arrival) arrivals; /* from 1 */
    struct {
        uint32_t *items;
        size_t count;
    } latest; /* the head of each vertex's list */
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
