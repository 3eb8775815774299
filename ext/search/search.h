/* The general search: A* over numbered states, for grids under any rules, graphs and queries.
 *
 * Fill in the first part of a Search, begin it, add sources, and call search_next until it gives
 * a goal, or all that you wanted, or NO_NODE. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "search/workspace.h"

enum { ALGORITHM_AUTO, ALGORITHM_ASTAR, ALGORITHM_DIJKSTRA, ALGORITHM_RANDOM };

typedef enum {
    STATUS_FOUND,
    STATUS_PARTIAL,
    STATUS_NO_PATH,
    STATUS_LIMIT,
    STATUS_BLOCKED_START,
    STATUS_BLOCKED_GOAL
} Status;

/* What the user may choose of any search. */
typedef struct {
    int algorithm;
    double weight;
    double max_cost;      /* INFINITY for none */
    int64_t max_expanded; /* INT64_MAX for none */
} Method;

/* How a search for a path went. */
typedef struct {
    Status status;
    const char *algorithm;
    double total;
    int64_t steps;
    int64_t expanded, stale_pops, max_open, violations;
} Outcome;

typedef struct {
    void *world;
    bool (*steps)(void *world, State state, Steps *steps);
    /* A lower bound on the cost that remains, or NULL. It reports errors through the job. */
    double (*estimate)(void *world, State state);
    bool consistent; /* the estimate never drops by more than a step costs */
    bool (*before)(void *world, State a, State b); /* the last tie-break; NULL: by number */
} Space;

typedef struct Search Search;

/* Hears of each node as it is opened, with the estimate in use, and as it is closed. */
typedef struct {
    bool (*hear)(void *listener, const Search *search, const Node *node, double h);
    void *listener;
} Observer;

struct Search {
    Job *job;
    Space space;
    Method method;
    bool fewest_steps; /* among equally cheap paths; for ALGORITHM_AUTO */
    bool in_order;     /* with no estimate: close nodes in the exact order of their costs */
    bool exhaustive;   /* visit all within max_cost, even where the goal is too far */
    const Observer *observer;

    Pool *pool;
    Workspace *work;
    Outcome outcome; /* its status is STATUS_NO_PATH or STATUS_LIMIT, until search_trace_back */
    bool by_radix, reopens;
    uint32_t current;
    uint64_t random;
};

/* search_end is due even if this fails. */
bool search_begin(Search *search, Pool *pool);
void search_end(Search *search);

bool search_add_source(Search *search, State state);

/* Expands the node it gave last, and closes the next. NO_NODE at the end, at the limit and on an
 * error. A state is given again if a cheaper way reopens it. */
uint32_t search_next(Search *search);

/* The pointer lasts until the next search_next. */
static inline const Node *search_node(const Search *search, uint32_t node) {
    return &search->work->nodes.items[node];
}

/* NULL if the state has not been met. */
const Node *search_find(const Search *search, State state);

/* Lists the nodes from a source to `last` in work->path. */
bool search_trace_back(Search *search, uint32_t last);

/* Rounds away the last bits of a fraction, so that sums made in different orders are equal. */
double search_coarse(double cost);

#endif
