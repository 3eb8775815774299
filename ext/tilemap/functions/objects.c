/* tilemap_objects: a row for each Tiled object or LDtk entity. */
#include "tilemap/emit.h"
#include "tilemap/functions/arguments.h"
#include "tilemap/functions/functions.h"

enum {
    OBJECTS_LEVEL,
    OBJECTS_LAYER,
    OBJECTS_ID,
    OBJECTS_NAME,
    OBJECTS_CLASS,
    OBJECTS_SHAPE,
    OBJECTS_X,
    OBJECTS_Y,
    OBJECTS_PX,
    OBJECTS_PY,
    OBJECTS_WIDTH,
    OBJECTS_HEIGHT,
    OBJECTS_ROTATION,
    OBJECTS_VALUE,
    OBJECTS_PROPERTIES,
    OBJECTS_POINTS,
    OBJECTS_TEMPLATE,
    OBJECTS_MISSING_FILE,
    OBJECTS_ROW,
    OBJECTS_COL,
    OBJECTS_FLIP_BITS,
    OBJECTS_WORLD_DEPTH
};

static void objects_run(Job *job, void *state, TableCall *call) {
    Loaded *loaded = state;
    if (arguments_load(job, loaded, call->values, LOAD_OBJECTS) && loaded_check_levels(job, loaded))
        call->end = loaded->scene.objects.count;
}

static void objects_points(const Scene *scene, const Object *object, sqlite3_context *result) {
    if (object->point_count == 0) return;
    sqlite3_str *out = sqlite3_str_new(NULL);
    emit_points(out, scene->points.items + object->first_point, object->point_count);
    json_give(result, out);
}

static void objects_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Scene *scene = &((Loaded *)state)->scene;
    const Object *object = &scene->objects.items[row];
    const Layer *layer = &scene->layers.items[object->layer];
    const StringId strings[] = {
        [OBJECTS_LEVEL] = layer->level,        [OBJECTS_LAYER] = layer->name,
        [OBJECTS_NAME] = object->name,         [OBJECTS_CLASS] = object->class_name,
        [OBJECTS_TEMPLATE] = object->template, [OBJECTS_MISSING_FILE] = object->missing};
    const double numbers[] = {object->at.x, object->at.y, object->size.x, object->size.y,
                              object->rotation};
    switch (column) {
    case OBJECTS_ID:
        object_id_result(result, scene, object);
        break;
    case OBJECTS_SHAPE:
        sqlite3_result_text(result, shape_names[object->shape], -1, SQLITE_STATIC);
        break;
    case OBJECTS_X:
    case OBJECTS_COL:
        sqlite3_result_int64(result, object->middle.x);
        break;
    case OBJECTS_Y:
    case OBJECTS_ROW:
        sqlite3_result_int64(result, object->middle.y);
        break;
    case OBJECTS_PX:
    case OBJECTS_PY:
    case OBJECTS_WIDTH:
    case OBJECTS_HEIGHT:
    case OBJECTS_ROTATION:
        sqlite3_result_double(result, numbers[column - OBJECTS_PX]); /* NaN becomes NULL */
        break;
    case OBJECTS_VALUE:
        if (object->gid & ID_BITS) sqlite3_result_int64(result, object->gid & ID_BITS);
        break;
    case OBJECTS_FLIP_BITS:
        if (object->shape == SHAPE_TILE) sqlite3_result_int64(result, object->gid >> FLIP_SHIFT);
        break;
    case OBJECTS_PROPERTIES:
        scene_json_result(result, scene, object->properties, "{}");
        break;
    case OBJECTS_POINTS:
        objects_points(scene, object, result);
        break;
    case OBJECTS_WORLD_DEPTH:
        if (layer->level) sqlite3_result_int64(result, layer->depth);
        break;
    default:
        scene_result(result, scene, strings[column]);
    }
}

const TableFunction tilemap_objects_function = {
    .name = "tilemap_objects",
    .usage = "data, format [, options]",
    .required = 2,
    .optional = 1,
    .columns = "level TEXT, layer TEXT, id, name TEXT, class TEXT, shape TEXT, x INTEGER, "
               "y INTEGER, px REAL, py REAL, width REAL, height REAL, rotation REAL, "
               "value INTEGER, properties TEXT, points TEXT HIDDEN, template TEXT HIDDEN, "
               "missing_file TEXT HIDDEN, row INTEGER HIDDEN, col INTEGER HIDDEN, "
               "flip_bits INTEGER HIDDEN, world_depth INTEGER HIDDEN",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .state_size = sizeof(Loaded),
    .run = objects_run,
    .column = objects_column,
    .clear = loaded_clear,
};
