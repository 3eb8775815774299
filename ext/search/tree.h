/* A tree of shortest paths from some seeds, or towards them: the one search behind ranges, fields,
 * matrices and landmarks. It is grown by the sweeps where they suit and otherwise by the best-first
 * search, or is handed its totals, and its readers need not know which. A leaf is any place, as the
 * other end of its path from a seed. */
#ifndef SEARCH_TREE_H
#define SEARCH_TREE_H

#include "search/best_first/metric_space.h"
#include "search/sweep/sweep.h"

/* What the reader will ask of a tree. The less it asks, the quicker the tree may be. */
typedef enum {
    TREE_ROUNDED_TOTALS, /* right to within TOLERANCE */
    TREE_TOTALS,
    TREE_PARENTS /* and totals */
} TreeUse;

/* Fill in the first part, and leave the rest zeros. It must not move. */
typedef struct {
    Pool *pool;
    Metric *metric;      /* the caller holds it */
    Direction direction; /* OUT from the seeds, or IN to them */
    TreeUse use;
    Method method;   /* its max_cost is the budget, and its weight is 1 */
    Turning turning; /* as the mover meets it, whatever the direction */

    /* These are read only by tree_grow. */
    const Step *seeds; /* places, with the totals that they start from */
    size_t seed_count;
    const Target *guide; /* or NULL. It goes no further where total plus bound is over budget */
    const Place *wanted; /* or NULL. It stops once these are settled; NO_PLACE is passed over */
    size_t wanted_count;

    /* If the caller has them: every total by place, and on a grid every parent. It frees them. */
    double *totals;
    Step *parents;

    Outcome outcome; /* STATUS_FOUND, or STATUS_LIMIT */

    /* The rest is the tree's own. */
    Workspace *work;  /* a reader may use its `path` as scratch */
    Steps kept_seeds; /* to work out a graph's parents from its `totals` */
    bool swept;
    Sweep sweep;
    MetricSpace space;
    Pages *tiles; /* in the workspace: a page for each tile that a kernel has reached */
} Tree;

/* False if the job failed. tree_free is always due, once, and takes a tree that was never grown. */
bool tree_grow(Job *job, Tree *tree);
void tree_free(Tree *tree);
size_t tree_size(const Tree *tree);

/* INFINITY for a place that was not reached within the budget, NO_PLACE too. */
double tree_total(const Tree *tree, Place place);

/* Totals are read in bulk by pages, which are numbered from 0 in no useful order. */
size_t tree_page_count(const Tree *tree);

/* The number of a page's tile. A tile is TILE_CELLS places in a row, on a graph too. */
uint32_t tree_page_tile(const Tree *tree, size_t page);

/* The totals of that tile by cell; or with `rim`, only those of its rim, by rim_cell. */
void tree_page_totals(const Tree *tree, size_t page, bool rim, double totals[TILE_CELLS]);

/* Lists some places that have a total, with that as the key, and gives how many. Over all pages
 * each such place comes once. Where few were reached, this is quicker than reading whole tiles. */
size_t tree_page_places(const Tree *tree, size_t page, Keyed reached[TILE_CELLS]);

/* All places that have a total, from mem_alloc; if `sorted`, the cheapest first. */
Place *tree_places(Job *job, const Tree *tree, bool sorted, size_t *count);

/* Parents link states, since a place may be passed with several headings. This gives the state that
 * has the total of a place that was reached. */
State tree_state(const Tree *tree, Place place);
Place tree_place(const Tree *tree, State state);

/* The step between a state and its parent `to`, which is NO_STATE at a seed. A seed that some path
 * reaches for exactly its own total may have a parent. It can fail the job. */
Step tree_parent(Job *job, Tree *tree, State state);

#endif
