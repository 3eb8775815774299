/* Where cells lie in a map's own units, be they squares, diamonds or hexes.
 *
 * In tiling space the centre of a cell is at (column + 0.5, row + 0.5), and half a cell further
 * right in a shifted row. A map that shifts its columns is transposed there, so that one piece of
 * geometry serves both. */
#ifndef TILEMAP_TILING_H
#define TILEMAP_TILING_H

#include "base/memory.h"

#define PI 3.14159265358979323846

typedef struct {
    double x, y;
} Vec2;

typedef struct {
    int64_t x, y;
} Cell;

/* The cells of row `y` from column `first` up to `end`. */
typedef struct {
    int64_t y, first, end;
} Run;

/* By row, and then by first column. */
Order run_compare;
/* Sorts, drops the empty runs and joins those that meet. Returns how many are left. */
size_t runs_join(Run *runs, size_t count);

/* Takes (x, y) to origin + x * across + y * down. */
typedef struct {
    Vec2 origin, across, down;
} Affine;

static inline Affine affine_scale(double x, double y) {
    return (Affine){.across.x = x, .down.y = y};
}

static inline double affine_determinant(const Affine *affine) {
    return affine->across.x * affine->down.y - affine->across.y * affine->down.x;
}

static inline Vec2 affine_apply(const Affine *affine, Vec2 point) {
    return (Vec2){affine->origin.x + (point.x * affine->across.x + point.y * affine->down.x),
                  affine->origin.y + (point.x * affine->across.y + point.y * affine->down.y)};
}

/* The point that affine_apply takes to this one. The determinant must not be 0. */
static inline Vec2 affine_unapply(const Affine *affine, Vec2 point) {
    double x = point.x - affine->origin.x;
    double y = point.y - affine->origin.y;
    double determinant = affine_determinant(affine);
    return (Vec2){(x * affine->down.y - y * affine->down.x) / determinant,
                  (y * affine->across.x - x * affine->across.y) / determinant};
}

/* The map that applies `first`, and then `second`. */
Affine affine_then(const Affine *first, const Affine *second);
/* Whether it is finite, and can be undone. */
bool affine_is_invertible(const Affine *affine);

/* Which rows lie half a cell to the right. */
typedef enum { SHIFT_NONE, SHIFT_ODD, SHIFT_EVEN } Shift;

typedef struct {
    Affine to_map; /* from tiling space */
    Shift shift;
    bool transposed;
    double tip; /* how far a cell sticks out of its row: 0 for a square, 0.5 for a diamond */
} Tiling;

static inline Tiling tiling_of_squares(double width, double height) {
    return (Tiling){.to_map = affine_scale(width, height)};
}

/* Tiled's staggered and hexagonal maps. A diamond is a hex whose `side` is 0. */
Tiling tiling_of_hexes(int64_t width, int64_t height, int64_t side, bool columns, Shift shift);

/* Converts a cell's x and y to its column and row in tiling space, or back. */
static inline Cell tiling_transpose(const Tiling *tiling, Cell cell) {
    return tiling->transposed ? (Cell){cell.y, cell.x} : cell;
}

/* In tiling space, with columns and rows: how far a row is shifted, and what holds a point. */
double tiling_row_shift(const Tiling *tiling, int64_t row);
Cell tiling_cell_at(const Tiling *tiling, Vec2 point);
/* Whether a stretch of the line lies in the cell. One along a border is in just one of the two. */
bool tiling_crosses(const Tiling *tiling, Cell cell, Vec2 from, Vec2 to);

/* The centre of a cell, in the map's units. */
Vec2 tiling_centre(const Tiling *tiling, Cell cell);
/* The cell that holds this one's centre, once that has been moved by `offset`. */
Cell tiling_moved(const Tiling *tiling, Cell cell, Vec2 offset);

#endif
