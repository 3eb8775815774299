/* A line is cut to a cell as in Liang and Barsky, "A New Concept and Method for Line Clipping",
 * 1984, with the six sides of a hex in place of a window's four. */
#include "tilemap/tiling.h"

/* A line that clips less of a cell than this has only touched a corner, but for rounding. */
#define LEAST_STRETCH 1e-7

int run_compare(const void *left, const void *right) {
    const Run *a = left, *b = right;
    return a->y != b->y ? COMPARE(a->y, b->y) : COMPARE(a->first, b->first);
}

size_t runs_join(Run *runs, size_t count) {
    sort_items(runs, count, sizeof *runs, run_compare);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (runs[i].first >= runs[i].end) continue;
        if (kept == 0 || runs[kept - 1].y != runs[i].y || runs[kept - 1].end < runs[i].first)
            runs[kept++] = runs[i];
        else if (runs[kept - 1].end < runs[i].end)
            runs[kept - 1].end = runs[i].end;
    }
    return kept;
}

Affine affine_then(const Affine *first, const Affine *second) {
    Affine linear = {.across = second->across, .down = second->down};
    return (Affine){affine_apply(second, first->origin), affine_apply(&linear, first->across),
                    affine_apply(&linear, first->down)};
}

bool affine_is_invertible(const Affine *affine) {
    return isnormal(affine_determinant(affine)) && isfinite(affine->origin.x) &&
           isfinite(affine->origin.y);
}

Tiling tiling_of_hexes(int64_t width, int64_t height, int64_t side, bool columns, Shift shift) {
    /* Tiled keeps every corner on a whole pixel. */
    int64_t breadth = (columns ? height : width) & ~1, length = columns ? width : height;
    if (side > length) side = length;
    int64_t tip = (length - side) / 2, pitch = side + tip;
    double margin = (double)tip / 2;
    Tiling tiling = {.shift = shift, .transposed = columns};
    if (columns)
        tiling.to_map = (Affine){{margin, 0}, {0, (double)breadth}, {(double)pitch, 0}};
    else
        tiling.to_map = (Affine){{0, margin}, {(double)breadth, 0}, {0, (double)pitch}};
    if (pitch > 0) tiling.tip = margin / (double)pitch;
    return tiling;
}

double tiling_row_shift(const Tiling *tiling, int64_t row) {
    return tiling->shift == (row & 1 ? SHIFT_ODD : SHIFT_EVEN) ? 0.5 : 0;
}

static Vec2 tiling_middle(const Tiling *tiling, Cell cell) {
    return (Vec2){(double)cell.x + 0.5 + tiling_row_shift(tiling, cell.y), (double)cell.y + 0.5};
}

/* Of the two rows that may hold the point, takes the one whose cell is nearer, by a distance under
 * which the slanted sides are halfway between centres. */
Cell tiling_cell_at(const Tiling *tiling, Vec2 point) {
    Cell best = {0};
    double least = INFINITY;
    int64_t above = (int64_t)floor(point.y - 0.5);
    for (int64_t row = above; row <= above + 1; row++) {
        Cell cell = {(int64_t)floor(point.x - tiling_row_shift(tiling, row)), row};
        Vec2 middle = tiling_middle(tiling, cell);
        double distance = fabs(point.y - middle.y) + 4 * tiling->tip * fabs(point.x - middle.x);
        if (distance > least) continue;
        least = distance;
        best = cell;
    }
    return best;
}

bool tiling_crosses(const Tiling *tiling, Cell cell, Vec2 from, Vec2 to) {
    double slant = 4 * tiling->tip;
    const Vec2 outwards[] = {{1, 0}, {-1, 0}, {slant, 1}, {slant, -1}, {-slant, 1}, {-slant, -1}};
    Vec2 middle = tiling_middle(tiling, cell);
    Vec2 step = {to.x - from.x, to.y - from.y};
    double enters = 0, leaves = 1;
    for (int i = 0; i < 6; i++) {
        Vec2 out = outwards[i];
        double room = (i < 2 ? 0.5 : 0.5 + tiling->tip) - out.x * (from.x - middle.x) -
                      out.y * (from.y - middle.y);
        double speed = out.x * step.x + out.y * step.y;
        if (speed > 0)
            leaves = fmin(leaves, room / speed);
        else if (speed < 0)
            enters = fmax(enters, room / speed);
    }
    if ((leaves - enters) * hypot(step.x, step.y) < LEAST_STRETCH) return false;
    double half = (enters + leaves) / 2;
    Cell found = tiling_cell_at(tiling, (Vec2){from.x + half * step.x, from.y + half * step.y});
    return found.x == cell.x && found.y == cell.y;
}

Vec2 tiling_centre(const Tiling *tiling, Cell cell) {
    return affine_apply(&tiling->to_map, tiling_middle(tiling, tiling_transpose(tiling, cell)));
}

Cell tiling_moved(const Tiling *tiling, Cell cell, Vec2 offset) {
    /* Worked out near the origin, so that rounding cannot move two cells of a layer differently. */
    Cell near = {cell.x & 1, cell.y & 1};
    Vec2 centre = tiling_centre(tiling, near);
    Vec2 moved = affine_unapply(&tiling->to_map, (Vec2){centre.x + offset.x, centre.y + offset.y});
    Cell found = tiling_transpose(tiling, tiling_cell_at(tiling, moved));
    return (Cell){cell.x + found.x - near.x, cell.y + found.y - near.y};
}
