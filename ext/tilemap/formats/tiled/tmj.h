/* What the parts of the reader of Tiled's JSON share. */
#ifndef TILEMAP_TMJ_H
#define TILEMAP_TMJ_H

#include "tilemap/formats/parse/document.h"
#include "tilemap/formats/tiled/tiled.h"

typedef struct {
    Tiled *tiled;
    int depth; /* of lists and classes in a property */
} Tmj;

static inline Tiled *tmj_tiled(const Document *document) {
    return ((Tmj *)document->reader)->tiled;
}

/* Reads the properties of the current object or tile. */
bool tmj_read_properties(Document *document, const Fields *owner);

#endif
