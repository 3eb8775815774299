/* Coordinates, and lists of them. A map without floors has z = 0. On a graph, x is a node's Place,
 * or NO_PLACE for a node that is not there. */
#ifndef WORLD_POINT_H
#define WORLD_POINT_H

#include "base/shared.h"

/* The number of a cell or a node. No answer may depend on how cells are numbered. */
typedef uint32_t Place;

enum { NO_PLACE = 0, MAX_PLACES = 1 << 29 };

typedef struct {
    int64_t x, y, z;
} Point;

/* An axis-aligned box. Both corners are inclusive. */
typedef struct {
    Point low, high;
} Box;

#define EMPTY_BOX ((Box){{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}})
#define EVERYWHERE ((Box){{INT64_MIN, INT64_MIN, INT64_MIN}, {INT64_MAX, INT64_MAX, INT64_MAX}})

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The coordinate on axis 0, 1 or 2. */
static inline int64_t point_along(const Point *point, int axis) {
    return axis == 0 ? point->x : axis == 1 ? point->y : point->z;
}

/* The address of the coordinate on axis 0, 1 or 2. */
static inline int64_t *point_axis(Point *point, int axis) {
    return axis == 0 ? &point->x : axis == 1 ? &point->y : &point->z;
}

/* Orders points by z, then y, then x. */
static inline int point_compare(Point a, Point b) {
    if (a.z != b.z) return a.z < b.z ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return COMPARE(a.x, b.x);
}

/* point_compare for qsort, on any struct that begins with a Point. */
int point_order(const void *a, const void *b);

/* to - from, as a double, since the difference may overflow 64 bits. */
static inline double coordinate_gap(int64_t from, int64_t to) {
    int64_t gap;
    return __builtin_sub_overflow(to, from, &gap) ? (double)to - (double)from : (double)gap;
}

/* Saturating addition. */
static inline int64_t coordinate_add(int64_t coordinate, int64_t by) {
    int64_t sum;
    if (!__builtin_add_overflow(coordinate, by, &sum)) return sum;
    return by < 0 ? INT64_MIN : INT64_MAX;
}

/* False if a coordinate overflows. */
static inline bool point_move(Point *point, Point by) {
    return !__builtin_add_overflow(point->x, by.x, &point->x) &&
           !__builtin_add_overflow(point->y, by.y, &point->y) &&
           !__builtin_add_overflow(point->z, by.z, &point->z);
}

Box box_union(Box a, Box b);
/* The result is empty if the boxes do not overlap. */
Box box_intersection(Box a, Box b);
/* Wider by `by` on every side. */
Box box_grown(Box box, Point by);

static inline Box box_of(Point point) {
    return (Box){point, point};
}

static inline bool box_is_empty(Box box) {
    return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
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

/* An iterator over the items that lie in a box, of an array that is sorted in point_order. */
typedef struct {
    const char *next, *end;
    size_t size;
    Box box;
} BoxWalk;

BoxWalk box_walk(const void *items, size_t count, size_t size, Box box);
/* NULL at the end. */
const void *box_walk_next(BoxWalk *walk);

/* A point with a number: a goal and its fee, or a cell and its extra cost. */
typedef struct {
    Point point;
    double cost;
} Site;

/* A list of sites. It is immutable once filled, so equal addresses mean equal contents. */
typedef struct {
    Shared shared;
    VEC(Site) list; /* in the user's order */
    Site *sorted;   /* NULL until sites_index */
} Sites;

Sites *sites_new(Job *job);
/* The `clear` of a Sites, for a struct that begins with one. */
void sites_clear(void *object);
bool sites_index(Job *job, Sites *sites);

/* Iterates over the sites in a box. `sites` is NULL, or has been through sites_index. */
static inline BoxWalk sites_in(const Sites *sites, Box box) {
    return sites ? box_walk(sites->sorted, sites->list.count, sizeof(Site), box) : (BoxWalk){0};
}

static inline bool sites_meet(const Sites *sites, Box box) {
    BoxWalk walk = sites_in(sites, box);
    return box_walk_next(&walk) != NULL;
}

/* The sum of the costs of the sites at a point. */
double sites_cost_at(const Sites *sites, Point point);

#endif
