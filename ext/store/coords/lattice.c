#include "store/coords/lattice.h"

/* Each coordinate may be off by a hundredth, either way. The rest allows for rounding. */
#define WIDEST_PHASES 0.0205

/* Phases lie from this less 1 up to this. So integer coordinates under a spacing of 1 are their own
 * cells, and no usual origin, such as a half or a quarter of a cell, lies near the cut. */
#define PHASE_CUT 0.6236

/* So that a double tells phases apart, and holds any integer exactly. */
#define MAX_CELLS 1e12
#define MAX_COORDINATE 9e15

bool lattice_takes(double spacing, const Value *value) {
    return value->numeric && fabs(value->real) <= MAX_COORDINATE &&
           fabs(value->real) <= spacing * MAX_CELLS;
}

static int64_t lattice_wrapped(const LatticeAxis *axis, int64_t cell) {
    if (!axis->period) return cell;
    cell %= axis->period;
    return cell < 0 ? cell + axis->period : cell;
}

static double lattice_phase(const LatticeAxis *axis) {
    return (axis->least_phase + axis->most_phase) / 2;
}

LatticeFit lattice_fit(LatticeAxis *axis, const Value *value, int64_t *cell) {
    double cells = value->real / axis->spacing;
    if (!axis->met) {
        axis->met = true;
        axis->first = value->real;
        axis->low = axis->high = (int64_t)floor(cells + 1 - PHASE_CUT);
        axis->least_phase = axis->most_phase = cells - (double)axis->low;
    }
    int64_t number = (int64_t)floor(cells - axis->least_phase + 0.5);
    double phase = cells - (double)number;
    axis->least_phase = min_double(phase, axis->least_phase);
    axis->most_phase = max_double(phase, axis->most_phase);
    axis->low = min_int64(number, axis->low);
    axis->high = max_int64(number, axis->high);
    axis->reals |= value->type == SQLITE_FLOAT || !value->is_integer;
    *cell = lattice_wrapped(axis, number);
    if (axis->most_phase - axis->least_phase > WIDEST_PHASES) return LATTICE_OFF;
    return axis->period && axis->high - axis->low >= axis->period ? LATTICE_TOO_WIDE : LATTICE_FITS;
}

bool lattice_axis_is_sound(const LatticeAxis *axis) {
    return fabs((double)axis->low) <= 2 * MAX_CELLS && fabs((double)axis->high) <= 2 * MAX_CELLS &&
           fabs(axis->least_phase) <= 1 && fabs(axis->most_phase) <= 1;
}

bool lattice_spans(double spacing, const double ends[2], double coordinate) {
    double slack = WIDEST_PHASES * spacing;
    return coordinate >= ends[0] - slack && coordinate <= ends[1] + slack;
}

void lattice_range(const LatticeAxis *axis, const double ends[2], int64_t *low, int64_t *high) {
    *low = -(int64_t)floor(axis->most_phase + WIDEST_PHASES - ends[0] / axis->spacing);
    *high = (int64_t)floor(ends[1] / axis->spacing - axis->least_phase + WIDEST_PHASES);
}

int64_t lattice_nearest(const LatticeAxis *axis, double coordinate) {
    return lattice_wrapped(axis,
                           (int64_t)floor(coordinate / axis->spacing - lattice_phase(axis) + 0.5));
}

TileCoordinates *lattice_tile(const Lattice *lattice, Point corner) {
    uint32_t number = keys_find(&lattice->corners, (Key){&corner, sizeof corner, 0});
    return number == KEY_NONE ? NULL : &lattice->tiles.items[number];
}

/* Makes it if need be. Rows mostly come in runs within a tile. */
static TileCoordinates *lattice_add_tile(Job *job, Lattice *lattice, Point corner) {
    if (lattice->tiles.count > 0 && point_equal(lattice->last_corner, corner))
        return &lattice->tiles.items[lattice->last_tile];
    if (!VEC_RESERVE(job, &lattice->tiles, 1)) return NULL;
    uint32_t number = keys_add(job, &lattice->corners, (Key){&corner, sizeof corner, 0});
    if (number == KEY_NONE) return NULL;
    lattice->last_corner = corner;
    lattice->last_tile = number;
    TileCoordinates *tile = &lattice->tiles.items[number];
    if (number < lattice->tiles.count) return tile;
    lattice->tiles.count++;
    tile->cells = NULL;
    for (int i = 0; i < TILE_SIDE; i++)
        tile->lines[0][i] = tile->lines[1][i] = NAN;
    return tile;
}

static double *lattice_line(TileCoordinates *tile, unsigned cell, int axis) {
    return &tile->lines[axis][axis ? cell / TILE_SIDE : cell % TILE_SIDE];
}

static bool lattice_add_cells(Job *job, Lattice *lattice, TileCoordinates *tile) {
    tile->cells = mem_alloc(job, TILE_CELLS, sizeof *tile->cells);
    if (!tile->cells) return false;
    lattice->cells_size += mem_size(tile->cells);
    for (int i = 0; i < TILE_CELLS; i++)
        tile->cells[i][0] = tile->cells[i][1] = NAN;
    return true;
}

bool lattice_put_tile(Job *job, Lattice *lattice, Point corner, const TileCoordinates *from) {
    TileCoordinates *tile = lattice_add_tile(job, lattice, corner);
    if (!tile || (from->cells && !tile->cells && !lattice_add_cells(job, lattice, tile)))
        return false;
    memcpy(tile->lines, from->lines, sizeof tile->lines);
    if (from->cells) memcpy(tile->cells, from->cells, TILE_CELLS * sizeof *tile->cells);
    return true;
}

bool lattice_note(Job *job, Lattice *lattice, Point point, const Value *coordinates) {
    TileCoordinates *tile = lattice_add_tile(job, lattice, tile_corner(point));
    if (!tile) return false;
    unsigned cell = tile_cell(point);
    for (int axis = 0; axis < 2; axis++) {
        double *line = lattice_line(tile, cell, axis);
        if (isnan(*line)) *line = coordinates[axis].real;
        if (*line == coordinates[axis].real) continue;
        if (!tile->cells && !lattice_add_cells(job, lattice, tile)) return false;
        tile->cells[cell][axis] = coordinates[axis].real;
    }
    return true;
}

Value lattice_value(const Lattice *lattice, Point point, int axis) {
    const LatticeAxis *along = &lattice->axes[axis];
    TileCoordinates *tile = lattice_tile(lattice, tile_corner(point));
    double real = tile && tile->cells ? tile->cells[tile_cell(point)][axis] : NAN;
    if (tile && isnan(real)) real = *lattice_line(tile, tile_cell(point), axis);
    if (isnan(real)) {
        int64_t past_low =
            lattice_wrapped(along, coordinate_add(axis ? point.y : point.x, -along->low));
        real =
            ((double)coordinate_add(along->low, past_low) + lattice_phase(along)) * along->spacing;
    }
    if (along->reals || fabs(real) > MAX_COORDINATE)
        return (Value){SQLITE_FLOAT, true, .real = real};
    return value_of_integer(llround(real));
}

size_t lattice_size(const Lattice *lattice) {
    return keys_size(&lattice->corners) + mem_size(lattice->tiles.items) + lattice->cells_size;
}

void lattice_free(Lattice *lattice) {
    for (size_t i = 0; i < lattice->tiles.count; i++)
        mem_free(lattice->tiles.items[i].cells);
    mem_free(lattice->tiles.items);
    keys_free(&lattice->corners);
}
