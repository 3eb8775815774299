/* A square of 16 by 16 cells on one floor: the unit in which maps are stored, read, priced and
 * searched. A cell's number in its tile is y * 16 + x, and its Place is tile * 256 + that. */
#ifndef WORLD_TILE_H
#define WORLD_TILE_H

#include "world/point.h"

#include <float.h>

enum { TILE_SHIFT = 4, TILE_SIDE = 1 << TILE_SHIFT, TILE_CELLS = TILE_SIDE * TILE_SIDE };

#define COST_WALL ((double)INFINITY)
#define COST_ABSENT ((double)NAN) /* the table has no such row */

/* Any two heights have a finite difference. */
#define MAX_HEIGHT 1e300

static inline bool cost_is_open(double cost) {
    return cost < COST_WALL;
}

/* A bit for each cell of a tile: bit x of row y. */
typedef struct {
    uint16_t rows[TILE_SIDE];
} Mask;

static inline bool mask_has(const Mask *mask, unsigned cell) {
    return mask->rows[cell / TILE_SIDE] >> cell % TILE_SIDE & 1;
}

static inline void mask_set(Mask *mask, unsigned cell, bool on) {
    uint16_t *row = &mask->rows[cell / TILE_SIDE];
    *row = (uint16_t)((*row & ~(1U << cell % TILE_SIDE)) | (unsigned)on << cell % TILE_SIDE);
}

/* The first cell of the mask from `cell` on, or TILE_CELLS. */
static inline unsigned mask_next(const Mask *mask, unsigned cell) {
    for (; cell < TILE_CELLS; cell = (cell | (TILE_SIDE - 1)) + 1) {
        unsigned rest = (unsigned)mask->rows[cell / TILE_SIDE] >> cell % TILE_SIDE;
        if (rest) return cell + (unsigned)__builtin_ctz(rest);
    }
    return TILE_CELLS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `cell` is a name being declared. */
#define MASK_EACH(cell, mask)                                                                      \
    for (unsigned cell = mask_next(mask, 0); (cell) < TILE_CELLS;                                  \
         (cell) = mask_next(mask, (cell) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A tile's rim is its first and last row, and then its first and last column. */
enum { RIM_CELLS = 4 * TILE_SIDE };

static inline unsigned rim_cell(unsigned at) {
    unsigned side = at / TILE_SIDE;
    unsigned along = at % TILE_SIDE;
    return side < 2 ? side * (TILE_CELLS - TILE_SIDE) + along
                    : along * TILE_SIDE + (side - 2) * (TILE_SIDE - 1);
}

/* An array of costs, in the narrowest of three forms that holds them all exactly. The widest
 * pointer that is not NULL is the one in use. */
typedef struct {
    const uint8_t *bytes;
    const double *reals;
    const float *floats;
} Plane;

enum { BYTE_WALL = UINT8_MAX };

/* The byte for a cost, or -1 if it has none. */
static inline int cost_to_byte(double cost) {
    if (!cost_is_open(cost)) return BYTE_WALL;
    return cost < BYTE_WALL && cost == (int)cost ? (int)cost : -1;
}

/* These convert costs, none of them COST_ABSENT. They give false if one does not fit. */
bool costs_to_bytes(const double *costs, int count, uint8_t *bytes);
bool costs_to_floats(const double *costs, int count, float *floats);

static inline bool plane_is_bytes(Plane plane) {
    return !plane.reals && !plane.floats;
}

static inline double plane_at(Plane plane, ptrdiff_t at) {
    if (plane.reals) return plane.reals[at];
    if (plane.floats) return plane.floats[at];
    return plane.bytes[at] == BYTE_WALL ? COST_WALL : plane.bytes[at];
}

/* The plane whose cell 0 is cell `by` of this one. */
static inline Plane plane_shifted(Plane plane, ptrdiff_t by) {
    return (Plane){plane.bytes ? plane.bytes + by : NULL, plane.reals ? plane.reals + by : NULL,
                   plane.floats ? plane.floats + by : NULL};
}

/* The 27 tiles around a tile, itself included. */
enum { BESIDE_SELF = 13, BESIDE_COUNT = 27 };

static inline int beside_index(int dx, int dy, int dz) {
    return BESIDE_SELF + dx + 3 * dy + 9 * dz;
}

typedef struct {
    Point corner;                  /* of the cell with the least x and y */
    uint32_t beside[BESIDE_COUNT]; /* tiles by number; 0 where there is none */
    bool unread;                   /* a placeholder, whose cells have not been read */
    float *floats;                 /* in place of `bytes`, once some cost is not a byte */
    double *reals;                 /* in place of both, once some cost is not a float */
    double *heights;               /* NULL if the grid has none, or the tile no cell */
    Mask present, open;
    uint8_t bytes[TILE_CELLS];
} Tile;

static inline Plane tile_plane(const Tile *tile) {
    return (Plane){tile->bytes, tile->reals, tile->floats};
}

static inline Point tile_corner(Point point) {
    return (Point){point.x & -(int64_t)TILE_SIDE, point.y & -(int64_t)TILE_SIDE, point.z};
}

static inline unsigned tile_cell(Point point) {
    return (unsigned)((point.y & (TILE_SIDE - 1)) * TILE_SIDE + (point.x & (TILE_SIDE - 1)));
}

/* A place's coordinates inside its tile. */
static inline int place_x(Place place) {
    return (int)(place % TILE_SIDE);
}

static inline int place_y(Place place) {
    return (int)(place % TILE_CELLS / TILE_SIDE);
}

static inline Point tile_point(const Tile *tile, unsigned cell) {
    return (Point){tile->corner.x + cell % TILE_SIDE, tile->corner.y + cell / TILE_SIDE,
                   tile->corner.z};
}

static inline Box tile_box(const Tile *tile) {
    return (Box){tile->corner, tile_point(tile, TILE_CELLS - 1)};
}

/* The place at an offset from a cell of the tile. The offset is at most one tile on each axis. */
static inline Place tile_step(const Tile *tile, unsigned cell, int dx, int dy, int dz) {
    int x = (int)(cell % TILE_SIDE) + dx;
    int y = (int)(cell / TILE_SIDE) + dy;
    return tile->beside[beside_index(x >> TILE_SHIFT, y >> TILE_SHIFT, dz)] * TILE_CELLS +
           (Place)((y & (TILE_SIDE - 1)) * TILE_SIDE + (x & (TILE_SIDE - 1)));
}

/* A part of a box is what lies in one tile. The rest of this header cuts boxes into parts. */

/* Roughly how many tiles a box meets. */
static inline double box_tile_count(Box box) {
    return (coordinate_gap(box.low.x, box.high.x) / TILE_SIDE + 1) *
           (coordinate_gap(box.low.y, box.high.y) / TILE_SIDE + 1) *
           (coordinate_gap(box.low.z, box.high.z) + 1);
}

/* The cells of the box from `low` to the end of its tile. */
static inline Box box_part_from(Box box, Point low) {
    Point last = {low.x | (TILE_SIDE - 1), low.y | (TILE_SIDE - 1), low.z};
    return (Box){low,
                 {min_int64(last.x, box.high.x), min_int64(last.y, box.high.y),
                  min_int64(last.z, box.high.z)}};
}

/* Empty after the last. */
static inline Box box_part_after(Box box, Box part) {
    if (point_equal(part.high, box.high)) return EMPTY_BOX;
    Point end = {part.high.x, part.high.x < box.high.x ? part.low.y : part.high.y, part.low.z};
    return box_part_from(box, box_next(box, end));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `part` is a name being declared. */
#define BOX_EACH_PART(part, box)                                                                   \
    for (Box part = box_part_from(box, (box).low); !box_is_empty(part);                            \
         (part) = box_part_after(box, part))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The cells of a part, in its tile. */
static inline Mask part_mask(Box part) {
    int first = (int)(part.low.y & (TILE_SIDE - 1));
    int last = (int)(part.high.y & (TILE_SIDE - 1));
    uint16_t row = (uint16_t)((2U << (part.high.x & (TILE_SIDE - 1))) -
                              (1U << (part.low.x & (TILE_SIDE - 1))));
    Mask mask;
    for (int y = 0; y < TILE_SIDE; y++)
        mask.rows[y] = y >= first && y <= last ? row : 0;
    return mask;
}

#endif
