/* Several loopless paths between two nodes of a graph. */
#ifndef PLAN_ALTERNATIVES_ALTERNATIVES_H
#define PLAN_ALTERNATIVES_ALTERNATIVES_H

#include "plan/plans.h"

/* Lists up to `count` paths, cheapest first, of which `best` is the first. None shares more than
 * `overlap` of its cost with an earlier one. With an overlap of 1 they are exactly the cheapest. */
void alternatives_find(const Planner *planner, const Route *best, size_t count, double overlap,
                       Itinerary *paths);

/* The rest is for this folder: the paths chosen so far, and the sources of candidates for more. */

/* A path, as a run of the selection's `steps`. The first only names the start. */
typedef struct {
    double total;
    size_t first, count;
} PathSpan;

typedef struct {
    Job *job;
    const Planner *planner;
    size_t wanted;
    double overlap, max_cost;
    Metric *metric; /* held */
    Place start, goal;
    double horizon; /* the trees have every total up to this */
    Tree from_start, to_goal;
    Steps steps;          /* those of the paths that are kept, and then the candidate's */
    size_t kept;          /* where the candidate begins */
    VEC(PathSpan) chosen; /* the first is the cheapest */
    Slots edges;  /* for each edge of the path on offer, its index in `steps`; others' are stale */
    Slots visits; /* see last_visitor */
    uint32_t candidates; /* how many have been begun */
} Selection;

static inline bool selection_is_open(const Selection *selection) {
    return selection->chosen.count < selection->wanted && job_ok(selection->job);
}

/* The number of the last candidate to pass a node, or 0. */
static inline uint32_t last_visitor(const Selection *selection, Place node) {
    const uint32_t *visit = slots_find(&selection->visits, node);
    return visit ? *visit : 0;
}

/* Begins an empty candidate, in place of the last unless that was kept. */
void candidate_begin(Selection *selection);

/* Each is false if the candidate comes to a node that it has passed, or the job failed. */
bool candidate_extend(Selection *selection, Step step);
bool candidate_follow(Selection *selection, const Route *route);

/* The candidate so far. */
PathSpan candidate_span(const Selection *selection);

/* Chooses and keeps a loopless path, unless it is over budget or too like one already chosen. */
void selection_offer(Selection *selection, PathSpan path);

/* Offers the paths in order of cost, from the second, until it has offered `limit`. False if it
 * stopped for that reason. It needs the tree to the goal. */
bool yen_offer(Selection *selection, size_t limit);

/* Offers paths within the horizon that are made of two shortest paths. It needs both trees. */
void plateaus_offer(Selection *selection);

/* The same, far sooner but less thoroughly. It needs a hierarchy, and a metric with no overlay. */
void hubs_offer(Selection *selection);

#endif
