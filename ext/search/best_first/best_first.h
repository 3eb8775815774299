/* Best-first search over numbered states: A* (Hart, Nilsson and Raphael, 1968), and Dijkstra's
 * where there is no estimate. It serves any world, facings, queries, traces and the named
 * algorithms, and is the reference for the other kernels.
 *
 * Fill in the first part of a Search, begin it, add sources, and call search_next until it gives a
 * goal, or all that you wanted, or NO_STATE. Errors go to the job. */
#ifndef SEARCH_BEST_FIRST_BEST_FIRST_H
#define SEARCH_BEST_FIRST_BEST_FIRST_H

#include "search/search.h"

/* A state that has been met, and the best step into it so far. */
typedef struct {
    double g, cost;
    State state, parent; /* NO_STATE for a source */
    uint32_t via;
    unsigned steps : 29; /* from the source, not counting turns */
    unsigned closed : 1, was_closed : 1;
    unsigned deferred : 1; /* its reopening is put off, so its undeferred entries are stale */
} Node;

typedef struct Search Search;

/* The states to be searched. Only its own functions look inside `context`. */
typedef struct {
    void *context;
    bool (*steps)(void *context, State state, Steps *steps); /* false: take none */
    double (*estimate)(void *context, State state); /* a lower bound on the rest, or NULL */
    double (*rank)(void *context, State state);     /* the last tie-break; NULL: by number */
    /* A quicker search_expand, which may pass over steps that give no lower total; or NULL. */
    void (*expand)(Search *search, const Node *from);
    /* Is told of each node that is opened or expanded, with its weighted estimate; or NULL. */
    void (*record)(void *context, const Node *node, double h, bool expands);
    bool consistent; /* the estimate never drops by more than a step costs */
    double typical;  /* roughly what a step costs, or 0 if that is not known */
} Space;

struct Search {
    Job *job;
    Workspace *work; /* from pool_take; it holds the nodes until it is used again */
    Space space;
    Method method;
    bool fewest_steps; /* among equally cheap paths; for ALGORITHM_AUTO */
    bool exhaustive;   /* visit all within max_cost, even where the goal is too far */

    Outcome outcome; /* its status is STATUS_NO_PATH or STATUS_LIMIT, until search_trace_back */
    Node *current;   /* or NULL */
    uint32_t node_count;
    double key; /* that of `current`; with a weight of 1, no goal can be reached for less */
    bool reopens, counts_violations;
    bool newest_first; /* of equal keys it takes the newest, which is quicker than any tie-break */
    bool tolerant;     /* it compares totals by search_coarse */
    int64_t reopened;
    uint64_t random;
};

void search_begin(Search *search);
bool search_add_source(Search *search, State state, double g);

/* Expands the state it gave last, and closes the next. NO_STATE at the end, at the limit and on an
 * error. A state is given again if a cheaper way reopens it. */
State search_next(Search *search);

/* Lists the steps from a source to `last` in work->path. The first is to the source, at cost 0. */
bool search_trace_back(Search *search, State last);

/* Nodes are numbered as they are met, so that the frontier's lie close together in memory. A
 * state's slot holds its node's number, and slots come in pages of NODE_PAGE, made on demand. Node
 * 0 stands for every state that has not been met, and its g is NAN. */
enum { NODE_PAGE = TILE_CELLS }; /* so that where states are places, a page is a tile */

static inline Node *search_numbered(const Workspace *work, uint32_t number) {
    return (Node *)work->nodes.list.items[number / NODE_PAGE].block + number % NODE_PAGE;
}

static inline const Node *search_node(const Workspace *work, State state) {
    const uint32_t *page = pages_find(&work->pages, state / NODE_PAGE);
    return search_numbered(work, page ? page[state % NODE_PAGE] : 0);
}

/* Where the number of a state's node is kept. NULL if the job failed. */
ALWAYS_INLINE uint32_t *search_slot(Search *search, State state) {
    uint32_t *page = pages_at(search->job, &search->work->pages, state / NODE_PAGE);
    return page ? page + state % NODE_PAGE : NULL;
}

/* Expands a node by the Space's `steps`. */
void search_expand(Search *search, const Node *from);

/* For a Space's `expand`: takes a step into a state, if that is the first way there or a better
 * one. It is given the state's slot, estimate and rank. */
void search_relax(Search *search, uint32_t *slot, const Node *from, Step step, double h,
                  double rank);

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
