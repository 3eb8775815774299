/* A line is cut to a cell as in Liang and Barsky, "A New Concept and Method for Line Clipping",
 * 1984, with the six sides of a hex in place of a window's four. */
#include "tilemap/lattice.h"

#include <math.h>

/* A line that clips less of a cell than this has only touched a corner, but for rounding. */
#define LEAST_STRETCH 1e-7

Point affine_apply(const Affine *affine, Point point) {
    return (Point){affine->origin.x + (point.x * affine->across.x + point.y * affine->down.x),
                   affine->origin.y + (point.x * affine->across.y + point.y * affine->down.y)};
}

bool affine_is_sound(const Affine *affine) {
    return isnormal(affine_determinant(affine)) && isfinite(affine->origin.x) &&
           isfinite(affine->origin.y);
}

Point affine_undo(const Affine *affine, Point point) {
    double x = point.x - affine->origin.x;
    double y = point.y - affine->origin.y;
    double determinant = affine_determinant(affine);
    return (Point){(x * affine->down.y - y * affine->down.x) / determinant,
                   (y * affine->across.x - x * affine->across.y) / determinant};
}

Lattice lattice_of_hexes(int64_t width, int64_t height, int64_t side, bool columns, Shift shift) {
    /* Tiled rounds sizes down to even numbers, and lays rows a whole number of pixels apart. */
    int64_t breadth = (columns ? height : width) & ~1;
    int64_t length = (columns ? width : height) & ~1;
    if (side > length) side = length;
    int64_t pitch = side + (length - side) / 2;
    double margin = (double)(length - pitch) / 2;
    Lattice lattice = {.shift = shift, .transposed = columns};
    if (columns)
        lattice.to_map = (Affine){{margin, 0}, {0, (double)breadth}, {(double)pitch, 0}};
    else
        lattice.to_map = (Affine){{0, margin}, {(double)breadth, 0}, {0, (double)pitch}};
    if (pitch > 0) lattice.tip = margin / (double)pitch;
    return lattice;
}

double lattice_row_shift(const Lattice *lattice, int64_t row) {
    return lattice->shift == (row & 1 ? SHIFT_ODD : SHIFT_EVEN) ? 0.5 : 0;
}

static Point lattice_middle(const Lattice *lattice, Cell cell) {
    return (Point){(double)cell.x + 0.5 + lattice_row_shift(lattice, cell.y), (double)cell.y + 0.5};
}

Cell lattice_holder(const Lattice *lattice, Point point) {
    Cell best = {0};
    double least = INFINITY;
    int64_t above = (int64_t)floor(point.y - 0.5);
    for (int64_t row = above; row <= above + 1; row++) {
        Cell cell = {(int64_t)floor(point.x - lattice_row_shift(lattice, row)), row};
        Point middle = lattice_middle(lattice, cell);
        double far = fabs(point.y - middle.y) + 4 * lattice->tip * fabs(point.x - middle.x);
        if (far > least) continue;
        least = far;
        best = cell;
    }
    return best;
}

bool lattice_crosses(const Lattice *lattice, Cell cell, Point from, Point to) {
    double slant = 4 * lattice->tip;
    const Point outwards[] = {{1, 0}, {-1, 0}, {slant, 1}, {slant, -1}, {-slant, 1}, {-slant, -1}};
    Point middle = lattice_middle(lattice, cell);
    Point step = {to.x - from.x, to.y - from.y};
    double enters = 0, leaves = 1;
    for (int i = 0; i < 6; i++) {
        Point out = outwards[i];
        double room = (i < 2 ? 0.5 : 0.5 + lattice->tip) - out.x * (from.x - middle.x) -
                      out.y * (from.y - middle.y);
        double speed = out.x * step.x + out.y * step.y;
        if (speed > 0)
            leaves = fmin(leaves, room / speed);
        else if (speed < 0)
            enters = fmax(enters, room / speed);
    }
    if ((leaves - enters) * hypot(step.x, step.y) < LEAST_STRETCH) return false;
    double half = (enters + leaves) / 2;
    Cell holder = lattice_holder(lattice, (Point){from.x + half * step.x, from.y + half * step.y});
    return holder.x == cell.x && holder.y == cell.y;
}

Point lattice_centre(const Lattice *lattice, Cell cell) {
    return affine_apply(&lattice->to_map, lattice_middle(lattice, lattice_turn(lattice, cell)));
}

Cell lattice_moved(const Lattice *lattice, Cell cell, Point offset) {
    /* Worked out near the origin, so that rounding cannot move two cells of a layer differently. */
    Cell near = {cell.x & 1, cell.y & 1};
    Point centre = lattice_centre(lattice, near);
    Point moved = affine_undo(&lattice->to_map, (Point){centre.x + offset.x, centre.y + offset.y});
    Cell holder = lattice_turn(lattice, lattice_holder(lattice, moved));
    return (Cell){cell.x + holder.x - near.x, cell.y + holder.y - near.y};
}
