/* Something that moves on a grid under some rules: the steps out of, and into, each state.
 * Every rule of movement is applied here, and nowhere else but in the kernels for plain rules.
 *
 * A state is a cell. With a turn cost it is a cell and a facing, the mover steps only straight
 * ahead, and to turn to the next heading is a step of its own. */
#ifndef GRID_MOVER_H
#define GRID_MOVER_H

#include "base/step.h"
#include "grid/grid.h"
#include "grid/rules.h"

typedef struct {
    Job *job;
    Grid *grid;
    const Rules *rules;
    const Points *avoid; /* indexed, or NULL */
    const Point *spared; /* where `avoid` does not apply, or NULL */
    bool backward;       /* mover_steps gives the steps into a state */
    unsigned headings;
    bool by_offset; /* a neighbour's cell is one addition away, and its cost is the grid's */
    Cell offsets[HEADINGS];
    Keys footprints; /* of a large mover: the cells where `dearest` is known */
    VEC(double) dearest;
} Mover;

void mover_init(Mover *mover, Job *job, Grid *grid, const Rules *rules, const Points *avoid);
void mover_free(Mover *mover);

/* Lifts `avoid` from where the mover starts. The point must outlive its use. */
void mover_spare(Mover *mover, const Point *start);

/* The cell at the point if the mover can stand there, or NO_CELL. It can fail the job. */
Cell mover_stand(Mover *mover, Point point);

/* Appends the state's steps. Backward, a step's `to` is where it comes from. */
bool mover_steps(Mover *mover, State state, Steps *steps);

static inline unsigned mover_facing_bits(const Mover *mover) {
    return mover->rules->turns ? 3 : 0;
}

static inline Cell mover_cell(const Mover *mover, State state) {
    return state >> mover_facing_bits(mover);
}

/* Whether the state has the facing. Every state has NO_HEADING. */
static inline bool mover_faces(State state, int facing) {
    return facing == NO_HEADING || (int)(state % HEADINGS) == facing;
}

/* Lists a cell's states that have the facing, and returns how many. */
size_t mover_states(const Mover *mover, Cell cell, int facing, State states[HEADINGS]);

#endif
