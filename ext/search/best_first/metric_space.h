/* A metric as a Space for the best-first search.
 *
 * A state is a place. If turns are priced it is a place and a facing, and a step pays for the turn
 * before it. A facing is passed over where another could turn to it for no more. */
#ifndef SEARCH_BEST_FIRST_METRIC_SPACE_H
#define SEARCH_BEST_FIRST_METRIC_SPACE_H

#include "search/best_first/best_first.h"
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
    unsigned facings; /* 1 without turn_cost */
    int8_t facing_of[HEADINGS];
    double turns[HEADINGS][HEADINGS]; /* by facings */
} MetricSpace;

/* Begins space->search, whose job, work, method, `exhaustive` and events the caller has set. It
 * goes backwards if the direction is IN. */
bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction);

/* Adds a place as a source, with a heading or with NO_HEADING. */
bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g);

static inline Place metric_space_place(const MetricSpace *space, State state) {
    return state >> space->bits;
}

/* Counts through floors, rows and columns. It wraps round, and only differences are used. */
static inline uint64_t point_serial(Point point) {
    return ((uint64_t)point.z << 40) + ((uint64_t)point.y << 20) + (uint64_t)point.x;
}

/* By floor, row, column and facing, for cells within a million columns and rows of each other. */
static inline double metric_space_rank(void *context, State state) {
    const MetricSpace *space = context;
    Point point = grid_point(&space->metric->world->grid, metric_space_place(space, state));
    uint64_t facing = state & ((1U << space->bits) - 1);
    return (double)(int64_t)((point_serial(point) - space->origin) * HEADINGS + facing);
}

/* For metric_space_begin, of a search that goes forwards and has no turn_cost: sets the Space's
 * `expand`, if there is a quicker one. */
void metric_space_choose_expansion(MetricSpace *space);

/* Whether a state has the facing that the search must end with. */
static inline bool metric_space_may_end(const MetricSpace *space, State state) {
    return space->last_facing < 0 || (int)(state & ((1U << space->bits) - 1)) == space->last_facing;
}

/* The least total at a place, after turning to a heading or to NO_HEADING, and the state that gives
 * it. INFINITY if the place has not been met. */
double metric_space_total(const MetricSpace *space, Place place, int heading, State *state);

/* Lists the path to a state in the workspace, by places. */
bool metric_space_trace_back(MetricSpace *space, State last);

#endif
