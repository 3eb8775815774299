/* A mover's goals: how far away they are, at a price that does not grow with their number. */
#ifndef SEARCH_GOALS_H
#define SEARCH_GOALS_H

#include "search/landmarks.h"

typedef struct {
    Mover mover; /* first, so that a Goals is the world of a moving_search */
    VEC(Point) points;
    Keys cells; /* of the goals where the mover can stand */
    Box box;
    Box *tree; /* see goals_index */
    double within;
    double through_link; /* the least cost from the entrance of any link to a goal */
    const Landmarks *landmarks;
    Aim aim;
} Goals;

/* Start with zeros and mover_init. `cell` may be NO_CELL. */
bool goals_add(Goals *goals, Point point, Cell cell);
void goals_free(Goals *goals);

static inline uint32_t goals_number(const Goals *goals, Cell cell) {
    return keys_find(&goals->cells, (Key){&cell, sizeof cell, 0});
}

/* Readies goals_estimate. `landmarks` may be NULL. */
void goals_aim(Goals *goals, int64_t within, const Landmarks *landmarks);
double goals_estimate(void *goals, State state);

/* Readies goals_steps_from: the fewest steps on an empty map to any goal, if that is at most
 * `bound`, and otherwise some larger number. */
bool goals_index(Goals *goals);
double goals_steps_from(const Goals *goals, Point point, double bound);

#endif
