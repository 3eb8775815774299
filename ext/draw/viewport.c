#include "draw/viewport.h"

#include <string.h>

/* How far `to` lies ahead of `from`, or UINT64_MAX if going ahead never gets there. */
static uint64_t extent_ahead(int64_t period, int64_t from, int64_t to) {
    if (period && (from < 0 || from >= period || to < 0 || to >= period)) return UINT64_MAX;
    uint64_t gap = (uint64_t)to - (uint64_t)from;
    if (to >= from) return gap;
    return period ? gap + (uint64_t)period : UINT64_MAX;
}

int64_t extent_at(Extent extent, int index) {
    if (extent.period && index >= extent.period - extent.first)
        return index - (extent.period - extent.first);
    return extent.first + index;
}

static bool extent_include(Extent *extent, int64_t coordinate, int most) {
    uint64_t count = (uint64_t)extent->count;
    uint64_t ahead = extent_ahead(extent->period, extent->first, coordinate);
    if (ahead < count) return true;
    uint64_t after = ahead - count + 1;
    uint64_t before = extent_ahead(extent->period, coordinate, extent->first);
    uint64_t growth = before < after ? before : after;
    if (growth > (uint64_t)(most - extent->count)) return false;
    if (before < after) extent->first = coordinate;
    extent->count += (int)growth;
    return true;
}

void extent_pad(Extent *extent, int margin, int most) {
    for (int i = 0; i < margin; i++) {
        int64_t first = extent->first;
        if (first > INT64_MIN)
            extent_include(extent, extent->period && first == 0 ? extent->period - 1 : first - 1,
                           most);
        if (extent_at(*extent, extent->count - 1) < INT64_MAX)
            extent_include(extent, extent_at(*extent, extent->count), most);
    }
}

bool viewport_include(Viewport *viewport, Point point, int most) {
    Extent x = viewport->x;
    Extent y = viewport->y;
    if (!extent_include(&x, point.x, most) || !extent_include(&y, point.y, most)) return false;
    viewport->x = x;
    viewport->y = y;
    return true;
}

/* How many of the floors are lower. */
static int viewport_rank(const Viewport *viewport, int64_t z) {
    int rank = 0;
    while (rank < viewport->floor_count && viewport->floors[rank] < z)
        rank++;
    return rank;
}

bool viewport_add_floor(Viewport *viewport, int64_t z) {
    int rank = viewport_rank(viewport, z);
    if (rank < viewport->floor_count && viewport->floors[rank] == z) return true;
    if (viewport->floor_count == MAX_FLOORS_DRAWN) return false;
    int64_t *at = viewport->floors + rank;
    memmove(at + 1, at, (size_t)(viewport->floor_count++ - rank) * sizeof *at);
    *at = z;
    return true;
}

Spot viewport_spot(const Viewport *viewport, Point point) {
    uint64_t across = extent_ahead(viewport->x.period, viewport->x.first, point.x);
    uint64_t down = extent_ahead(viewport->y.period, viewport->y.first, point.y);
    if (across >= (uint64_t)viewport->x.count || down >= (uint64_t)viewport->y.count)
        return NO_SPOT;
    int floor = viewport_rank(viewport, point.z);
    if (floor == viewport->floor_count || viewport->floors[floor] != point.z) return NO_SPOT;
    return (Spot){(int)across / viewport->block, (int)down / viewport->block, floor};
}

static int64_t extent_middle(Extent extent, int block, int index) {
    int middle = index * block + block / 2;
    return extent_at(extent, middle < extent.count ? middle : extent.count - 1);
}

Point viewport_point(const Viewport *viewport, Spot spot) {
    return (Point){extent_middle(viewport->x, viewport->block, spot.x),
                   extent_middle(viewport->y, viewport->block, spot.y),
                   viewport->floors[spot.floor]};
}
