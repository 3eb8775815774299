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

typedef struct {
    Scene *scene;
    const Request *request;
    Files files;
    /* The rest is what is at hand. */
    StringId world;
    const char *layout; /* of the world; NULL in a level's own file */
    int64_t layer_type;
    Layer level; /* what the level's layers have in common */
    VEC(LdtkTile) tiles;
    sqlite3_str *properties;
} Ldtk;

/* The required text `key`, after `parent`. */
StringId ldtk_name(Document *document, const Fields *object, const char *key, StringId parent);

bool ldtk_read_layer(Document *document, const Fields *instance);

#endif
