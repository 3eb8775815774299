/* A level, image or raster once it is read, whatever its format: layers, which are made of
 * rectangular blocks of cells, and the objects and tiles of a level. Properties and other details
 * are kept as JSON text. */
#ifndef TILEMAP_SCENE_H
#define TILEMAP_SCENE_H

#include "host/json.h"
#include "host/npy.h"
#include "tilemap/lexer.h"

/* What an SQL function does with a file. They are bits, so that a format can list several. */
typedef enum {
    READ_CELLS = 1 << 0,
    READ_TILES = 1 << 1,
    READ_OBJECTS = 1 << 2,
    READ_ARRAY = 1 << 3,
    WRITE_ROWS = 1 << 4,
    WRITE_ARRAY = 1 << 5
} Task;

/* What a call asks of a file's reader. A pointer is NULL if its option is not given. */
typedef struct {
    Task task;
    Json *options; /* owned; the other pointers borrow from it */
    bool empty, header, tiles, world, raw;
    int64_t band;
    double nodata, scale, offset; /* NaN, 1 and 0 if they are not given */
    const Json *objects, *files, *layer;
    const char *level;
    /* These follow from `task` and `objects`. To cover is to find the cells under each object. */
    bool reads_cells, reads_objects, covers, collision;
} Request;

/* A cell takes four bytes, so MAX_CELLS also bounds what compressed layers may expand to. */
enum { MAX_CELLS = 1 << 28, LONGEST_NAME = 1000 };

/* The four highest bits of a tile's cell say how the tile is flipped or turned. */
enum { FLIP_SHIFT = 28, ID_BITS = (1 << FLIP_SHIFT) - 1, COLOUR_BIT = 1 << 24 };

/* What the 32 bits of a cell hold. In every kind, 0 is an empty cell. */
typedef enum {
    CELL_NUMBER,    /* the value itself */
    CELL_GID,       /* flip bits, and the value, which is Tiled's global id of a tile */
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

/* Consecutive items of one of the scene's arrays. */
typedef struct {
    size_t first, count;
} Slice;

typedef struct {
    int64_t x, y, width, height;
} Area;

/* A rectangle of cells: a whole layer, a chunk, one tile of LDtk, or a part of an object. */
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

/* A level of LDtk or a tileset of Tiled, as the main file lists it. */
typedef struct {
    StringId name;
    StringId source;  /* the file that holds the contents, if the main one does not */
    bool missing;     /* of a level: that file was not given */
    int64_t first_id; /* of a tileset */
} Listing;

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

typedef struct {
    ObjectShape kind;
    Slice points;     /* of a polygon or a polyline */
    Vec2 least, most; /* the box around those points */
} Shape;

/* A Tiled object, an LDtk entity, or a collision shape of a tile. The members up to `rotation` are
 * as the file stores them, with NaN for an unknown number. */
typedef struct {
    uint32_t layer;
    int64_t id;   /* 0 for none */
    StringId iid; /* LDtk's, in place of an id */
    StringId name, class_name, properties, template;
    StringId missing; /* a file that it needs, and that was not given */
    uint32_t gid;     /* with its flip bits */
    Shape shape;
    Vec2 at, size;
    double rotation;

    Affine to_map; /* from the plane of its points, or of the box from zeros to `size` */
    Cell middle;   /* that holds the centre of its box */
    /* Under "objects":"collision", a tile object covers these shapes in place of its box. */
    Slice colliders;
    Affine tile_to_map; /* from the plane that the colliders' `to_map` leads to */
} Object;

typedef union {
    int64_t integer;
    double real;
} Sample;

/* The one block of a raster whose cells stay in their file until a row of them is asked for. */
typedef struct Stream {
    uint32_t *cells; /* of the row that was read last; 0 where it is empty */
    Sample *samples; /* the values of those cells */
    bool masked;     /* an alpha band or a mask may hide cells */
    bool (*read_row)(Job *job, struct Stream *stream, uint32_t y);
    void (*free)(struct Stream *stream);
} Stream;

/* What the numbers of an image stand for. All zeros in other files. */
typedef struct {
    uint32_t white; /* the greatest number that a sample can be; 0 if samples are no brightness */
    bool inverted;  /* that number is black */
    bool colour;    /* each cell that is not empty holds COLOUR_BIT and 0xrrggbb */
    VEC(uint32_t) palette; /* of 0xrrggbb */
} PixelFormat;

/* A member of the option "files", which holds the contents of the files that a map refers to. */
typedef struct {
    const Json *member;
    StringId path;      /* its name, normalized */
    StringId serves;    /* the path in the map that it was matched with */
    StringId rewritten; /* its contents as text, if they came as a JSON object */
    size_t namesake;    /* the previous file with the same base name, plus 1 */
} GivenFile;

/* All zeros is empty. */
typedef struct {
    Request request;
    VEC(GivenFile) files;
    Keys files_by_name;  /* from a base name to the last of `files` that has it, plus 1 */
    VEC(uint32_t) cells; /* block after block, and within a block row after row */
    Stream *stream;      /* in place of `cells`; it borrows the file */
    VEC(Block) blocks;
    VEC(Layer) layers;
    VEC(Listing) levels, tilesets;
    VEC(TileInfo) tiles;
    VEC(Object) objects;
    VEC(Object) colliders; /* the collision shapes of tiles, placed in their images */
    VEC(Vec2) points;
    VEC(char) strings;
    sqlite3_str *json;          /* where readers write what scene_take_json makes a string */
    Keys value_names;           /* LDtk's, from a layer_type and a value to a StringId */
    Keys tileset_names;         /* LDtk's, from a uid and 0 to a StringId */
    const char *skipped_option; /* the option that would read a layer that was skipped */

    Area area;     /* covers every block */
    bool infinite; /* a Tiled map that is stored in chunks */
    const char *orientation;
    const char *moves;  /* as JSON */
    Vec2 cell_size;     /* zeros if the file states none */
    Tiling tiling;      /* of the layers that have no grid of their own */
    bool georeferenced; /* `corner` is the file's origin, in the units of `cell_size` */
    Vec2 corner;
    StringId ground_size; /* as JSON; none if it is `cell_size` */
    PixelFormat pixels;
    NpyType number_type; /* that holds the values of an image or a TIFF; else zeros */
    bool has_nodata;     /* the file names a number that means an empty cell */
    StringId more_info;  /* more members for tilemap_info's JSON, each after a comma */
} Scene;

static inline Key key_of_string(const char *text) {
    return (Key){text, strlen(text), 0};
}

/* The key lasts until the end of the block that names it. */
#define KEY_OF_PAIR(first, second) ((Key){(int64_t[]){first, second}, 2 * sizeof(int64_t), 0})

/* Sets the key's value. It does nothing once the job has failed. */
static inline bool keys_put(Job *job, Keys *keys, Key key, size_t value) {
    uint32_t *stored = job_ok(job) ? keys_value_at(job, keys, key) : NULL;
    if (stored) *stored = (uint32_t)value;
    return stored;
}

/* Takes a Scene, and leaves it empty. */
void scene_free(void *scene);

/* The least area that covers both. One without width covers nothing. */
Area area_cover(Area a, Area b);

static inline uint64_t area_cells(Area area) {
    return (uint64_t)(area.width * area.height);
}

static inline bool area_holds(Area area, Cell cell) {
    return cell.x >= area.x && cell.x < area.x + area.width && cell.y >= area.y &&
           cell.y < area.y + area.height;
}

/* Fails unless `count` cells are just what fills the area. */
bool area_check_filled(Job *job, Area area, size_t count);

/* Fails if there are more than MAX_CELLS. */
bool scene_check_cells(Job *job, uint64_t count);

static inline bool scene_add_cell(Job *job, Scene *scene, uint32_t cell) {
    if (scene->cells.count == MAX_CELLS) return scene_check_cells(job, MAX_CELLS + 1);
    return VEC_PUSH(job, &scene->cells, cell);
}

/* Adds the one layer of a format that has no names for them. */
bool scene_add_layer(Job *job, Scene *scene, CellKind kind);
/* Adds a block, and widens its layer and the scene to cover it. */
bool scene_push_block(Job *job, Scene *scene, Block block);
/* Makes the cells that were added last a block of the last layer. */
bool scene_add_block(Job *job, Scene *scene, Area area);
/* Adds a block to the last layer, and gives its cells for the caller to set. NULL on failure. */
uint32_t *scene_new_block(Job *job, Scene *scene, Area area);

/* The cells of row `y` of a block, counted from its top. Those of a stream last until its next row
 * is read. NULL in a layer of objects, and on failure. */
const uint32_t *scene_row(Job *job, const Scene *scene, const Block *block, int64_t y);
/* How many cells of such a row are not empty. */
size_t row_count_filled(const uint32_t *row, const Block *block);

static inline Tiling scene_tiling(const Scene *scene, const Layer *layer) {
    double size = (double)layer->cell_size;
    return size > 0 ? tiling_of_squares(size, size) : scene->tiling;
}

/* Whether its cells are shown at an offset from where they are stored. Objects hold their own. */
static inline bool layer_is_moved(const Layer *layer) {
    return layer->kind != CELL_OBJECT && (layer->offset.x != 0 || layer->offset.y != 0);
}

/* The value of the cell in column `x` of the row that was read last. The text of a character or a
 * colour is written to `text`. */
Value scene_value(const Scene *scene, CellKind kind, uint32_t cell, size_t x, char text[8]);

/* The palette's entry for the cell in column `x` of the row that was read last, or NULL. */
const uint32_t *scene_palette_colour(const Scene *scene, uint32_t cell, size_t x);

/* The brightness, from 0 to 255, of the cell in column `x` of the row that was read last. -1 if it
 * is empty, or no pixel. */
int scene_grey(const Scene *scene, uint32_t cell, size_t x);

/* These three give 0 for NULL and on failure. */
StringId scene_add_string(Job *job, Scene *scene, const char *bytes, size_t size);
/* A name, after its parent and a slash if it has one. Every row repeats it, so it must be short. */
StringId scene_add_name(Job *job, Scene *scene, StringId parent, const char *name);
/* What scene->json holds, which is then emptied. */
StringId scene_take_json(Job *job, Scene *scene);

/* NULL for none. It lasts until the next string is added. */
static inline const char *scene_string(const Scene *scene, StringId string) {
    return string ? scene->strings.items + string : NULL;
}

static inline const char *scene_json(const Scene *scene, StringId json, const char *empty) {
    return json ? scene_string(scene, json) : empty;
}

/* Writes JSON. Appends the format, with the next argument in place of each of these:
 *   %n  a double, as emit_number writes it     %t  a C string, quoted; NULL is null
 *   %p  a Vec2, as [x,y]                       %s  a C string that is JSON already
 * "%," takes no argument, and is a comma unless an array or an object has just begun. */
void emit(sqlite3_str *out, const char *format, ...);
/* With no more digits than it takes to read back the same. */
void emit_number(sqlite3_str *out, double number);
/* An array of [x,y], which must not be empty. */
void emit_points(sqlite3_str *out, const Vec2 *points, size_t count);

/* Names the object in the job's error, if there is one. Returns job_ok(). */
bool blame_object(Job *job, const Scene *scene, const Object *object);

/* Finds the cell of each object's middle. If the request covers, also adds the cells under each. */
bool cover_objects(Job *job, Scene *scene);

#endif
