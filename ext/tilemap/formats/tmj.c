/* The tile layers of a Tiled map in JSON. */
#include "tilemap/formats/document.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tiled.h"

#include <string.h>

/* Fills the open block from the "data" of a layer or a chunk. */
static bool tmj_read_cells(Tiled *tiled, const Fields *object) {
    bool base64 = tiled->encoding == ENCODING_BASE64;
    const Field *data =
        field_typed(tiled->job, object, "data", base64 ? JSON_TEXT : JSON_ARRAY, true);
    if (!data) return false;
    if (!base64) return ids_read_array(tiled->job, tiled->map, &data->value);
    Scan text = scan_of(data->value.bytes, data->value.size);
    return ids_read_base64(tiled->job, tiled->map, &text, tiled->compression);
}

static bool tmj_read_chunk(Document *document, const Fields *chunk) {
    return tiled_chunk(document->reader, chunk) && tmj_read_cells(document->reader, chunk);
}

static bool tmj_read_tile_layer(Document *document, const Fields *layer) {
    Tiled *tiled = document->reader;
    Job *job = document->job;
    bool infinite = tiled->map->infinite;
    if (!tiled_encoding(tiled, layer)) return false;
    const Field *chunks = field_typed(job, layer, "chunks", JSON_ARRAY, infinite);
    if (!document_each(document, chunks, tmj_read_chunk)) return false;
    return infinite ||
           (map_open_block(job, tiled->map, tiled->layer) && tmj_read_cells(tiled, layer));
}

static bool tmj_read_layer(Document *document, const Fields *layer) {
    Tiled *tiled = document->reader;
    const Field *type = field_typed(document->job, layer, "type", JSON_TEXT, true);
    if (!type) return false;
    if (strcmp(type->value.bytes, "tilelayer") == 0) {
        if (!tiled_layer(tiled, layer)) return false;
        tmj_read_tile_layer(document, layer);
        return tiled_blame_layer(tiled);
    }
    if (strcmp(type->value.bytes, "group") != 0) return true;
    if (!tiled_enter_group(tiled, layer)) return false;
    document_each_in(document, layer, "layers", tmj_read_layer);
    tiled->depth--;
    return job_ok(document->job);
}

static bool tmj_read_tileset(Document *document, const Fields *tileset) {
    return tiled_tileset(document->reader, tileset);
}

static bool tmj_read_map(Document *document, const Fields *root) {
    const Field *layers = field_typed(document->job, root, "layers", JSON_ARRAY, true);
    return tiled_map(document->reader, root) &&
           document_each_in(document, root, "tilesets", tmj_read_tileset) &&
           document_each(document, layers, tmj_read_layer);
}

bool tmj_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    Tiled tiled = {.job = job, .map = map};
    document_read(job, scan, &tiled, tmj_read_map);
    return tiled_finish(&tiled);
}
