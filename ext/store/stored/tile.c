#include "store/stored/tile.h"

#include "base/step.h"

enum { LINE_COUNT = 2 * TILE_SIDE, COORDINATE_COUNT = 2 * TILE_CELLS };
enum { AXIS_MET = 1, AXIS_REALS = 2 };

static void coordinates_pack(Job *job, Packer *out, const TileCoordinates *coordinates) {
    pack_integer(job, out, 1, !coordinates ? 0 : !coordinates->cells ? 1 : 2);
    if (!coordinates) return;
    pack_numbers(job, out, (const double *)coordinates->lines, LINE_COUNT);
    if (coordinates->cells)
        pack_numbers(job, out, (const double *)coordinates->cells, COORDINATE_COUNT);
}

void stored_tile_pack(Job *job, Packer *out, const Grid *grid, const PointCodec *codec,
                      Place place) {
    double numbers[TILE_CELLS];
    for (unsigned cell = 0; cell < TILE_CELLS; cell++)
        numbers[cell] = grid_cost(grid, place + cell);
    pack_numbers(job, out, numbers, TILE_CELLS);
    if (grid->has_heights) {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            numbers[cell] = grid_height(grid, place + cell);
        pack_numbers(job, out, numbers, TILE_CELLS);
    }
    if (!codec->plain)
        coordinates_pack(job, out, lattice_tile(&codec->lattice, grid_tile(grid, place)->corner));
}

static bool axis_takes(const LatticeAxis *axis, double coordinate) {
    return lattice_takes(axis->spacing, &(Value){.numeric = true, .real = coordinate});
}

static void coordinates_unpack(StoredTile *tile, Unpacker *in) {
    TileCoordinates *coordinates = &tile->coordinates;
    uint64_t lists = unpack_integer(in, 1);
    in->bad |= lists > 2;
    for (int i = 0; i < TILE_SIDE; i++)
        coordinates->lines[0][i] = coordinates->lines[1][i] = NAN;
    coordinates->cells = lists == 2 ? tile->cells : NULL;
    if (lists > 0) unpack_numbers(in, (double *)coordinates->lines, LINE_COUNT);
    if (lists > 1) unpack_numbers(in, (double *)tile->cells, COORDINATE_COUNT);
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < TILE_SIDE + (lists > 1) * TILE_CELLS && !in->bad; i++) {
            double at =
                i < TILE_SIDE ? coordinates->lines[axis][i] : tile->cells[i - TILE_SIDE][axis];
            in->bad = !isnan(at) && !axis_takes(&tile->spacing[axis], at);
        }
    }
}

bool stored_tile_unpack(StoredTile *tile, Unpacker *in) {
    unpack_numbers(in, tile->costs, TILE_CELLS);
    if (tile->has_heights) unpack_numbers(in, tile->heights, TILE_CELLS);
    if (tile->spacing) coordinates_unpack(tile, in);
    if (!unpacked_all(in)) return false;
    /* Four at a time, since each comparison would wait for the one before. */
    double least[4] = {COST_WALL, COST_WALL, COST_WALL, COST_WALL};
    for (int cell = 0; cell < TILE_CELLS; cell += 4) {
        for (int i = 0; i < 4; i++)
            least[i] = tile->costs[cell + i] < least[i] ? tile->costs[cell + i] : least[i];
    }
    tile->least = min_double(min_double(least[0], least[1]), min_double(least[2], least[3]));
    for (int cell = 0; tile->has_heights && cell < TILE_CELLS; cell++) {
        if (!(fabs(tile->heights[cell]) <= MAX_HEIGHT)) return false;
    }
    return tile->least >= 0;
}

bool stored_tile_put(Job *job, const StoredTile *tile, Grid *grid, PointCodec *codec, Place place) {
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        if (!isnan(tile->costs[cell]) && !grid_put(job, grid, place + cell, tile->costs[cell],
                                                   tile->has_heights ? tile->heights[cell] : 0))
            return false;
    }
    return !tile->spacing || lattice_put_tile(job, &codec->lattice, grid_tile(grid, place)->corner,
                                              &tile->coordinates);
}

void stored_axes_pack(Job *job, Packer *out, const LatticeAxis axes[2]) {
    for (const LatticeAxis *axis = axes; axis < axes + 2; axis++) {
        pack_integer(job, out, 1, (axis->met ? AXIS_MET : 0U) | (axis->reals ? AXIS_REALS : 0U));
        pack_real(job, out, axis->first);
        pack_real(job, out, axis->least_phase);
        pack_real(job, out, axis->most_phase);
        pack_integer(job, out, 8, (uint64_t)axis->low);
        pack_integer(job, out, 8, (uint64_t)axis->high);
    }
}

void stored_axes_unpack(Unpacker *in, LatticeAxis axes[2]) {
    for (LatticeAxis *axis = axes; axis < axes + 2; axis++) {
        uint64_t flags = unpack_integer(in, 1);
        axis->met = flags & AXIS_MET;
        axis->reals = flags & AXIS_REALS;
        axis->first = unpack_real(in);
        axis->least_phase = unpack_real(in);
        axis->most_phase = unpack_real(in);
        axis->low = (int64_t)unpack_integer(in, 8);
        axis->high = (int64_t)unpack_integer(in, 8);
        in->bad |= !lattice_axis_is_sound(axis);
    }
}
