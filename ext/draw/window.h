/* The part of a map that a picture shows, one axis at a time. */
#ifndef DRAW_WINDOW_H
#define DRAW_WINDOW_H

#include "base/job.h"

/* `count` coordinates from `first`. If `period` is not 0, they may run on over the seam. */
typedef struct {
    int64_t first, period;
    int count;
} Extent;

typedef struct {
    Extent x, y;
} Window;

/* A place in a window, counted from its first cell. */
typedef struct {
    int x, y;
} Spot;

enum { OUTSIDE = -1 };

int64_t extent_at(Extent extent, int index);

/* Grows the extent by `margin` at both ends, or by as much as `most` leaves room for. */
void extent_pad(Extent *extent, int margin, int most);

/* Both coordinates are OUTSIDE if the cell is not shown. */
Spot window_spot(const Window *window, int64_t x, int64_t y);

/* Grows the window to hold the cell. False, with no change, if a side would pass `most`. */
bool window_include(Window *window, int64_t x, int64_t y, int most);

static inline bool spot_shown(Spot spot) {
    return spot.x != OUTSIDE;
}

static inline bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y;
}

#endif
