/* Fields of view. A viewer sees an open cell if the metric's eight moves can follow the line
 * between their centres, and a wall that touches such a cell. Each must lie within the radius. */
#ifndef PLAN_SIGHT_VIEW_H
#define PLAN_SIGHT_VIEW_H

#include "metric/metric.h"
#include "plan/sight/tally.h"

typedef struct {
    Job *job;
    Metric *metric;
    Tally *tally;         /* what is seen is added to it */
    const Place *viewers; /* those that are NO_PLACE are left out */
    size_t count;
    double radius; /* may be INFINITY */
} View;

/* The size of the cells round a viewer, in the unit of the radius. */
typedef struct {
    double along[2];
} CellSize;

static inline CellSize view_cell_size(const View *view, Point viewer) {
    return (CellSize){
        {metric_cell_width(view->metric, viewer.y), metric_cell_height(view->metric)}};
}

/* At so many cells along an axis, the most cells across it that are within the radius; or -1. */
static inline int view_reach(const View *view, CellSize size, int axis, int distance) {
    double along = distance * size.along[axis], radius = view->radius * (1 + TOLERANCE);
    if (along > radius) return -1;
    return (int)min_double(sqrt(radius - along) * sqrt(radius + along) / size.along[!axis],
                           MAX_PLACES);
}

/* Suits any rules and any radius. */
bool shadowcast_run(const View *view);

/* Several times as fast, but declines all except many viewers with a short radius, under rules by
 * which each wall casts its own shadow. */
Attempt stencil_run(const View *view);

#endif
