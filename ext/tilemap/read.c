/* tilemap_read: a row for each cell. */
#include "tilemap/arguments.h"
#include "tilemap/functions.h"
#include "tilemap/scan.h"

#include <string.h>

enum { READ_LEVEL, READ_LAYER, READ_X, READ_Y, READ_VALUE, READ_ROW, READ_COL, READ_LAYER_INDEX };

/* Rows are not stored: a position walks over the cells as they are asked for. */
typedef struct {
    size_t rows_passed, cells_passed; /* both count the current one */
    size_t block, block_start;
} ReadPosition;

typedef struct {
    Loaded loaded;
    bool empty;
    ReadPosition at;
} ReadState;

static void read_run(Job *job, void *object, TableCall *call) {
    ReadState *state = object;
    if (!arguments_load(job, &state->loaded, call->arguments, LOAD_CELLS)) return;
    state->empty = state->loaded.request.empty;

    const Map *map = &state->loaded.map;
    for (size_t i = 0; i < map->levels.count; i++) {
        const MapLevel *level = &map->levels.items[i];
        if (!level->source) continue;
        job_record(job, SQLITE_ERROR,
                   "level %Q is saved apart, in %Q; read that file as 'ldtk'. tilemap_info lists "
                   "the file of each level",
                   map_string(map, level->name), map_string(map, level->source));
        return;
    }
    state->at = (ReadPosition){0};
    call->end = state->empty ? map->cells.count : map_count_filled(map, 0, map->cells.count);
}

/* Moves on to `row`, and returns the number of its cell. */
static size_t read_seek(ReadState *state, size_t row) {
    const Map *map = &state->loaded.map;
    ReadPosition *at = &state->at;
    while (at->rows_passed <= row)
        at->rows_passed += map->cells.items[at->cells_passed++] != 0 || state->empty;
    while (at->cells_passed > at->block_start + area_cells(map->blocks.items[at->block].area))
        at->block_start += area_cells(map->blocks.items[at->block++].area);
    return at->cells_passed - 1;
}

static void read_value(const Map *map, uint32_t cell, sqlite3_context *result) {
    if (map->kind == CELL_ID) {
        sqlite3_result_int64(result, cell);
    } else if (map->kind == CELL_CHARACTER) {
        char bytes[] = {(char)cell, (char)(cell >> 8), (char)(cell >> 16), (char)(cell >> 24), 0};
        sqlite3_result_text(result, bytes, -1, SQLITE_TRANSIENT);
    } else if (cell) {
        const char *field = map_string(map, cell);
        Value value = text_as_number(text_of(field, strlen(field)));
        value_result(result, &value);
    }
}

static void read_column(void *object, size_t row, int column, sqlite3_context *result) {
    ReadState *state = object;
    const Map *map = &state->loaded.map;
    size_t cell = read_seek(state, row);
    const MapBlock *block = &map->blocks.items[state->at.block];
    uint32_t within = (uint32_t)(cell - state->at.block_start);
    uint32_t width = (uint32_t)block->area.width;
    switch (column) {
    case READ_LEVEL:
        map_result(result, map, map->layers.items[block->layer].level);
        break;
    case READ_LAYER:
        map_result(result, map, map->layers.items[block->layer].name);
        break;
    case READ_X:
    case READ_COL:
        sqlite3_result_int64(result, block->area.x + within % width);
        break;
    case READ_Y:
    case READ_ROW:
        sqlite3_result_int64(result, block->area.y + within / width);
        break;
    case READ_VALUE:
        read_value(map, map->cells.items[cell], result);
        break;
    default:
        sqlite3_result_int64(result, (int64_t)block->layer);
    }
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
               "row INTEGER HIDDEN, col INTEGER HIDDEN, layer_index INTEGER HIDDEN",
    .safety = SQLITE_VTAB_INNOCUOUS,
    .many_rows = true,
    .state_size = sizeof(ReadState),
    .run = read_run,
    .column = read_column,
    .clear = read_clear,
};
