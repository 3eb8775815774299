/* What one call asks of a file's reader. */
#ifndef TILEMAP_REQUEST_H
#define TILEMAP_REQUEST_H

#include "host/json.h"

typedef enum { LOAD_CELLS, LOAD_TILES } LoadPart;

typedef struct {
    LoadPart part;
    bool empty;
    bool header, header_given;
} Request;

#endif
