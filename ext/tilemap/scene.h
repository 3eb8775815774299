/* A level, image or raster once it is read, whatever its format: layers, which are made of
 * rectangular blocks of cells, and the objects and tiles of a level. */
#ifndef TILEMAP_SCENE_H
#define TILEMAP_SCENE_H

#include "host/json.h"
#include "host/npy.h"
#include "tilemap/lookup.h"
#include "tilemap/tiling.h"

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
    CELL_FIELD,     /* a StringId, which may spell a number */
    CELL_INTEGER,   /* the value is a Sample of the stream, as for CELL_REAL */
    CELL_REAL,
    CELL_OBJECT /* no cells are stored: each block is filled by one object */
} CellKind;

/* An offset into Scene.strings, or 0 for none. */
typedef uint32_t StringId;

typedef struct {
    int64_t x, y, width, height;
} Area;

typedef struct {
    Area area;
    uint32_t layer;
    uint32_t object;     /* in a layer of CELL_OBJECT */
    uint32_t first_cell; /* in Scene.cells, in any other layer */
} Block;

typedef struct {
    StringId level, group, name;
    CellKind kind;
    StringId tileset;   /* of an LDtk layer of tiles */
    int64_t cell_size;  /* 0 unless the layer has a grid of its own */
    int64_t depth;      /* of its level, if it has one */
    int64_t layer_type; /* LDtk's id of its definition, which names its values */
    Vec2 offset;        /* in the map's units; zeros unless "world" is asked for */
    Area area;          /* covers its blocks, which do not count the offset */
} Layer;

/* The `source` of a level or a tileset is the file that holds the contents, if this one does not.
 */
typedef struct {
    StringId name, source;
    bool missing; /* the contents have not been read */
} Level;

typedef struct {
    StringId name, source;
    int64_t first_id;
} Tileset;

/* Items of one of the scene's arrays. */
typedef struct {
    size_t first, count;
} Slice;

typedef struct {
    int64_t id;
    StringId tileset; /* LDtk's name for it */
    Slice colliders;
    StringId class_name, properties, shapes; /* the last two are JSON, or none if empty */
    Vec2 size;                               /* of its own image, or zeros */
} TileInfo;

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
} ObjectShape;

/* NULL for SHAPE_UNKNOWN. */
extern const char *const shape_names[];

/* The members up to `rotation` are as the file stores them, with NaN for an unknown number. */
typedef struct {
    uint32_t layer;
    int64_t id;   /* 0 for none */
    StringId iid; /* LDtk's, in place of an id */
    StringId name, class_name, properties, template;
    StringId missing; /* a file that it needs, and that was not given */
    ObjectShape shape;
    uint32_t gid; /* with its flip bits */
    size_t first_point, point_count;
    Vec2 at, size;
    double rotation;

    Vec2 least, most; /* the box around its points */
    Affine to_map;    /* from the plane of its points, or of the box from zeros to `size` */
    Cell middle;
    /* Under "objects":"collision", a tile object covers its tile's colliders in place of its box.
     */
    bool collides;
    Slice colliders;
    Affine tile_to_map; /* from the plane that the colliders' `to_map` leads to */
} Object;

typedef union {
    int64_t integer;
    double real;
} Sample;

/* The one block of a map whose cells stay in their file until a row of them is asked for. */
typedef struct Stream {
    uint32_t *cells; /* of the row that was read last */
    Sample *samples;
    bool masked; /* an alpha band or a mask may hide cells */
    bool (*read_row)(Job *job, struct Stream *stream, int64_t y);
    void (*free)(struct Stream *stream);
} Stream;

/* A value is the stored number times `scale`, plus `offset`. */
typedef struct {
    double scale, offset;
} Scaling;

static inline bool scaling_changes(Scaling scaling) {
    return scaling.scale != 1 || scaling.offset != 0;
}

/* What the numbers of an image stand for. All zeros in other files. */
typedef struct {
    uint32_t white; /* the greatest number that a sample can be; 0 if samples are no brightness */
    bool inverted;  /* that number is black */
    bool colour;    /* each cell that is not empty holds COLOUR_BIT and 0xrrggbb */
    VEC(uint32_t) palette; /* of 0xrrggbb */
} PixelFormat;

/* All zeros is empty. */
typedef struct {
    VEC(uint32_t) cells; /* block after block, and within a block row after row */
    Stream *stream;      /* or this, which borrows the file */
    VEC(Block) blocks;
    VEC(Layer) layers;
    VEC(Level) levels;
    VEC(Tileset) tilesets;
    VEC(TileInfo) tiles;
    VEC(Object) objects;
    VEC(Object) colliders; /* the collision shapes of tiles, placed in their images */
    VEC(Vec2) points;
    VEC(char) strings;
    Lookup value_names;
    size_t block_end;           /* the count of cells once the open block is full */
    const char *skipped_option; /* the option that would read a layer that was skipped */

    Area area; /* covers every block */
    bool infinite;
    const char *orientation;
    const char *moves;   /* as JSON */
    double cell_size[2]; /* zeros if the file states none */
    Tiling tiling;       /* of the layers that have no grid of their own */
    bool georeferenced;  /* `corner` is the file's origin, in the units of `cell_size` */
    double corner[2];
    StringId ground_size; /* as JSON; none if it is `cell_size` */
    PixelFormat pixels;
    NpyType number_type; /* that holds the values of an image or a TIFF; else zeros */
    bool has_nodata;     /* the file names a number that means an empty cell */
    StringId more_info;  /* members of a JSON object, each after a comma */
} Scene;

void scene_free(Scene *scene);

/* The least area that covers both. One without width covers nothing. */
Area area_cover(Area a, Area b);

static inline size_t area_cells(Area area) {
    return (size_t)(area.width * area.height);
}

/* Fails if there are more than MAX_CELLS. */
bool scene_check_cells(Job *job, int64_t count);
/* Makes room for `count` more cells, within MAX_CELLS. */
bool scene_reserve(Job *job, Scene *scene, int64_t count);
/* Adds a block, and widens its layer and the map to cover it. */
bool scene_push_block(Job *job, Scene *scene, Block block);
/* Makes the cells that were added last a block of the last layer. */
bool scene_add_block(Job *job, Scene *scene, Area area);

/* For a block whose size is stated before its cells: open it, put each cell, and close it. These
 * fail if there are too many cells or too few. */
bool scene_open_block(Job *job, Scene *scene, Area area);
bool scene_block_overflows(Job *job, const Scene *scene);
bool scene_close_block(Job *job, Scene *scene);

static inline bool scene_put(Job *job, Scene *scene, uint32_t cell) {
    if (scene->cells.count == scene->block_end) return scene_block_overflows(job, scene);
    scene->cells.items[scene->cells.count++] = cell;
    return job_ok(job) && job_work(job, 1);
}

/* Adds the one layer of a format that has no names for them. */
bool scene_add_sole_layer(Job *job, Scene *scene, CellKind kind);
/* The cells of row `y` of a block, counted from its top. Those of a stream last until its next row
 * is read. NULL on failure. */
static inline const uint32_t *scene_row(Job *job, const Scene *scene, const Block *block,
                                        int64_t y) {
    Stream *stream = scene->stream;
    if (stream) return stream->read_row(job, stream, y) ? stream->cells : NULL;
    return scene->cells.items + block->first_cell + y * block->area.width;
}

size_t scene_count_filled(const uint32_t *cells, size_t count);
/* Adds to counts[i] how many cells layer i has, empty ones too if `empty`. */
bool scene_count(Job *job, const Scene *scene, bool empty, size_t *counts);

static inline Tiling scene_tiling(const Scene *scene, const Layer *layer) {
    double size = (double)layer->cell_size;
    return size > 0 ? tiling_of_squares(size, size) : scene->tiling;
}

/* The value of the cell in column `x` of the row that was read last. The text of a character or a
 * colour is written to `text`. */
Value scene_value(const Scene *scene, CellKind kind, uint32_t cell, size_t x, char text[8]);

/* The brightness, from 0 to 255, of the cell in column `x` of the row that was read last. -1 if it
 * is empty, or no pixel. */
int scene_grey(const Scene *scene, uint32_t cell, size_t x);

/* Names a value, in the layers that have this `layer_type`. */
bool scene_name_value(Job *job, Scene *scene, int64_t layer_type, int64_t cell, const char *name);
StringId scene_value_name(const Scene *scene, const Layer *layer, int64_t cell);

/* These give 0 for NULL and on failure. A name, after its parent and a slash if it has one, is
 * repeated in every row, so its length is limited. */
StringId scene_add_string(Job *job, Scene *scene, const char *bytes, size_t size);
StringId scene_add_name(Job *job, Scene *scene, StringId parent, const char *name);
/* Takes what the builder holds, and empties that. */
StringId scene_add_built(Job *job, Scene *scene, sqlite3_str *builder);

/* NULL for none. It lasts until the next string is added. */
static inline const char *scene_string(const Scene *scene, StringId string) {
    return string ? scene->strings.items + string : NULL;
}

static inline void scene_result(sqlite3_context *result, const Scene *scene, StringId string) {
    sqlite3_result_text(result, scene_string(scene, string), -1, SQLITE_TRANSIENT);
}

static inline const char *scene_json(const Scene *scene, StringId json, const char *empty) {
    return json ? scene_string(scene, json) : empty;
}

static inline void scene_json_result(sqlite3_context *result, const Scene *scene, StringId json,
                                     const char *empty) {
    sqlite3_result_text(result, scene_json(scene, json, empty), -1, SQLITE_TRANSIENT);
    json_mark_result(result);
}

static inline void object_id_result(sqlite3_context *result, const Scene *scene,
                                    const Object *object) {
    if (object->id)
        sqlite3_result_int64(result, object->id);
    else
        scene_result(result, scene, object->iid);
}

#endif
