/* Moves every unit of a fleet by one tick. */
#ifndef PLAN_FLEET_PIBT_H
#define PLAN_FLEET_PIBT_H

#include "plan/fleet/units.h"

typedef struct {
    double rank; /* the least is tried first */
    uint32_t tie;
    const Arc *arc;
} Choice;

/* A unit that is choosing, or that waits to hear whether another can get out of its way. */
typedef struct {
    uint32_t unit, pulled;
    uint32_t first, next, end; /* in `choices` */
} Chooser;

/* Units are counted from 1 here, and 0 is nobody. */
typedef struct {
    uint32_t now, next;
} Holders;

typedef struct {
    Fleet *fleet;
    bool erratic; /* units take a random step now and then */
    const Vertex *from;
    Vertex *to; /* 0 until it is decided */
    struct {
        Holders *items;
        size_t count;
    } holders;
    VEC(Vertex) claimed;
    VEC(Choice) choices;
    VEC(Chooser) choosers;
} Pibt;

/* A tick is pibt_begin, any calls of pibt_force and then pibt_complete, and always pibt_end. Those
 * in between are false if the units cannot move so, or the job failed. */
bool pibt_begin(Pibt *pibt, const Vertex *from, Vertex *to);
bool pibt_force(Pibt *pibt, uint32_t unit, const Arc *arc);
bool pibt_complete(Pibt *pibt, const uint32_t *order);
void pibt_end(Pibt *pibt);
void pibt_free(Pibt *pibt);

#endif
