/* The convex hull of the walls' corners in a triangle of open cells on one floor. */
#include "plan/path/trip.h"

/* In cells. The time to search a triangle grows as the square of its width. */
enum { WIDEST_HULL = 2048 };

/* In half cells, from the centre of the apex. */
typedef struct {
    int64_t x, y;
} HalfCells;

/* The corner of a wall, and the open cell diagonally opposite the wall. */
typedef struct {
    HalfCells at;
    Point cell;
} WallCorner;

typedef struct {
    Point apex;
    HalfCells first, last;
    int sense; /* 1 or -1 as the triangle turns, and 0 if it has no area */
} Triangle;

typedef VEC(WallCorner) WallCorners;

static HalfCells half_cells(Point apex, Point point) {
    return (HalfCells){2 * (point.x - apex.x), 2 * (point.y - apex.y)};
}

/* Positive on the side of a line where, going from `first` to `last`, the apex is. */
static int64_t triangle_side(const Triangle *triangle, HalfCells from, HalfCells to, HalfCells at) {
    return triangle->sense *
           ((to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x));
}

/* Whether a square that reaches so far from its centre may meet the triangle. */
static inline bool triangle_meets(const Triangle *triangle, HalfCells centre, int64_t reach) {
    const HalfCells round[] = {triangle->first, triangle->last, {0, 0}, triangle->first};
    for (int i = 0; i < 3; i++) {
        HalfCells from = round[i];
        HalfCells to = round[i + 1];
        int64_t slack = reach * (llabs(to.x - from.x) + llabs(to.y - from.y));
        if (triangle_side(triangle, from, to, centre) + slack < 0) return false;
    }
    return triangle->sense != 0;
}

/* Appends the corners in the triangle of the cells of a box that lies in one tile. A cell is at a
 * corner if it has two side steps, but not the diagonal between them. */
static void corners_add(Job *job, Metric *metric, const Triangle *triangle, Box part,
                        WallCorners *corners) {
    Place place = grid_reach(job, &metric->world->grid, part.low);
    const Prices *prices = place ? metric_prices(job, metric, place / TILE_CELLS, OUT) : NULL;
    Mask wanted = part_mask(part);
    for (int move = SOUTH_EAST; prices && move < FLAT_MOVES; move += 2) {
        const Mask *legal = prices->legal;
        Mask cells;
        uint16_t any = 0;
        for (int y = 0; y < TILE_SIDE; y++) {
            cells.rows[y] = wanted.rows[y] & legal[move - 1].rows[y] &
                            legal[move_turned(move, 1)].rows[y] & (uint16_t)~legal[move].rows[y];
            any |= cells.rows[y];
        }
        if (!any) continue;
        MASK_EACH (cell, &cells) {
            Point point = tile_point(prices->tile, cell);
            HalfCells centre = half_cells(triangle->apex, point);
            WallCorner corner = {{centre.x + move_dx(move), centre.y + move_dy(move)}, point};
            if (triangle_meets(triangle, corner.at, 0)) (void)VEC_PUSH(job, corners, corner);
        }
    }
}

/* A round of gift wrapping (Jarvis, 1973): the next corner of the hull, and of several in one line
 * the furthest. NULL after the last. */
static const WallCorner *corner_after(const Triangle *triangle, const WallCorners *corners,
                                      HalfCells from) {
    const WallCorner *next = NULL;
    HalfCells to = triangle->last;
    VEC_EACH (corner, corners) {
        HalfCells at = corner->at;
        int64_t side = triangle_side(triangle, from, to, at);
        bool beyond = (at.x - to.x) * (to.x - from.x) + (at.y - to.y) * (to.y - from.y) > 0;
        if (side < 0 || (side == 0 && !(next && beyond))) continue;
        next = corner;
        to = at;
    }
    return next;
}

bool hull_find(Job *job, Metric *metric, Point first, Point apex, Point last, HullCells *cells) {
    Triangle triangle = {apex, half_cells(apex, first), half_cells(apex, last), 0};
    triangle.sense =
        COMPARE(triangle.first.x * triangle.last.y, triangle.first.y * triangle.last.x);
    AUTO_FREE WallCorners corners = {0};
    corners_add(job, metric, &triangle, box_of(apex), &corners);
    if (corners.count > 0) return false;
    Box box = box_union(box_union(box_of(first), box_of(apex)), box_of(last));
    Point low = tile_corner(box.low);
    if (box.high.x - low.x > WIDEST_HULL || box.high.y - low.y > WIDEST_HULL) return true;
    BOX_EACH_PART(part, box) {
        HalfCells at = half_cells(apex, tile_corner(part.low));
        HalfCells centre = {at.x + TILE_SIDE - 1, at.y + TILE_SIDE - 1};
        if (!triangle_meets(&triangle, centre, TILE_SIDE)) continue;
        if (!job_ok(job) || !job_work(job, 1)) return false;
        corners_add(job, metric, &triangle, part, &corners);
    }
    const WallCorner *corner = corner_after(&triangle, &corners, triangle.first);
    while (corner && job_work(job, corners.count) && VEC_PUSH(job, cells, corner->cell))
        corner = corner_after(&triangle, &corners, corner->at);
    return job_ok(job);
}
