/* The tiles of a Tiled tileset in JSON, with their lists of properties turned into objects. */
#include "tilemap/emit.h"
#include "tilemap/formats/document.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tiled.h"

enum { DEEPEST_PROPERTY = 32 };

typedef struct {
    Map *map;
    int64_t first_id;
    sqlite3_str *properties;
    int depth; /* of lists and classes */
} Tsj;

static bool tsj_write_value(Document *document, const Field *field);

/* An item of a list is stored as a property without a name, also inside a class. */
static bool tsj_write_item(Document *document, const Fields *item) {
    emit_key(((Tsj *)document->reader)->properties, NULL);
    return tsj_write_value(document, field_find(item, "value"));
}

static bool tsj_write_members(Document *document, const Fields *members) {
    for (size_t i = 0; i < members->count && job_ok(document->job); i++) {
        emit_key(((Tsj *)document->reader)->properties, members->items[i].name);
        tsj_write_value(document, &members->items[i]);
    }
    return job_ok(document->job);
}

static bool tsj_write_value(Document *document, const Field *field) {
    Tsj *tsj = document->reader;
    sqlite3_str *out = tsj->properties;
    if (!field) {
        emit_text(out, NULL);
    } else if (field->type == JSON_NUMBER) {
        if (!field->value.numeric) return field_refuse(document->job, field, "a shorter number");
        emit_number(out, field->value.real);
    } else if (field->type != JSON_ARRAY && field->type != JSON_OBJECT) {
        json_write(out, &(Json){.type = field->type, .value = field->value});
    } else if (tsj->depth == DEEPEST_PROPERTY) {
        return job_fail(document->job, "a property is nested more than %d deep; flatten it",
                        DEEPEST_PROPERTY);
    } else {
        bool list = field->type == JSON_ARRAY;
        tsj->depth++;
        sqlite3_str_appendall(out, list ? "[" : "{");
        if (list)
            document_each(document, field, tsj_write_item);
        else
            document_visit(document, field, tsj_write_members);
        sqlite3_str_appendall(out, list ? "]" : "}");
        tsj->depth--;
    }
    return job_ok(document->job);
}

static bool tsj_write_property(Document *document, const Fields *property) {
    Tsj *tsj = document->reader;
    emit_key(tsj->properties, field_text(document->job, property, "name", ""));
    return tsj_write_value(document, field_find(property, "value"));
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

bool tsj_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    return tsj_read_from(job, map, scan, tsj_read_tileset);
}

bool tsj_read_embedded(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    return tsj_read_from(job, map, scan, tsj_read_map);
}
