/* A level file once it is read, whatever its format: layers, made of rectangles of cells. */
#ifndef TILEMAP_MAP_H
#define TILEMAP_MAP_H

#include "tilemap/lattice.h"
#include "tilemap/lookup.h"

/* A cell takes four bytes, so MAX_CELLS also bounds what compressed layers may expand to. */
enum { MAX_CELLS = 1 << 28, LONGEST_NAME = 1000 };

/* The four highest bits of a tile's cell say how the tile is flipped or turned. */
enum { FLIP_SHIFT = 28, ID_BITS = (1 << FLIP_SHIFT) - 1, COLOUR_BIT = 1 << 24 };

/* What the 32 bits of a cell hold. In every kind, 0 is an empty cell. */
typedef enum {
    CELL_NUMBER,    /* the value itself */
    CELL_GID,       /* flip bits, and the value */
    CELL_TILE,      /* flip bits, and the value plus 1 */
    CELL_PIXEL,     /* the value plus 1 */
    CELL_COLOUR,    /* COLOUR_BIT, and 0xrrggbb */
    CELL_CHARACTER, /* the bytes of a UTF-8 character, the first one lowest */
    CELL_FIELD,     /* a MapString, which may spell a number */
    CELL_INTEGER,   /* in these two the value is a Sample beside the cell */
    CELL_REAL,
    CELL_OBJECT /* no cells are stored: each block is filled by one object */
} CellKind;

/* An offset into Map.strings, or 0 for none. */
typedef uint32_t MapString;

typedef struct {
    int64_t x, y, width, height;
} Area;

typedef struct {
    Area area;
    uint32_t layer;
    uint32_t object; /* in a layer of CELL_OBJECT */
} MapBlock;

typedef struct {
    MapString level, group, name;
    CellKind kind;
    int64_t cell_size; /* 0 unless the layer has a grid of its own */
    int64_t depth;     /* of its level, if it has one */
    int64_t legend;    /* which values' names are its own: see map_name_value */
    Point offset;      /* in the map's units; zeros unless "world" is asked for */
    Area area;         /* covers its blocks, which do not count the offset */
} MapLayer;

/* In these two, `source` is the file that holds the contents, if this one does not. */
typedef struct {
    MapString name, source;
    bool missing; /* the contents have not been read */
} MapLevel;

typedef struct {
    MapString name, source;
    int64_t first_id;
} MapTileset;

typedef struct {
    int64_t id;
    MapString class_name, properties, shapes; /* the last two are JSON, or none if empty */
    Point size;                               /* of its own image, or zeros */
} MapTile;

typedef enum {
    SHAPE_UNKNOWN, /* it is in a template that was not given */
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_CAPSULE,
    SHAPE_POINT,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_TEXT,
    SHAPE_TILE
} Shape;

/* NULL for SHAPE_UNKNOWN. */
extern const char *const shape_names[];

/* Up to `rotation` it is as the file stores it, with NaN for a number that is unknown. */
typedef struct {
    uint32_t layer;
    int64_t id;    /* 0 for none */
    MapString iid; /* LDtk's, in place of an id */
    MapString name, class_name, properties, template;
    MapString missing; /* a file that it needs, and that was not given */
    Shape shape;
    uint32_t gid; /* with its flip bits */
    size_t first_point, point_count;
    Point at, size;
    double rotation;

    Point least, most; /* the box round its points */
    Affine to_map;     /* from the plane of its points, or of the box from zeros to `size` */
    Cell middle;
} MapObject;

typedef union {
    int64_t integer;
    double real;
} Sample;

/* The one block of a map whose cells stay in their file until a row of them is asked for. */
typedef struct Stream {
    uint32_t *cells; /* of the row that was read last */
    Sample *samples;
    bool (*read_row)(Job *job, struct Stream *stream, int64_t y);
    void (*free)(struct Stream *stream);
} Stream;

/* All zeros is empty. */
typedef struct {
    VEC(uint32_t) cells; /* block after block, and within a block row after row */
    Stream *stream;      /* or this, which borrows the file */
    VEC(MapBlock) blocks;
    VEC(MapLayer) layers;
    VEC(MapLevel) levels;
    VEC(MapTileset) tilesets;
    VEC(MapTile) tiles;
    VEC(MapObject) objects;
    VEC(Point) points;
    VEC(char) strings;
    Lookup value_names;
    size_t block_end;        /* the count of cells once the open block is full */
    const char *passed_over; /* the option that would read a layer that was skipped */

    Area area; /* covers every block */
    bool infinite;
    const char *orientation;
    const char *moves;   /* as JSON */
    double cell_size[2]; /* zeros if the file states none */
    Lattice lattice;     /* of the layers that have no grid of their own */
    bool on_earth;       /* `corner` is the file's origin, in the units of `cell_size` */
    double corner[2];
    MapString more_info; /* members of a JSON object, each after a comma */
} Map;

void map_free(Map *map);

/* The least area that covers both. One without width covers nothing. */
Area area_cover(Area a, Area b);

static inline size_t area_cells(Area area) {
    return (size_t)(area.width * area.height);
}

/* Fails if there are more than MAX_CELLS. */
bool map_check_cells(Job *job, int64_t count);
/* Makes room for `count` more cells, within MAX_CELLS. */
bool map_reserve(Job *job, Map *map, int64_t count);
/* Adds a block, and widens its layer and the map to cover it. */
bool map_push_block(Job *job, Map *map, MapBlock block);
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
size_t map_count_filled(const uint32_t *cells, size_t count);
/* Adds to counts[i] how many cells layer i has, empty ones too if `empty`. */
bool map_count(Job *job, const Map *map, bool empty, size_t *counts);

static inline Lattice map_lattice(const Map *map, const MapLayer *layer) {
    double size = (double)layer->cell_size;
    return size > 0 ? lattice_of_squares(size, size) : map->lattice;
}

/* Names the value of such a cell, in the layers that have this `legend`. */
bool map_name_value(Job *job, Map *map, int64_t legend, int64_t cell, const char *name);
MapString map_value_name(const Map *map, const MapLayer *layer, int64_t cell);

/* These give 0 for NULL and on failure. A name, after its parent and a slash if it has one, is
 * repeated in every row, so its length is limited. */
MapString map_add_string(Job *job, Map *map, const char *bytes, size_t size);
MapString map_add_name(Job *job, Map *map, MapString parent, const char *name);
/* Takes what the builder holds, and empties that. */
MapString map_add_built(Job *job, Map *map, sqlite3_str *builder);

/* NULL for none. It lasts until the next string is added. */
static inline const char *map_string(const Map *map, MapString string) {
    return string ? map->strings.items + string : NULL;
}

static inline void map_result(sqlite3_context *result, const Map *map, MapString string) {
    sqlite3_result_text(result, map_string(map, string), -1, SQLITE_TRANSIENT);
}

static inline const char *map_json(const Map *map, MapString json, const char *empty) {
    return json ? map_string(map, json) : empty;
}

static inline void object_id_result(sqlite3_context *result, const Map *map,
                                    const MapObject *object) {
    if (object->id)
        sqlite3_result_int64(result, object->id);
    else
        map_result(result, map, object->iid);
}

/* Writes '#rrggbb'. */
static inline void colour_name(uint32_t colour, char name[8]) {
    name[0] = '#';
    for (int i = 1; i <= 6; i++)
        name[i] = "0123456789abcdef"[colour >> (24 - 4 * i) & 15];
    name[7] = '\0';
}

#endif
