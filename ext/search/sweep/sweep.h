/* Tile sweeps: A* over tiles instead of cells. A visit relaxes a tile in whole rows, with vector
 * instructions, until nothing changes, as in the fast sweeping method (Zhao, 2005). Its edges are
 * then handed to its neighbours, each of which is queued by the least g + h that improves it. A
 * tile may be visited again, so the totals are exact. No parents are kept: a step is found by
 * comparing totals.
 *
 * A tile's rim is its outermost cells, and its halo is a copy of the totals just outside them. A
 * path runs between a seed, where the sweep begins, and a leaf. */
#ifndef SEARCH_SWEEP_SWEEP_H
#define SEARCH_SWEEP_SWEEP_H

#include "base/sort.h"
#include "search/sweep/kernels.h"
#include "search/target.h"

typedef struct Sweep {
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
    bool reads_steps;       /* parents or paths will be read */
    const Turning *turning; /* or NULL. As the mover meets it, whatever the direction */

    Outcome outcome;
    Place end;     /* of the cheapest arrival, or NO_PLACE */
    unsigned bits; /* a state is place << bits | plane */

    /* The rest is the sweep's own. Totals here are in lanes. */
    Layout layout;
    const SweepKernel *kernel;
    void *scratch;    /* the kernel's, in the workspace */
    Direction travel; /* OUT along steps, or IN against them */
    /* Where a step pays for the cell that it enters, a path's cost backwards differs from its cost
     * forwards only by its two end cells. A backward sweep may then travel OUT, whose prices are
     * quicker to use. Each total is too high by `toll` times its own cell's cost, which is refunded
     * when it is read. Otherwise this is 0. */
    double toll;
    bool plain; /* four moves pay for the cell that they enter, so no tile need be compiled */
    int seed_plane, leaf_plane; /* of the headings at the two ends, or ANY_PLANE */
    bool overflowed;            /* the lanes cannot hold some total or price */
    bool fractional;            /* some price is no integer, so only real lanes can hold it */
    bool counts_steps;          /* a step need not raise a total, so paths.c must break ties */
    /* Under a weight w, new cells are keyed by g + w·h. If this is set, cells that are reached
     * again are keyed by w·(g + h), which puts off their repair. */
    bool defers;
    double best;      /* the total of the cheapest arrival so far */
    double cutoff;    /* a g + h of this or more cannot improve on `best` */
    double limit;     /* a g + h above this is beyond max_cost */
    double slopes[2]; /* the most that the heuristic changes in one step along x, and along y */
    double highest, highest_lane, max_price; /* so far; a lane leaves out its tile's base */

    /* In a bidirectional search, the sweep from the other end. `end` is then where they join. */
    struct Sweep *mirror;
    Point origin;      /* of the one seed */
    double span, rate; /* the distance between the two origins, and its least cost for each unit */
} Sweep;

/* Whether the metric is of a grid, with no move to another floor. */
static inline bool sweep_suits(const Metric *metric) {
    return !metric->world->is_graph && !metric->traits.leaves_floor;
}

/* Whether, besides, no knight's move can skip the rim of a tile. */
static inline bool sweep_keeps_rims(const Metric *metric) {
    return sweep_suits(metric) && metric->moves->reach == 1;
}

/* Whether, besides, each move has one heading, so that turns may be priced. */
static inline bool sweep_suits_turning(const Metric *metric) {
    return sweep_keeps_rims(metric) && metric->traits.tiling <= TILING_AXIAL;
}

/* It declines only where totals or states are too large for it. */
Attempt sweep_search(Sweep *sweep);

/* Searches for a path to a target, and lists it as sweep_trace_path does. */
Attempt sweep_find(const Target *target, Workspace *work, const Method *method,
                   const Turning *turning, Outcome *outcome);

/* Lowers the totals of a tile's cells, which may be INFINITY, by the steps that stay inside it. It
 * needs no Sweep. False if the job failed. */
bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]);

/* With the turn to or from the leaf's heading. INFINITY for a place that was not reached within
 * max_cost. */
double sweep_total(const Sweep *sweep, Place place);

/* The state that has that total. */
State sweep_state(const Sweep *sweep, Place place);

/* sweep_total for each cell of the tile in the workspace's page of this index, or for its rim. */
void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]);

/* Lists the places of such a tile that have a total, with that as the key. Returns how many. */
size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]);

/* The step by which a state was reached, without its turn. Its `to` is the parent state, or
 * NO_STATE if no step gives the state its total. It reads no tile, but can fail the job. */
Step sweep_parent(Job *job, const Sweep *sweep, State state);

/* Appends the steps between a place and its seed, as the mover takes them, beginning with the one
 * at the place. Gives the place where the parents end, or NO_PLACE if the job failed. */
Place sweep_list_leg(const Sweep *sweep, Place place, Steps *leg);

/* Lists the path from the one seed to a place in the workspace, as metric_space_trace_back does. */
Attempt sweep_trace_path(Sweep *sweep, Place last);

#endif
