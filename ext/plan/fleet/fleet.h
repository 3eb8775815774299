/* A timetable in which no two units share a place, swap places or cross. */
#ifndef PLAN_FLEET_FLEET_H
#define PLAN_FLEET_FLEET_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

#define NO_HORIZON UINT32_MAX

/* Unit n goes from the party's start n to its goal n, in a world that is whole. No start is blocked
 * or repeated, and without a horizon no goal is repeated. The timetable is by unit and then by
 * tick, and stays empty if there is none. */
bool fleet_find(const Endpoints *endpoints, uint32_t horizon, double effort, Itinerary *timetable);

#endif
