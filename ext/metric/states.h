/* The states of a mover, and the steps between them: the one description of what a search must know
 * besides a place.
 *
 * Under `turn_cost` a state has a facing, in its low bits, and a step pays for the turn before it.
 * Under `keys` the world has a layer for each set of keys that is held. The rest of a state is then
 * a place in a layer, whose tiles are numbered as they are met. Otherwise it is just the place. */
#ifndef METRIC_STATES_H
#define METRIC_STATES_H

#include "base/keys.h"
#include "metric/metric.h"

/* TILE_CELLS places in a row, on a graph too, in one layer. */
typedef struct {
    Metric *metric; /* the layer's */
    uint32_t tile;
    bool has_keys; /* that the layer lacks */
} LayerTile;

typedef struct {
    Job *job;
    Metric *metric;
    Direction direction; /* OUT, if there are keys */

    unsigned bits;    /* of a state, that hold the facing */
    unsigned facings; /* 1 without turn_cost */
    uint8_t facing_of[HEADINGS];
    double turns[HEADINGS][HEADINGS]; /* by facings */

    bool layered;
    struct {
        VEC(Metric *) metrics; /* held, by layer */
        VEC(LayerTile) tiles;
        Keys by_held, by_tile; /* the indexes in those two */
    } layers;
} States;

/* states_end is due even if this fails. */
bool states_begin(States *states, Job *job, Metric *metric, const Turning *turning,
                  Direction direction);
void states_end(States *states);

static inline unsigned states_facing(const States *states, State state) {
    return state & ((1U << states->bits) - 1);
}

static inline Place states_place(const States *states, State state) {
    Place place = state >> states->bits;
    if (!states->layered) return place;
    return states->layers.tiles.items[place / TILE_CELLS].tile * TILE_CELLS + place % TILE_CELLS;
}

/* The metric that a mover in this state is under. */
static inline Metric *states_metric(const States *states, State state) {
    if (!states->layered) return states->metric;
    return states->layers.tiles.items[(state >> states->bits) / TILE_CELLS].metric;
}

/* The price of turning to a heading, or to NO_HEADING. */
static inline double states_turn(const States *states, State state, int heading) {
    if (states->facings == 1 || heading == NO_HEADING) return 0;
    return states->turns[states_facing(states, state)][states->facing_of[heading]];
}

/* Whether a facing is that of a heading. Any is that of NO_HEADING. */
static inline bool states_faces(const States *states, unsigned facing, int heading) {
    return states->facings == 1 || heading == NO_HEADING || states->facing_of[heading] == facing;
}

/* The state, with facing 0, of a mover that starts at a place. It can fail the job. */
State states_of_start(States *states, Place place);

/* Where a mover from one of the layers' tiles is, once it has come to a place and taken its keys.
 * It can fail the job. */
Place states_arrive(States *states, uint32_t from, Place place);

/* Turns a step from a state's place, under its metric, into a step to a state. `line` is the
 * place's metric_line. It can fail the job, and the result then means nothing. */
ALWAYS_INLINE Step states_follow(States *states, State state, int line, Step step) {
    unsigned facing = states_facing(states, state);
    bool turns = states->facings > 1 && step.via < MAX_MOVES;
    int heading = turns ? states->metric->moves->list[step.via].heading[line] : NO_HEADING;
    if (heading != NO_HEADING) {
        unsigned next =
            states->facing_of[states->direction == IN ? heading ^ HEADINGS / 2 : heading];
        step.cost += states->turns[facing][next];
        facing = next;
    }
    if (states->layered)
        step.to = states_arrive(states, (state >> states->bits) / TILE_CELLS, step.to);
    step.to = step.to << states->bits | facing;
    return step;
}

#endif
