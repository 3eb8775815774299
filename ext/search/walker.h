/* A metric as a Space for the best-first search.
 *
 * A state is a place. If turns are priced it is a place and a facing, and a step pays for the turn
 * before it. A facing is passed over where another could turn to it for no more. */
#ifndef SEARCH_WALKER_H
#define SEARCH_WALKER_H

#include "search/best_first.h"
#include "search/target.h"

/* It must not move. */
typedef struct {
    Search search;
    Metric *metric;
    const Target *target; /* or NULL */
    Direction direction;
    int last_facing; /* the facing that it must turn to on arriving, or -1 */

    uint64_t origin; /* ranks are counted from the first source */
    bool free_heading;
    unsigned bits;    /* of a state, that hold the facing */
    unsigned facings; /* 1 if turns are free */
    int8_t facing_of[HEADINGS];
    double turns[HEADINGS][HEADINGS]; /* by facings */
} Walker;

/* Begins walker->search, whose job, work, method, `exhaustive` and events the caller has set. It
 * goes backwards if the direction is IN. */
bool walker_begin(Walker *walker, Metric *metric, const Target *target, const Turning *turning,
                  Direction direction);

/* Adds a place as a source, with a heading or with NO_HEADING. */
bool walker_add_source(Walker *walker, Place place, int heading, double g);

static inline Place walker_place(const Walker *walker, State state) {
    return state >> walker->bits;
}

/* Counts through floors, rows and columns. It wraps round, and only differences are used. */
static inline uint64_t point_serial(Point point) {
    return ((uint64_t)point.z << 40) + ((uint64_t)point.y << 20) + (uint64_t)point.x;
}

/* By floor, row, column and facing, for cells within a million columns and rows of each other. */
static inline double walker_rank(void *context, State state) {
    const Walker *walker = context;
    Point point = grid_point(&walker->metric->world->grid, walker_place(walker, state));
    uint64_t facing = state & ((1U << walker->bits) - 1);
    return (double)(int64_t)((point_serial(point) - walker->origin) * HEADINGS + facing);
}

/* For walker_begin, of a search that goes forwards and turns for free: sets the Space's `expand`,
 * if there is a quicker one. */
void walker_choose_expansion(Walker *walker);

/* Whether a state has the facing that the search must end with. */
static inline bool walker_may_end(const Walker *walker, State state) {
    return walker->last_facing < 0 ||
           (int)(state & ((1U << walker->bits) - 1)) == walker->last_facing;
}

/* The least total at a place, after turning to a heading or to NO_HEADING, and the state that gives
 * it. INFINITY if the place has not been met. */
double walker_total(const Walker *walker, Place place, int heading, State *state);

/* Lists the path to a state in the workspace, by places. */
bool walker_trace_back(Walker *walker, State last);

#endif
