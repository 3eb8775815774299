/* Bit maps of where a straight run across a packed grid must stop: at a wall, or just past the
 * corner of a wall beside it. A run is then a few instructions for every 56 cells. */
#ifndef SEARCH_STOPS_H
#define SEARCH_STOPS_H

#include "grid/grid.h"
#include "search/bits.h"
#include "search/exits.h"

/* The grid's rows, or its columns, border included. A cell's bit is line * pitch + position. */
typedef struct {
    uint8_t *open, *forward, *backward;
    size_t pitch;
} Lines;

typedef struct {
    Lines rows, columns;
    Exits exits;
    size_t open_cells, corners; /* exact through edits, since they choose the search */
} Stops;

/* One block, for mem_free. */
Stops *stops_build(Job *job, const Grid *grid);

/* After the cell has changed in the grid. */
void stops_update(Stops *stops, const Grid *grid, Cell cell);

/* How far it is from `bit` to the next stop in the direction `sign`. It may give up at a cell
 * that is no stop, once it has gone `reach`. */
static inline size_t lines_run(const Lines *lines, size_t bit, int sign, size_t reach) {
    for (size_t gone = 1;; gone += 56) {
        if (sign > 0) {
            size_t at = bit + gone;
            uint64_t ahead = bits_load(lines->forward + at / 8) >> at % 8;
            if (ahead) return gone + (size_t)__builtin_ctzll(ahead);
        } else {
            size_t at = bit - gone;
            uint64_t ahead = bits_load(lines->backward + at / 8 - 7) << (7 - at % 8);
            if (ahead) return gone + (size_t)__builtin_clzll(ahead);
        }
        if (gone > reach) return gone + 55;
    }
}

#endif
