/* Tile sweeps: A* over tiles, and not over cells. To visit a tile is to relax it in whole rows,
 * with vector instructions, until nothing changes, as in the fast sweeping method (Zhao, 2005). Its
 * edges are then offered to its neighbours, each of which is queued by the least g + h that
 * improves it. A tile may be visited again, so the totals are exact. Paths are read back from them.
 */
#ifndef SEARCH_SWEEP_SWEEP_H
#define SEARCH_SWEEP_SWEEP_H

#include "base/sort.h"
#include "search/sweep/lanes.h"
#include "search/target.h"

typedef struct {
    Job *job;
    Workspace *work; /* it holds the totals until it is used again */
    Metric *metric;
    bool backward;
    const Step *seeds; /* the places to start from, with their totals */
    size_t seed_count;
    double max_cost, weight;

    /* It ends at the cheapest arrival; or once all that is `wanted` is settled, with the target
     * only as a guide; or, with neither, when all within max_cost is. */
    const Target *target;
    const Place *wanted;
    size_t wanted_count;
    bool reads_totals; /* sweep_total must be exact */
    bool reads_steps;  /* sweep_step will be asked */

    Outcome outcome;
    Place end; /* of the cheapest arrival, or NO_PLACE */

    /* The rest is the sweep's own. Totals here are in lanes. */
    Lanes lanes;
    const struct SweepKernel *kernel;
    int8_t like[FLAT_MOVES]; /* the first move that, unless masked, has the same prices */
    bool diagonals, overflowed;
    bool defers; /* only new ground gets a weight's haste; the rest waits as it would with none */
    double best, limit, highest, max_price;
    double slopes[2]; /* the most that the bound by distance changes from cell to cell, along x and
                         y */
} Sweep;

/* Whether the metric is of a grid, with no move to another floor. */
bool sweep_suits(const Metric *metric);

/* Whether, besides, no move leaps the rim of a tile. */
static inline bool sweep_keeps_rims(const Metric *metric) {
    return sweep_suits(metric) && metric->moves->reach == 1;
}

/* False if the best-first search must answer, or the job failed. */
bool sweep_run(Sweep *sweep);

/* Lowers the totals of a tile's cells, which may be INFINITY, by the steps that stay inside it. It
 * needs no Sweep. False if the job failed. */
bool sweep_inside(Job *job, Metric *metric, uint32_t tile, bool backward,
                  double totals[TILE_CELLS]);

/* INFINITY for a place that was not reached. One beyond max_cost may have too high a total. */
double sweep_total(const Sweep *sweep, Place place);

/* The same for each cell, or each of the rim, of the tile that is in the workspace's page of this
 * index. */
void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]);

/* Lists the places of such a tile, with their totals, but for
 * those that were not reached or are well beyond max_cost. Returns how many. */
size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]);

/* No total is higher. */
double sweep_highest(const Sweep *sweep);

/* The step by which a place was reached, from `to`, which is NO_PLACE if none leads there for less.
 * Of equals it is the move `preferred`, or else the first. It reads no tile, but can fail the job.
 */
Step sweep_step(Job *job, const Sweep *sweep, Place place, uint32_t preferred);

/* Lists the path from the one seed to a place in the workspace, as search_trace_back does. False if
 * the best-first search must answer, or the job failed. */
bool sweep_trace_back(Sweep *sweep, Place last);

/* Takes the widest vectors that the processor has, or that the environment variable ASTAR_VECTORS
 * allows. Call it on loading. */
void sweep_choose_vectors(void);
/* "baseline", "avx2" or "avx512". */
const char *sweep_vectors(void);

/* A WIDE_VECTORS function may run only if the choice is wider than the baseline. */
bool sweep_has_wide_vectors(void);
#if defined(__x86_64__) && !defined(_WIN32)
#define WIDE_VECTORS __attribute__((target("avx2,bmi,bmi2")))
#else
#define WIDE_VECTORS
#endif

#endif
