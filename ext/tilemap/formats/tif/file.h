/* libtiff, on a file in memory. Its messages become the job's, and none is printed. */
#ifndef TILEMAP_TIF_FILE_H
#define TILEMAP_TIF_FILE_H

#include "tilemap/lexer.h"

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

/* Starts as zeros, with `bytes` and `size` if it is to be read. It must not move while it is open.
 */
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

#endif
