/* Moves every unit of a fleet by one tick. */
#ifndef PLAN_FLEET_PIBT_H
#define PLAN_FLEET_PIBT_H

#include "plan/fleet/units.h"

/* Set the first part, and leave the rest zeros. */
typedef struct {
    Fleet *fleet;
    bool erratic;            /* units take a random step now and then */
    Vertex *from, *to;       /* by unit */
    VEC(const Arc *) forced; /* the moves of the first units in the order */

    VEC(Vertex) claimed;
    VEC(struct Choice) choices;
    VEC(struct Chooser) choosers;
} Pibt;

/* Fills `to`, with the units choosing in this order. False if the forced moves leave no way, or the
 * job failed. */
bool pibt_step(Pibt *pibt, const uint32_t *order);
void pibt_free(Pibt *pibt);

#endif
