/* What a best-first search knows: its space, and the states that it has met. */
#ifndef SEARCH_BEST_FIRST_NODES_H
#define SEARCH_BEST_FIRST_NODES_H

#include "search/method.h"
#include "search/workspace.h"

#include <string.h>

/* A state that has been met, and the best step into it so far. */
typedef struct {
    double g, cost;
    State state, parent; /* NO_STATE for a source */
    uint32_t via;
    unsigned steps : 29; /* from the source, not counting turns */
    unsigned closed : 1, was_closed : 1;
    unsigned waits : 1; /* its reopening is put off, so its older entries in the queue are stale */
} Node;

typedef struct Search Search;
typedef double Measure(void *context, State state);

/* Only its own functions look inside `context`. */
typedef struct {
    void *context;
    bool (*steps)(void *context, State state, Steps *steps);
    /* A lower bound on the cost that remains, or NULL. It reports errors through the job. */
    Measure *estimate;
    Measure *rank; /* the last tie-break; NULL: by number */
    /* A quicker search_expand, which may pass over steps that give no lower total; or NULL. */
    bool (*expand)(Search *search, const Node *from);
    bool consistent; /* the estimate never drops by more than a step costs */
    bool prunes;     /* where the estimate is infinite, there is no way on */
    double typical;  /* roughly what a step costs, or 0 if that is not known */
} Space;

/* A state is opened, with the estimate in use, or expanded. */
typedef struct {
    State state, parent;
    double g, h;
    bool expands;
} Event;

typedef VEC(Event) Events;

struct Search {
    Job *job;
    Workspace *work; /* from pool_take; it holds the nodes until it is used again */
    Space space;
    Method method;
    bool fewest_steps; /* among equally cheap paths; for ALGORITHM_AUTO */
    bool exhaustive;   /* visit all within max_cost, even where the goal is too far */
    Events *events;    /* to be appended to, or NULL */

    Outcome outcome; /* its status is STATUS_NO_PATH or STATUS_LIMIT, until search_trace_back */
    Node *current;   /* or NULL */
    uint32_t node_count;
    double key; /* that of `current`; with a weight of 1, no goal can be reached for less */
    bool reopens, newest_first;
    bool tolerant; /* it compares totals by search_coarse */
    int64_t reopened;
    uint64_t random;
};

/* Nodes are numbered as they are met, so that the frontier's lie close together in memory. The
 * workspace has a page of their numbers for each run of so many states of which one has been met.
 * Node 0 stands for every other state, and its g is NAN. */
enum { NODE_PAGE = 256 };

static inline Node *search_numbered(const Workspace *work, uint32_t number) {
    return (Node *)work->nodes.list.items[number / NODE_PAGE].block + number % NODE_PAGE;
}

static inline const Node *search_node(const Workspace *work, State state) {
    const uint32_t *page = pages_find(&work->pages, state / NODE_PAGE);
    return search_numbered(work, page ? page[state % NODE_PAGE] : 0);
}

static inline double search_g(const Workspace *work, State state) {
    return search_node(work, state)->g;
}

/* Rounds away the last bits of a fraction, so that sums made in different orders are equal. */
static inline double search_coarse(double cost) {
    enum { COARSE_BITS = 12 };
    /* From here up, the bits to be dropped would tell integers apart. */
    if (cost >= 0x1p40) return cost;
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    bits = (bits + (1U << (COARSE_BITS - 1))) >> COARSE_BITS << COARSE_BITS;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

#endif
