/* A mover's States as a Space for the best-first search. A state is passed over where one with
 * another facing could turn to it for no more, or where one with more keys was there for no more.
 */
#ifndef SEARCH_BEST_FIRST_METRIC_SPACE_H
#define SEARCH_BEST_FIRST_METRIC_SPACE_H

#include "metric/states.h"
#include "search/best_first/best_first.h"
#include "search/target.h"

/* The expansion of a state in a layer. Those of one place form a list. */
typedef struct {
    uint64_t held;
    State state;
    State cheapest;   /* of this and the earlier ones */
    uint32_t earlier; /* an index plus 1, or 0 */
} LayerVisit;

/* It must not move. */
typedef struct {
    Search search;
    Metric *metric;
    const Target *target; /* or NULL */
    int last_facing;      /* the facing that it must turn to on arriving, or -1 */
    int leaf_heading;     /* metric_space_total includes the turn to this */
    uint64_t origin;      /* ranks are counted from the first source */
    bool free_heading;
    struct {
        VEC(LayerVisit) list;
        Slots latest; /* by place: an index plus 1 */
    } visits;
    States states;
} MetricSpace;

/* Begins space->search, whose job, work, method, `exhaustive` and events the caller has set. It
 * goes backwards if the direction is IN. metric_space_end is due even if this fails. */
bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction, int leaf_heading);
void metric_space_end(MetricSpace *space);

/* Adds a place as a source, with a heading or with NO_HEADING. */
bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g);

/* Counts through floors, rows and columns. It wraps round, and only differences are used. */
static inline uint64_t point_serial(Point point) {
    return ((uint64_t)point.z << 40) + ((uint64_t)point.y << 20) + (uint64_t)point.x;
}

/* By floor, row, column and facing, for cells within a million columns and rows of each other. */
static inline double metric_space_rank_of(const MetricSpace *space, Place place, unsigned facing) {
    Point point = grid_point(&space->metric->world->grid, place);
    return (double)(int64_t)((point_serial(point) - space->origin) * HEADINGS + facing);
}

/* For metric_space_begin, of a search whose states are places: sets the
 * Space's `expand`, if there is a quicker one. */
void metric_space_choose_expansion(MetricSpace *space);

/* Whether a state has the facing that the search must end with. */
static inline bool metric_space_may_end(const MetricSpace *space, State state) {
    return space->last_facing < 0 ||
           (int)states_facing(&space->states, state) == space->last_facing;
}

/* The least total at a place, after the turn to the leaf's heading, and the state that gives
 * it. INFINITY if the place has not been met. */
double metric_space_total(const MetricSpace *space, Place place, State *state);

/* Lists the path to a state in the workspace, by places. */
bool metric_space_trace_back(MetricSpace *space, State last);

#endif
