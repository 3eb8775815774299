/* The alternatives that have been chosen so far, and what the sources of candidates share. */
#ifndef PLAN_ALTERNATIVES_SELECTION_H
#define PLAN_ALTERNATIVES_SELECTION_H

#include "plan/planner.h"
#include "search/tree.h"

/* A natural route has no detour that is shorter than this share of the best path's cost. */
#define LOCAL_OPTIMALITY 0.1

/* A run of steps in some list. The first is no step, and only leads `to` the start. */
typedef struct {
    double total;
    size_t first, count;
} PathSpan;

typedef struct {
    Job *job;
    Metric *metric;
    Place start, goal;
    size_t wanted;
    double overlap, max_cost;
    double horizon; /* the trees have every total up to this */
    Tree to_goal;
    VEC(PathSpan) chosen; /* in `steps`; the first is the cheapest */
    Steps steps;
    Slots edges;  /* for each edge of the path that is on offer, its index there */
    Slots visits; /* for each node, the number of the last candidate to pass it */
    uint32_t candidates;
} Selection;

static inline bool selection_is_open(const Selection *selection) {
    return selection->chosen.count < selection->wanted && job_ok(selection->job);
}

/* Appends a step to a candidate, which is a new one if it is empty. False if it has passed that
 * node before, or the job failed. */
bool selection_extend(Selection *selection, Steps *candidate, Step step);

/* Adds a loopless path, unless it is over budget or too like one that has been chosen. */
void selection_offer(Selection *selection, const Step *steps, size_t count);

/* Offers the paths in order of cost, from the second, until it has offered `limit`. True if none is
 * left. */
bool yen_offer(Selection *selection, size_t limit);

/* Offers paths within the horizon that are made of two shortest paths. */
void plateaus_offer(Selection *selection, Tree *from_start);

/* The same, far sooner but less thoroughly. It needs a hierarchy, and a metric with no overlay. */
void hubs_offer(Selection *selection, const Planner *planner);

#endif
