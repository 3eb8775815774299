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

static double stored_tile_least(const StoredTile *tile) {
    if (tile->narrow) {
        uint8_t least = BYTE_WALL;
        for (int cell = 0; cell < TILE_CELLS; cell++)
            least = tile->bytes[cell] < least ? tile->bytes[cell] : least;
        return least == BYTE_WALL ? COST_WALL : least;
    }
    /* Four at a time, since each comparison would wait for the one before. */
    double least[4] = {COST_WALL, COST_WALL, COST_WALL, COST_WALL};
    for (int cell = 0; cell < TILE_CELLS; cell += 4) {
        for (int i = 0; i < 4; i++)
            least[i] = tile->costs[cell + i] < least[i] ? tile->costs[cell + i] : least[i];
    }
    return min_double(min_double(least[0], least[1]), min_double(least[2], least[3]));
}

bool stored_tile_unpack(StoredTile *tile, Unpacker *in) {
    tile->narrow = unpack_small_numbers(in, tile->bytes, TILE_CELLS);
    if (!tile->narrow) unpack_numbers(in, tile->costs, TILE_CELLS);
    if (tile->has_heights) unpack_numbers(in, tile->heights, TILE_CELLS);
    if (tile->spacing) coordinates_unpack(tile, in);
    if (!unpacked_all(in)) return false;
    tile->least = stored_tile_least(tile);
    for (int cell = 0; tile->has_heights && cell < TILE_CELLS; cell++) {
        if (!(fabs(tile->heights[cell]) <= MAX_HEIGHT)) return false;
    }
    return tile->least >= 0;
}

/* Puts the cells a row or a tile at a time. False, with no error, unless that suits them. */
static bool stored_tile_put_at_once(Job *job, const StoredTile *stored, Grid *grid, Tile *tile) {
    if (stored->has_heights || !plane_is_bytes(tile_plane(tile))) return false;
    if (stored->narrow) {
        memcpy(tile->bytes, stored->bytes, TILE_CELLS);
    } else {
        bool lacks_cells = false;
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            lacks_cells |= isnan(stored->costs[cell]) != 0;
        for (unsigned row = 0; row < TILE_CELLS; row += TILE_SIDE) {
            if (lacks_cells ||
                !grid_put_costs(job, grid, tile, row, stored->costs + row, TILE_SIDE))
                return false;
        }
    }
    tile_add_cells(tile, tile_box(tile));
    return true;
}

bool stored_tile_put(Job *job, const StoredTile *tile, Grid *grid, PointCodec *codec, Place place) {
    bool done = stored_tile_put_at_once(job, tile, grid, grid->tiles.items[place / TILE_CELLS]);
    for (unsigned cell = 0; !done && cell < TILE_CELLS; cell++) {
        double cost = stored_tile_cost(tile, cell);
        if (!job_ok(job) ||
            (!isnan(cost) &&
             !grid_put(job, grid, place + cell, cost, tile->has_heights ? tile->heights[cell] : 0)))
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
