/* A mover's States as a Space for the best-first search. It skips a state that is dominated: one
 * with another facing could turn to it, or one with more keys was there, for no more. */
#ifndef SEARCH_BEST_FIRST_METRIC_SPACE_H
#define SEARCH_BEST_FIRST_METRIC_SPACE_H

#include "metric/states.h"
#include "search/best_first/best_first.h"
#include "search/target.h"

/* A place enters the queue, or is expanded. */
typedef struct {
    Point point, previous;
    double g, h;
    bool expands, has_previous;
} TraceEvent;

typedef VEC(TraceEvent) Trace;

/* It must not move. */
typedef struct {
    Search search;
    Metric *metric;
    const Target *target; /* or NULL */
    Trace *trace;         /* to be appended to, or NULL */
    int last_heading;     /* that it must turn to on arriving, or NO_HEADING */
    Point origin;         /* the first source, from which ranks are counted */
    bool free_heading;    /* the sources have every facing */
    VEC(struct LayerVisit) visits;
    Slots latest_visit; /* by place: an index plus 1 */
    States states;
} MetricSpace;

/* Begins space->search, whose job, work, method and `exhaustive` the caller has set, as well as
 * `trace`. It goes backwards if the direction is IN. metric_space_end is due even if this fails. */
bool metric_space_begin(MetricSpace *space, Metric *metric, const Target *target,
                        const Turning *turning, Direction direction);
void metric_space_end(MetricSpace *space);

/* Adds a place as a source, with a heading or with NO_HEADING. */
bool metric_space_add_source(MetricSpace *space, Place place, int heading, double g);

/* Whether a state has the facing that the search must end with. */
static inline bool metric_space_may_end(const MetricSpace *space, State state) {
    return states_faces(&space->states, states_facing(&space->states, state), space->last_heading);
}

/* Lists the path to a state in the workspace, by places. */
bool metric_space_trace_back(MetricSpace *space, State last);

#endif
