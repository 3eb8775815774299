/* Tile sweeps: A* over tiles instead of cells. A visit relaxes a tile in whole rows, with vector
 * instructions, until nothing changes, as in the fast sweeping method (Zhao, 2005). Its edges are
 * then handed to its neighbours, each of which is queued by the least g + h that improves it. A
 * tile may be visited again, so the totals are exact. No parents are kept: a step is found by
 * comparing totals. */
#ifndef SEARCH_SWEEP_SWEEP_H
#define SEARCH_SWEEP_SWEEP_H

#include "base/sort.h"
#include "search/sweep/kernels.h"
#include "search/target.h"

typedef struct {
    Job *job;
    Workspace *work; /* holds the totals until it is used again */
    Metric *metric;
    bool backward;
    const Step *seeds; /* the places to start from, with their totals */
    size_t seed_count;
    double max_cost, weight;

    /* With a target it stops at the cheapest arrival. With `wanted` it stops once those places are
     * settled, and a target only guides it. With neither it settles all within max_cost. */
    const Target *target;
    const Place *wanted;
    size_t wanted_count;
    bool reads_totals;      /* sweep_total must be exact, and not just within TOLERANCE */
    bool reads_steps;       /* sweep_parent or sweep_trace_path will be called */
    const Turning *turning; /* or NULL. As the mover meets it, whatever the direction */

    Outcome outcome;
    Place end;     /* of the cheapest arrival, or NO_PLACE */
    unsigned bits; /* a state is place << bits | plane */

    /* The rest is the sweep's own. Totals here are in lanes. */
    Layout layout;

    const SweepKernel *kernel;
    void *scratch; /* the kernel's, in the workspace */
    Direction travel;
    /* If not 0, a backward sweep travels OUT after all, since those prices are quicker to use. Each
     * total then also holds this much for each unit of its own cell's cost. */
    double toll;
    bool plain; /* four moves pay for the cell that they enter, so no tile need be compiled */
    int seed_plane, leaf_plane; /* of the headings at the two ends, or ANY_PLANE */
    bool overflowed;            /* the lanes cannot hold some total or price */
    bool fractional;            /* nor can any other lanes of integers */
    bool counts_steps;          /* a step need not raise a total, so paths.c must break ties */
    /* Under a weight w, new cells are keyed by g + w·h. If this is set, cells that are reached
     * again are keyed by w·(g + h), which puts off their repair. */
    bool defers;
    bool two_way; /* it is one of two sweeps, from the start and from the goal */
    Point start;
    double span, rate; /* the distance from there to the goal, and its least cost for each unit */
    Place joint; /* the workspace's path already lists the steps after this place, the last first */
    double best; /* the cheapest arrival so far */
    double cutoff; /* no g + h from this on can matter */
    double limit;  /* nor any above this, because of max_cost */
    double highest, highest_lane, max_price;
    double slopes[2]; /* the most that the heuristic changes in one step along x, and along y */
} Sweep;

/* Whether the metric is of a grid, with no move to another floor. */
bool sweep_suits(const Metric *metric);

/* Whether, besides, no move leaps the rim of a tile. */
static inline bool sweep_keeps_rims(const Metric *metric) {
    return sweep_suits(metric) && metric->moves->reach == 1;
}

/* Whether, besides, each move has one heading, so that turns may be priced. */
bool sweep_suits_turning(const Metric *metric);

/* A far trip may be swept from both ends, and then only sweep_trace_path may follow. It declines
 * only where totals or states are too large for it. */
Attempt sweep_search(Sweep *sweep);

/* Lowers the totals of a tile's cells, which may be INFINITY, by the steps that stay inside it. It
 * needs no Sweep. False if the job failed. */
bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]);

/* With the turn to or from the leaf's heading. INFINITY for a place that was not reached. One
 * beyond max_cost may have too high a total. */
double sweep_total(const Sweep *sweep, Place place);

/* The state that has that total. */
State sweep_state(const Sweep *sweep, Place place);
double sweep_state_total(const Sweep *sweep, State state);

/* sweep_total for each cell of the tile in the workspace's page of this index, or for its rim. */
void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]);

/* Lists the places of such a tile with their totals, except those that were not reached or are well
 * beyond max_cost. Returns how many. */
size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]);

/* No total is higher. */
double sweep_highest(const Sweep *sweep);

/* Whether every total is an integer. It may be false although they are. */
static inline bool sweep_is_integral(const Sweep *sweep) {
    const Lanes *lanes = &sweep->layout.lanes;
    return lanes_are_integers(lanes) && lanes->unit == lanes->room;
}

/* The step by which a state was reached, without its turn. Its `to` is the parent state, or
 * NO_STATE if no step gives the state its total. It reads no tile, but can fail the job. */
Step sweep_parent(Job *job, const Sweep *sweep, State state);

/* Lists the path from the one seed to a place in the workspace, as metric_space_trace_back does. */
Attempt sweep_trace_path(Sweep *sweep, Place last);

#endif
