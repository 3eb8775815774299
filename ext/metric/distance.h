/* Distances on a map with no walls: Manhattan, octile, hex and their like; and the links that are
 * shorter than those. */
#ifndef METRIC_DISTANCE_H
#define METRIC_DISTANCE_H

#include "metric/moves.h"

/* A way to measure: in steps, as "within" does, or by the least cost on a map of ones. */
typedef struct {
    const Rules *rules;
    bool simple; /* no seams, and square moves within a floor */
    bool ignores_floors;
    /* If simple: a step along x and along y, and what a diagonal saves on those two. */
    double across, down, saving;
    double longest;   /* no step that "within" counts is longer */
    double along[8];  /* a step's length, by a bit for each axis that it changes */
    double knight[2]; /* one that is long in x, and in y; or 0 */
} Distance;

/* Doubles may round two counts of steps that are this large to the same number. */
#define MAX_EXACT_STEPS 0x1p50

/* Fails the job, for an option whose result would depend on a count of MAX_EXACT_STEPS. */
bool distance_refuse(Job *job, const char *option);

/* If `in_steps`, each move to a neighbour has the length 1, and a knight's moves are left out. */
Distance distance_of_moves(const Rules *rules, const Moves *moves, bool in_steps);

static inline double distance_flat(const Distance *distance, double dx, double dy) {
    return dx * distance->across + dy * distance->down - min_double(dx, dy) * distance->saving;
}

/* From a point to the nearest cell of a box. INFINITY if only a link could change the floor. */
double distance_to_box(const Distance *distance, Point point, const Box *box);

static inline double distance_simply_between(const Distance *distance, Point a, Point b) {
    if (a.z != b.z) return INFINITY;
    return distance_flat(distance, fabs(coordinate_gap(a.x, b.x)), fabs(coordinate_gap(a.y, b.y)));
}

static inline double distance_between(const Distance *distance, Point a, Point b) {
    return distance->simple ? distance_simply_between(distance, a, b)
                            : distance_to_box(distance, a, &(Box){b, b});
}

typedef struct {
    Link link;
    double rate; /* its cost for each unit of its span; below 0 if no walk could replace it */
} CheapLink;

/* What links and crossings do to the bound by distance. A link that costs no less for each unit of
 * its span than the bound's rate leaves the bound true. So the few cheapest are listed, for a
 * search to reckon with one by one, and the rest only cap the rate. */
typedef struct {
    Distance lengths;     /* what spans are measured by. With very many stairs, it ignores floors */
    double rate;          /* the least of any link that is not listed */
    double crossing_rate; /* the least of any crossing */
    VEC(CheapLink) list;  /* in the links' order */
} Shortcuts;

/* Of the rules that the lengths are for. Free the list even if the job fails. */
void shortcuts_find(Job *job, Shortcuts *shortcuts, const Distance *lengths);

#endif
