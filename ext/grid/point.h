/* Coordinates, and lists of them. */
#ifndef GRID_POINT_H
#define GRID_POINT_H

#include "base/keys.h"
#include "base/shared.h"

typedef struct {
    int64_t x, y;
} Point;

/* Both corners are inside it. */
typedef struct {
    Point low, high;
} Box;

#define EMPTY_BOX ((Box){{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}})

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

/* By row, then by column. */
static inline int point_compare(Point a, Point b) {
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.x > b.x) - (a.x < b.x);
}

/* For qsort, of anything that begins with a Point. */
int point_order(const void *a, const void *b);

static inline Key point_key(const Point *point) {
    return (Key){point, sizeof *point, 0};
}

/* to - from, which may not fit 64 bits. */
static inline double coordinate_gap(int64_t from, int64_t to) {
    int64_t gap;
    return __builtin_sub_overflow(to, from, &gap) ? (double)to - (double)from : (double)gap;
}

static inline Box box_union(Box a, Box b) {
    return (Box){
        {a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y},
        {a.high.x > b.high.x ? a.high.x : b.high.x, a.high.y > b.high.y ? a.high.y : b.high.y}};
}

static inline Box box_with(Box box, Point point) {
    return box_union(box, (Box){point, point});
}

typedef struct {
    Shared shared;
    VEC(Point) list;
    Keys set; /* empty until points_index */
} Points;

Points *points_new(Job *job);
bool points_index(Job *job, Points *points);

static inline bool points_contain(const Points *points, Point point) {
    return keys_find(&points->set, point_key(&point)) != KEY_NONE;
}

#endif
