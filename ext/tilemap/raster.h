/* A grid of numbers that is to be written as a file. */
#ifndef TILEMAP_RASTER_H
#define TILEMAP_RASTER_H

#include "host/npy.h"
#include "tilemap/frame.h"

enum { MAX_PIXELS = 1 << 27 };

typedef struct {
    Frame frame;
    NpyArray cells;   /* as large as the frame's area; NaN where there is none */
    bool finite_only; /* infinity is no cell either */
    /* These are set by raster_prepare. */
    double *row;
    double nodata;
    NpyType type; /* i4, f4 or f8, whichever first holds every cell and nodata exactly */
} Raster;

static inline NpyType native_type(char kind, int size) {
    return (NpyType){kind, (uint8_t)size, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
}

/* Fails if there are more than MAX_PIXELS. */
bool raster_check_size(Job *job, double cells);

bool raster_prepare(Job *job, Raster *raster);

/* Fills `row` with the cells of row `y`, and `nodata` where there is none. */
bool raster_read_row(Job *job, const Raster *raster, size_t y);

/* Frees all but the cells. */
void raster_free(Raster *raster);

#endif
