/* The option "spacing": from coordinates that lie some distance apart to the numbers of cells, and
 * back to the very values that the table has. */
#ifndef STORE_COORDS_LATTICE_H
#define STORE_COORDS_LATTICE_H

#include "host/value.h"
#include "world/tile.h"

/* One axis, as learnt from the coordinates seen so far. A coordinate's phase is how far it lies
 * past the number of its cell, counted in cells. */
typedef struct {
    double spacing;
    int64_t period;  /* of the option "wrap", or 0 */
    bool met, reals; /* some coordinate has been seen; some was not an integer */
    double first;    /* the first coordinate seen */
    double least_phase, most_phase;
    int64_t low, high; /* the numbers of cells, before they are wrapped */
} LatticeAxis;

/* The coordinates of one tile's cells. */
typedef struct {
    double lines[2][TILE_SIDE]; /* of each column and row; NAN where none has come */
    double (*cells)[2];         /* likewise of each cell that differs from its line; or NULL */
} TileCoordinates;

/* Start with zeros, and set each axis's spacing and period. */
typedef struct {
    LatticeAxis axes[2];
    Keys corners;
    VEC(TileCoordinates) tiles; /* by the number of the corner */
    Point last_corner;          /* with `last_tile`, the tile that was added or noted last */
    uint32_t last_tile;
    size_t cells_size; /* in bytes, of all the tiles' `cells` */
} Lattice;

/* Whether a value can be a coordinate. The functions below take no other. */
bool lattice_takes(double spacing, const Value *value);

typedef enum { LATTICE_FITS, LATTICE_OFF, LATTICE_TOO_WIDE } LatticeFit;

/* Takes in a coordinate that the map has, and gives the number of its cell. */
LatticeFit lattice_fit(LatticeAxis *axis, const Value *value, int64_t *cell);
/* Keeps the x and y that the map has for a cell. */
bool lattice_note(Job *job, Lattice *lattice, Point point, const Value *coordinates);

/* All that has been noted of one tile: the first gives NULL if there is nothing. */
TileCoordinates *lattice_tile(const Lattice *lattice, Point corner);
bool lattice_put_tile(Job *job, Lattice *lattice, Point corner, const TileCoordinates *from);

/* For what comes from a file: whether lattice_fit could have left an axis so. */
bool lattice_axis_is_sound(const LatticeAxis *axis);

/* Whether a coordinate lies between two ends, give or take the error that each may have. */
bool lattice_spans(double spacing, const double ends[2], double coordinate);
/* The first and the last cell between two finite ends, before wrapping. */
void lattice_range(const LatticeAxis *axis, const double ends[2], int64_t *low, int64_t *high);

/* The number of the nearest cell. */
int64_t lattice_nearest(const LatticeAxis *axis, double coordinate);
/* The table's own value, or where it has no such cell, the value that one would have. */
Value lattice_value(const Lattice *lattice, Point point, int axis);

size_t lattice_size(const Lattice *lattice);
void lattice_free(Lattice *lattice);

#endif
