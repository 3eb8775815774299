/* A question's goals, as a search's Target. */
#ifndef PLAN_GOALS_H
#define PLAN_GOALS_H

#include "plan/planner.h"
#include "search/target.h"

/* It must not move. */
typedef struct {
    Target target;
    double least_fee; /* which has been taken off each */
    bool has_fees;    /* some fee is above the least */
    Goal only;        /* so that one goal needs no allocation */
} Goals;

/* Takes the goals that are open, after "snap", and with `anywhere` the blocked ones too. The result
 * is STATUS_FOUND if there is something to search for, STATUS_NO_PATH if there are no goals or the
 * job failed, and otherwise STATUS_BLOCKED_GOAL, with *blocked. goals_free is always due. */
Status goals_gather(Goals *goals, const Planner *planner, Metric *metric, const Site *sites,
                    size_t count, bool anywhere, Point *blocked);
void goals_free(Goals *goals);

#endif
