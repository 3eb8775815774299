/* Corners are read from the metric's masks, and their hull is found by gift wrapping (Jarvis,
 * 1973). */
#include "plan/path/hull.h"

#include <stdlib.h>

/* In cells. The time to search a triangle grows as the square of its width. */
enum { WIDEST_HULL = 2048 };

static HalfCells hull_offset(const Hull *hull, Point point) {
    return (HalfCells){2 * (point.x - hull->apex.x), 2 * (point.y - hull->apex.y)};
}

/* Positive on the side of a line where, going from `first` to `last`, the apex is. */
static int64_t hull_side(const Hull *hull, HalfCells from, HalfCells to, HalfCells at) {
    return hull->sense * ((to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x));
}

/* Whether a square that reaches so far from its centre may meet the triangle. */
static inline bool hull_meets(const Hull *hull, HalfCells centre, int64_t reach) {
    const HalfCells round[] = {hull->first, hull->last, {0, 0}, hull->first};
    for (int i = 0; i < 3; i++) {
        HalfCells from = round[i];
        HalfCells to = round[i + 1];
        int64_t slack = reach * (llabs(to.x - from.x) + llabs(to.y - from.y));
        if (hull_side(hull, from, to, centre) + slack < 0) return false;
    }
    return hull->sense != 0;
}

void hull_begin(Hull *hull, Point first, Point apex, Point last) {
    hull->apex = apex;
    hull->box = box_union(box_union(box_of(first), box_of(apex)), box_of(last));
    hull->first = hull_offset(hull, first);
    hull->last = hull_offset(hull, last);
    int64_t area = hull->first.x * hull->last.y - hull->first.y * hull->last.x;
    hull->sense = (area > 0) - (area < 0);
    hull->corners.count = 0;
}

/* A cell is at a corner if it has two side steps, but not the diagonal between them. */
static inline uint16_t hull_corners(const Prices *prices, int diagonal, unsigned row) {
    const Mask *legal = prices->legal;
    return legal[diagonal - 1].rows[row] & legal[(diagonal + 1) % FLAT_MOVES].rows[row] &
           (uint16_t)~legal[diagonal].rows[row];
}

bool hull_holds_apex(const Hull *hull) {
    Place place = grid_find(&hull->metric->world->grid, hull->apex);
    const Prices *prices = metric_prices(hull->job, hull->metric, place / TILE_CELLS, OUT);
    unsigned cell = place % TILE_CELLS;
    for (int move = SOUTH_EAST; prices && move < FLAT_MOVES; move += 2) {
        Offset way = hull->metric->moves->list[move].to;
        if (hull_corners(prices, move, cell / TILE_SIDE) >> cell % TILE_SIDE & 1 &&
            hull_meets(hull, (HalfCells){way.x, way.y}, 0))
            return true;
    }
    return false;
}

static bool hull_search_tile(Hull *hull, Point corner) {
    Place place = grid_reach(hull->job, &hull->metric->world->grid, corner);
    if (place == NO_PLACE) return job_ok(hull->job);
    const Prices *prices = metric_prices(hull->job, hull->metric, place / TILE_CELLS, OUT);
    for (int move = SOUTH_EAST; prices && move < FLAT_MOVES; move += 2) {
        Offset way = hull->metric->moves->list[move].to;
        Mask corners;
        uint16_t any = 0;
        for (unsigned row = 0; row < TILE_SIDE; row++) {
            corners.rows[row] = hull_corners(prices, move, row);
            any |= corners.rows[row];
        }
        if (!any) continue;
        MASK_EACH (cell, &corners) {
            Point point = tile_point(prices->tile, cell);
            HalfCells centre = hull_offset(hull, point);
            WallCorner found = {{centre.x + way.x, centre.y + way.y}, point};
            if (hull_meets(hull, found.at, 0) && !VEC_PUSH(hull->job, &hull->corners, found))
                return false;
        }
    }
    return prices && job_work(hull->job, 1);
}

bool hull_find_corners(Hull *hull) {
    Point low = tile_corner(hull->box.low);
    Point high = hull->box.high;
    if (high.x - low.x > WIDEST_HULL || high.y - low.y > WIDEST_HULL) return false;
    for (int64_t down = 0; down <= high.y - low.y; down += TILE_SIDE) {
        for (int64_t across = 0; across <= high.x - low.x; across += TILE_SIDE) {
            Point corner = {low.x + across, low.y + down, low.z};
            HalfCells at = hull_offset(hull, corner);
            HalfCells centre = {at.x + TILE_SIDE - 1, at.y + TILE_SIDE - 1};
            if (hull_meets(hull, centre, TILE_SIDE) && !hull_search_tile(hull, corner))
                return false;
        }
    }
    return hull->corners.count > 0;
}

/* Of corners in one line, the furthest. */
const WallCorner *hull_next(const Hull *hull, const WallCorner *previous) {
    const WallCorner *next = NULL;
    HalfCells from = previous ? previous->at : hull->first;
    HalfCells to = hull->last;
    for (size_t i = 0; i < hull->corners.count; i++) {
        HalfCells at = hull->corners.items[i].at;
        int64_t side = hull_side(hull, from, to, at);
        bool beyond = (at.x - to.x) * (to.x - from.x) + (at.y - to.y) * (to.y - from.y) > 0;
        if (side < 0 || (side == 0 && !(next && beyond))) continue;
        next = &hull->corners.items[i];
        to = at;
    }
    return next;
}
