/* tilemap_read: a row for each cell. */
#include "tilemap/functions/arguments.h"
#include "tilemap/functions/functions.h"

enum {
    READ_LEVEL,
    READ_LAYER,
    READ_X,
    READ_Y,
    READ_VALUE,
    READ_ROW,
    READ_COL,
    READ_LAYER_INDEX,
    READ_FLIP_BITS,
    READ_VALUE_NAME,
    READ_WORLD_DEPTH,
    READ_MAP_X,
    READ_MAP_Y,
    READ_GREY,
    READ_TILESET
};

/* Rows are not stored: a position walks over the cells as they are asked for. */
typedef struct {
    size_t rows_passed, blocks_passed; /* both count the current one */
    Block block;
    const Layer *layer;
    bool moved;           /* the layer has an offset */
    const uint32_t *line; /* a row of the block; NULL in an object, which has no empty cell */
    int64_t x, y;         /* within the block */
} ReadPosition;

typedef struct {
    Loaded loaded;
    ReadPosition at;
} ReadState;

/* No rows at all would pass for an empty level. */
static bool read_check_layers(Job *job, const Scene *scene) {
    if (scene->layers.count > 0 || !scene->skipped_option) return true;
    return job_fail(job, "this file holds only %s; pass {\"%s\":true} to get their cells",
                    scene->skipped_option, scene->skipped_option);
}

static void read_run(Job *job, void *object, TableCall *call) {
    ReadState *state = object;
    const Scene *scene = &state->loaded.scene;
    if (!arguments_load(job, &state->loaded, call->values, LOAD_CELLS) ||
        !loaded_check_levels(job, &state->loaded) || !read_check_layers(job, scene))
        return;
    state->at = (ReadPosition){0};
    if (scene->stream) return;
    size_t *counts = mem_zeroed(job, scene->layers.count, sizeof *counts);
    if (counts && scene_count(job, scene, state->loaded.request.empty, counts)) {
        for (size_t i = 0; i < scene->layers.count; i++)
            call->end += counts[i];
    }
    mem_free(counts);
}

static void read_repeat(Job *job, void *object) {
    (void)job;
    ((ReadState *)object)->at = (ReadPosition){0};
}

/* A stream gives its rows a line at a time. */
static size_t read_more(Job *job, void *object, size_t end) {
    ReadState *state = object;
    const Scene *scene = &state->loaded.scene;
    Stream *stream = scene->stream;
    size_t count = 0, width = (size_t)scene->area.width;
    for (int64_t y = end ? state->at.y + 1 : 0; stream && count == 0 && y < scene->area.height;
         y++) {
        if (!stream->read_row(job, stream, y)) return 0;
        count = state->loaded.request.empty ? width : scene_count_filled(stream->cells, width);
        state->at = (ReadPosition){end,
                                   .block = scene->blocks.items[0],
                                   .layer = scene->layers.items,
                                   .line = stream->cells,
                                   .x = -1,
                                   .y = y};
    }
    return count;
}

static void read_next_line(ReadState *state) {
    const Scene *scene = &state->loaded.scene;
    ReadPosition *at = &state->at;
    at->x = 0;
    if (++at->y >= at->block.area.height) {
        at->block = scene->blocks.items[at->blocks_passed++];
        at->layer = &scene->layers.items[at->block.layer];
        at->moved = at->layer->kind != CELL_OBJECT &&
                    (at->layer->offset.x != 0 || at->layer->offset.y != 0);
        at->y = 0;
    }
    /* Only a stream needs a job, and read_more gives its lines. */
    at->line = at->layer->kind == CELL_OBJECT ? NULL : scene_row(NULL, scene, &at->block, at->y);
}

static void read_seek(ReadState *state, size_t row) {
    ReadPosition *at = &state->at;
    while (at->rows_passed <= row) {
        if (++at->x >= at->block.area.width) read_next_line(state);
        at->rows_passed += !at->line || at->line[at->x] != 0 || state->loaded.request.empty;
    }
}

static Cell read_stored_cell(const ReadPosition *at) {
    return (Cell){at->block.area.x + at->x, at->block.area.y + at->y};
}

static Cell read_cell(const Scene *scene, const ReadPosition *at) {
    if (!at->moved) return read_stored_cell(at);
    Tiling tiling = scene_tiling(scene, at->layer);
    return tiling_moved(&tiling, read_stored_cell(at), at->layer->offset);
}

static Vec2 read_centre(const Scene *scene, const ReadPosition *at) {
    Tiling tiling = scene_tiling(scene, at->layer);
    Vec2 centre = tiling_centre(&tiling, read_stored_cell(at));
    Vec2 offset = at->moved ? at->layer->offset : (Vec2){0};
    return (Vec2){centre.x + offset.x, centre.y + offset.y};
}

static void read_value(const Scene *scene, CellKind kind, uint32_t cell, int64_t x,
                       sqlite3_context *result) {
    /* The values of a large raster take the short way. */
    if (kind == CELL_REAL && cell) {
        sqlite3_result_double(result, scene->stream->samples[x].real);
        return;
    }
    char text[8];
    Value value = scene_value(scene, kind, cell, (size_t)x, text);
    value_result(result, &value);
}

static void read_detail(const Scene *scene, const ReadPosition *at, int column,
                        sqlite3_context *result) {
    const Layer *layer = at->layer;
    uint32_t cell = at->line ? at->line[at->x] : scene->objects.items[at->block.object].gid;
    switch (column) {
    case READ_LEVEL:
    case READ_LAYER:
        scene_result(result, scene, column == READ_LEVEL ? layer->level : layer->name);
        break;
    case READ_TILESET:
        scene_result(result, scene, layer->tileset);
        break;
    case READ_LAYER_INDEX:
        sqlite3_result_int64(result, at->block.layer);
        break;
    case READ_FLIP_BITS:
        if (layer->kind == CELL_GID || layer->kind == CELL_TILE || (!at->line && cell))
            sqlite3_result_int64(result, cell >> FLIP_SHIFT);
        break;
    case READ_VALUE_NAME:
        if (layer->kind == CELL_NUMBER)
            scene_result(result, scene, scene_value_name(scene, layer, cell));
        else if (layer->kind == CELL_PIXEL && cell - 1 < scene->pixels.palette.count)
            read_value(scene, CELL_COLOUR, COLOUR_BIT | scene->pixels.palette.items[cell - 1], 0,
                       result);
        break;
    case READ_GREY: {
        int grey = scene_grey(scene, cell, (size_t)at->x);
        if (grey >= 0) sqlite3_result_int(result, grey);
        break;
    }
    case READ_WORLD_DEPTH:
        if (layer->level) sqlite3_result_int64(result, layer->depth);
        break;
    default: {
        Vec2 centre = read_centre(scene, at);
        sqlite3_result_double(result, column == READ_MAP_X ? centre.x : centre.y);
    }
    }
}

static void read_column(void *object, size_t row, int column, sqlite3_context *result) {
    ReadState *state = object;
    const Scene *scene = &state->loaded.scene;
    read_seek(state, row);
    if (column == READ_X || column == READ_COL)
        sqlite3_result_int64(result, read_cell(scene, &state->at).x);
    else if (column == READ_Y || column == READ_ROW)
        sqlite3_result_int64(result, read_cell(scene, &state->at).y);
    else if (column == READ_VALUE && state->at.line)
        read_value(scene, state->at.layer->kind, state->at.line[state->at.x], state->at.x, result);
    else if (column == READ_VALUE)
        object_id_result(result, scene, &scene->objects.items[state->at.block.object]);
    else
        read_detail(scene, &state->at, column, result);
}

static void read_clear(void *state) {
    loaded_clear(&((ReadState *)state)->loaded);
}

const TableFunction tilemap_read_function = {
    .name = "tilemap_read",
    .usage = "data, format [, options]",
    .required = 2,
    .optional = 1,
    .columns = "level TEXT, layer TEXT, x INTEGER, y INTEGER, value, "
               "row INTEGER HIDDEN, col INTEGER HIDDEN, layer_index INTEGER HIDDEN, "
               "flip_bits INTEGER HIDDEN, value_name TEXT HIDDEN, world_depth INTEGER HIDDEN, "
               "map_x REAL HIDDEN, map_y REAL HIDDEN, grey INTEGER HIDDEN, tileset TEXT HIDDEN",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .many_rows = true,
    .state_size = sizeof(ReadState),
    .run = read_run,
    .repeat = read_repeat,
    .more = read_more,
    .column = read_column,
    .clear = read_clear,
};
