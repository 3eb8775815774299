/* A box of cells, cut into the parts that lie in one tile each. */
#ifndef WORLD_TILE_PARTS_H
#define WORLD_TILE_PARTS_H

#include "world/tile.h"

#define EVERYWHERE ((Box){{INT64_MIN, INT64_MIN, INT64_MIN}, {INT64_MAX, INT64_MAX, INT64_MAX}})

/* The address of the coordinate on axis 0, 1 or 2. */
static inline int64_t *point_axis(Point *point, int axis) {
    return axis == 0 ? &point->x : axis == 1 ? &point->y : &point->z;
}

/* False if a coordinate overflows. */
static inline bool point_move(Point *point, Point by) {
    return !__builtin_add_overflow(point->x, by.x, &point->x) &&
           !__builtin_add_overflow(point->y, by.y, &point->y) &&
           !__builtin_add_overflow(point->z, by.z, &point->z);
}

static inline bool box_has(Box box, Point point) {
    return point.x >= box.low.x && point.x <= box.high.x && point.y >= box.low.y &&
           point.y <= box.high.y && point.z >= box.low.z && point.z <= box.high.z;
}

/* The box with this first cell and these lengths, cut off at the ends of 64 bits. */
static inline Box box_from(Point low, Point size) {
    return (Box){low,
                 {coordinate_add(low.x, size.x - 1), coordinate_add(low.y, size.y - 1),
                  coordinate_add(low.z, size.z - 1)}};
}

/* The point after one that is not the box's last, in point_order. */
static inline Point box_next(Box box, Point at) {
    if (at.x < box.high.x) return (Point){at.x + 1, at.y, at.z};
    if (at.y < box.high.y) return (Point){box.low.x, at.y + 1, at.z};
    return (Point){box.low.x, box.low.y, at.z + 1};
}

/* Roughly how many tiles it meets. */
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
