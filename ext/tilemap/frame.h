/* Where the cells of a result lie: the option "like", which is what tilemap_info says of a file. */
#ifndef TILEMAP_FRAME_H
#define TILEMAP_FRAME_H

#include "host/option.h"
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

/* For a struct whose member `like` is a const Json *. */
#define FRAME_OPTION(Type)                                                                         \
    {                                                                                              \
        "like", OPTION_JSON, offsetof(Type, like), .expects = "what tilemap_info gives",           \
                                                   .types = 1U << JSON_OBJECT | 1U << JSON_TEXT    \
    }

/* `like` may be NULL. The caller frees the frame, on failure too. */
bool frame_read(Job *job, Frame *frame, const Json *like);
void frame_free(Frame *frame);

/* From a raster's own columns and rows, to coordinates whose y grows northwards. */
Affine frame_north_up(const Frame *frame);

typedef enum { RASTER_INT32, RASTER_FLOAT32, RASTER_FLOAT64 } RasterType;

typedef struct {
    Frame frame;
    double *cells; /* row after row; NaN where there is none */
    double nodata;
    RasterType type; /* holds every cell, and nodata */
} Raster;

#endif
