/* One tile of a map as an index stores it. */
#ifndef STORE_STORED_TILE_H
#define STORE_STORED_TILE_H

#include "base/packing.h"
#include "store/coords/point_codec.h"
#include "world/grid.h"

typedef struct {
    bool has_heights;
    const LatticeAxis *spacing; /* both axes, or NULL */

    bool narrow; /* it has every cell, and their costs are in `bytes` and not in `costs` */
    uint8_t bytes[TILE_CELLS];
    double costs[TILE_CELLS], heights[TILE_CELLS];
    double least; /* of those costs */
    TileCoordinates coordinates;
    double cells[TILE_CELLS][2]; /* for coordinates.cells to point to */
} StoredTile;

/* A number, COST_WALL or COST_ABSENT. */
static inline double stored_tile_cost(const StoredTile *tile, unsigned cell) {
    return tile->narrow ? plane_at((Plane){.bytes = tile->bytes}, (ptrdiff_t)cell)
                        : tile->costs[cell];
}

void stored_tile_pack(Job *job, Packer *out, const Grid *grid, const PointCodec *codec,
                      Place place);

/* Fill in the first part. False if these are not the bytes of such a tile. */
bool stored_tile_unpack(StoredTile *tile, Unpacker *in);

/* Fills a tile that is unread. */
bool stored_tile_put(Job *job, const StoredTile *tile, Grid *grid, PointCodec *codec, Place place);

/* The lattice's axes, for the map's head. The second leaves `spacing` and `period` as they are. */
void stored_axes_pack(Job *job, Packer *out, const LatticeAxis axes[2]);
void stored_axes_unpack(Unpacker *in, LatticeAxis axes[2]);

#endif
