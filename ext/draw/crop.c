/* Which part of the map a picture shows, at what scale, and where each cell then lies. */
#include "draw/picture.h"

/* Limits on the size of the output. Sides and the margin are counted in spots. */
enum { MAX_TEXT_SIDE = 100, MAX_SVG_SIDE = 512, MAX_BLOCK = 128, CROP_MARGIN = 8 };

/* How far `to` lies ahead of `from`, or UINT64_MAX if going ahead never gets there. */
static uint64_t extent_ahead(int64_t period, int64_t from, int64_t to) {
    if (period && (from < 0 || from >= period || to < 0 || to >= period)) return UINT64_MAX;
    uint64_t gap = (uint64_t)to - (uint64_t)from;
    if (to >= from) return gap;
    return period ? gap + (uint64_t)period : UINT64_MAX;
}

/* An index past the end gives the last coordinate. */
static int64_t extent_at(Extent extent, int index) {
    index = min_int(index, extent.count - 1);
    if (extent.period && index >= extent.period - extent.first)
        return index - (extent.period - extent.first);
    return extent.first + index;
}

/* Grows the extent to hold a coordinate. False, with no change, if its count would pass `most`. */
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

/* Grows the extent by `margin` at both ends, or by as much as `most` leaves room for. */
static void extent_pad(Extent *extent, int margin, int most) {
    for (int i = 0; i < margin; i++) {
        int64_t first = extent->period && extent->first == 0 ? extent->period : extent->first;
        extent_include(extent, coordinate_add(first, -1), most);
        int64_t next = coordinate_add(extent_at(*extent, extent->count), 1);
        extent_include(extent, extent->period ? next % extent->period : next, most);
    }
}

/* The first extent of an axis. One that wraps is shown in full if its period is at most
 * `full_up_to`, and otherwise the extent may grow over the seam. */
static Extent extent_seed(int64_t coordinate, int64_t period, int full_up_to) {
    if (period == 0 || coordinate < 0 || coordinate >= period) return (Extent){coordinate, 0, 1};
    return period <= full_up_to ? (Extent){0, 0, (int)period} : (Extent){coordinate, period, 1};
}

Box picture_box(const Picture *picture) {
    return (Box){{picture->x.first, picture->y.first, 0},
                 {extent_at(picture->x, INT32_MAX), extent_at(picture->y, INT32_MAX), 0}};
}

/* The index of a floor among those shown, or -1. */
static int floor_index(const Picture *picture, int64_t z) {
    int index = picture->floor_count - 1;
    while (index >= 0 && picture->floors[index] != z)
        index--;
    return index;
}

Spot picture_spot(const Picture *picture, Point point) {
    uint64_t across = extent_ahead(picture->x.period, picture->x.first, point.x);
    uint64_t down = extent_ahead(picture->y.period, picture->y.first, point.y);
    int floor = floor_index(picture, point.z);
    if (floor < 0 || across >= (uint64_t)picture->x.count || down >= (uint64_t)picture->y.count)
        return NO_SPOT;
    return (Spot){(int)across / picture->block, (int)down / picture->block, floor};
}

double picture_cost(const Picture *picture, Spot spot) {
    if (!picture_poll(picture)) return COST_ABSENT;
    Grid *grid = &picture->metric->world->grid;
    int block = picture->block;
    Point middle = {extent_at(picture->x, spot.x * block + block / 2),
                    extent_at(picture->y, spot.y * block + block / 2), picture->floors[spot.floor]};
    return grid_cost(grid, grid_reach(picture->job, grid, middle));
}

Vector2 picture_place(const Picture *picture, Spot spot) {
    Tiling tiling = picture->metric->traits.tiling;
    Vector2 place = {2 * spot.x, 2 * spot.y};
    int odd = tiling == TILING_ODD_ROWS || tiling == TILING_ODD_COLUMNS;
    if (tiling == TILING_AXIAL)
        place.x += spot.y;
    else if (picture_offsets_columns(picture))
        place.y += ((picture->x.first ^ spot.x) & 1) == odd;
    else if (tiling != TILING_SQUARE)
        place.x += ((picture->y.first ^ spot.y) & 1) == odd;
    return place;
}

Vector2 picture_last_place(const Picture *picture) {
    Tiling tiling = picture->metric->traits.tiling;
    Vector2 place = {2 * (picture->width - 1), 2 * (picture->height - 1)};
    if (picture_offsets_columns(picture))
        place.y++;
    else if (tiling != TILING_SQUARE)
        place.x += tiling == TILING_AXIAL ? picture->height - 1 : 1;
    return place;
}

/* Shows a floor, if there is room for another. */
static void include_floor(Picture *picture, int64_t z) {
    if (picture->floor_count == MAX_FLOORS_DRAWN || floor_index(picture, z) >= 0) return;
    int at = picture->floor_count++;
    for (; at > 0 && picture->floors[at - 1] > z; at--)
        picture->floors[at] = picture->floors[at - 1];
    picture->floors[at] = z;
}

/* Grows the rectangle to hold a cell. False, with no change, if a side would pass `most`. */
static bool include_cell(Picture *picture, Point point, int most) {
    Extent x = picture->x;
    if (!extent_include(&x, point.x, most) || !extent_include(&picture->y, point.y, most))
        return false;
    picture->x = x;
    return true;
}

/* Includes as much as fits of a straight line whose end does not fit. */
static void include_line(Picture *picture, Point from, Point to, int most) {
    double across = coordinate_gap(from.x, to.x), down = coordinate_gap(from.y, to.y);
    double cells = max_double(fabs(across), fabs(down));
    for (int i = 1; i < cells; i++) {
        Point at = {from.x + llround(across * i / cells), from.y + llround(down * i / cells), 0};
        if (!include_cell(picture, at, most)) return;
    }
}

/* Makes the rectangle as much as fits of the route, from its start. */
static void crop_to_route(Picture *picture, int full_up_to, int most) {
    const Traits *traits = &picture->metric->traits;
    picture->x = extent_seed(picture->ends[0].x, traits->wrap.x, full_up_to);
    picture->y = extent_seed(picture->ends[0].y, traits->wrap.y, full_up_to);
    VEC_EACH (next, &picture->route.waypoints) {
        if (picture_poll(picture) && include_cell(picture, next->point, most)) continue;
        if (traits->any_angle && next > picture->route.waypoints.items && next->via != VIA_LINK)
            include_line(picture, next[-1].point, next->point, most);
        return;
    }
}

/* Makes the rectangle the whole map. False if it is too large. */
static bool crop_to_map(Picture *picture, int most) {
    const CostStats *stats = &picture->metric->world->grid.stats;
    Box box = stats->rows > 0 ? stats->box : box_of(picture->ends[0]);
    picture->x = (Extent){box.low.x, 0, 1};
    picture->y = (Extent){box.low.y, 0, 1};
    if (!include_cell(picture, box.high, most)) return false;
    include_cell(picture, picture->ends[0], most);
    include_cell(picture, picture->ends[1], most);
    return true;
}

/* Takes off the margin round `subject` where the map has no cells. */
static void trim_to_cells(Picture *picture, Box subject) {
    subject.low.z = subject.high.z = picture->floors[0];
    Spot low = picture_spot(picture, subject.low), high = picture_spot(picture, subject.high);
    picture->width = picture->x.count;
    picture->height = picture->y.count;
    for (int n = 0; n < picture_area(picture); n++) {
        Spot spot = picture_spot_of_patch(picture, n);
        if (isnan(picture_cost(picture, spot))) continue;
        low = (Spot){min_int(low.x, spot.x), min_int(low.y, spot.y), 0};
        high = (Spot){max_int(high.x, spot.x), max_int(high.y, spot.y), 0};
    }
    picture->x = (Extent){extent_at(picture->x, low.x), picture->x.period, high.x - low.x + 1};
    picture->y = (Extent){extent_at(picture->y, low.y), picture->y.period, high.y - low.y + 1};
}

/* The same by the map's bounding box, for a scaled picture, which has too many cells to look at. */
static void trim_to_box(Picture *picture, Box subject) {
    Box map = picture->metric->world->grid.stats.box;
    Box kept = box_intersection(picture_box(picture), box_union(subject, map));
    if (!picture->x.period)
        picture->x = (Extent){kept.low.x, 0, (int)(kept.high.x - kept.low.x + 1)};
    if (!picture->y.period)
        picture->y = (Extent){kept.low.y, 0, (int)(kept.high.y - kept.low.y + 1)};
}

/* Makes the rectangle the route, the goal and the explored cells, with a margin. */
static void crop_to_subject(Picture *picture, int most) {
    crop_to_route(picture, most, most);
    include_cell(picture, picture->ends[1], most);
    for (size_t i = 0; i < picture->trace.count && picture_poll(picture); i++)
        include_cell(picture, picture->trace.items[i].point, most);
    Box subject = picture_box(picture);
    const Traits *traits = &picture->metric->traits;
    int mover = max_int((int)traits->footprint.x, (int)traits->footprint.y);
    int margin = CROP_MARGIN * picture->block + mover - 1;
    extent_pad(&picture->x, margin, most);
    extent_pad(&picture->y, margin, most);
    if (picture->block == 1)
        trim_to_cells(picture, subject);
    else if (!picture->unbounded)
        trim_to_box(picture, subject);
}

bool picture_crop(Picture *picture) {
    Grid *grid = &picture->metric->world->grid;
    if (!picture->unbounded && !grid->counted && !grid_read_rest(picture->job, grid)) return false;
    include_floor(picture, picture->ends[0].z);
    for (size_t i = 0; i < picture->route.waypoints.count && picture_poll(picture); i++)
        include_floor(picture, picture->route.waypoints.items[i].point.z);
    include_floor(picture, picture->ends[1].z);
    picture->floors_across = (int)ceil(sqrt(picture->floor_count));

    /* An SVG takes the least block at which the route fits. Text is never scaled. */
    int side = picture->svg ? MAX_SVG_SIDE / picture->floors_across : MAX_TEXT_SIDE;
    crop_to_route(picture, 0, picture->svg ? side * MAX_BLOCK : side);
    int block = picture->block = (max_int(picture->x.count, picture->y.count) + side - 1) / side;
    picture->cropped = picture->unbounded || !crop_to_map(picture, side * block);
    if (picture->cropped) crop_to_subject(picture, side * block);
    picture->width = (picture->x.count + block - 1) / block;
    picture->height = (picture->y.count + block - 1) / block;
    return job_ok(picture->job);
}
