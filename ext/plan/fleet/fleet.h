/* A timetable in which no two units share a place, swap places or cross. */
#ifndef PLAN_FLEET_FLEET_H
#define PLAN_FLEET_FLEET_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

enum { ON_ARRIVAL_STAY, ON_ARRIVAL_LEAVE };

typedef struct {
    uint32_t horizon; /* the last tick to plan, or UINT32_MAX to plan until all have arrived */
    double effort;
    bool leave; /* a unit is gone after it first arrives */
} FleetRequest;

/* Unit n goes from start n to goal n, and no start is repeated. Without a horizon nothing is
 * blocked, and units that stay have different goals. Within one, a unit whose start is blocked is
 * left out. The timetable is by unit and then by tick, and stays empty if there is none. */
bool fleet_find(const Endpoints *endpoints, const FleetRequest *request, Itinerary *timetable);

#endif
