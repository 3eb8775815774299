/* One path: the cheapest to any of some goals, or a given one. */
#ifndef PLAN_PATH_ROUTE_H
#define PLAN_PATH_ROUTE_H

#include "plan/planner.h"

typedef struct {
    Point point;
    double cost, total;
    int facing;    /* a heading, or NO_HEADING */
    uint32_t via;  /* as a Step's; VIA_NOTHING at the start */
    uint32_t step; /* its number, which under ROWS_CORNERS is not its index */
} Waypoint;

typedef VEC(Waypoint) Waypoints;

/* Start with zeros. It may be used again; mem_free its waypoints. */
typedef struct {
    bool total_only; /* set by the caller: the waypoints may be left out */
    Trace *trace;    /* set by the caller, to be filled, or NULL */
    Outcome outcome;
    Point blocked; /* where, if the status says so */
    size_t goal;   /* the index of the goal that it ends at, or nearest to; of equals, the first */
    double fee; /* that goal's, if it arrives: it is in the outcome's total, but in no waypoint */
    Waypoints waypoints;
} Route;

/* Appends a waypoint with no facing, and sets the outcome's total and steps to the waypoints'. */
void route_append(Job *job, Route *route, Point point, double cost, uint32_t via);

bool route_find(const Planner *planner, Point start, const Site *sites, size_t goal_count,
                Route *route);

/* The cheapest way to visit exactly these points, each one step from the last, or the same. */
bool route_check(const Planner *planner, const Site *points, size_t count, Route *route);

#endif
