/* The fast flood, for a packed grid under plain rules with no free cell. */
#ifndef SEARCH_SPREAD_H
#define SEARCH_SPREAD_H

#include "grid/mover.h"
#include "search/workspace.h"

typedef struct {
    double total;
    Cell cell;
    Cell link;   /* the neighbour on the way to the origin; NO_CELL at the origin */
    Cell origin; /* the start of a range, or a field's cheapest goal */
} Reach;

typedef VEC(Reach) Reaches;

bool spread_applies(const Mover *mover);

/* `reaches` holds the origins, which are open. Lists every cell that the mover can reach from them,
 * or, if it is backward, that can reach them, only roughly cheapest first. */
bool spread_from(const Mover *mover, Pool *pool, Reaches *reaches);

#endif
