/* LDtk's layers: IntGrid values, tiles and entities. */
#include "tilemap/emit.h"
#include "tilemap/formats/ids.h"
#include "tilemap/formats/ldtk/ldtk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Layer *ldtk_layer(const Ldtk *ldtk) {
    return &ldtk->scene->layers.items[ldtk->scene->layers.count - 1];
}

static Area ldtk_area(Job *job, const Fields *instance) {
    Area area = {.width = field_integer(job, instance, "__cWid", 1, FIELD_REQUIRED)};
    area.height = field_integer(job, instance, "__cHei", 1, FIELD_REQUIRED);
    return area;
}

static bool ldtk_read_values(Job *job, Scene *scene, const Fields *instance) {
    if (!field_find(instance, "intGridCsv") && field_find(instance, "intGrid"))
        return job_fail(job, "it predates LDtk 0.8; save the project with a newer LDtk");
    Area area = ldtk_area(job, instance);
    const Field *cells = field_typed(job, instance, "intGridCsv", JSON_ARRAY, true);
    return cells && scene_open_block(job, scene, area) && ids_read_array(job, scene, &cells->value);
}

static bool ldtk_read_tile(Document *document, const Fields *object) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Vec2 at = document_point(document, object, "px");
    double size = (double)ldtk_layer(ldtk)->cell_size;
    int64_t id = field_integer(job, object, "t", 0, FIELD_REQUIRED);
    uint32_t flips = (uint32_t)field_integer(job, object, "f", 0, 0) & 3;
    if (id >= ID_BITS) return field_refuse(job, field_find(object, "t"), "under 268435455");
    /* A rule may move a tile off the grid. It then belongs to the cell that holds its centre. */
    LdtkTile tile = {{(int64_t)floor(at.x / size + 0.5), (int64_t)floor(at.y / size + 0.5)},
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
    Scene *scene = ldtk->scene;
    Area area = ldtk_area(job, instance);
    ldtk->tiles.count = 0;
    if (!document_each_in(document, instance, "autoLayerTiles", ldtk_read_tile) ||
        !document_each_in(document, instance, "gridTiles", ldtk_read_tile))
        return false;
    LdtkTile *tiles = ldtk->tiles.items;
    size_t count = ldtk->tiles.count, first = scene->cells.count;
    if (count > 1) qsort(tiles, count, sizeof *tiles, ldtk_compare_tiles);

    scene->layers.items[scene->layers.count - 1].area = area;
    bool dense = ldtk->request->empty;
    if (dense && !scene_open_block(job, scene, area)) return false;
    while (dense && scene->cells.count < scene->block_end) {
        if (!scene_put(job, scene, 0)) return false;
    }
    for (size_t i = 0; i < count; i++) {
        Cell at = tiles[i].at;
        if (i + 1 < count && tiles[i + 1].at.x == at.x && tiles[i + 1].at.y == at.y) continue;
        if (dense && at.x >= 0 && at.x < area.width && at.y >= 0 && at.y < area.height)
            scene->cells.items[first + (size_t)(at.y * area.width + at.x)] = tiles[i].cell;
        else if (!scene_open_block(job, scene, (Area){at.x, at.y, 1, 1}) ||
                 !scene_put(job, scene, tiles[i].cell))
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
    Scene *scene = ldtk->scene;
    Object object = {.layer = (uint32_t)scene->layers.count - 1, .shape = SHAPE_RECTANGLE};
    object.iid = scene_add_name(job, scene, 0, field_text(job, entity, "iid", NULL));
    object.class_name = ldtk_name(document, entity, "__identifier", 0);
    object.at = document_point(document, entity, "px");
    object.size.x = field_number(job, entity, "width", 0);
    object.size.y = field_number(job, entity, "height", 0);
    Vec2 pivot = {0}, offset = ldtk_layer(ldtk)->offset;
    if (field_find(entity, "__pivot")) pivot = document_point(document, entity, "__pivot");
    object.to_map = affine_scale(1, 1);
    object.to_map.origin = (Vec2){object.at.x - pivot.x * object.size.x + offset.x,
                                  object.at.y - pivot.y * object.size.y + offset.y};
    sqlite3_str_appendall(ldtk->properties, "{");
    document_each_in(document, entity, "fieldInstances", ldtk_read_field);
    sqlite3_str_appendall(ldtk->properties, "}");
    object.properties = scene_add_built(job, scene, ldtk->properties);
    return job_ok(job) && VEC_PUSH(job, &scene->objects, object);
}

static bool ldtk_add_layer(Job *job, Ldtk *ldtk, const Fields *instance, Layer layer) {
    Scene *scene = ldtk->scene;
    layer.cell_size = field_integer(job, instance, "__gridSize", 1, FIELD_REQUIRED);
    layer.layer_type = field_integer(job, instance, "layerDefUid", 0, 0);
    int64_t tileset = field_integer(job, instance, "__tilesetDefUid", -1, -1);
    if (layer.kind == CELL_TILE)
        layer.tileset = lookup_get(&ldtk->tilesets_by_uid, &tileset, sizeof tileset);
    if (ldtk->request->world) {
        layer.offset.x += (double)field_integer(job, instance, "__pxTotalOffsetX", INT32_MIN, 0);
        layer.offset.y += (double)field_integer(job, instance, "__pxTotalOffsetY", INT32_MIN, 0);
    }
    /* The map has a cell size only while its layers agree on one. */
    double size = (double)layer.cell_size;
    if (scene->layers.count > 0 && scene->cell_size[0] != size) size = 0;
    scene->cell_size[0] = scene->cell_size[1] = size;
    return job_ok(job) && VEC_PUSH(job, &scene->layers, layer);
}

static bool ldtk_wants(Ldtk *ldtk, CellKind kind) {
    const Request *request = ldtk->request;
    if (kind == CELL_NUMBER) return request_reads_cells(request);
    if (kind == CELL_TILE && !(request->given & GIVEN_TILES)) ldtk->scene->skipped_option = "tiles";
    if (kind == CELL_TILE) return request->tiles;
    if (!(request->given & GIVEN_OBJECTS) && !ldtk->scene->skipped_option)
        ldtk->scene->skipped_option = "objects";
    return request_reads_objects(request);
}

bool ldtk_read_layer(Document *document, const Fields *instance) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    const Field *type = field_typed(job, instance, "__type", JSON_TEXT, true);
    if (!type) return false;
    Layer layer = ldtk->level;
    layer.kind = text_is(type->value, "IntGrid")    ? CELL_NUMBER
                 : text_is(type->value, "Entities") ? CELL_OBJECT
                                                    : CELL_TILE;
    if (!ldtk_wants(ldtk, layer.kind)) return true;
    layer.name = ldtk_name(document, instance, "__identifier", 0);
    if (!layer.name) return false;
    if (ldtk_add_layer(job, ldtk, instance, layer)) {
        if (layer.kind == CELL_NUMBER)
            ldtk_read_values(job, ldtk->scene, instance);
        else if (layer.kind == CELL_TILE)
            ldtk_read_tiles(document, instance);
        else
            document_each_in(document, instance, "entityInstances", ldtk_read_entity);
    }
    return blame(job, "layer %Q", scene_string(ldtk->scene, layer.name));
}
