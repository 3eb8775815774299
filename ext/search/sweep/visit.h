/* The visit to one tile, and all that passes from tile to tile. */
#ifndef SEARCH_SWEEP_VISIT_H
#define SEARCH_SWEEP_VISIT_H

#include "search/sweep/totals.h"

/* Forgets all tiles. The sweep's layout must be complete. */
void sweep_clear(Sweep *sweep);

/* A price in lanes. One that they cannot hold sets `overflowed`. */
double sweep_lanes_of(Sweep *sweep, double price);

/* Gives a place a total in one plane, if that is lower and can matter, and queues its tile. */
void sweep_offer(Sweep *sweep, Place place, unsigned plane, double total);

/* Starts to fetch a tile's costs from memory, if they are more than the bytes that it holds itself.
 */
void sweep_prefetch(const Sweep *sweep, uint32_t tile);

/* Relaxes a tile that has left the queue, and queues the tiles that it improves. */
void sweep_visit(Sweep *sweep, SweptTile *swept);

#endif
