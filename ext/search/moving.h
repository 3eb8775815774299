/* The general search over a mover's states. */
#ifndef SEARCH_MOVING_H
#define SEARCH_MOVING_H

#include "grid/mover.h"
#include "search/search.h"

/* Neither a limit nor a weight. */
#define PLAIN_METHOD ((Method){ALGORITHM_AUTO, 1, INFINITY, INT64_MAX})

/* A search with no estimate, ready to begin. Its world is the mover, or whatever begins with it. */
Search moving_search(Mover *mover, const Method *method);

/* Adds each state of the cell that has the facing. */
bool moving_add_source(Search *search, Cell cell, int facing);

#endif
