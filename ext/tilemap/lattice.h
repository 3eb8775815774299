/* Where cells lie in a map's own units, be they squares, diamonds or hexes.
 *
 * In lattice space the centre of a cell is at (column + 0.5, row + 0.5), and half a cell further
 * right in a shifted row. A map that shifts its columns is transposed there, so that one piece of
 * geometry serves both. */
#ifndef TILEMAP_LATTICE_H
#define TILEMAP_LATTICE_H

#include <stdbool.h>
#include <stdint.h>

#define PI 3.14159265358979323846

typedef struct {
    double x, y;
} Point;

typedef struct {
    int64_t x, y;
} Cell;

/* Takes (x, y) to origin + x * across + y * down. */
typedef struct {
    Point origin, across, down;
} Affine;

static inline Affine affine_scale(double x, double y) {
    return (Affine){.across.x = x, .down.y = y};
}

static inline double affine_determinant(const Affine *affine) {
    return affine->across.x * affine->down.y - affine->across.y * affine->down.x;
}

Point affine_apply(const Affine *affine, Point point);
/* Whether it is finite, and can be undone. */
bool affine_is_sound(const Affine *affine);
/* The point that affine_apply takes to this one. The determinant must not be 0. */
Point affine_undo(const Affine *affine, Point point);

typedef enum { SHIFT_NONE, SHIFT_ODD, SHIFT_EVEN } Shift;

typedef struct {
    Affine to_map; /* from lattice space */
    Shift shift;
    bool transposed;
    double tip; /* how far a cell sticks out of its row: 0 for a square, 0.5 for a diamond */
} Lattice;

static inline Lattice lattice_of_squares(double width, double height) {
    return (Lattice){.to_map = affine_scale(width, height)};
}

/* Tiled's staggered and hexagonal maps. A diamond is a hex whose `side` is 0. */
Lattice lattice_of_hexes(int64_t width, int64_t height, int64_t side, bool columns, Shift shift);

/* Turns a cell into a column and a row, or back. */
static inline Cell lattice_turn(const Lattice *lattice, Cell cell) {
    return lattice->transposed ? (Cell){cell.y, cell.x} : cell;
}

/* These three work in lattice space, with columns and rows. */
double lattice_row_shift(const Lattice *lattice, int64_t row);
Cell lattice_holder(const Lattice *lattice, Point point);
/* Whether a stretch of the line lies in the cell. One along a border is in just one of the two. */
bool lattice_crosses(const Lattice *lattice, Cell cell, Point from, Point to);

/* These two work in the map's units, with cells. */
Point lattice_centre(const Lattice *lattice, Cell cell);
/* The cell that holds this one's centre, once that has been moved by `offset`. */
Cell lattice_moved(const Lattice *lattice, Cell cell, Point offset);

#endif
