/* Tiled's maps, tilesets and templates in JSON. */
#include "tilemap/formats/tiled/tmj.h"

#include <string.h>

/* Fills the open block from the "data" of a layer or a chunk. */
static bool tmj_read_cells(Tiled *tiled, const Fields *object) {
    bool base64 = tiled->encoding == ENCODING_BASE64;
    const Field *data =
        field_typed(tiled->job, object, "data", base64 ? JSON_TEXT : JSON_ARRAY, true);
    if (!data) return false;
    if (!base64) return ids_read_array(tiled->job, tiled->scene, &data->value);
    Lexer text = lexer_of(data->value.bytes, data->value.size);
    return ids_read_base64(tiled->job, tiled->scene, &text, tiled->compression);
}

static bool tmj_read_chunk(Document *document, const Fields *chunk) {
    return tiled_chunk(tmj_tiled(document), chunk) && tmj_read_cells(tmj_tiled(document), chunk);
}

static bool tmj_read_tile_layer(Document *document, const Fields *layer) {
    Tiled *tiled = tmj_tiled(document);
    Job *job = document->job;
    bool infinite = tiled->scene->infinite;
    if (!tiled_encoding(tiled, layer)) return false;
    const Field *chunks = field_typed(job, layer, "chunks", JSON_ARRAY, infinite);
    if (!document_each(document, chunks, tmj_read_chunk)) return false;
    return infinite ||
           (scene_open_block(job, tiled->scene, tiled->layer) && tmj_read_cells(tiled, layer));
}

static bool tmj_read_point(Document *document, const Fields *point) {
    Job *job = document->job;
    double x = field_number(job, point, "x", 0);
    return tiled_add_point(tmj_tiled(document), (Vec2){x, field_number(job, point, "y", 0)});
}

static bool tmj_read_object(Document *document, const Fields *object) {
    Tiled *tiled = tmj_tiled(document);
    if (!tiled_begin_object(tiled, object)) return false;
    for (ObjectShape shape = SHAPE_ELLIPSE; shape <= SHAPE_TEXT; shape++) {
        const Field *mark = field_find(object, shape_names[shape]);
        if (!mark || (mark->type == JSON_BOOLEAN && !mark->value.integer)) continue;
        tiled->object.shape = shape;
        if (shape == SHAPE_POLYGON || shape == SHAPE_POLYLINE)
            document_each_in(document, object, mark->name, tmj_read_point);
    }
    tmj_read_properties(document, object);
    return tiled_end_object(tiled) ||
           blame(document->job, "object %lld", (long long)tiled->object.id);
}

static bool tmj_read_objects(Document *document, const Fields *layer) {
    return document_each_in(document, layer, "objects", tmj_read_object);
}

static bool tmj_read_layer(Document *document, const Fields *layer) {
    Tiled *tiled = tmj_tiled(document);
    const Field *field = field_typed(document->job, layer, "type", JSON_TEXT, true);
    if (!field) return false;
    const char *type = field->value.bytes;
    if (strcmp(type, "tilelayer") == 0 && tiled_wants_cells(tiled)) {
        if (!tiled_layer(tiled, layer)) return false;
        tmj_read_tile_layer(document, layer);
        return tiled_blame_layer(tiled);
    }
    if (strcmp(type, "objectgroup") == 0) {
        if (!tiled_object_layer(tiled, layer)) return false;
        return !tiled_wants_objects(tiled) || tmj_read_objects(document, layer) ||
               tiled_blame_layer(tiled);
    }
    if (strcmp(type, "group") != 0) return true;
    if (!tiled_enter_group(tiled, layer)) return false;
    document_each_in(document, layer, "layers", tmj_read_layer);
    tiled->depth--;
    return job_ok(document->job);
}

static bool tmj_read_tile(Document *document, const Fields *tile) {
    Tiled *tiled = tmj_tiled(document);
    Job *job = document->job;
    if (!tiled_begin_tile(tiled, tile)) return false;
    Vec2 *size = &tiled->scene->tiles.items[tiled->scene->tiles.count - 1].size;
    size->x = field_number(job, tile, "width", field_number(job, tile, "imagewidth", 0));
    size->y = field_number(job, tile, "height", field_number(job, tile, "imageheight", 0));
    tmj_read_properties(document, tile);
    document_visit(document, field_typed(job, tile, "objectgroup", JSON_OBJECT, false),
                   tmj_read_objects);
    return tiled_end_tile(tiled);
}

static bool tmj_read_tile_offset(Document *document, const Fields *offset) {
    return tiled_tile_offset(tmj_tiled(document), offset);
}

static bool tmj_read_grid(Document *document, const Fields *grid) {
    return tiled_tile_grid(tmj_tiled(document), grid);
}

static bool tmj_read_tileset(Document *document, const Fields *tileset) {
    Tiled *tiled = tmj_tiled(document);
    if (!tiled_tileset(tiled, tileset)) return false;
    if (!tiled_wants_tiles(tiled) || tiled->file == TILED_TEMPLATE) return true;
    const Field *tiles = field_find(tileset, "tiles");
    if (field_find(tileset, "tileproperties") || (tiles && tiles->type == JSON_OBJECT))
        return job_fail(document->job,
                        "the tileset predates Tiled 1.2; save it with a newer Tiled");
    const Field *offset = field_typed(document->job, tileset, "tileoffset", JSON_OBJECT, false);
    const Field *grid = field_typed(document->job, tileset, "grid", JSON_OBJECT, false);
    return document_visit(document, offset, tmj_read_tile_offset) &&
           document_visit(document, grid, tmj_read_grid) &&
           document_each_in(document, tileset, "tiles", tmj_read_tile);
}

static bool tmj_read_map(Document *document, const Fields *root) {
    Tiled *tiled = tmj_tiled(document);
    bool only_tiles = tiled->request->part == LOAD_TILES;
    field_typed(document->job, root, only_tiles ? "tilesets" : "layers", JSON_ARRAY, true);
    return tiled_map(tiled, root) &&
           document_each_in(document, root, "tilesets", tmj_read_tileset) &&
           (only_tiles || document_each_in(document, root, "layers", tmj_read_layer));
}

static bool tmj_read_root(Document *document, const Fields *root) {
    Job *job = document->job;
    TiledFile file = tmj_tiled(document)->file;
    if (file == TILED_MAP) return tmj_read_map(document, root);
    if (file == TILED_TEMPLATE) {
        const Field *object = field_typed(job, root, "object", JSON_OBJECT, true);
        return document_visit(document, field_typed(job, root, "tileset", JSON_OBJECT, false),
                              tmj_read_tileset) &&
               document_visit(document, object, tmj_read_object);
    }
    if (field_find(root, "layers") || !field_find(root, "tilewidth"))
        return job_fail(job, "this is not a tileset; for a map, use the format 'tmj'");
    return tmj_read_tileset(document, root);
}

bool tiled_read_json(Tiled *tiled, const Lexer *lexer) {
    Tmj tmj = {.tiled = tiled};
    return document_read(tiled->job, lexer, &tmj, tmj_read_root);
}
