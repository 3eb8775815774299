/* An LDtk project, or one level that is saved apart (.ldtkl). Worlds hold levels, and those hold
 * layers of IntGrid values, of tiles or of entities. */
#include "tilemap/formats/formats.h"
#include "tilemap/formats/parse/tree.h"

/* The member that holds the value of an entity's field, which is passed on as it is written. */
#define FIELD_VALUE "__value"

/* Each tile has these members, and nodes for them would double the tree. */
static const char *const ldtk_unread[] = {"src", "d", "a", NULL};

/* A tile of a layer; or in a tileset, the custom data or one tag of the tile `at.x`. */
typedef struct {
    Cell at;
    size_t order; /* in the file, where the top tile is the last */
    uint32_t cell;
    const char *data, *tag;
} LdtkTile;

static int ldtk_compare_tiles(const void *left, const void *right) {
    const LdtkTile *a = left, *b = right;
    if (a->at.y != b->at.y) return COMPARE(a->at.y, b->at.y);
    return a->at.x != b->at.x ? COMPARE(a->at.x, b->at.x) : COMPARE(a->order, b->order);
}

/* The member `key`, which must be text, as a name under `parent`. */
static StringId ldtk_name(Job *job, Scene *scene, const Node *node, const char *key,
                          StringId parent) {
    const Node *name = node_require(job, node, key, JSON_TEXT);
    return name ? scene_add_name(job, scene, parent, node_body(name).bytes) : 0;
}

static Vec2 ldtk_point(Job *job, const Node *node, const char *key) {
    Lexer list = node_numbers(job, node, key);
    double numbers[2] = {0};
    int count = 0;
    for (; count < 2 && !lexer_done(&list); count++)
        numbers[count] = scalar_number(job, scalar_take(&list, key));
    if (job_ok(job) && (count < 2 || !lexer_done(&list)))
        scalar_refuse(job, node_scalar(node_find(node, key)), "a pair of numbers");
    return (Vec2){numbers[0], numbers[1]};
}

static Area ldtk_area(Job *job, const Node *layer) {
    Area area = {.width = node_integer(job, layer, "__cWid", 1, NODE_REQUIRED)};
    area.height = node_integer(job, layer, "__cHei", 1, NODE_REQUIRED);
    return area;
}

static void ldtk_read_values(Job *job, Scene *scene, const Node *layer) {
    if (!node_find(layer, "intGridCsv") && node_find(layer, "intGrid"))
        job_fail(job, "it predates LDtk 0.8; save the project with a newer LDtk");
    Area area = ldtk_area(job, layer);
    Lexer list = node_numbers(job, layer, "intGridCsv");
    format_read_ids(job, scene, area, &list);
}

static LdtkTile ldtk_read_tile(Job *job, const Node *node, double size, size_t order) {
    Vec2 at = ldtk_point(job, node, "px");
    int64_t id = node_integer(job, node, "t", 0, NODE_REQUIRED);
    uint32_t flips = (uint32_t)node_integer(job, node, "f", 0, 0) & 3;
    if (id >= ID_BITS) scalar_refuse(job, node_scalar(node_find(node, "t")), "under 268435455");
    /* An auto-layer's rule may move a tile off the grid. It then belongs to the cell that holds its
     * centre. */
    Cell cell = {(int64_t)floor(at.x / size + 0.5), (int64_t)floor(at.y / size + 0.5)};
    return (LdtkTile){cell, order, .cell = flips << FLIP_SHIFT | (uint32_t)(id + 1)};
}

/* Tiles are listed one by one, and rules may push some off the layer. So each is a block of its
 * own, unless the layer's empty cells are wanted too. */
static void ldtk_read_tiles(Job *job, Scene *scene, const Node *node) {
    Layer *layer = &VEC_LAST(&scene->layers);
    Area area = layer->area = ldtk_area(job, node);
    AUTO_FREE VEC(LdtkTile) tiles = {0};
    for (int i = 0; i < 2; i++) {
        EACH (tile, job, node_list(job, node, i ? "gridTiles" : "autoLayerTiles"))
            (void)VEC_PUSH(job, &tiles,
                           ldtk_read_tile(job, tile, (double)layer->cell_size, tiles.count));
    }
    VEC_SORT(&tiles, ldtk_compare_tiles);

    size_t first = scene->cells.count;
    uint32_t *dense = scene->request.empty ? scene_new_block(job, scene, area) : NULL;
    if (dense) memset(dense, 0, area_cells(area) * sizeof *dense);
    for (size_t i = 0; i < tiles.count && job_ok(job) && job_work(job, 1); i++) {
        const LdtkTile *tile = &tiles.items[i];
        Cell at = tile->at;
        if (i + 1 < tiles.count && tile[1].at.x == at.x && tile[1].at.y == at.y) continue;
        if (dense && area_holds(area, at))
            scene->cells.items[first + (size_t)(at.y * area.width + at.x)] = tile->cell;
        else if (scene_add_cell(job, scene, tile->cell))
            scene_add_block(job, scene, (Area){at.x, at.y, 1, 1});
    }
}

/* An entity's fields, as a JSON object. */
static StringId ldtk_read_fields(Job *job, Scene *scene, const Node *entity) {
    emit(scene->json, "{");
    EACH (field, job, node_list(job, entity, "fieldInstances")) {
        const Node *node = node_find(field, FIELD_VALUE);
        Json value = node ? node_scalar(node) : (Json){.type = JSON_NULL};
        emit(scene->json, "%,%t:", node_text(job, field, "__identifier", ""));
        if (value.type == JSON_NULL || value.type == JSON_TEXT || value.type == JSON_BOOLEAN)
            json_write(scene->json, &value);
        else if (value.value.numeric)
            emit_number(scene->json, value.value.real);
        else
            emit(scene->json, "%s", value.value.bytes);
    }
    emit(scene->json, "}");
    return scene_take_json(job, scene);
}

static Object ldtk_read_entity(Job *job, Scene *scene, const Node *entity) {
    Object object = {.layer = (uint32_t)scene->layers.count - 1, .shape.kind = SHAPE_RECTANGLE};
    object.iid = scene_add_name(job, scene, 0, node_text(job, entity, "iid", NULL));
    object.class_name = ldtk_name(job, scene, entity, "__identifier", 0);
    object.at = ldtk_point(job, entity, "px");
    object.size = node_pair(job, entity, "width", "height", 0);
    Vec2 pivot = node_find(entity, "__pivot") ? ldtk_point(job, entity, "__pivot") : (Vec2){0};
    Vec2 offset = VEC_LAST(&scene->layers).offset;
    object.to_map = affine_scale(1, 1);
    object.to_map.origin = (Vec2){object.at.x - pivot.x * object.size.x + offset.x,
                                  object.at.y - pivot.y * object.size.y + offset.y};
    object.properties = ldtk_read_fields(job, scene, entity);
    return object;
}

static bool ldtk_add_layer(Job *job, Scene *scene, const Node *node, Layer layer) {
    layer.cell_size = node_integer(job, node, "__gridSize", 1, NODE_REQUIRED);
    layer.layer_type = node_integer(job, node, "layerDefUid", 0, 0);
    int64_t tileset = node_integer(job, node, "__tilesetDefUid", -1, -1);
    if (layer.kind == CELL_TILE)
        layer.tileset = keys_value(&scene->tileset_names, KEY_OF_PAIR(tileset, 0));
    if (scene->request.world) {
        layer.offset.x += (double)node_integer(job, node, "__pxTotalOffsetX", INT32_MIN, 0);
        layer.offset.y += (double)node_integer(job, node, "__pxTotalOffsetY", INT32_MIN, 0);
    }
    /* The map has a cell size only while its layers agree on one. */
    double size = (double)layer.cell_size;
    if (scene->layers.count > 0 && scene->cell_size.x != size) size = 0;
    scene->cell_size = (Vec2){size, size};
    return job_ok(job) && VEC_PUSH(job, &scene->layers, layer);
}

/* Whether layers of this kind are read. It notes the option that the user could add if not. */
static bool ldtk_wants(Scene *scene, CellKind kind) {
    const Request *request = &scene->request;
    if (kind == CELL_NUMBER) return request->reads_cells;
    if (kind == CELL_TILE && !json_member(request->options, "tiles"))
        scene->skipped_option = "tiles";
    if (kind == CELL_TILE) return request->tiles;
    if (!request->objects && !scene->skipped_option) scene->skipped_option = "objects";
    return request->reads_objects;
}

/* `layer` has what the level's layers have in common. */
static void ldtk_read_layers(Job *job, Scene *scene, const Node *level, Layer layer) {
    EACH (node, job, node_items(job, node_require(job, level, "layerInstances", JSON_ARRAY))) {
        const Node *type = node_require(job, node, "__type", JSON_TEXT);
        if (!type) return;
        layer.kind = text_is(node_body(type), "IntGrid") ? CELL_NUMBER : CELL_TILE;
        if (text_is(node_body(type), "Entities")) layer.kind = CELL_OBJECT;
        if (!ldtk_wants(scene, layer.kind)) continue;
        layer.name = ldtk_name(job, scene, node, "__identifier", 0);
        if (!layer.name) return;
        bool added = ldtk_add_layer(job, scene, node, layer);
        if (added && layer.kind == CELL_NUMBER) {
            ldtk_read_values(job, scene, node);
        } else if (added && layer.kind == CELL_TILE) {
            ldtk_read_tiles(job, scene, node);
        } else {
            EACH (entity, job, node_list(job, node, "entityInstances"))
                (void)VEC_PUSH(job, &scene->objects, ldtk_read_entity(job, scene, entity));
        }
        blame(job, "layer %Q", scene_string(scene, layer.name));
    }
}

/* `layout` is the world's, or NULL in a level's own file. */
static Vec2 ldtk_level_position(Job *job, const Node *level, const char *layout) {
    Vec2 at = {.x = (double)node_integer(job, level, "worldX", INT32_MIN, NODE_REQUIRED)};
    at.y = (double)node_integer(job, level, "worldY", INT32_MIN, NODE_REQUIRED);
    if (layout ? strncmp(layout, "Linear", 6) == 0 : at.x == -1 && at.y == -1) {
        job_fail(job, "in a linear layout it has no position in the world; remove the option "
                      "\"world\", or choose the layout Free or GridVania in LDtk");
    }
    return at;
}

static void ldtk_read_level(Job *job, Scene *scene, const Node *node, StringId world,
                            const char *layout) {
    Listing level = {.name = ldtk_name(job, scene, node, "identifier", world)};
    if (!level.name) return;
    const char *source = node_text(job, node, "externalRelPath", NULL);
    Layer layer = {level.name, .depth = node_integer(job, node, "worldDepth", INT32_MIN, 0)};
    if (scene->request.world) layer.offset = ldtk_level_position(job, node, layout);
    if (job_ok(job) && source && !node_find(node, "layerInstances")) {
        Lexer lexer;
        level.source = scene_add_name(job, scene, 0, source);
        StringId path = files_path(job, scene, 0, level.source);
        level.missing = !files_open(job, scene, path, &lexer);
        AUTO_FREE Node *root =
            level.missing ? NULL : tree_of_json(job, &lexer, FIELD_VALUE, ldtk_unread);
        if (root) ldtk_read_layers(job, scene, root, layer);
        blame(job, "file %Q", scene_string(scene, level.source));
    } else {
        ldtk_read_layers(job, scene, node, layer);
    }
    (void)VEC_PUSH(job, &scene->levels, level);
    blame(job, "level %Q", scene_string(scene, level.name));
}

static void ldtk_read_world(Job *job, Scene *scene, const Node *world, StringId name) {
    const char *layout = node_text(job, world, "worldLayout", NULL);
    EACH (level, job, node_list(job, world, "levels"))
        ldtk_read_level(job, scene, level, name, layout);
}

/* Custom data is free text, or NULL. If it is a JSON object or array, it is written as one. */
static void ldtk_write_data(Job *job, sqlite3_str *out, const char *data) {
    Lexer lexer = lexer_of(text_of_string(data));
    lexer_skip_space(&lexer);
    AUTO_FREE char *json = *lexer.at == '{' || *lexer.at == '[' ? json_compact(job, &lexer) : NULL;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    emit(out, json ? "{\"data\":%s" : "{\"data\":%t", json ? json : data);
}

/* A tileset lists its tiles' custom data and their enum tags apart, so they are sorted by tile. */
static void ldtk_describe_tiles(Job *job, Scene *scene, const Node *set, StringId name) {
    AUTO_FREE VEC(LdtkTile) notes = {0};
    EACH (entry, job, node_list(job, set, "customData")) {
        LdtkTile note = {.at.x = node_integer(job, entry, "tileId", 0, NODE_REQUIRED),
                         .order = notes.count};
        note.data = node_text(job, entry, "data", "");
        (void)VEC_PUSH(job, &notes, note);
    }
    EACH (entry, job, node_list(job, set, "enumTags")) {
        const Node *tag = node_require(job, entry, "enumValueId", JSON_TEXT);
        for (Lexer ids = node_numbers(job, entry, "tileIds");
             !lexer_done(&ids) && job_work(job, 1);) {
            Cell at = {.x = scalar_integer(job, scalar_take(&ids, "tileIds"), 0)};
            (void)VEC_PUSH(job, &notes, (LdtkTile){at, notes.count, .tag = node_body(tag).bytes});
        }
    }
    VEC_SORT(&notes, ldtk_compare_tiles);
    for (size_t i = 0; i < notes.count && job_ok(job);) {
        TileInfo tile = {notes.items[i].at.x, .tileset = name};
        ldtk_write_data(job, scene->json, notes.items[i].data);
        emit(scene->json, ",\"tags\":[");
        for (; i < notes.count && notes.items[i].at.x == tile.id; i++) {
            if (notes.items[i].tag) emit(scene->json, "%,%t", notes.items[i].tag);
        }
        emit(scene->json, "]}");
        tile.properties = scene_take_json(job, scene);
        (void)VEC_PUSH(job, &scene->tiles, tile);
    }
    blame(job, "tileset %Q", scene_string(scene, name));
}

static void ldtk_read_definitions(Job *job, Scene *scene, const Node *definitions) {
    EACH (layer, job, node_list(job, definitions, "layers")) {
        int64_t uid = node_integer(job, layer, "uid", 0, 0);
        EACH (value, job, node_list(job, layer, "intGridValues")) {
            StringId name =
                scene_add_name(job, scene, 0, node_text(job, value, "identifier", NULL));
            int64_t number = node_integer(job, value, "value", 0, 0);
            keys_put(job, &scene->value_names, KEY_OF_PAIR(uid, number), name);
        }
    }
    EACH (set, job, node_list(job, definitions, "tilesets")) {
        StringId name = scene_add_name(job, scene, 0, node_text(job, set, "identifier", NULL));
        int64_t uid = node_integer(job, set, "uid", 0, 0);
        if (keys_put(job, &scene->tileset_names, KEY_OF_PAIR(uid, 0), name) &&
            scene->request.task == READ_TILES)
            ldtk_describe_tiles(job, scene, set, name);
    }
}

bool ldtk_read(Job *job, Scene *scene, Lexer *lexer) {
    AUTO_FREE Node *root = tree_of_json(job, lexer, FIELD_VALUE, ldtk_unread);
    bool is_level = node_find(root, "layerInstances");
    if (scene->request.task == READ_TILES) {
        if (is_level) job_fail(job, "a level's own file has no tilesets; pass its project");
        ldtk_read_definitions(job, scene, node_require(job, root, "defs", JSON_OBJECT));
    } else if (is_level) {
        ldtk_read_level(job, scene, root, 0, NULL);
    } else {
        if (!node_find(root, "worlds")) node_require(job, root, "levels", JSON_ARRAY);
        ldtk_read_definitions(job, scene, node_get(job, root, "defs", JSON_OBJECT));
        ldtk_read_world(job, scene, root, 0);
        EACH (world, job, node_list(job, root, "worlds"))
            ldtk_read_world(job, scene, world, ldtk_name(job, scene, world, "identifier", 0));
    }
    return job_ok(job);
}
