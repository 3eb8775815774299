/* The memory that searches work in. It is pooled, so that a search neither allocates nor clears
 * anything the size of the map, and so that one search may run inside another. */
#ifndef SEARCH_WORKSPACE_H
#define SEARCH_WORKSPACE_H

#include "base/slots.h"
#include "search/heap.h"
#include "search/radix.h"
#include "search/ring.h"

#define NO_NODE UINT32_MAX

/* A state that the general search has met, and the best step into it so far. */
typedef struct {
    double g;
    double cost;
    State state;
    uint32_t parent; /* NO_NODE for a source */
    uint32_t steps;  /* from the source, not counting turns */
    int8_t heading;
    bool turn;
    bool closed;
} Node;

/* A cell where the jump kernel will go on. */
typedef struct {
    uint64_t g;
    uint32_t x, y;
    uint32_t parent;
    int32_t heading;
} Jump;

typedef struct Workspace Workspace;
struct Workspace {
    Workspace *next_idle;
    Radix radix;

    /* The general search. A slot counts only if the node that it names has that state. */
    VEC(Node) nodes;
    Slots node_of_state;
    Heap heap;
    Steps steps;
    VEC(uint32_t) path;

    /* The kernels. A cell's mark is `floor` plus its g. Each search raises the floor above all its
     * marks, so an old mark less the floor wraps round to a huge g. */
    uint64_t *marks;
    size_t mark_count;
    uint64_t floor;
    Ring ring;
    VEC(Jump) jumps;
    VEC(uint8_t) headings; /* a path's steps, last first */
};

typedef struct {
    Workspace *idle;
} Pool;

Workspace *pool_take(Job *job, Pool *pool);
/* Takes NULL. */
void pool_give(Pool *pool, Workspace *workspace);
/* Frees one idle workspace, if there is one. */
bool pool_shrink(Pool *pool);

/* Readies marks for so many cells. A search may then use marks up to floor + MARK_RANGE. */
#define MARK_RANGE ((uint64_t)1 << 62)
bool workspace_ready_marks(Job *job, Workspace *workspace, size_t cell_count);

/* Gives the mark this g if it is lower. Whether it is cannot be guessed, so there is no branch. */
static inline bool mark_lower(uint64_t *mark, uint64_t floor, uint64_t g) {
    uint64_t old = *mark - floor;
    *mark = floor + (g < old ? g : old);
    return g < old;
}

#endif
