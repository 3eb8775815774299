/* Which part of the map a drawing shows, and at what scale. */
#include "draw/drawing.h"

enum { CROP_MARGIN = 8 }; /* in spots */

double drawing_cost(Drawing *drawing, Spot spot) {
    Grid *grid = &drawing->metric->world->grid;
    Point point = window_point(&drawing->picture.window, spot);
    return grid_cost(grid, grid_reach(drawing->job, grid, point));
}

static void crop_floors(Drawing *drawing) {
    Window *window = &drawing->picture.window;
    window_add_floor(window, drawing->ends[0].z);
    for (size_t i = 0; i < drawing->route.waypoints.count; i++) {
        if (!window_add_floor(window, drawing->route.waypoints.items[i].point.z)) break;
    }
    window_add_floor(window, drawing->ends[1].z);
}

/* False if the map is too large. The size of one that is read in parts is not always known. */
static bool crop_nothing(Drawing *drawing, int most) {
    const Census *census = &drawing->metric->world->grid.census;
    if (drawing->sparing) return false;
    Box box = census->rows > 0 ? census->box : box_of(drawing->ends[0]);
    Window *window = &drawing->picture.window;
    window->x = (Extent){box.low.x, 0, 1};
    window->y = (Extent){box.low.y, 0, 1};
    if (!window_include(window, box.high, most)) return false;
    for (size_t i = 0; i < COUNT_OF(drawing->ends); i++)
        window_include(window, drawing->ends[i], most);
    return true;
}

/* A wrapped axis is shown whole up to that size, and is otherwise free to run over its seam. */
static Extent crop_seed(int64_t coordinate, int64_t period, int whole) {
    if (period == 0 || coordinate < 0 || coordinate >= period) return (Extent){coordinate, 0, 1};
    return period <= whole ? (Extent){0, 0, (int)period} : (Extent){coordinate, period, 1};
}

/* As much as fits of a straight line whose end does not. */
static void crop_line(Window *window, Point from, Point to, int most) {
    double across = coordinate_gap(from.x, to.x);
    double down = coordinate_gap(from.y, to.y);
    double cells = greater(fabs(across), fabs(down));
    for (int i = 1; i < cells; i++) {
        Point at = {from.x + llround(across * i / cells), from.y + llround(down * i / cells), 0};
        if (!window_include(window, at, most)) return;
    }
}

/* As much as fits of the path, from its start. */
static void crop_path(Drawing *drawing, int whole, int most) {
    Window *window = &drawing->picture.window;
    const Rules *rules = &drawing->metric->rules;
    window->x = crop_seed(drawing->ends[0].x, rules->wrap.x, whole);
    window->y = crop_seed(drawing->ends[0].y, rules->wrap.y, whole);
    for (size_t i = 0; i < drawing->route.waypoints.count; i++) {
        const Waypoint *next = &drawing->route.waypoints.items[i];
        if (window_include(window, next->point, most)) continue;
        if (rules->moves == MOVES_ANY && i > 0 && next->via != VIA_LINK)
            crop_line(window, next[-1].point, next->point, most);
        return;
    }
}

/* The least block at which the path fits in so many spots a side. */
static int crop_block(Drawing *drawing, int side) {
    const Window *window = &drawing->picture.window;
    crop_path(drawing, 0, side * MOST_BLOCK);
    int cells = window->x.count > window->y.count ? window->x.count : window->y.count;
    return (cells + side - 1) / side;
}

/* Takes off the margin where the map has no cells. */
static bool crop_trim(Drawing *drawing, Extent x, Extent y) {
    Window *window = &drawing->picture.window;
    Spot low = window_spot(window, (Point){x.first, y.first, window->floors[0]});
    Spot high = {low.x + x.count - 1, low.y + y.count - 1, 0};
    WINDOW_EACH (spot, window) {
        if (isnan(drawing_cost(drawing, spot))) continue;
        low = (Spot){spot.x < low.x ? spot.x : low.x, spot.y < low.y ? spot.y : low.y, 0};
        high = (Spot){spot.x > high.x ? spot.x : high.x, spot.y > high.y ? spot.y : high.y, 0};
    }
    window->x = (Extent){extent_at(window->x, low.x), window->x.period, high.x - low.x + 1};
    window->y = (Extent){extent_at(window->y, low.y), window->y.period, high.y - low.y + 1};
    return job_ok(drawing->job);
}

/* Keeps a margin, whose cells are too many to look at, within the map's own range. */
static void crop_clamp(Extent *extent, Extent subject, int64_t low, int64_t high) {
    if (extent->period) return;
    low = subject.first < low ? subject.first : low;
    high =
        extent_at(subject, subject.count - 1) > high ? extent_at(subject, subject.count - 1) : high;
    int64_t last = extent_at(*extent, extent->count - 1);
    if (extent->first < low) extent->first = low;
    extent->count = (int)((last < high ? last : high) - extent->first + 1);
}

bool drawing_crop(Drawing *drawing) {
    Window *window = &drawing->picture.window;
    crop_floors(drawing);
    int side = drawing->svg ? MOST_SVG_SIDE / window_floors_across(window) : MOST_TEXT_SIDE;
    window->block = drawing->svg ? crop_block(drawing, side) : 1;
    int most = side * window->block;
    drawing->cropped = !crop_nothing(drawing, most);
    if (!drawing->cropped) return true;

    crop_path(drawing, most, most);
    window_include(window, drawing->ends[1], most);
    for (size_t i = 0; i < drawing->trace.count; i++)
        window_include(window, drawing->trace.items[i].point, most);
    Extent x = window->x;
    Extent y = window->y;
    int margin = CROP_MARGIN * window->block + drawing->picture.mover_size - 1;
    extent_pad(&window->x, margin, most);
    extent_pad(&window->y, margin, most);
    if (window->block == 1) return crop_trim(drawing, x, y);
    if (drawing->sparing) return true;
    Box map = drawing->metric->world->grid.census.box;
    crop_clamp(&window->x, x, map.low.x, map.high.x);
    crop_clamp(&window->y, y, map.low.y, map.high.y);
    return true;
}
