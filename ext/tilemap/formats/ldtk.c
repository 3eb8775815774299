/* The IntGrid layers of an LDtk project, or of one level that is saved apart (.ldtkl). */
#include "tilemap/formats/document.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/ids.h"

#include <string.h>

typedef struct {
    Map *map;
    MapString world, level; /* at hand */
} Ldtk;

static MapString ldtk_name(Document *document, const Fields *object, const char *key,
                           MapString parent) {
    Ldtk *ldtk = document->reader;
    const Field *name = field_typed(document->job, object, key, JSON_TEXT, true);
    return name ? map_add_name(document->job, ldtk->map, parent, name->value.bytes) : 0;
}

static bool ldtk_read_cells(Job *job, Map *map, const Fields *instance, MapLayer layer) {
    if (!field_find(instance, "intGridCsv") && field_find(instance, "intGrid"))
        return job_fail(job, "it predates LDtk 0.8; save the project with a newer LDtk");
    Area area = {.width = field_whole(job, instance, "__cWid", 1, FIELD_REQUIRED)};
    area.height = field_whole(job, instance, "__cHei", 1, FIELD_REQUIRED);
    layer.cell_size = field_whole(job, instance, "__gridSize", 1, FIELD_REQUIRED);
    const Field *cells = field_typed(job, instance, "intGridCsv", JSON_ARRAY, true);

    /* The map has a cell size only while its layers agree on one. */
    double size = (double)layer.cell_size;
    if (map->layers.count > 0 && map->cell_size[0] != size) size = 0;
    map->cell_size[0] = map->cell_size[1] = size;
    return cells && VEC_PUSH(job, &map->layers, layer) && map_open_block(job, map, area) &&
           ids_read_array(job, map, &cells->value);
}

static bool ldtk_read_layer(Document *document, const Fields *instance) {
    Ldtk *ldtk = document->reader;
    const Field *type = field_typed(document->job, instance, "__type", JSON_TEXT, true);
    if (!type || strcmp(type->value.bytes, "IntGrid") != 0) return type != NULL;
    MapLayer layer = {.level = ldtk->level,
                      .name = ldtk_name(document, instance, "__identifier", 0)};
    if (!layer.name) return false;
    ldtk_read_cells(document->job, ldtk->map, instance, layer);
    return blame(document->job, "layer %Q", map_string(ldtk->map, layer.name));
}

static bool ldtk_read_level(Document *document, const Fields *object) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    MapLevel level = {.name = ldtk_name(document, object, "identifier", ldtk->world)};
    if (!level.name) return false;
    ldtk->level = level.name;
    const char *source = field_text(job, object, "externalRelPath", NULL);
    const Field *layers = field_typed(job, object, "layerInstances", JSON_ARRAY, !source);
    if (!layers) level.source = map_add_name(job, ldtk->map, 0, source);
    if (VEC_PUSH(job, &ldtk->map->levels, level)) document_each(document, layers, ldtk_read_layer);
    return blame(job, "level %Q", map_string(ldtk->map, level.name));
}

static bool ldtk_read_world(Document *document, const Fields *world) {
    Ldtk *ldtk = document->reader;
    ldtk->world = ldtk_name(document, world, "identifier", 0);
    return document_each_in(document, world, "levels", ldtk_read_level);
}

static bool ldtk_read_root(Document *document, const Fields *root) {
    if (field_find(root, "layerInstances")) return ldtk_read_level(document, root);
    bool has_worlds = field_find(root, "worlds");
    const Field *levels = field_typed(document->job, root, "levels", JSON_ARRAY, !has_worlds);
    return document_each(document, levels, ldtk_read_level) &&
           document_each_in(document, root, "worlds", ldtk_read_world);
}

bool ldtk_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    Ldtk ldtk = {.map = map};
    return document_read(job, scan, &ldtk, ldtk_read_root);
}
