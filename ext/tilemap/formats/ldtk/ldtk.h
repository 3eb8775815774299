/* What the parts of the reader of LDtk share. */
#ifndef TILEMAP_LDTK_H
#define TILEMAP_LDTK_H

#include "tilemap/formats/files.h"
#include "tilemap/formats/parse/document.h"
#include "tilemap/request.h"

typedef struct {
    Cell at;
    uint32_t order; /* in the file, where the top tile is the last */
    uint32_t cell;
} LdtkTile;

/* The custom data of a tile, or one of its tags. */
typedef struct {
    int64_t tile;
    bool is_tag;
    size_t order; /* in which it was read */
    StringId text;
} LdtkNote;

typedef struct {
    Scene *scene;
    const Request *request;
    Files files;
    Lookup tilesets_by_uid; /* to their names */
                            /* The rest describes what is being read. */
    StringId world;
    const char *layout; /* of the world; NULL in a level's own file */
    int64_t layer_type;
    Layer level; /* what the level's layers have in common */
    VEC(LdtkTile) tiles;
    VEC(LdtkNote) notes;
    sqlite3_str *properties;
} Ldtk;

/* The required text `key`, after `parent`. */
StringId ldtk_name(Document *document, const Fields *object, const char *key, StringId parent);

bool ldtk_read_tileset(Document *document, const Fields *definition);
bool ldtk_read_layer(Document *document, const Fields *instance);

#endif
