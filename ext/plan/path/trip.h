/* The stages of route_find, which trip.c puts together. Errors go to the job. */
#ifndef PLAN_PATH_TRIP_H
#define PLAN_PATH_TRIP_H

#include "plan/path/route.h"

/* One call of route_find. */
typedef struct {
    Job *job;
    const Planner *planner;
    const Query *query;
    Metric *metric; /* which spares the start */
    Place start;
    Route *route;
    Workspace *work; /* has the steps of the path */
    bool lists;      /* they are wanted; if not, only `end` and the outcome need be right */
    Turning turning; /* the query's, but "partial" may drop its goal_facing */
    Method method;   /* the query's, but with the budget of the search in hand */

    Target *target;    /* NULL until there is to be a search */
    Place end;         /* of the path */
    bool line_blocked; /* the beeline to the goal has a step that cannot be made */
} Trip;

/* A beeline is the plainest path between two cells: diagonal steps and then straight ones, or down
 * and then across. It knows nothing of turn_cost or keys. The first function takes it as the path
 * if no path could cost less, and it is within the budget. The second takes it in place of the path
 * that was found, if it is as good, since it looks better. Each says whether it did. */
bool beeline_take_unbeaten(Trip *trip, Point to);
bool beeline_take_equal(Trip *trip, Point to);

/* Lists the path's steps as the route's waypoints, for some value of the option "rows". */
void trip_list_steps(const Trip *trip, int rows);

/* For waypoints that are joined by straight lines: applies the option "rows". */
void trip_list_lines(const Trip *trip);

/* Whether the lines into and out of a waypoint, which come from `from`, have one direction. */
bool waypoint_is_straight(Point from, const Waypoint *at);

/* Under MOVES_ANY, turns the waypoints of a path of eight moves into turning points, and sets their
 * costs and the outcome's total and steps. The path keeps its ends, and never costs more. A line
 * has any `via` but VIA_LINK. */
void any_angle_pull(const Trip *trip);

/* On a map of one cost, takes the straight line to a cell as the route's waypoints if it is open
 * and within the budget, since nothing can beat that. */
bool any_angle_take_line(const Trip *trip, Point to);

/* No path of eight moves that costs more than this can be pulled to within `max_cost`. */
double any_angle_budget(const Metric *metric, double max_cost);

#endif
