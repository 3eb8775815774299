/* A path, as it is handed out. */
#ifndef PLAN_PATH_WAYPOINT_H
#define PLAN_PATH_WAYPOINT_H

#include "plan/planner.h"
#include "search/best_first/metric_space.h"

typedef struct {
    Point point;
    double cost, total;
    int facing;    /* a heading, or NO_HEADING */
    uint32_t via;  /* as a Step's; VIA_NOTHING at the start */
    uint32_t step; /* its number, which under ROWS_CORNERS is not its index */
} Waypoint;

/* Start with zeros. It may be used again; mem_free its waypoints. */
typedef struct {
    bool total_only; /* set by the caller: the waypoints may be left out */
    Trace *trace;    /* set by the caller, to be filled, or NULL */
    Outcome outcome;
    Point blocked; /* where, if the status says so */
    size_t goal;   /* the index of the goal that it ends at, or nearest to; of equals, the first */
    VEC(Waypoint) waypoints;
} Route;

#endif
