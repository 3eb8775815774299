/* The samples of one image of a TIFF, a row at a time. A strip is taken for a tile as wide as the
 * image, and one row of tiles is kept decoded. */
#ifndef TILEMAP_TIF_IMAGE_H
#define TILEMAP_TIF_IMAGE_H

#include "tilemap/formats/tif/file.h"
#include "tilemap/scene.h"

/* Red, green, blue and alpha may each lie in tiles of their own. */
enum { TIF_SLOTS = 4 };

typedef struct {
    uint8_t *tiles;
    uint32_t first; /* the number of the first of them, plus 1 */
} TifSlot;

typedef struct {
    TifFile file;
    uint32_t width, height, tile_width, tile_height;
    uint32_t across;             /* tiles in a row */
    size_t line_size, tile_size; /* in bytes */
    uint16_t bands, bits, format, photometric;
    bool tiled, planes;
    Sample blank; /* what a tile holds that the file leaves out */
    TifSlot slots[TIF_SLOTS];
} TifImage;

/* Takes up the image that the open file is at. */
bool tif_image_begin(TifImage *image);
void tif_image_free(TifImage *image);

static inline bool tif_image_is_real(const TifImage *image) {
    return image->format == SAMPLEFORMAT_IEEEFP;
}

/* `band` counts from 0. Bands that are read in turn take a `slot` each. */
bool tif_image_row(Job *job, TifImage *image, int slot, uint16_t band, uint32_t y, Sample *row);

#endif
