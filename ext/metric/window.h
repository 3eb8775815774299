/* A tile and the cells round it, as the mover meets them: seams joined, `avoid` applied, and each
 * cell as dear as the dearest under a large mover. Cells are counted from the tile's corner. */
#ifndef METRIC_WINDOW_H
#define METRIC_WINDOW_H

#include "metric/metric.h"

enum { MOST_REACH = 2, WINDOW_ROWS = TILE_SIDE + 2 * MOST_REACH, WINDOW_LAYERS = 3 };

/* Row y of layer z is at [z + 1][y + MOST_REACH], and cell x is its bit x + MOST_REACH. */
typedef uint32_t WindowBits[WINDOW_LAYERS][WINDOW_ROWS];

/* An extra cost at a cell, or a crossing from it. */
typedef struct {
    int x, y, z;
    int move; /* NO_MOVE for an extra cost */
    double cost;
} Mark;

typedef struct {
    /* Set by the caller. */
    bool wants_ground;
    bool guesses; /* take the cells of other tiles to be open, and do not read them */

    WindowBits open;
    WindowBits *closed; /* by crossings, for each move from a cell; or NULL */
    VEC(Mark) marks;    /* crossings that have a price, and extra costs */
    double *ground;     /* at the tile's corner; NULL unless it is wanted */
    double *heights;    /* likewise, if the rules read them */
    int stride, layer;
    double *block;
} Window;

/* Start with zeros. window_free is due even if this fails. */
bool window_read(Job *job, Window *window, const Metric *metric, const Tile *tile);
void window_free(Window *window);

/* For each cell of the tile's row y, the bit of the cell that lies `by` from it. */
static inline uint32_t window_row(WindowBits bits, Offset by, int y) {
    return bits[by.z + 1][y + by.y + MOST_REACH] >> (by.x + MOST_REACH);
}

static inline int window_at(const Window *window, int x, int y, int z) {
    return z * window->layer + y * window->stride + x;
}

/* The cells that a window on a box is read from. */
Box window_box(const Metric *metric, Box box);

#endif
