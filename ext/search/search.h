/* What all searches share: the user's choices, the counters, the memory that they work in, the
 * choice of a kernel, and helper threads. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "metric/metric.h"
#include "search/queue.h"

enum { ALGORITHM_AUTO, ALGORITHM_ASTAR, ALGORITHM_DIJKSTRA, ALGORITHM_RANDOM };

typedef struct {
    int algorithm;
    double weight;
    double max_cost;      /* INFINITY for none */
    int64_t max_expanded; /* INT64_MAX for none */
} Method;

#define DEFAULT_METHOD ((Method){ALGORITHM_AUTO, 1, INFINITY, INT64_MAX})

typedef enum {
    STATUS_FOUND,
    STATUS_PARTIAL,
    STATUS_NO_PATH,
    STATUS_LIMIT,
    STATUS_BLOCKED_START,
    STATUS_BLOCKED_GOAL
} Status;

typedef struct {
    Status status;
    const char *algorithm;
    double total;
    int64_t steps;
    int64_t expanded, stale_pops, max_open;
    int64_t violations; /* steps across which the estimate fell by more than their cost */
    int64_t landmarks;  /* how many guided it */
    int64_t work;       /* its time, in units of what a sweep takes for a cell */
} Outcome;

enum { WORK_OF_A_NODE = 32 };

/* Adds the counters of one search to those of another. */
static inline void outcome_add(Outcome *sum, const Outcome *part) {
    sum->expanded += part->expanded;
    sum->stale_pops += part->stale_pops;
    sum->max_open = max_int64(sum->max_open, part->max_open);
    sum->work += part->work;
}

/* The total, or INFINITY if it is beyond the budget. */
static inline double total_within(double total, double budget) {
    return fits_budget(total, budget) ? total : INFINITY;
}

static inline bool search_is_finite(Job *job, double total) {
    return total < INFINITY || job_fail(job, "a total cost is too large to be finite; scale the "
                                             "costs down, and mark walls with NULL");
}

/* Which kernel serves a search. The choice depends on the data and the options alone, never on what
 * has been compiled or kept. A kernel may still decline, and the next in the list then answers. */
typedef enum {
    KERNEL_JPS,
    KERNEL_SWEEP,
    KERNEL_KEY_LAYERS,
    KERNEL_DELTA_STEPPING,
    KERNEL_BEST_FIRST
} Kernel;

/* Whether any exact kernel will do: no algorithm is named, and no limit on expansions can bind. */
bool method_is_open(const Method *method, const Turning *turning, const World *world);

Kernel kernel_for_path(const Metric *metric, const Method *method, const Turning *turning);

/* KERNEL_SWEEP, KERNEL_KEY_LAYERS or KERNEL_BEST_FIRST. */
Kernel kernel_for_tree(const Metric *metric, const Method *method, const Turning *turning);

/* What delta stepping knows of a node. It is void if the stamp is from an earlier search. */
typedef struct {
    double g;
    State parent;
    uint32_t stamp;
} NodeVisit;

/* A step on some cheapest path. */
typedef struct {
    State from, to;
    uint32_t next; /* another from the same state: its index plus 1, or 0 */
} TightEdge;

/* The memory of one search. It is pooled, so that a search neither allocates nor clears anything
 * the size of the map, and so that several searches may be under way at once. */
typedef struct Workspace {
    struct Workspace *next_idle;
    Queue queue;
    Pages pages; /* what the search knows of each tile, or each run of states, that it has met */
    Pages nodes; /* the best-first search's nodes, or a sweep's counts of steps */
    Pages best;  /* for a Tree over states: by tile, the number of each place's best node */
    Steps steps; /* scratch for one state's successors */
    Steps path;
    VEC(TightEdge) edges;  /* scratch for a sweep's counts of steps */
    VEC(NodeVisit) visits; /* by node */
    uint32_t stamp;
} Workspace;

/* All zeros is empty. */
typedef struct {
    Workspace *idle;
    Workspace *left_by_helpers; /* for helper threads, which can resize only their own memory */
} Pool;

Workspace *pool_take(Job *job, Pool *pool);
/* Takes NULL. */
void pool_give(Pool *pool, Workspace *work);
/* Frees one idle workspace, if there is one. */
bool pool_shrink(Pool *pool);

size_t workspace_size(const Workspace *work);

/* Helper threads pay from so many cells on. Starting one takes as long as sweeping a tenth. */
enum { WORTH_HELPERS = 1 << 18 };

/* What one thread works with. A helper's metric is its own, and ends with it. */
typedef struct {
    Job *job;
    Pool *pool;
    Metric *metric;
} Worker;

/* False, or a failed job, ends the batch. */
typedef bool Task(const Worker *worker, size_t number, void *context);

/* Independent tasks, shared between the calling thread and some helpers.
 *
 * A task writes only its worker's things and its own part of the result, and neither resizes nor
 * frees what another thread allocated. What it allocates may outlive the batch. If it fails while
 * helpers run, it is run again later on the calling thread alone, so it must be fit to start over.
 * Thus helpers cause no error, not even by the memory that they take. */
typedef struct {
    Worker caller;
    int helpers; /* at most; and none while the world is read in parts */
    size_t count;
    Task *task;
    void *context;
} Batch;

/* Whether every task was done. */
bool batch_run(const Batch *batch);

#endif
