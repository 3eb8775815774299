/* A timetable in which no two units share a place, swap places or cross. */
#ifndef PLAN_FLEET_FLEET_H
#define PLAN_FLEET_FLEET_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

typedef struct {
    int64_t horizon; /* the last tick to plan, or -1 to plan until all have arrived */
    double effort;
} FleetRequest;

/* Unit n goes from start n to goal n. No start is repeated. Without a horizon no goal is either,
 * and none of them is blocked; within one, a unit whose start is blocked is left out. The timetable
 * is by unit and then by tick, and stays empty if there is none. */
bool fleet_find(const Endpoints *endpoints, const FleetRequest *request, Itinerary *timetable);

#endif
