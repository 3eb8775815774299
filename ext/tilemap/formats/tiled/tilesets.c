/* Tiled's tilesets and templates, either of which may be a file of its own. */
#include "tilemap/formats/tiled/tiled.h"

/* Reads a file that the map refers to. False if it was not given, and on failure. */
static bool tiled_read_other(Tiled *tiled, StringId path, const char *root, TiledReader *read,
                             size_t index) {
    Lexer lexer;
    bool found = files_open(tiled->job, tiled->scene, path, &lexer) &&
                 tiled_read_file(tiled, &lexer, root, read, index);
    return blame(tiled->job, "file %Q", scene_string(tiled->scene, path)) && found;
}

static void tiled_read_tile(Tiled *tiled, const Node *node, size_t set) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    int64_t id = node_integer(job, tiled_at(tiled, node), "id", 0, NODE_REQUIRED);
    TileInfo tile = {tiled->sets.items[set].first_id + id,
                     .colliders.first = scene->colliders.count,
                     .class_name = tiled_class(tiled, node)};
    /* A tile that is only a part of its image has a size of its own. */
    tile.size = node_pair(job, node, "width", "height", 0);
    Vec2 image = node->xml ? node_pair(job, tiled_part(tiled, node, "image"), "width", "height", 0)
                           : node_pair(job, node, "imagewidth", "imageheight", 0);
    if (tile.size.x == 0) tile.size.x = image.x;
    if (tile.size.y == 0) tile.size.y = image.y;
    tile.properties = tiled_read_properties(tiled, node);
    EACH (group, job, node_get(job, node, "objectgroup", JSON_OBJECT)) {
        EACH (shape, job, tiled_list(job, group, "objects", "object"))
            tile.colliders.count +=
                VEC_PUSH(job, &scene->colliders, tiled_read_object(tiled, shape));
    }
    if (scene->request.task == READ_TILES)
        tile.shapes = tiled_describe_shapes(tiled, tile.colliders);
    if (!scene->request.collision) scene->colliders.count = 0;
    if (VEC_PUSH(job, &scene->tiles, tile))
        keys_put(job, &tiled->tiles_by_id, KEY_OF_PAIR((int64_t)set, id), scene->tiles.count);
}

static void tiled_read_set(Tiled *tiled, const Node *node, size_t index) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    Job *job = tiled->job;
    const Request *request = &tiled->scene->request;
    TiledSet *set = &tiled->sets.items[index];
    if (request->reads_objects) {
        set->alignment = node_choice(job, node, "objectalignment", alignments);
        set->keeps_aspect =
            strcmp(node_text(job, node, "fillmode", ""), "preserve-aspect-fit") == 0;
        set->tile_size = node_pair(job, node, "tilewidth", "tileheight", 0);
    } else if (request->task != READ_TILES) {
        return;
    }
    const Node *tiles = node_find(node, "tiles");
    if (!node->xml && (node_find(node, "tileproperties") || (tiles && tiles->type == JSON_OBJECT)))
        job_fail(job, "the tileset predates Tiled 1.2; save it with a newer Tiled");
    const Node *offset = tiled_part(tiled, node, "tileoffset");
    set->offset = node_pair(job, offset, "x", "y", 0);
    const Node *grid = tiled_part(tiled, node, "grid");
    set->grid_size = node_pair(job, grid, "width", "height", 0);
    set->isometric =
        strcmp(node_text(job, grid, "orientation", ""), "isometric") == 0 && set->grid_size.y > 0;
    EACH (tile, job, tiled_list(job, node, "tiles", "tile"))
        tiled_read_tile(tiled, tile, index);
}

void tiled_read_set_file(Tiled *tiled, const Node *root, size_t index) {
    if (!root->xml && (node_find(root, "layers") || !node_find(root, "tilewidth")))
        job_fail(tiled->job, "this is not a tileset; for a map, use the format 'tmj'");
    tiled_read_set(tiled, root, index);
}

static bool tiled_add_set(Tiled *tiled, TiledSet set) {
    const char *path = scene_string(tiled->scene, set.path);
    return VEC_PUSH(tiled->job, &tiled->sets, set) &&
           (!path ||
            keys_put(tiled->job, &tiled->sets_by_path, key_of_string(path), tiled->sets.count));
}

void tiled_list_set(Tiled *tiled, const Node *node) {
    Job *job = tiled->job;
    Listing listed = {.first_id = node_integer(job, node, "firstgid", 1, NODE_REQUIRED)};
    listed.name = tiled_name(tiled, node, "name");
    listed.source = tiled_name(tiled, node, "source");
    TiledSet set = {files_path(job, tiled->scene, 0, listed.source), .first_id = listed.first_id};
    set.sought = set.found = !listed.source;
    if (tiled_add_set(tiled, set) && VEC_PUSH(job, &tiled->scene->tilesets, listed))
        tiled_read_set(tiled, node, tiled->sets.count - 1);
}

bool tiled_load_set(Tiled *tiled, size_t index) {
    TiledSet *set = &tiled->sets.items[index]; /* which stays put, as a set's file names no other */
    if (!set->sought && job_ok(tiled->job)) {
        set->sought = true;
        set->found = tiled_read_other(tiled, set->path, "tileset", tiled_read_set_file, index);
    }
    return set->found;
}

static void tiled_read_template(Tiled *tiled, const Node *root, size_t index) {
    Job *job = tiled->job;
    TiledTemplate *template = &tiled->templates.items[index];
    node_require(job, root, "object", JSON_OBJECT);
    const Node *object = tiled_part(tiled, root, "object");
    const Node *set = tiled_part(tiled, root, "tileset");
    if (set) {
        /* A template numbers its tile by a first id of its own, which need not be the map's. */
        template->first_id = node_integer(job, set, "firstgid", 1, NODE_REQUIRED);
        StringId path =
            files_path(job, tiled->scene, template->path, tiled_name(tiled, set, "source"));
        if (!path) {
            job_fail(job, "the template's tileset has no \"source\"; save it again");
            return;
        }
        template->set =
            keys_value(&tiled->sets_by_path, key_of_string(scene_string(tiled->scene, path)));
        if (!template->set && tiled_add_set(tiled, (TiledSet){.path = path}))
            template->set = tiled->sets.count;
    }
    if (object) template->object = tiled_read_object(tiled, object);
}

const TiledTemplate *tiled_template(Tiled *tiled, StringId from, StringId name) {
    Job *job = tiled->job;
    StringId path = files_path(job, tiled->scene, from, name);
    if (!path) return NULL;
    Key key = key_of_string(scene_string(tiled->scene, path));
    size_t index = keys_add(job, &tiled->templates_by_path, key);
    if (index == tiled->templates.count &&
        VEC_PUSH(job, &tiled->templates, (TiledTemplate){.path = path}))
        VEC_LAST(&tiled->templates).found =
            tiled_read_other(tiled, path, "template", tiled_read_template, index);
    return job_ok(job) && tiled->templates.items[index].found ? &tiled->templates.items[index]
                                                              : NULL;
}
