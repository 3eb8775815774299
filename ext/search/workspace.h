/* The memory that searches work in. It is pooled, so that a search neither allocates nor clears
 * anything the size of the map, and so that one search may run inside another. */
#ifndef SEARCH_WORKSPACE_H
#define SEARCH_WORKSPACE_H

#include "base/pages.h"
#include "base/step.h"
#include "search/queue.h"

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

typedef struct Workspace Workspace;
struct Workspace {
    Workspace *next_idle;
    Queue queue;
    Pages pages; /* what the search knows of each tile, or each run of states, that it has met */
    Pages nodes; /* the best-first search's nodes, or a sweep's counts of steps */
    Steps steps; /* scratch for one state's successors */
    Steps path;
    VEC(TightEdge) edges;  /* scratch for a sweep's counts of steps */
    VEC(NodeVisit) visits; /* by node */
    uint32_t stamp;
};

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

#endif
