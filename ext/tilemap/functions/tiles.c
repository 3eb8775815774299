/* tilemap_tiles: a row for each tile that a tileset of Tiled or LDtk describes. */
#include "tilemap/functions/arguments.h"
#include "tilemap/functions/functions.h"

enum { TILES_ID, TILES_CLASS, TILES_PROPERTIES, TILES_COLLISION_SHAPES, TILES_TILESET };

static void tiles_run(Job *job, void *state, TableCall *call) {
    Loaded *loaded = state;
    if (arguments_load(job, loaded, call->values, LOAD_TILES))
        call->end = loaded->scene.tiles.count;
}

static void tiles_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Scene *scene = &((Loaded *)state)->scene;
    const TileInfo *tile = &scene->tiles.items[row];
    if (column == TILES_ID)
        sqlite3_result_int64(result, tile->id);
    else if (column == TILES_CLASS || column == TILES_TILESET)
        scene_result(result, scene, column == TILES_CLASS ? tile->class_name : tile->tileset);
    else if (column == TILES_PROPERTIES)
        scene_json_result(result, scene, tile->properties, "{}");
    else
        scene_json_result(result, scene, tile->shapes, "[]");
}

const TableFunction tilemap_tiles_function = {
    .name = "tilemap_tiles",
    .usage = "data, format [, options]",
    .required = 2,
    .optional = 1,
    .columns = "id INTEGER, class TEXT, properties TEXT, collision_shapes TEXT HIDDEN, tileset "
               "TEXT HIDDEN",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .state_size = sizeof(Loaded),
    .run = tiles_run,
    .column = tiles_column,
    .clear = loaded_clear,
};
