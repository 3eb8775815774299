/* LDtk's layers: IntGrid values, tiles and entities. */
#include "tilemap/emit.h"
#include "tilemap/formats/ids.h"
#include "tilemap/formats/ldtk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const MapLayer *ldtk_layer(const Ldtk *ldtk) {
    return &ldtk->map->layers.items[ldtk->map->layers.count - 1];
}

static Area ldtk_area(Job *job, const Fields *instance) {
    Area area = {.width = field_whole(job, instance, "__cWid", 1, FIELD_REQUIRED)};
    area.height = field_whole(job, instance, "__cHei", 1, FIELD_REQUIRED);
    return area;
}

static bool ldtk_read_values(Job *job, Map *map, const Fields *instance) {
    if (!field_find(instance, "intGridCsv") && field_find(instance, "intGrid"))
        return job_fail(job, "it predates LDtk 0.8; save the project with a newer LDtk");
    Area area = ldtk_area(job, instance);
    const Field *cells = field_typed(job, instance, "intGridCsv", JSON_ARRAY, true);
    return cells && map_open_block(job, map, area) && ids_read_array(job, map, &cells->value);
}

static bool ldtk_read_tile(Document *document, const Fields *object) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Point at = document_point(document, object, "px");
    double size = (double)ldtk_layer(ldtk)->cell_size;
    int64_t id = field_whole(job, object, "t", 0, FIELD_REQUIRED);
    uint32_t flips = (uint32_t)field_whole(job, object, "f", 0, 0) & 3;
    if (id >= ID_BITS) return field_refuse(job, field_find(object, "t"), "under 268435455");
    LdtkTile tile = {{(int64_t)floor(at.x / size), (int64_t)floor(at.y / size)},
                     (uint32_t)ldtk->tiles.count,
                     flips << FLIP_SHIFT | (uint32_t)(id + 1)};
    return job_ok(job) && VEC_PUSH(job, &ldtk->tiles, tile);
}

static int ldtk_compare_tiles(const void *left, const void *right) {
    const LdtkTile *a = left, *b = right;
    if (a->at.y != b->at.y) return a->at.y < b->at.y ? -1 : 1;
    if (a->at.x != b->at.x) return a->at.x < b->at.x ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Tiles are listed one by one, and rules may push some off the layer. So each is a block of its
 * own, unless the layer's empty cells are wanted too. */
static bool ldtk_read_tiles(Document *document, const Fields *instance) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Map *map = ldtk->map;
    Area area = ldtk_area(job, instance);
    ldtk->tiles.count = 0;
    if (!document_each_in(document, instance, "autoLayerTiles", ldtk_read_tile) ||
        !document_each_in(document, instance, "gridTiles", ldtk_read_tile))
        return false;
    LdtkTile *tiles = ldtk->tiles.items;
    size_t count = ldtk->tiles.count, first = map->cells.count;
    if (count > 1) qsort(tiles, count, sizeof *tiles, ldtk_compare_tiles);

    map->layers.items[map->layers.count - 1].area = area;
    bool dense = ldtk->request->empty;
    if (dense && !map_open_block(job, map, area)) return false;
    while (dense && map->cells.count < map->block_end) {
        if (!map_put(job, map, 0)) return false;
    }
    for (size_t i = 0; i < count; i++) {
        Cell at = tiles[i].at;
        if (i + 1 < count && tiles[i + 1].at.x == at.x && tiles[i + 1].at.y == at.y) continue;
        if (dense && at.x >= 0 && at.x < area.width && at.y >= 0 && at.y < area.height)
            map->cells.items[first + (size_t)(at.y * area.width + at.x)] = tiles[i].cell;
        else if (!map_open_block(job, map, (Area){at.x, at.y, 1, 1}) ||
                 !map_put(job, map, tiles[i].cell))
            return false;
    }
    return true;
}

static bool ldtk_read_field(Document *document, const Fields *field) {
    sqlite3_str *out = ((Ldtk *)document->reader)->properties;
    const Field *value = field_find(field, "__value");
    emit_key(out, field_text(document->job, field, "__identifier", ""));
    if (!value)
        emit_text(out, NULL);
    else if (value->type == JSON_TEXT || value->type == JSON_BOOLEAN)
        json_write(out, &(Json){.type = value->type, .value = value->value});
    else if (value->value.numeric)
        emit_number(out, value->value.real);
    else
        sqlite3_str_append(out, value->value.bytes, (int)value->value.size);
    return job_ok(document->job);
}

static bool ldtk_read_entity(Document *document, const Fields *entity) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Map *map = ldtk->map;
    MapObject object = {.layer = (uint32_t)map->layers.count - 1, .shape = SHAPE_RECTANGLE};
    object.iid = map_add_name(job, map, 0, field_text(job, entity, "iid", NULL));
    object.class_name = ldtk_name(document, entity, "__identifier", 0);
    object.at = document_point(document, entity, "px");
    object.size.x = field_number(job, entity, "width", 0);
    object.size.y = field_number(job, entity, "height", 0);
    Point pivot = {0}, offset = ldtk_layer(ldtk)->offset;
    if (field_find(entity, "__pivot")) pivot = document_point(document, entity, "__pivot");
    object.to_map = affine_scale(1, 1);
    object.to_map.origin = (Point){object.at.x - pivot.x * object.size.x + offset.x,
                                   object.at.y - pivot.y * object.size.y + offset.y};
    sqlite3_str_appendall(ldtk->properties, "{");
    document_each_in(document, entity, "fieldInstances", ldtk_read_field);
    sqlite3_str_appendall(ldtk->properties, "}");
    object.properties = map_add_built(job, map, ldtk->properties);
    return job_ok(job) && VEC_PUSH(job, &map->objects, object);
}

static bool ldtk_add_layer(Job *job, Ldtk *ldtk, const Fields *instance, MapLayer layer) {
    Map *map = ldtk->map;
    layer.cell_size = field_whole(job, instance, "__gridSize", 1, FIELD_REQUIRED);
    layer.legend = field_whole(job, instance, "layerDefUid", 0, 0);
    if (ldtk->request->world) {
        layer.offset.x += (double)field_whole(job, instance, "__pxTotalOffsetX", INT32_MIN, 0);
        layer.offset.y += (double)field_whole(job, instance, "__pxTotalOffsetY", INT32_MIN, 0);
    }
    /* The map has a cell size only while its layers agree on one. */
    double size = (double)layer.cell_size;
    if (map->layers.count > 0 && map->cell_size[0] != size) size = 0;
    map->cell_size[0] = map->cell_size[1] = size;
    return job_ok(job) && VEC_PUSH(job, &map->layers, layer);
}

static bool ldtk_wants(Ldtk *ldtk, CellKind kind) {
    const Request *request = ldtk->request;
    if (kind == CELL_NUMBER) return request->part == LOAD_CELLS;
    if (kind == CELL_TILE && !(request->given & GIVEN_TILES)) ldtk->map->passed_over = "tiles";
    if (kind == CELL_TILE) return request->tiles;
    if (!(request->given & GIVEN_OBJECTS) && !ldtk->map->passed_over)
        ldtk->map->passed_over = "objects";
    return request_reads_objects(request);
}

bool ldtk_read_layer(Document *document, const Fields *instance) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    const Field *type = field_typed(job, instance, "__type", JSON_TEXT, true);
    if (!type) return false;
    MapLayer layer = ldtk->level;
    layer.kind = text_is(type->value, "IntGrid")    ? CELL_NUMBER
                 : text_is(type->value, "Entities") ? CELL_OBJECT
                                                    : CELL_TILE;
    if (!ldtk_wants(ldtk, layer.kind)) return true;
    layer.name = ldtk_name(document, instance, "__identifier", 0);
    if (!layer.name) return false;
    if (ldtk_add_layer(job, ldtk, instance, layer)) {
        if (layer.kind == CELL_NUMBER)
            ldtk_read_values(job, ldtk->map, instance);
        else if (layer.kind == CELL_TILE)
            ldtk_read_tiles(document, instance);
        else
            document_each_in(document, instance, "entityInstances", ldtk_read_entity);
    }
    return blame(job, "layer %Q", map_string(ldtk->map, layer.name));
}
