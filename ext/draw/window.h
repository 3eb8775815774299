/* The part of a map that a picture shows: one rectangle, on each of some floors. */
#ifndef DRAW_WINDOW_H
#define DRAW_WINDOW_H

#include "world/point.h"

/* `count` coordinates from `first`. If `period` is not 0, they may run on over the seam. */
typedef struct {
    int64_t first, period;
    int count;
} Extent;

enum { MOST_FLOORS_DRAWN = 64 };

typedef struct {
    Extent x, y;
    int block; /* a spot stands for a square of so many cells a side */
    int floor_count;
    int64_t floors[MOST_FLOORS_DRAWN]; /* in rising order */
} Window;

/* A place in a window, counted from its first. */
typedef struct {
    int x, y, floor;
} Spot;

enum { OUTSIDE = -1 };

#define NO_SPOT ((Spot){OUTSIDE, OUTSIDE, OUTSIDE})

int64_t extent_at(Extent extent, int index);

/* Grows the extent by `margin` at both ends, or by as much as `most` leaves room for. */
void extent_pad(Extent *extent, int margin, int most);

/* Grows the rectangle to hold the cell. False, with no change, if a side would pass `most`. */
bool window_include(Window *window, Point point, int most);

/* False if there is no room for another. */
bool window_add_floor(Window *window, int64_t z);

/* NO_SPOT if the cell is not shown. */
Spot window_spot(const Window *window, Point point);

/* The cell in the middle of a spot. */
Point window_point(const Window *window, Spot spot);

/* In spots. */
static inline int window_width(const Window *window) {
    return (window->x.count + window->block - 1) / window->block;
}

static inline int window_height(const Window *window) {
    return (window->y.count + window->block - 1) / window->block;
}

/* Floors are laid out in a square, of so many a side. */
static inline int window_floors_across(const Window *window) {
    int across = 1;
    while (across * across < window->floor_count)
        across++;
    return across;
}

static inline Spot window_next(const Window *window, Spot spot) {
    if (spot.x + 1 < window_width(window)) return (Spot){spot.x + 1, spot.y, spot.floor};
    if (spot.y + 1 < window_height(window)) return (Spot){0, spot.y + 1, spot.floor};
    return (Spot){0, 0, spot.floor + 1};
}

#define WINDOW_EACH(spot, window)                                                                  \
    for (Spot spot = {0, 0, 0}; (spot).floor < (window)->floor_count;                              \
         (spot) = window_next(window, spot))

static inline bool spot_shown(Spot spot) {
    return spot.x != OUTSIDE;
}

static inline bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y && a.floor == b.floor;
}

#endif
