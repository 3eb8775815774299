/* Where the cells of a result lie: the option "like", which is what tilemap_info says of a file. */
#ifndef TILEMAP_FRAME_H
#define TILEMAP_FRAME_H

#include "tilemap/crs.h"
#include "tilemap/scene.h"

typedef struct {
    Area area;          /* has no width without "like" */
    Affine to_map;      /* takes a cell's x and y to its first corner */
    bool georeferenced; /* or else in pixels, which count downwards */
    double south;       /* the lower edge, if that is what was stated; or NaN */
    double nodata;      /* NaN for none */
    Crs crs;            /* whose arrays the frame owns */
} Frame;

/* From a function's options, which may be NULL, have only "like", or be its value. The caller frees
 * the frame, on failure too. */
bool frame_read(Job *job, Frame *frame, const Json *options);
void frame_free(Frame *frame);

/* From a raster's own columns and rows, to coordinates whose y grows northwards. */
Affine frame_north_up(const Frame *frame);

#endif
