/* The part of a map that a picture shows: one rectangle, on each of some floors. */
#ifndef DRAW_VIEWPORT_H
#define DRAW_VIEWPORT_H

#include "world/point.h"

/* `count` coordinates from `first`. If `period` is not 0, they may run on over the seam. */
typedef struct {
    int64_t first, period;
    int count;
} Extent;

enum { MAX_FLOORS_DRAWN = 64 };

typedef struct {
    Extent x, y;
    int block; /* a spot stands for a square of so many cells a side */
    int floor_count;
    int64_t floors[MAX_FLOORS_DRAWN]; /* in rising order */
} Viewport;

/* One square of a picture, counted from the viewport's corner and its lowest floor. It shows a
 * cell, or in a scaled picture a block of cells. */
typedef struct {
    int x, y, floor;
} Spot;

enum { OUTSIDE = -1 };

#define NO_SPOT ((Spot){OUTSIDE, OUTSIDE, OUTSIDE})

int64_t extent_at(Extent extent, int index);

/* Grows the extent by `margin` at both ends, or by as much as `most` leaves room for. */
void extent_pad(Extent *extent, int margin, int most);

/* Grows the rectangle to hold the cell. False, with no change, if a side would pass `most`. */
bool viewport_include(Viewport *viewport, Point point, int most);

/* False if there is no room for another. */
bool viewport_add_floor(Viewport *viewport, int64_t z);

/* NO_SPOT if the cell is not shown. */
Spot viewport_spot(const Viewport *viewport, Point point);

/* The cell in the middle of a spot. */
Point viewport_point(const Viewport *viewport, Spot spot);

/* In spots. */
static inline int viewport_width(const Viewport *viewport) {
    return (viewport->x.count + viewport->block - 1) / viewport->block;
}

static inline int viewport_height(const Viewport *viewport) {
    return (viewport->y.count + viewport->block - 1) / viewport->block;
}

/* Floors are laid out in a square, of so many a side. */
static inline int viewport_floors_across(const Viewport *viewport) {
    int across = 1;
    while (across * across < viewport->floor_count)
        across++;
    return across;
}

static inline Spot viewport_next(const Viewport *viewport, Spot spot) {
    if (spot.x + 1 < viewport_width(viewport)) return (Spot){spot.x + 1, spot.y, spot.floor};
    if (spot.y + 1 < viewport_height(viewport)) return (Spot){0, spot.y + 1, spot.floor};
    return (Spot){0, 0, spot.floor + 1};
}

#define VIEWPORT_EACH(spot, viewport)                                                              \
    for (Spot spot = {0, 0, 0}; (spot).floor < (viewport)->floor_count;                            \
         (spot) = viewport_next(viewport, spot))

static inline bool spot_shown(Spot spot) {
    return spot.x != OUTSIDE;
}

static inline bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y && a.floor == b.floor;
}

#endif
