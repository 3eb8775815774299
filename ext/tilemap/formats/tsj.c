/* The tiles of a Tiled tileset in JSON, with their lists of properties turned into objects. */
#include "tilemap/emit.h"
#include "tilemap/formats/document.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tiled.h"

enum { DEEPEST_LIST = 32 };

typedef struct {
    Map *map;
    int64_t first_id;
    sqlite3_str *properties;
    int lists; /* how many are open */
} Tsj;

static bool tsj_write_property(Document *document, const Fields *property);

/* The items of a list are written as properties without names. */
static bool tsj_write_list(Document *document, const Field *list) {
    Tsj *tsj = document->reader;
    if (++tsj->lists > DEEPEST_LIST) {
        return job_fail(document->job, "lists are nested more than %d deep; flatten them",
                        DEEPEST_LIST);
    }
    sqlite3_str_appendall(tsj->properties, "[");
    document_each(document, list, tsj_write_property);
    sqlite3_str_appendall(tsj->properties, "]");
    tsj->lists--;
    return job_ok(document->job);
}

static bool tsj_write_property(Document *document, const Fields *property) {
    Tsj *tsj = document->reader;
    sqlite3_str *out = tsj->properties;
    emit_key(out, tsj->lists ? NULL : field_text(document->job, property, "name", ""));
    const Field *field = field_find(property, "value");
    if (!field)
        emit_text(out, NULL);
    else if (field->type == JSON_ARRAY)
        tsj_write_list(document, field);
    else if (field->type == JSON_OBJECT)
        sqlite3_str_appendall(out, field->value.bytes);
    else if (field->type == JSON_NUMBER)
        emit_number(out, field->value.real);
    else
        json_write(out, &(Json){.type = field->type, .value = field->value});
    return job_ok(document->job);
}

static bool tsj_read_tile(Document *document, const Fields *tile) {
    Tsj *tsj = document->reader;
    if (!tiled_tile(document->job, tsj->map, tile, tsj->first_id)) return false;
    sqlite3_str_appendall(tsj->properties, "{");
    document_each_in(document, tile, "properties", tsj_write_property);
    sqlite3_str_appendall(tsj->properties, "}");
    return tiled_tile_properties(document->job, tsj->map, tsj->properties);
}

static bool tsj_read_tiles(Document *document, const Fields *tileset) {
    const Field *tiles = field_find(tileset, "tiles");
    if (field_find(tileset, "tileproperties") || (tiles && tiles->type == JSON_OBJECT))
        return job_fail(document->job,
                        "the tileset predates Tiled 1.2; save it with a newer Tiled");
    return document_each_in(document, tileset, "tiles", tsj_read_tile);
}

static bool tsj_read_embedded_tileset(Document *document, const Fields *tileset) {
    Tsj *tsj = document->reader;
    tsj->first_id = field_whole(document->job, tileset, "firstgid", 1, FIELD_REQUIRED);
    return tsj_read_tiles(document, tileset);
}

static bool tsj_read_map(Document *document, const Fields *root) {
    const Field *tilesets = field_typed(document->job, root, "tilesets", JSON_ARRAY, true);
    return document_each(document, tilesets, tsj_read_embedded_tileset);
}

static bool tsj_read_tileset(Document *document, const Fields *root) {
    if (field_find(root, "layers") || !field_find(root, "tilewidth"))
        return job_fail(document->job, "this is not a tileset; for a map, use the format 'tmj'");
    return tsj_read_tiles(document, root);
}

static bool tsj_read_from(Job *job, Map *map, Scan *scan, DocumentVisitor *read_root) {
    Tsj tsj = {.map = map, .properties = sqlite3_str_new(NULL)};
    document_read(job, scan, &tsj, read_root);
    sqlite3_free(sqlite3_str_finish(tsj.properties));
    return job_ok(job);
}

bool tsj_read(Job *job, Map *map, Scan *scan) {
    return tsj_read_from(job, map, scan, tsj_read_tileset);
}

bool tsj_read_embedded(Job *job, Map *map, Scan *scan) {
    return tsj_read_from(job, map, scan, tsj_read_map);
}
