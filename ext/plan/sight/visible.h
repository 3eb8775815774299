/* The cells that some viewers see. */
#ifndef PLAN_SIGHT_VISIBLE_H
#define PLAN_SIGHT_VISIBLE_H

#include "metric/metric.h"
#include "plan/sight/tally.h"

/* A viewer sees an open cell if the metric's eight moves can follow the line between their centres,
 * and a wall that touches such a cell. Each must lie within the radius, which may be INFINITY.
 * Viewers that are NO_PLACE are left out. The tally must be empty. */
bool visible_find(Job *job, Metric *metric, const Place *viewers, size_t count, double radius,
                  Tally *tally);

#endif
