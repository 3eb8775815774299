/* What one call asks of a file's reader. */
#ifndef TILEMAP_REQUEST_H
#define TILEMAP_REQUEST_H

#include "host/json.h"

typedef enum { LOAD_CELLS, LOAD_TILES, LOAD_OBJECTS, LOAD_PARTS } LoadPart;

/* A bit for each option. */
enum {
    GIVEN_EMPTY = 1 << 0,
    GIVEN_HEADER = 1 << 1,
    GIVEN_OBJECTS = 1 << 2,
    GIVEN_TILES = 1 << 3,
    GIVEN_WORLD = 1 << 4,
    GIVEN_BAND = 1 << 5,
    GIVEN_FILES = 1 << 6,
    GIVEN_RAW = 1 << 7
};

typedef struct {
    LoadPart part;
    uint64_t given;
    bool empty, header, objects, tiles, world, raw;
    int64_t band;
    const Json *files; /* NULL if not given. It lasts only while the file is read */
} Request;

static inline bool request_reads_objects(const Request *request) {
    return request->part == LOAD_OBJECTS || request->objects;
}

#endif
