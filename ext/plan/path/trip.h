/* The search for one path, by the kernel that search/choice.h picks, and by the next if it
 * declines. */
#ifndef PLAN_PATH_TRIP_H
#define PLAN_PATH_TRIP_H

#include "plan/goals.h"
#include "search/best_first/metric_space.h"

typedef struct {
    const Planner *planner;
    Target *target; /* with its start and goals; trip_search aims it */
    Workspace *work;
    Method method;
    Turning turning;
    bool total_only; /* the path may then be just its last step, with the outcome's total set */
    Trace *events;   /* to be filled, by places, or NULL */
    bool straight_line_blocked; /* no beeline leads to a goal */

    Outcome outcome;
} Trip;

/* Sets the outcome. If that has a path, so has the workspace. Errors go to the job. */
void trip_search(Trip *trip);

/* For trip_search: a place that "partial" might go to, and how near to a goal it is. */
typedef struct {
    State state; /* NO_STATE until there is one */
    double floors, steps, total;
} Nearest;

#define NO_NEAREST ((Nearest){NO_STATE, INFINITY, INFINITY, INFINITY})

void nearest_consider(Nearest *nearest, const Target *target, State state, Place place,
                      double total);

/* A quick test that spares most calls of nearest_consider. */
static inline bool nearest_beats(const Nearest *nearest, const Target *target, Place place) {
    const Metric *metric = target->metric;
    return target->lone && metric->steps.simple && nearest->floors == 0 &&
           nearest->steps < distance_between(&metric->steps,
                                             grid_point(&metric->world->grid, place),
                                             target->goals.items->point);
}

/* Fails the job if steps can no longer be told apart. Whether there is a place. */
bool nearest_is_found(Job *job, const Nearest *nearest);

/* For trip_search: sweeps all that can be reached, and goes to the nearest. */
Attempt trip_sweep_to_nearest(Trip *trip);

#endif
