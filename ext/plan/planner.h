/* The setting of every question: its options, its metric and its indexes, and where its ends stand.
 * A question reads the world only through a metric, so one serves planes, floors and graphs. */
#ifndef PLAN_PLANNER_H
#define PLAN_PLANNER_H

#include "index/indexed_world.h"
#include "search/tree.h"

enum { ROWS_STEPS, ROWS_CORNERS, ROWS_CELLS };

/* How to move and how to search: the options of a call, with their tables read. */
typedef struct {
    Rules rules;
    Turning turning;
    Method method;
    Sites *avoid, *extra_cost; /* each may be NULL */
    Locks *locks;              /* or NULL */
    bool goal_cost;            /* a goal's Site.cost is paid on arriving; if not, it is not read */
    bool strict;               /* one blocked goal among several is a failure */
    bool partial;
    bool reverse;                /* a range leads to its start, and a field away from its goals */
    bool placed;                 /* a graph's positions guide the search */
    bool landmarks_unasked;      /* use landmarks if they are there, but never build them */
    struct Junctions *junctions; /* of a graph under turns, or NULL */
    bool part_edges;             /* a range also lists where on each edge its budget runs out */
    int rows;                    /* which places of a path are listed */
    int64_t within, snap, landmarks;
} Query;

#define DEFAULT_QUERY                                                                              \
    ((Query){                                                                                      \
        .rules = DEFAULT_RULES, .turning = NO_TURNING, .method = DEFAULT_METHOD, .strict = true})

typedef struct {
    Job *job;
    Pool *pool;
    IndexedWorld *indexed; /* the caller holds it; landmarks are built only if it is fully loaded */
    const Query *query;
    int helpers; /* the threads that a batch may start */

    Profile *profile;
    Metric *metric;       /* under the query's rules and overlay; "avoid" spares no start yet */
    Landmarks *landmarks; /* at least as many as the query has, or NULL */
} Planner;

/* Fill in the first part. planner_end is due even if this fails. */
bool planner_begin(Planner *planner);
void planner_end(Planner *planner);

/* Where the mover stands for a point, after "snap", or NO_PLACE. It is never a place whose slot in
 * `taken`, which may be NULL, is set. It can fail the job. */
Place planner_stand_clear(const Planner *planner, Metric *metric, Point point, const Slots *taken);

static inline Place planner_stand(const Planner *planner, Metric *metric, Point point) {
    return planner_stand_clear(planner, metric, point, NULL);
}

/* Sets where the mover stands for a start, which "avoid" spares. Gives the metric to go on with,
 * held, or NULL if the job failed. */
Metric *planner_start(const Planner *planner, Point start, Place *place);

/* Makes a Target of the goals that are open, after "snap", and with `anywhere` of the blocked ones
 * too. The result is STATUS_FOUND if there is something to search for, STATUS_NO_PATH if there are
 * no goals or the job failed, or STATUS_BLOCKED_GOAL with *blocked. target_end is always due. */
Status planner_target(const Planner *planner, Metric *metric, const Site *sites, size_t count,
                      bool anywhere, Target *target, Point *blocked);

/* The cost from each of some starts to each of some goals. */
typedef struct {
    const Site *starts, *goals;
    size_t start_count, goal_count;
    double *totals; /* the caller's, with a row for each start; INFINITY where there is no path */
    Point blocked;  /* where, if the status says so */
} Matrix;

/* STATUS_FOUND, STATUS_LIMIT, or under "strict" a blocked end. Errors go to the job. */
Status matrix_fill(const Planner *planner, Matrix *matrix);

/* The kernels below each decline where they do not suit. A function for a path sets the outcome,
 * and lists the path in the workspace; its target must have been aimed. */

/* Under `keys`, by a sweep for each set of keys. A path needs a consistent bound. A tree has one
 * seed and has not been grown, and is given its totals and its parents. */
Attempt key_layers_path(const Target *target, Workspace *work, double max_cost, Outcome *outcome);
void key_layers_range(Job *job, Tree *tree);

/* By a graph's hierarchy, for a caller that may use any exact method. Under `total_only` the path
 * may be just its last step. Without an index, a matrix that is large enough builds its own. */
Attempt path_by_hierarchy(const Planner *planner, Target *target, Workspace *work, double max_cost,
                          bool total_only, Outcome *outcome);
Attempt matrix_by_hierarchy(const Planner *planner, Matrix *matrix);

/* The total of each place, OUT from some seeds or IN to them, from mem_alloc; without a hierarchy,
 * by delta-stepping. NULL if it declines, or the job failed. */
double *graph_tree_totals(const Planner *planner, Metric *metric, Direction direction,
                          const Step *seeds, size_t seed_count);

#endif
