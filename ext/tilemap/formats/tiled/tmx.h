/* What the parts of the reader of Tiled's XML share. */
#ifndef TILEMAP_TMX_H
#define TILEMAP_TMX_H

#include "tilemap/formats/parse/xml.h"
#include "tilemap/formats/tiled/tiled.h"

/* What must be written to the JSON when an open element of properties closes. */
typedef enum { PENDING_NOTHING, PENDING_TEXT, PENDING_BRACE, PENDING_BRACKET } TmxPending;

typedef struct {
    Tiled *tiled;
    bool has_data;                   /* the current tile layer has had its <data> */
    bool has_object;                 /* the file has had an <object> */
    TmxPending pending[DEEPEST_XML]; /* by depth */
} Tmx;

static inline Tiled *tmx_tiled(const Xml *xml) {
    return ((Tmx *)xml->reader)->tiled;
}

extern const XmlRule tmx_cell_rules[], tmx_property_rules[];

#endif
