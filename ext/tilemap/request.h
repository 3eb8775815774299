/* What one call asks of a file's reader. */
#ifndef TILEMAP_REQUEST_H
#define TILEMAP_REQUEST_H

#include "host/json.h"

typedef enum { LOAD_CELLS, LOAD_TILES, LOAD_OBJECTS, LOAD_ARRAY, LOAD_PARTS } LoadPart;

/* A bit for each option. */
enum {
    GIVEN_EMPTY = 1 << 0,
    GIVEN_HEADER = 1 << 1,
    GIVEN_OBJECTS = 1 << 2,
    GIVEN_TILES = 1 << 3,
    GIVEN_WORLD = 1 << 4,
    GIVEN_BAND = 1 << 5,
    GIVEN_FILES = 1 << 6,
    GIVEN_RAW = 1 << 7,
    GIVEN_LAYER = 1 << 8,
    GIVEN_LEVEL = 1 << 9,
    GIVEN_NODATA = 1 << 10,
    GIVEN_SCALE = 1 << 11,
    GIVEN_OFFSET = 1 << 12,
    GIVEN_IN_ANY_FORMAT = GIVEN_EMPTY | GIVEN_NODATA | GIVEN_SCALE | GIVEN_OFFSET
};

typedef struct {
    LoadPart part;
    uint64_t given;
    bool empty, header, tiles, world, raw;
    bool objects, collision; /* both are set from `objects_option` */
    int64_t band;
    double nodata, scale, offset;
    /* These are NULL if they are not given. */
    const Json *objects_option, *files, *layer;
    const char *level;
} Request;

static inline bool request_reads_cells(const Request *request) {
    return request->part == LOAD_CELLS || request->part == LOAD_ARRAY;
}

static inline bool request_reads_objects(const Request *request) {
    return request->part == LOAD_OBJECTS || request->objects;
}

#endif
