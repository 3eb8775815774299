/* A level file once it is read, whatever its format: layers, made of rectangles of cells. */
#ifndef TILEMAP_MAP_H
#define TILEMAP_MAP_H

#include "base/memory.h"

/* A cell takes four bytes, so MOST_CELLS also bounds what compressed layers may expand to. */
enum { MOST_CELLS = 1 << 28, LONGEST_NAME = 1000 };

/* What the 32 bits of a cell hold. In every kind, 0 is an empty cell. */
typedef enum {
    CELL_ID,        /* the value itself */
    CELL_CHARACTER, /* the bytes of a UTF-8 character, the first one lowest */
    CELL_FIELD      /* a MapString, which may spell a number */
} CellKind;

/* An offset into Map.strings, or 0 for none. */
typedef uint32_t MapString;

typedef struct {
    int64_t x, y, width, height;
} Area;

typedef struct {
    Area area;
    size_t layer;
} MapBlock;

typedef struct {
    MapString level, group, name;
    int64_t cell_size; /* 0 unless the layer has a grid of its own */
} MapLayer;

/* In these two, `source` is the file that holds the contents, if this one does not. */
typedef struct {
    MapString name, source;
} MapLevel;

typedef struct {
    MapString name, source;
    int64_t first_id;
} MapTileset;

typedef struct {
    int64_t id;
    MapString class_name, properties;
} MapTile;

/* All zeros is empty. */
typedef struct {
    CellKind kind;
    VEC(uint32_t) cells;  /* block after block, and within a block row after row */
    VEC(MapBlock) blocks; /* layer after layer */
    VEC(MapLayer) layers;
    VEC(MapLevel) levels;
    VEC(MapTileset) tilesets;
    VEC(MapTile) tiles;
    VEC(char) strings;
    size_t block_end; /* the count of cells once the open block is full */

    Area area; /* covers every block */
    bool infinite;
    const char *orientation;
    const char *moves;   /* as JSON */
    double cell_size[2]; /* zeros if the file states none */
    bool on_earth;       /* `corner` is the lower left corner, in the units of `cell_size` */
    double corner[2];
} Map;

void map_free(Map *map);

/* The least area that covers both. One without width covers nothing. */
Area area_cover(Area a, Area b);

static inline size_t area_cells(Area area) {
    return (size_t)(area.width * area.height);
}

/* Makes room for `count` more cells, within MOST_CELLS. */
bool map_reserve(Job *job, Map *map, int64_t count);
/* Makes the cells that were added last a block of the last layer. */
bool map_add_block(Job *job, Map *map, Area area);

/* For a block whose size is stated before its cells: open it, put each cell, and close it. These
 * fail if there are too many cells or too few. */
bool map_open_block(Job *job, Map *map, Area area);
bool map_block_overflows(Job *job, const Map *map);
bool map_close_block(Job *job, Map *map);

static inline bool map_put(Job *job, Map *map, uint32_t cell) {
    if (map->cells.count == map->block_end) return map_block_overflows(job, map);
    map->cells.items[map->cells.count++] = cell;
    return job_ok(job) && job_work(job, 1);
}

/* Adds the one layer of a format that has no names for them. */
bool map_add_sole_layer(Job *job, Map *map, CellKind kind);
/* How many of `count` cells, from `first` on, are not empty. */
size_t map_count_filled(const Map *map, size_t first, size_t count);

/* These give 0 for NULL and on failure. A name, after its parent and a slash if it has one, is
 * repeated in every row, so its length is limited. */
MapString map_add_string(Job *job, Map *map, const char *bytes, size_t size);
MapString map_add_name(Job *job, Map *map, MapString parent, const char *name);

/* NULL for none. It lasts until the next string is added. */
static inline const char *map_string(const Map *map, MapString string) {
    return string ? map->strings.items + string : NULL;
}

static inline void map_result(sqlite3_context *result, const Map *map, MapString string) {
    sqlite3_result_text(result, map_string(map, string), -1, SQLITE_TRANSIENT);
}

#endif
