/* The table-valued functions: a row for each cell, for each object, and for each tile. */
#include "tilemap/functions/functions.h"

/* The state of all three is a Scene, or begins with one. */
#define SCENE_TABLE                                                                                \
    .usage = "data, format [, options]", .required = 2, .optional = 1,                             \
    .safety = SQLITE_VTAB_INNOCUOUS, .clear = scene_free

static void give_string(sqlite3_context *result, const Scene *scene, StringId string) {
    sqlite3_result_text(result, scene_string(scene, string), -1, SQLITE_TRANSIENT);
}

static void give_json(sqlite3_context *result, const char *json) {
    sqlite3_result_text(result, json, -1, SQLITE_TRANSIENT);
    json_mark_result(result);
}

static void give_object_id(sqlite3_context *result, const Scene *scene, const Object *object) {
    if (object->id)
        sqlite3_result_int64(result, object->id);
    else
        give_string(result, scene, object->iid);
}

enum {
    CELLS_LEVEL,
    CELLS_LAYER,
    CELLS_X,
    CELLS_Y,
    CELLS_VALUE,
    CELLS_ROW,
    CELLS_COL,
    CELLS_LAYER_INDEX,
    CELLS_FLIP_BITS,
    CELLS_VALUE_NAME,
    CELLS_WORLD_DEPTH,
    CELLS_MAP_X,
    CELLS_MAP_Y,
    CELLS_GREY,
    CELLS_TILESET
};

/* Rows are not stored. They come a line of a block at a time, and `x` walks along that line. */
typedef struct {
    Scene scene;
    const Block *block;
    const Layer *layer;
    const uint32_t *line; /* NULL in an object, which has no empty cell */
    int64_t x, y;         /* within the block */
    size_t next_row;      /* the number of the row after that of `x` */
} CellCursor;

static void cells_run(Job *job, void *state, TableCall *call) {
    Scene *scene = state;
    if (!load_scene(job, scene, call->values, READ_CELLS) || !load_check_levels(job, scene)) return;
    /* No rows at all would pass for an empty level. */
    if (scene->layers.count == 0 && scene->skipped_option) {
        job_fail(job, "this file holds only %s; pass {\"%s\":true} to get their cells",
                 scene->skipped_option, scene->skipped_option);
    }
}

/* Moves to the next line that gives any row. */
static size_t cells_more(Job *job, void *state, size_t end) {
    CellCursor *at = state;
    const Scene *scene = &at->scene;
    size_t index = end ? (size_t)(at->block - scene->blocks.items) : 0;
    for (int64_t y = end ? at->y + 1 : 0; index < scene->blocks.count; index++, y = 0) {
        at->block = &scene->blocks.items[index];
        at->layer = &scene->layers.items[at->block->layer];
        for (at->y = y; at->y < at->block->area.height; at->y++) {
            at->line = scene_row(job, scene, at->block, at->y);
            if (!job_ok(job)) return 0;
            at->x = -1;
            at->next_row = end;
            size_t count = row_count_filled(scene->request.empty ? NULL : at->line, at->block);
            if (count > 0) return count;
        }
    }
    return 0;
}

static Cell cells_stored_position(const CellCursor *at) {
    return (Cell){at->block->area.x + at->x, at->block->area.y + at->y};
}

static Cell cells_position(const CellCursor *at) {
    if (!layer_is_moved(at->layer)) return cells_stored_position(at);
    Tiling tiling = scene_tiling(&at->scene, at->layer);
    return tiling_moved(&tiling, cells_stored_position(at), at->layer->offset);
}

static Vec2 cells_centre(const CellCursor *at) {
    Tiling tiling = scene_tiling(&at->scene, at->layer);
    Vec2 centre = tiling_centre(&tiling, cells_stored_position(at));
    Vec2 offset = layer_is_moved(at->layer) ? at->layer->offset : (Vec2){0};
    return (Vec2){centre.x + offset.x, centre.y + offset.y};
}

static void give_cell(sqlite3_context *result, const CellCursor *at, CellKind kind, uint32_t cell) {
    /* A shortcut past Value, which is worth about 5% on a large raster. */
    if (kind == CELL_REAL && cell) {
        sqlite3_result_double(result, at->scene.stream->samples[at->x].real);
        return;
    }
    char text[8];
    Value value = scene_value(&at->scene, kind, cell, (size_t)at->x, text);
    value_result(result, &value);
}

/* Kept out of cells_column, so that x, y and the value do not pay for these. */
static void cells_rare_column(const CellCursor *at, int column, sqlite3_context *result) {
    const Scene *scene = &at->scene;
    const Layer *layer = at->layer;
    uint32_t cell = at->line ? at->line[at->x] : scene->objects.items[at->block->object].gid;
    if (column == CELLS_LEVEL || column == CELLS_LAYER) {
        give_string(result, scene, column == CELLS_LEVEL ? layer->level : layer->name);
    } else if (column == CELLS_TILESET) {
        give_string(result, scene, layer->tileset);
    } else if (column == CELLS_LAYER_INDEX) {
        sqlite3_result_int64(result, at->block->layer);
    } else if (column == CELLS_FLIP_BITS) {
        if (layer->kind == CELL_GID || layer->kind == CELL_TILE || (!at->line && cell))
            sqlite3_result_int64(result, cell >> FLIP_SHIFT);
    } else if (column == CELLS_VALUE_NAME && layer->kind == CELL_NUMBER) {
        Key value = KEY_OF_PAIR(layer->layer_type, cell);
        give_string(result, scene, keys_value(&scene->value_names, value));
    } else if (column == CELLS_VALUE_NAME) {
        const uint32_t *rgb = scene_palette_colour(scene, cell, (size_t)at->x);
        if (rgb) give_cell(result, at, CELL_COLOUR, COLOUR_BIT | *rgb);
    } else if (column == CELLS_GREY) {
        int grey = scene_grey(scene, cell, (size_t)at->x);
        if (grey >= 0) sqlite3_result_int(result, grey);
    } else if (column == CELLS_WORLD_DEPTH) {
        if (layer->level) sqlite3_result_int64(result, layer->depth);
    } else {
        Vec2 centre = cells_centre(at);
        sqlite3_result_double(result, column == CELLS_MAP_X ? centre.x : centre.y);
    }
}

static void cells_column(void *state, size_t row, int column, sqlite3_context *result) {
    CellCursor *at = state;
    while (at->next_row <= row) {
        at->x++;
        at->next_row += !at->line || at->line[at->x] != 0 || at->scene.request.empty;
    }
    if (column == CELLS_X || column == CELLS_COL)
        sqlite3_result_int64(result, cells_position(at).x);
    else if (column == CELLS_Y || column == CELLS_ROW)
        sqlite3_result_int64(result, cells_position(at).y);
    else if (column == CELLS_VALUE && at->line)
        give_cell(result, at, at->layer->kind, at->line[at->x]);
    else if (column == CELLS_VALUE)
        give_object_id(result, &at->scene, &at->scene.objects.items[at->block->object]);
    else
        cells_rare_column(at, column, result);
}

const TableFunction tilemap_read_function = {
    SCENE_TABLE,
    .name = "tilemap_read",
    .columns = "level TEXT, layer TEXT, x INTEGER, y INTEGER, value, "
               "row INTEGER HIDDEN, col INTEGER HIDDEN, layer_index INTEGER HIDDEN, "
               "flip_bits INTEGER HIDDEN, value_name TEXT HIDDEN, world_depth INTEGER HIDDEN, "
               "map_x REAL HIDDEN, map_y REAL HIDDEN, grey INTEGER HIDDEN, tileset TEXT HIDDEN",
    .many_rows = true,
    .state_size = sizeof(CellCursor),
    .run = cells_run,
    .more = cells_more,
    .column = cells_column,
};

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
    Scene *scene = state;
    if (load_scene(job, scene, call->values, READ_OBJECTS) && load_check_levels(job, scene))
        call->end = scene->objects.count;
}

static void objects_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Scene *scene = state;
    const Object *object = &scene->objects.items[row];
    const Shape *shape = &object->shape;
    const Layer *layer = &scene->layers.items[object->layer];
    const StringId strings[] = {
        [OBJECTS_LEVEL] = layer->level,        [OBJECTS_LAYER] = layer->name,
        [OBJECTS_NAME] = object->name,         [OBJECTS_CLASS] = object->class_name,
        [OBJECTS_TEMPLATE] = object->template, [OBJECTS_MISSING_FILE] = object->missing};
    const double numbers[] = {object->at.x, object->at.y, object->size.x, object->size.y,
                              object->rotation};
    if (column == OBJECTS_ID) {
        give_object_id(result, scene, object);
    } else if (column == OBJECTS_SHAPE) {
        sqlite3_result_text(result, shape_names[shape->kind], -1, SQLITE_STATIC);
    } else if (column == OBJECTS_X || column == OBJECTS_COL) {
        sqlite3_result_int64(result, object->middle.x);
    } else if (column == OBJECTS_Y || column == OBJECTS_ROW) {
        sqlite3_result_int64(result, object->middle.y);
    } else if (column >= OBJECTS_PX && column <= OBJECTS_ROTATION) {
        sqlite3_result_double(result, numbers[column - OBJECTS_PX]); /* NaN becomes NULL */
    } else if (column == OBJECTS_VALUE) {
        if (object->gid & ID_BITS) sqlite3_result_int64(result, object->gid & ID_BITS);
    } else if (column == OBJECTS_FLIP_BITS) {
        if (shape->kind == SHAPE_TILE) sqlite3_result_int64(result, object->gid >> FLIP_SHIFT);
    } else if (column == OBJECTS_PROPERTIES) {
        give_json(result, scene_json(scene, object->properties, "{}"));
    } else if (column == OBJECTS_POINTS) {
        if (shape->points.count == 0) return;
        sqlite3_str *out = sqlite3_str_new(NULL);
        emit_points(out, scene->points.items + shape->points.first, shape->points.count);
        json_give(result, out);
    } else if (column == OBJECTS_WORLD_DEPTH) {
        if (layer->level) sqlite3_result_int64(result, layer->depth);
    } else {
        give_string(result, scene, strings[column]);
    }
}

const TableFunction tilemap_objects_function = {
    SCENE_TABLE,
    .name = "tilemap_objects",
    .columns = "level TEXT, layer TEXT, id, name TEXT, class TEXT, shape TEXT, x INTEGER, "
               "y INTEGER, px REAL, py REAL, width REAL, height REAL, rotation REAL, "
               "value INTEGER, properties TEXT, points TEXT HIDDEN, template TEXT HIDDEN, "
               "missing_file TEXT HIDDEN, row INTEGER HIDDEN, col INTEGER HIDDEN, "
               "flip_bits INTEGER HIDDEN, world_depth INTEGER HIDDEN",
    .state_size = sizeof(Scene),
    .run = objects_run,
    .column = objects_column,
};

enum { TILES_ID, TILES_CLASS, TILES_PROPERTIES, TILES_COLLISION_SHAPES, TILES_TILESET };

static void tiles_run(Job *job, void *state, TableCall *call) {
    Scene *scene = state;
    if (load_scene(job, scene, call->values, READ_TILES)) call->end = scene->tiles.count;
}

static void tiles_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Scene *scene = state;
    const TileInfo *tile = &scene->tiles.items[row];
    if (column == TILES_ID)
        sqlite3_result_int64(result, tile->id);
    else if (column == TILES_CLASS || column == TILES_TILESET)
        give_string(result, scene, column == TILES_CLASS ? tile->class_name : tile->tileset);
    else if (column == TILES_PROPERTIES)
        give_json(result, scene_json(scene, tile->properties, "{}"));
    else
        give_json(result, scene_json(scene, tile->shapes, "[]"));
}

const TableFunction tilemap_tiles_function = {
    SCENE_TABLE,
    .name = "tilemap_tiles",
    .columns = "id INTEGER, class TEXT, properties TEXT, collision_shapes TEXT HIDDEN, "
               "tileset TEXT HIDDEN",
    .state_size = sizeof(Scene),
    .run = tiles_run,
    .column = tiles_column,
};
