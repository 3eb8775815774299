/* A Tiled map: how its cells are laid out, and its layers. */
#include "tilemap/formats/tiled/tiled.h"

enum { DEEPEST_GROUP = 32 };
enum { TILED_ORTHOGONAL, TILED_ISOMETRIC, TILED_OBLIQUE, TILED_STAGGERED, TILED_HEXAGONAL };

/* What the layers in a group, or in the map itself, take from it. */
typedef struct {
    StringId path;
    Vec2 offset;
    int depth;
} TiledGroup;

/* Sets the tiling and the moves of a map whose every other row or column is shifted. */
static void tiled_stagger(Tiled *tiled, const Node *map, bool hexes) {
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const shifted[] = {"odd", "even", NULL};
    static const char *const moves[2][2][2] = {
        {{"\"staggered-odd-r\"", "\"staggered-even-r\""},
         {"\"staggered-odd-q\"", "\"staggered-even-q\""}},
        {{"\"hex-odd-r\"", "\"hex-even-r\""}, {"\"hex-odd-q\"", "\"hex-even-q\""}}};
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    int columns = node_choice(job, map, "staggeraxis", axes);
    int even = node_choice(job, map, "staggerindex", shifted);
    int64_t side = hexes ? node_integer(job, map, "hexsidelength", 0, 0) : 0;
    scene->moves = moves[hexes][columns][even];
    /* Before 1.10.1, Tiled rounded a hex's size down to even numbers first. Objects in a map that
     * such a version saved were placed on that grid. */
    const char *version = node_text(job, map, "tiledversion", "");
    bool rounds = sqlite3_strglob("[01].[0-9].*", version) == 0 || strcmp(version, "1.10.0") == 0;
    int64_t mask = rounds ? ~1 : ~0;
    scene->tiling =
        tiling_of_hexes((int64_t)scene->cell_size.x & mask, (int64_t)scene->cell_size.y & mask,
                        side, columns, even ? SHIFT_EVEN : SHIFT_ODD);
}

/* Reads the map's size and orientation. Cells need a size only for objects and offsets, which are
 * in pixels. */
static bool tiled_lay_out(Tiled *tiled, const Node *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "oblique",
                                               "staggered",  "hexagonal", NULL};
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    int orientation = node_choice(job, map, "orientation", orientations);
    scene->orientation = orientations[orientation];
    scene->cell_size.x = (double)node_integer(job, map, "tilewidth", 0, 0);
    scene->cell_size.y = (double)node_integer(job, map, "tileheight", 0, 0);
    scene->infinite = node_integer(job, map, "infinite", 0, 0) != 0;
    if (!scene->infinite) {
        tiled->size.x = scene->area.width = node_integer(job, map, "width", 1, NODE_REQUIRED);
        tiled->size.y = scene->area.height = node_integer(job, map, "height", 1, NODE_REQUIRED);
    }

    double width = scene->cell_size.x, height = scene->cell_size.y;
    tiled->isometric = orientation == TILED_ISOMETRIC;
    tiled->to_screen = affine_scale(1, 1);
    scene->tiling = tiling_of_squares(tiled->isometric ? height : width, height);
    if (orientation >= TILED_STAGGERED) tiled_stagger(tiled, map, orientation == TILED_HEXAGONAL);

    bool sized = width > 0 && affine_determinant(&scene->tiling.to_map) != 0;
    if (!sized) {
        scene->tiling = tiling_of_squares(1, 1);
    } else if (tiled->isometric) {
        tiled->to_screen.across = (Vec2){width / height / 2, 0.5};
        tiled->to_screen.down = (Vec2){-width / height / 2, 0.5};
    } else if (orientation == TILED_OBLIQUE) {
        tiled->to_screen.across.y = node_number(job, map, "skewy", 0) / width;
        tiled->to_screen.down.x = node_number(job, map, "skewx", 0) / height;
    }
    if (!scene->request.reads_objects && !scene->request.world) return job_ok(job);
    return (sized && fabs(affine_determinant(&tiled->to_screen)) > 1e-6) ||
           job_fail(job, "the map's cells have no area, so pixels cannot be turned into cells; "
                         "check its \"tilewidth\" and \"tileheight\"");
}

/* A layer's offset plus those of its groups. Tiled stores each as it shows on the screen. */
static Vec2 tiled_offset(Tiled *tiled, const Node *node, TiledGroup group) {
    if (!tiled->scene->request.world) return (Vec2){0};
    Vec2 own =
        affine_unapply(&tiled->to_screen, node_pair(tiled->job, node, "offsetx", "offsety", 0));
    Vec2 sum = {group.offset.x + own.x, group.offset.y + own.y};
    if (fabs(sum.x) > FARTHEST_PIXEL || fabs(sum.y) > FARTHEST_PIXEL)
        job_fail(tiled->job, "offsets add up to over 1e12 pixels; check them");
    return sum;
}

static void tiled_read_layer(Tiled *tiled, const Node *node, TiledGroup group, CellKind kind) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    Layer layer = {.group = group.path, .kind = kind};
    layer.name = scene_add_name(job, scene, 0, node_text(job, node, "name", ""));
    layer.offset = tiled_offset(tiled, node, group);
    if (!job_ok(job) || !VEC_PUSH(job, &scene->layers, layer)) return;
    if (kind == CELL_GID) {
        tiled_read_cells(tiled, node);
    } else {
        EACH (item, job, tiled_list(job, node, "objects", "object")) {
            Object object = tiled_read_object(tiled, item);
            object.layer = (uint32_t)scene->layers.count - 1;
            (void)VEC_PUSH(job, &scene->objects, object);
        }
    }
    /* In XML an object's line says enough. */
    if (kind == CELL_GID || !node->xml) blame(job, "layer %Q", scene_string(scene, layer.name));
}

/* In XML a layer's type is the name of its element, and the tilesets stand among the layers. */
static void tiled_read_layers(Tiled *tiled, const Node *parent, TiledGroup group) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    const Request *request = &scene->request;
    bool xml = parent->xml;
    const Node *node = xml ? node_child(parent) : node_list(job, parent, "layers");
    for (; node; node = node_sibling(job, node)) {
        if (!node->has_children || !(xml || node_require(job, node, "type", JSON_TEXT))) continue;
        const char *type = xml ? tiled_at(tiled, node)->name : node_text(job, node, "type", "");
        if (strcmp(type, xml ? "layer" : "tilelayer") == 0 && request->reads_cells) {
            tiled_read_layer(tiled, node, group, CELL_GID);
        } else if (strcmp(type, "objectgroup") == 0) {
            if (request->reads_objects) tiled_read_layer(tiled, node, group, CELL_OBJECT);
            if (!request->objects) scene->skipped_option = "objects";
        } else if (xml && strcmp(type, "tileset") == 0) {
            tiled_list_set(tiled, node);
        } else if (strcmp(type, "group") == 0) {
            if (group.depth == DEEPEST_GROUP)
                job_fail(job, "groups are nested more than %d deep; flatten them", DEEPEST_GROUP);
            TiledGroup inner = {.offset = tiled_offset(tiled, node, group),
                                .depth = group.depth + 1};
            inner.path = scene_add_name(job, scene, group.path, node_text(job, node, "name", ""));
            tiled_read_layers(tiled, node, inner);
        }
    }
}

static void tiled_read_map(Tiled *tiled, const Node *map, size_t unused) {
    (void)unused;
    Job *job = tiled->job;
    bool only_tiles = tiled->scene->request.task == READ_TILES;
    if (!map->xml) node_require(job, map, only_tiles ? "tilesets" : "layers", JSON_ARRAY);
    if (!only_tiles) tiled_lay_out(tiled, map);
    EACH (set, job, node_list(job, map, "tilesets"))
        tiled_list_set(tiled, set);
    if (!only_tiles || map->xml) tiled_read_layers(tiled, map, (TiledGroup){0});
}

bool tiled_read_file(Tiled *tiled, const Lexer *lexer, const char *root, TiledReader *read,
                     size_t index) {
    Job *job = tiled->job;
    const Request *request = &tiled->scene->request;
    /* Cells and objects are most of a file, so those that will not be read get no nodes. */
    static const char *const objects[] = {"objects", NULL};
    bool skips_objects = request->reads_cells && !request->covers;
    const char *unwanted = request->reads_cells ? "" : "layer";
    AUTO_FREE Node *tree = lexer->xml
                               ? tree_of_xml(job, lexer, root, skips_objects ? "object" : unwanted)
                               : tree_of_json(job, lexer, NULL, skips_objects ? objects : NULL);
    if (!tree) return false;
    read(tiled, tiled_at(tiled, tree), index);
    return lexer->xml ? blame(job, "line %lld", (long long)tiled->line) : job_ok(job);
}

static void tiled_free(Tiled *tiled) {
    mem_free(tiled->sets.items);
    mem_free(tiled->templates.items);
    keys_free(&tiled->chunks);
    keys_free(&tiled->sets_by_path);
    keys_free(&tiled->templates_by_path);
    keys_free(&tiled->tiles_by_id);
}

bool tiled_map_read(Job *job, Scene *scene, Lexer *lexer) {
    ON_EXIT(tiled_free) Tiled tiled = {job, .scene = scene};
    if (!tiled_read_file(&tiled, lexer, "map", tiled_read_map, 0)) return false;
    /* Flip bits without a tile are an empty cell too. */
    for (size_t i = 0; i < scene->cells.count; i++) {
        if (!(scene->cells.items[i] & ID_BITS)) scene->cells.items[i] = 0;
    }
    if (scene->request.reads_objects) return tiled_resolve_objects(&tiled);
    if (scene->request.task != READ_TILES || !scene->request.files) return true;
    for (size_t set = 0; set < scene->tilesets.count; set++) {
        if (!tiled_load_set(&tiled, set))
            return job_fail(job, "the tileset %Q is not in \"files\"; add it",
                            scene_string(scene, tiled.sets.items[set].path));
    }
    return true;
}

bool tiled_tileset_read(Job *job, Scene *scene, Lexer *lexer) {
    ON_EXIT(tiled_free) Tiled tiled = {job, .scene = scene};
    return VEC_EXTEND(job, &tiled.sets, 1) &&
           tiled_read_file(&tiled, lexer, "tileset", tiled_read_set_file, 0);
}
