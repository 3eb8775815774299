#include "search/moving.h"

static bool moving_steps(void *mover, State state, Steps *steps) {
    return mover_steps(mover, state, steps);
}

/* By row, column and facing, as the numbers of a packed grid are. */
static bool moving_before(void *world, State a, State b) {
    const Mover *mover = world;
    int order = point_compare(grid_point(mover->grid, mover_cell(mover, a)),
                              grid_point(mover->grid, mover_cell(mover, b)));
    return order ? order < 0 : a < b;
}

Search moving_search(Mover *mover, const Method *method) {
    return (Search){.job = mover->job,
                    .space = {.world = mover,
                              .steps = moving_steps,
                              .consistent = true,
                              .before = mover->grid->stride ? NULL : moving_before},
                    .method = *method,
                    .fewest_steps = mover->grid->survey.lowest == 0};
}

bool moving_add_source(Search *search, Cell cell, int facing) {
    State states[HEADINGS];
    size_t count = mover_states(search->space.world, cell, facing, states);
    for (size_t i = 0; i < count; i++)
        search_add_source(search, states[i]);
    return job_ok(search->job);
}
