/* What Tiled's XML and JSON have in common. Each function takes the fields of the thing it names.
 *
 * The map is read first. Then come the templates and tilesets that its objects turn out to need,
 * each in whichever syntax it has. */
#ifndef TILEMAP_TILED_H
#define TILEMAP_TILED_H

#include "tilemap/formats/files.h"
#include "tilemap/formats/ids.h"
#include "tilemap/formats/parse/fields.h"
#include "tilemap/request.h"

enum { DEEPEST_GROUP = 32 };

/* Without an encoding, ids are <tile> elements in XML and an array in JSON. */
typedef enum { ENCODING_NONE, ENCODING_CSV, ENCODING_BASE64 } Encoding;

typedef enum { TILED_MAP, TILED_TILESET, TILED_TEMPLATE } TiledFile;

typedef struct {
    StringId path;
    Vec2 offset;
} TiledGroup;

typedef struct {
    StringId path;    /* 0 if it is embedded */
    int64_t first_id; /* 0 if the map does not list it */
    bool tried, found;
    int alignment; /* a position in tilesets.c's list */
    Vec2 tile_size;
    Vec2 offset;       /* by which its tiles are drawn, in their own pixels */
    bool keeps_aspect; /* a tile is fitted within an object, and not stretched to fill it */
    bool isometric;    /* its collision shapes lie on a diamond of `grid_size` */
    Vec2 grid_size;
} TiledSet;

typedef struct {
    StringId path;
    bool found;
    Object object;
    size_t set;       /* of its tile, plus 1 */
    int64_t first_id; /* that the template gives that set */
} TiledTemplate;

typedef struct {
    Job *job;
    Scene *scene;
    const Request *request;
    Files files;
    TiledFile file; /* being read */

    int64_t width, height; /* of a finite map */
    Affine to_screen;      /* from the pixels in which objects are stored */
    bool isometric;
    TiledGroup groups[DEEPEST_GROUP + 1]; /* at each depth */
    int depth;
    Area layer; /* of the tile layer being read, as are `encoding` and `compression` */
    Encoding encoding;
    Compression compression;
    Keys chunks; /* by layer and position */

    VEC(TiledSet) sets; /* first those of scene->tilesets */
    size_t set;         /* being read */
    VEC(TiledTemplate) templates;
    Lookup sets_by_path, templates_by_path, tiles_by_id;

    Object object; /* being read */
    bool in_object, in_tile;
    sqlite3_str *properties, *shapes; /* the JSON of the current object or tile */
} Tiled;

/* Each reads a file of the kind `tiled->file`. */
bool tiled_read_xml(Tiled *tiled, const Lexer *lexer);
bool tiled_read_json(Tiled *tiled, const Lexer *lexer);

static inline bool tiled_wants_cells(const Tiled *tiled) {
    return request_reads_cells(tiled->request);
}

static inline bool tiled_wants_objects(const Tiled *tiled) {
    return request_reads_objects(tiled->request);
}

static inline bool tiled_wants_tiles(const Tiled *tiled) {
    return tiled->request->part == LOAD_TILES || tiled_wants_objects(tiled);
}

/* tiled.c: the map and its layers. */

bool tiled_map(Tiled *tiled, const Fields *fields);
/* The caller leaves the group by lowering `depth`. */
bool tiled_enter_group(Tiled *tiled, const Fields *fields);
bool tiled_layer(Tiled *tiled, const Fields *fields);
/* Adds the layer only if objects are wanted. */
bool tiled_object_layer(Tiled *tiled, const Fields *fields);
bool tiled_encoding(Tiled *tiled, const Fields *fields);
/* Opens the chunk's block. */
bool tiled_chunk(Tiled *tiled, const Fields *fields);
/* Names the current layer in the job's error, if there is one. Returns job_ok(). */
bool tiled_blame_layer(const Tiled *tiled);
/* A name, which is none if it is empty. */
StringId tiled_name(Tiled *tiled, const Fields *fields, const char *key);
StringId tiled_class(Tiled *tiled, const Fields *fields);
/* Reads a file that the map refers to. False if it was not given, and on failure. */
bool tiled_read_other(Tiled *tiled, TiledFile file, StringId path);

/* tilesets.c: tilesets, their tiles, and properties. */

/* A tileset as a map holds or names it, as a template names it, or as the root of its own file. */
bool tiled_tileset(Tiled *tiled, const Fields *fields);
bool tiled_tile_grid(Tiled *tiled, const Fields *fields);
bool tiled_tile_offset(Tiled *tiled, const Fields *fields);
bool tiled_begin_tile(Tiled *tiled, const Fields *fields);
bool tiled_end_tile(Tiled *tiled);
/* Reads the set's own file, if it has one and has not been sought. Returns whether it is known. */
bool tiled_load_set(Tiled *tiled, size_t set);
/* Gives the JSON object in `properties` to the current object or tile, and empties that. */
bool tiled_end_properties(Tiled *tiled);
/* One object with the members of both. Where they share a name, `own` wins. */
StringId tiled_merge_properties(Tiled *tiled, StringId inherited, StringId own);

/* objects.c */

bool tiled_begin_object(Tiled *tiled, const Fields *fields);
bool tiled_add_point(Tiled *tiled, Vec2 point);
/* Gives the current object to its layer, tile or template. */
bool tiled_end_object(Tiled *tiled);
/* Completes each object of the map from its template and its tile, and places it. */
bool tiled_resolve_objects(Tiled *tiled);

#endif
