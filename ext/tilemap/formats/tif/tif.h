/* What the parts of the reader and the writer of TIFFs share. */
#ifndef TILEMAP_TIF_H
#define TILEMAP_TIF_H

#include "tilemap/formats/formats.h"

#include <libdeflate.h>
#include <tiffio.h>

/* OGC 19-008r4's, and GDAL's two. */
enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GEO_DOUBLES = 34736,
    TAG_GEO_TEXT = 34737,
    TAG_METADATA = 42112,
    TAG_NODATA = 42113
};

/* libtiff, on a file in memory. It starts as zeros, with `bytes` and `size` if it is to be read. It
 * must not move while it is open. */
typedef struct {
    TIFF *tiff;
    Job *job; /* of the call under way */
    const char *bytes;
    uint64_t size, at;
    VEC(char) written;
    bool cut_off, damaged;
    char first_error[160]; /* libtiff's first */
} TifFile;

/* `mode` is TIFFOpen's. The caller closes the file, on failure too. */
bool tif_open(Job *job, TifFile *file, const char *mode);
void tif_close(TifFile *file);

/* Fails unless a call of libtiff `worked`, and no read was cut off or damaged. */
bool tif_check(TifFile *file, bool worked);

/* The values of a tag that libtiff does not know, or NULL. Another type than `type` is an error. */
const void *tif_tag(TifFile *file, uint32_t tag, TIFFDataType type, size_t *count);

/* Red, green, blue and alpha may each lie in tiles of their own. */
enum { TIF_SLOTS = 4 };

/* One row of tiles, decoded. */
typedef struct {
    uint8_t *tiles;
    uint32_t first; /* the number of the first of them, plus 1 */
} TifSlot;

/* One image of a file. A strip is taken for a tile as wide as the image. */
typedef struct {
    TifFile file;
    uint32_t width, height, tile_width, tile_height;
    uint32_t across;             /* tiles in a row */
    size_t line_size, tile_size; /* in bytes */
    uint16_t bands, bits, format, photometric, compression;
    bool real, tiled;
    bool planes;   /* each band has tiles of its own */
    Sample nodata; /* or zeros; it fills the tiles that the file leaves out */
    TifSlot slots[TIF_SLOTS];
    /* If it is deflated: */
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *wrapper; /* if libtiff must undo a predictor or swap bytes */
    size_t padding;                        /* bytes that may follow a tile, once inflated */
    bool reversed;                         /* the bits of each stored byte */
} TifImage;

/* Takes up the image that the open file is at. */
bool tif_image_begin(TifImage *image);
void tif_image_free(TifImage *image);

/* `band` counts from 0. Bands that are read in turn take a `slot` each. */
bool tif_image_row(Job *job, TifImage *image, int slot, uint16_t band, uint32_t y, Sample *row);

/* A value is the stored number times `scale`, plus `offset`. */
typedef struct {
    double scale, offset;
} Scaling;

/* Places the scene. It ends scene->json with "transform" and "crs", and makes that `more_info`. */
bool geotiff_read(TifImage *image, Scene *scene);
/* Of one band, counted from 0. */
Scaling geotiff_read_scaling(TifImage *image, int band);

#endif
