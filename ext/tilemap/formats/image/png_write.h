/* A grid of colours, and its encoding as a PNG. */
#ifndef TILEMAP_PNG_WRITE_H
#define TILEMAP_PNG_WRITE_H

#include "base/memory.h"

/* Laid out as a PNG's pixel. All zeros is transparent. */
typedef struct {
    uint8_t red, green, blue, alpha;
} Colour;

typedef struct {
    Colour *cells; /* row after row */
    uint32_t width, height;
    uint32_t scale; /* pixels along the side of a cell */
} Image;

/* The colour at `position`, from 0 to 1, along the ramp. */
Colour image_ramp(double position);

/* Makes the PNG the function's result. */
void image_result(Job *job, const Image *image, sqlite3_context *result);

#endif
