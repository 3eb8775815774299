/* Paths on a grid: what is asked, what comes back, and the choice of a search. */
#ifndef SEARCH_ROUTE_H
#define SEARCH_ROUTE_H

#include "search/moving.h"
#include "search/terrain.h"

/* How to move and how to search. */
typedef struct {
    Rules rules;
    Method method;
    const Points *avoid; /* indexed, or NULL */
    bool strict;         /* one blocked goal among several is a failure */
    bool partial;
    int64_t within;
    int64_t landmarks;
} Style;

/* All that a question about a map stands on. */
typedef struct {
    Job *job;
    Pool *pool;
    Terrain *terrain;
    const Style *style;
} Scene;

typedef struct {
    Point point;
    double cost, total;
    int facing;
} Waypoint;

typedef struct {
    bool total_only;          /* set by the caller: the waypoints may be left out */
    const Observer *observer; /* set by the caller, or NULL; its search's world is a Mover */
    Outcome outcome;
    Point blocked; /* where, if the status says so */
    VEC(Waypoint) waypoints;
} Route;

/* A cheapest path to any of the goals. A Route may be used again; mem_free its waypoints. */
bool route_find(const Scene *scene, Point start, const Point *goals, size_t goal_count,
                Route *route);

/* The cheapest way to visit exactly these points, each one step from the last, or the same. */
bool route_follow(const Scene *scene, const Point *points, size_t count, Route *route);

/* For route_find: answers with a kernel if one fits. False if none does, or the job failed. */
bool route_by_kernel(const Scene *scene, Point start, Point goal, const Landmarks *landmarks,
                     Route *route);

#endif
