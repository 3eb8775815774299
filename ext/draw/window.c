#include "draw/window.h"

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

Spot window_spot(const Window *window, int64_t x, int64_t y) {
    uint64_t across = extent_ahead(window->x.period, window->x.first, x);
    uint64_t down = extent_ahead(window->y.period, window->y.first, y);
    if (across >= (uint64_t)window->x.count || down >= (uint64_t)window->y.count)
        return (Spot){OUTSIDE, OUTSIDE};
    return (Spot){(int)across, (int)down};
}

bool window_include(Window *window, int64_t x, int64_t y, int most) {
    Window grown = *window;
    if (!extent_include(&grown.x, x, most) || !extent_include(&grown.y, y, most)) return false;
    *window = grown;
    return true;
}
