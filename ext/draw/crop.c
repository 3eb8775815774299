/* Which part of the map a drawing shows, and at what scale. */
#include "draw/drawing.h"

enum { CROP_MARGIN = 8 }; /* in spots */

double drawing_cost(Drawing *drawing, Spot spot) {
    Grid *grid = &drawing->metric->world->grid;
    Point point = viewport_point(&drawing->picture.viewport, spot);
    if (!job_work(drawing->job, 1) || !job_ok(drawing->job)) return COST_ABSENT;
    return grid_cost(grid, grid_reach(drawing->job, grid, point));
}

static void crop_floors(Drawing *drawing) {
    Viewport *viewport = &drawing->picture.viewport;
    viewport_add_floor(viewport, drawing->ends[0].z);
    for (size_t i = 0; i < drawing->route.waypoints.count && job_work(drawing->job, 1); i++) {
        if (!viewport_add_floor(viewport, drawing->route.waypoints.items[i].point.z)) break;
    }
    viewport_add_floor(viewport, drawing->ends[1].z);
}

/* Shows the whole map. False if it is too large, or its extent is not known. */
static bool crop_to_map(Drawing *drawing, int most) {
    const CostStats *stats = &drawing->metric->world->grid.stats;
    if (drawing->unbounded) return false;
    Box box = stats->rows > 0 ? stats->box : box_of(drawing->ends[0]);
    Viewport *viewport = &drawing->picture.viewport;
    viewport->x = (Extent){box.low.x, 0, 1};
    viewport->y = (Extent){box.low.y, 0, 1};
    if (!viewport_include(viewport, box.high, most)) return false;
    for (size_t i = 0; i < COUNT_OF(drawing->ends); i++)
        viewport_include(viewport, drawing->ends[i], most);
    return true;
}

/* The first extent of an axis. One that wraps is shown in full if its period is at most
 * `full_up_to`, and otherwise the extent may grow over the seam. */
static Extent crop_seed(int64_t coordinate, int64_t period, int full_up_to) {
    if (period == 0 || coordinate < 0 || coordinate >= period) return (Extent){coordinate, 0, 1};
    return period <= full_up_to ? (Extent){0, 0, (int)period} : (Extent){coordinate, period, 1};
}

/* Includes as much as fits of a straight line whose end does not fit. */
static void crop_line(Viewport *viewport, Point from, Point to, int most) {
    double across = coordinate_gap(from.x, to.x);
    double down = coordinate_gap(from.y, to.y);
    double cells = max_double(fabs(across), fabs(down));
    for (int i = 1; i < cells; i++) {
        Point at = {from.x + llround(across * i / cells), from.y + llround(down * i / cells), 0};
        if (!viewport_include(viewport, at, most)) return;
    }
}

/* Includes as much as fits of the path, from its start. */
static void crop_path(Drawing *drawing, int full_up_to, int most) {
    Viewport *viewport = &drawing->picture.viewport;
    const Traits *traits = &drawing->metric->traits;
    viewport->x = crop_seed(drawing->ends[0].x, traits->wrap.x, full_up_to);
    viewport->y = crop_seed(drawing->ends[0].y, traits->wrap.y, full_up_to);
    for (size_t i = 0; i < drawing->route.waypoints.count && job_work(drawing->job, 1); i++) {
        const Waypoint *next = &drawing->route.waypoints.items[i];
        if (viewport_include(viewport, next->point, most)) continue;
        if (traits->any_angle && i > 0 && next->via != VIA_LINK)
            crop_line(viewport, next[-1].point, next->point, most);
        return;
    }
}

/* The least block at which the path fits in so many spots a side. */
static int crop_block(Drawing *drawing, int side) {
    const Viewport *viewport = &drawing->picture.viewport;
    crop_path(drawing, 0, side * MAX_BLOCK);
    int cells = viewport->x.count > viewport->y.count ? viewport->x.count : viewport->y.count;
    return (cells + side - 1) / side;
}

/* Takes off the margin where the map has no cells. */
static bool crop_trim(Drawing *drawing, Extent x, Extent y) {
    Viewport *viewport = &drawing->picture.viewport;
    Spot low = viewport_spot(viewport, (Point){x.first, y.first, viewport->floors[0]});
    Spot high = {low.x + x.count - 1, low.y + y.count - 1, 0};
    VIEWPORT_EACH(spot, viewport) {
        if (isnan(drawing_cost(drawing, spot))) continue;
        low = (Spot){spot.x < low.x ? spot.x : low.x, spot.y < low.y ? spot.y : low.y, 0};
        high = (Spot){spot.x > high.x ? spot.x : high.x, spot.y > high.y ? spot.y : high.y, 0};
    }
    viewport->x = (Extent){extent_at(viewport->x, low.x), viewport->x.period, high.x - low.x + 1};
    viewport->y = (Extent){extent_at(viewport->y, low.y), viewport->y.period, high.y - low.y + 1};
    return job_ok(drawing->job);
}

/* Cuts the margin round `subject` to the map's range. A scaled picture has too many cells to trim.
 */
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
    Viewport *viewport = &drawing->picture.viewport;
    Grid *grid = &drawing->metric->world->grid;
    if (!drawing->unbounded && !grid->counted && !grid_read_rest(drawing->job, grid)) return false;
    crop_floors(drawing);
    int side = drawing->svg ? MAX_SVG_SIDE / viewport_floors_across(viewport) : MAX_TEXT_SIDE;
    viewport->block = drawing->svg ? crop_block(drawing, side) : 1;
    int most = side * viewport->block;
    drawing->cropped = !crop_to_map(drawing, most);
    if (!drawing->cropped) return true;

    crop_path(drawing, most, most);
    viewport_include(viewport, drawing->ends[1], most);
    for (size_t i = 0; i < drawing->trace.count && job_work(drawing->job, 1); i++)
        viewport_include(viewport, drawing->trace.items[i].point, most);
    Extent x = viewport->x;
    Extent y = viewport->y;
    int margin = CROP_MARGIN * viewport->block +
                 max_int(drawing->picture.mover.x, drawing->picture.mover.y) - 1;
    extent_pad(&viewport->x, margin, most);
    extent_pad(&viewport->y, margin, most);
    if (viewport->block == 1) return crop_trim(drawing, x, y);
    if (drawing->unbounded) return true;
    Box map = grid->stats.box;
    crop_clamp(&viewport->x, x, map.low.x, map.high.x);
    crop_clamp(&viewport->y, y, map.low.y, map.high.y);
    return true;
}
