/* What the parts of the reader and the writer of TIFFs share. */
#ifndef TILEMAP_TIF_H
#define TILEMAP_TIF_H

#include "tilemap/formats/formats.h"

#include <libdeflate.h>
#include <tiffio.h>

/* The tags of GeoTIFF (OGC 19-008r4), and then two of GDAL's. */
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

/* Higher levels take several times as long, to save a few percent. */
enum { DEFLATE_LEVEL = 3 };

/* libtiff, on a file in memory. It starts as zeros, with `bytes` and `size` if it is to be read. It
 * must not move while it is open. */
typedef struct {
    TIFF *tiff;
    Job *job; /* of the call under way */
    const char *bytes;
    uint64_t size, at;
    VEC(char) written;
    bool cut_off, damaged;
    uint32_t needed_width, needed_height; /* of the tile in hand: its part within the image */
    char first_error[160];                /* libtiff's first */
    /* Made on first use, since that takes as long as a small strip does. */
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflaters[DEFLATE_LEVEL + 1]; /* by level */
} TifFile;

/* `mode` is TIFFOpen's. The caller closes the file, on failure too. */
bool tif_open(Job *job, TifFile *file, const char *mode);
void tif_close(TifFile *file);

/* Fails unless a call of libtiff `worked`, and no read was cut off or damaged. */
bool tif_check(TifFile *file, bool worked);

/* Bytes in zlib's format, for mem_free; or NULL. *size becomes theirs. Level 0 does not compress.
 */
uint8_t *tif_deflate(TifFile *file, int level, const uint8_t *bytes, size_t *size);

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
    uint16_t bands, bits, format, photometric, compression, predictor;
    bool real, tiled, deflated;
    bool reversed_bits; /* in each deflated byte */
    bool planes;        /* each band has tiles of its own */
    Sample nodata;      /* or zeros; it fills the tiles that the file leaves out */
    TifSlot slots[TIF_SLOTS];
    size_t padding; /* bytes that a deflated strip may have beyond `tile_size` */
} TifImage;

/* Reads and checks the layout of the image that the open file is at. */
bool tif_image_begin(TifImage *image);
void tif_image_free(TifImage *image);

/* Row `y` of a band, which counts from 0. Bands that are read in turn take a `slot` each. */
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
