/* What the parts of the reader of Tiled's files share. XML and JSON go through the same code.
 *
 * The map is read first. Then come the templates and tilesets that its objects turn out to need,
 * each in whichever syntax it has. */
#ifndef TILEMAP_TILED_H
#define TILEMAP_TILED_H

#include "tilemap/formats/formats.h"
#include "tilemap/formats/parse/tree.h"

/* A tileset. */
typedef struct {
    StringId path;      /* 0 if it is embedded */
    int64_t first_id;   /* 0 if the map does not list it */
    bool sought, found; /* its file, in the option "files" */
    int alignment;      /* 0 for none, or 1 to 9 from the top left, row after row */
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
    int64_t line; /* of the XML that is being read, which an error will name */

    Cell size;        /* of a finite map */
    Affine to_screen; /* from the pixels in which objects are stored */
    bool isometric;
    Keys chunks; /* by layer and position */

    VEC(TiledSet) sets; /* first those of scene->tilesets */
    VEC(TiledTemplate) templates;
    Keys templates_by_path;         /* numbered as `templates` are */
    Keys sets_by_path, tiles_by_id; /* to an index, plus 1 */
} Tiled;

/* Notes the line of a node that is about to be read, and returns the node. It may be NULL. */
static inline const Node *tiled_at(Tiled *tiled, const Node *node) {
    if (node && job_ok(tiled->job)) tiled->line = node->line;
    return node;
}

/* The object or the element `name`, of which there may be only one; or NULL. */
static inline const Node *tiled_part(Tiled *tiled, const Node *parent, const char *name) {
    const Node *part = tiled_at(tiled, node_get(tiled->job, parent, name, JSON_OBJECT));
    if (part && part->xml && tiled_at(tiled, node_next(tiled->job, part)))
        job_fail(tiled->job, "it has two <%s>; keep one", name);
    return part;
}

/* The first item of a list, which is an array in JSON and repeated elements in XML. */
static inline const Node *tiled_list(Job *job, const Node *parent, const char *array,
                                     const char *element) {
    return parent->xml ? node_get(job, parent, element, JSON_OBJECT)
                       : node_list(job, parent, array);
}

/* A name, which is none if it is empty. */
static inline StringId tiled_name(Tiled *tiled, const Node *node, const char *key) {
    const char *name = node_text(tiled->job, node, key, "");
    return *name ? scene_add_name(tiled->job, tiled->scene, 0, name) : 0;
}

static inline StringId tiled_class(Tiled *tiled, const Node *node) {
    /* Tiled 1.9 alone wrote "class". */
    StringId type = tiled_name(tiled, node, "type");
    return type ? type : tiled_name(tiled, node, "class");
}

/* Parses a file whose root in XML is `root`, and has `read` read that as the set or template of
 * this index. */
typedef void TiledReader(Tiled *tiled, const Node *root, size_t index);
bool tiled_read_file(Tiled *tiled, const Lexer *lexer, const char *root, TiledReader *read,
                     size_t index);

/* Adds the blocks of a tile layer to the last layer of the scene. */
void tiled_read_cells(Tiled *tiled, const Node *layer);

/* A tileset as a map holds or names it, and as the root of its own file. */
void tiled_list_set(Tiled *tiled, const Node *node);
TiledReader tiled_read_set_file;
/* Reads the set's own file, if it has one and has not been sought. Returns whether it is known. */
bool tiled_load_set(Tiled *tiled, size_t set);
/* The template that the file `from` names, which is read the first time. NULL if there is no
 * name, if that file was not given, and on failure. */
const TiledTemplate *tiled_template(Tiled *tiled, StringId from, StringId name);

/* The properties of a tile or an object, as a JSON object; or none. */
StringId tiled_read_properties(Tiled *tiled, const Node *owner);
/* One object with the members of both. Where they share a name, `own` wins. */
StringId tiled_merge_properties(Tiled *tiled, StringId inherited, StringId own);

/* An object as the file stores it. */
Object tiled_read_object(Tiled *tiled, const Node *node);
/* A tile's collision shapes as a JSON array; or none. */
StringId tiled_describe_shapes(Tiled *tiled, Slice colliders);
/* Completes each object of the map from its template and its tile, and places it. */
bool tiled_resolve_objects(Tiled *tiled);

#endif
