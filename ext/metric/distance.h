/* Distances on a map with no walls. */
#ifndef METRIC_DISTANCE_H
#define METRIC_DISTANCE_H

#include "metric/moves.h"

/* A way to measure: in steps, as "within" does, or by the least cost on a map of ones. */
typedef struct {
    const Rules *rules;
    bool simple; /* no seams, and square moves within a floor */
    /* If simple: a step along x and along y, and what a diagonal saves on those two. */
    double across, down, saving;
    double longest;   /* no step that "within" counts is longer */
    double along[8];  /* a step's length, by a bit for each axis that it changes */
    double knight[2]; /* one that is long in x, and in y; or 0 */
} Ruler;

/* From so many on, a ruler may take counts of steps that differ for the same. */
#define FURTHEST_COUNTED 0x1p50

/* Fails the job, because an option turns on such a count. */
bool ruler_refuse(Job *job, const char *option);

Ruler ruler_of_steps(const Rules *rules);
Ruler ruler_of_lengths(const Rules *rules, const Moves *moves);

static inline double ruler_flat(const Ruler *ruler, double dx, double dy) {
    return dx * ruler->across + dy * ruler->down - lesser(dx, dy) * ruler->saving;
}

/* From a point to the nearest cell of a box. INFINITY if only a link could change the floor. */
double ruler_to_box(const Ruler *ruler, Point point, const Box *box);

static inline double ruler_simply_between(const Ruler *ruler, Point a, Point b) {
    if (a.z != b.z) return INFINITY;
    return ruler_flat(ruler, fabs(coordinate_gap(a.x, b.x)), fabs(coordinate_gap(a.y, b.y)));
}

static inline double ruler_between(const Ruler *ruler, Point a, Point b) {
    return ruler->simple ? ruler_simply_between(ruler, a, b) : ruler_to_box(ruler, a, &(Box){b, b});
}

/* A box that holds every cell within so many steps of another. It may reach over seams. */
Box ruler_box_within(const Rules *rules, Box box, int64_t steps);

#endif
