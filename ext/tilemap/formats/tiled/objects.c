/* Tiled's objects. Each says only how it differs from its template, and either may leave its class,
 * properties and size to its tile. */
#include "tilemap/formats/tiled/tiled.h"

enum { ALIGN_BOTTOM_LEFT = 7, ALIGN_BOTTOM };
enum { FLIPPED_VERTICALLY = 4, FLIPPED_HORIZONTALLY = 8 };

static void tiled_add_point(Tiled *tiled, Shape *shape, Vec2 point) {
    if (!job_work(tiled->job, 1) || !VEC_PUSH(tiled->job, &tiled->scene->points, point)) return;
    if (shape->points.count++ == 0) shape->least = shape->most = point;
    shape->least = (Vec2){fmin(shape->least.x, point.x), fmin(shape->least.y, point.y)};
    shape->most = (Vec2){fmax(shape->most.x, point.x), fmax(shape->most.y, point.y)};
}

/* Pairs such as 1.5,-2 with spaces between them. */
static void tmx_read_points(Tiled *tiled, Shape *shape, const Node *element) {
    Job *job = tiled->job;
    const Node *points = node_require(job, tiled_at(tiled, element), "points", JSON_TEXT);
    if (!points) return;
    Lexer words = lexer_of(node_body(points));
    for (Value word; job_ok(job) && (word = lexer_word(&words)).size > 0;) {
        Lexer pair = lexer_of(word);
        Json x = scalar_take(&pair, "points"), y = x;
        if (x.value.size == word.size) scalar_refuse(job, x, "pairs such as 1.5,-2");
        y.value = lexer_rest(&pair);
        Vec2 point = {.x = scalar_number(job, x)};
        point.y = scalar_number(job, y);
        tiled_add_point(tiled, shape, point);
    }
}

/* A shape other than a rectangle or a tile is marked by a member that has its name. */
static Shape tiled_read_shape(Tiled *tiled, const Node *object) {
    Job *job = tiled->job;
    Shape shape = {.points.first = tiled->scene->points.count};
    for (ObjectShape kind = SHAPE_ELLIPSE; kind <= SHAPE_TEXT; kind++) {
        const Node *mark = node_find(object, shape_names[kind]);
        if (!mark || (mark->type == JSON_BOOLEAN && !node_scalar(mark).value.integer)) continue;
        if (object->xml && (shape.kind || !mark->xml || node_next(job, mark)))
            job_fail(job, "the object must have at most one shape, as an element; correct it");
        shape.kind = kind;
        if (kind != SHAPE_POLYGON && kind != SHAPE_POLYLINE) continue;
        if (object->xml) {
            tmx_read_points(tiled, &shape, mark);
        } else {
            EACH (point, job, node_list(job, object, mark->name))
                tiled_add_point(tiled, &shape, node_pair(job, point, "x", "y", 0));
        }
    }
    return shape;
}

Object tiled_read_object(Tiled *tiled, const Node *node) {
    Job *job = tiled->job;
    Object object = {.id = node_integer(job, tiled_at(tiled, node), "id", 0, 0)};
    object.name = tiled_name(tiled, node, "name");
    object.class_name = tiled_class(tiled, node);
    object.template = tiled_name(tiled, node, "template");
    object.at = node_pair(job, node, "x", "y", 0);
    object.size = node_pair(job, node, "width", "height", NAN);
    object.rotation = node_number(job, node, "rotation", NAN);
    double gid = node_number(job, node, "gid", 0);
    if (gid < 0 || gid > UINT32_MAX || gid != floor(gid))
        scalar_refuse(job, node_scalar(node_find(node, "gid")),
                      "a whole number from 0 to 4294967295");
    if (!job_ok(job)) return object;
    if ((uint32_t)gid & ID_BITS) object.gid = (uint32_t)gid;
    object.shape = tiled_read_shape(tiled, node);
    if (object.gid) object.shape.kind = SHAPE_TILE;
    object.properties = tiled_read_properties(tiled, node);
    if (!node->xml) blame(job, "object %lld", (long long)object.id);
    return object;
}

/* NaN stands for a number that the file leaves out. */
static double stated_or(double number, double otherwise) {
    return isnan(number) ? otherwise : number;
}

static void tiled_fill_defaults(Object *object) {
    if (!object->shape.kind) object->shape.kind = SHAPE_RECTANGLE;
    object->size = (Vec2){stated_or(object->size.x, 0), stated_or(object->size.y, 0)};
    object->rotation = stated_or(object->rotation, 0);
}

StringId tiled_describe_shapes(Tiled *tiled, Slice colliders) {
    Scene *scene = tiled->scene;
    sqlite3_str *out = scene->json;
    for (size_t i = 0; i < colliders.count; i++) {
        Object object = scene->colliders.items[colliders.first + i];
        if (!object.template) tiled_fill_defaults(&object);
        emit(out, i ? ",{" : "[{");
        if (object.name) emit(out, "\"name\":%t,", scene_string(scene, object.name));
        if (object.class_name) emit(out, "\"class\":%t,", scene_string(scene, object.class_name));
        if (object.shape.kind) emit(out, "\"shape\":%t,", shape_names[object.shape.kind]);
        if (object.template) emit(out, "\"template\":%t,", scene_string(scene, object.template));
        emit(out, "\"x\":%n,\"y\":%n", object.at.x, object.at.y);
        if (!isnan(object.size.x)) emit(out, ",\"width\":%n", object.size.x);
        if (!isnan(object.size.y)) emit(out, ",\"height\":%n", object.size.y);
        if (!isnan(object.rotation)) emit(out, ",\"rotation\":%n", object.rotation);
        if (object.shape.points.count) {
            emit(out, ",\"points\":");
            emit_points(out, scene->points.items + object.shape.points.first,
                        object.shape.points.count);
        }
        emit(out, ",\"properties\":%s}", scene_json(scene, object.properties, "{}"));
    }
    if (colliders.count > 0) emit(out, "]");
    return scene_take_json(tiled->job, scene);
}

/* Completes an object of the file `owner` from its template, and returns that or NULL. If the
 * template was not given, it becomes the object's `missing`. */
static const TiledTemplate *tiled_inherit(Tiled *tiled, Object *object, StringId owner) {
    const TiledTemplate *template = tiled_template(tiled, owner, object->template);
    object->missing = template ? 0 : object->template;
    if (!template) return NULL;
    const Object *from = &template->object;
    if (!object->name) object->name = from->name;
    if (!object->class_name) object->class_name = from->class_name;
    object->properties = tiled_merge_properties(tiled, from->properties, object->properties);
    object->size.x = stated_or(object->size.x, from->size.x);
    object->size.y = stated_or(object->size.y, from->size.y);
    object->rotation = stated_or(object->rotation, from->rotation);
    if (!object->shape.kind) object->shape = from->shape;
    return template;
}

/* The map's tileset that holds the id, plus 1; or 0. */
static size_t tiled_set_of(const Scene *scene, int64_t id) {
    size_t low = 0, high = scene->tilesets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scene->tilesets.items[middle].first_id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The tile that an object shows. All zeros if it has none, or the tileset is not known. */
typedef struct {
    TiledSet set;
    TileInfo info; /* with its size, be that its own or its set's */
} ShownTile;

/* Completes a tile object from its tile, and renumbers a template's tile for the map. `template`
 * may be NULL. */
static ShownTile tiled_inherit_tile(Tiled *tiled, Object *object, const TiledTemplate *template) {
    bool borrowed = template && !object->gid;
    uint32_t gid = borrowed ? template->object.gid : object->gid;
    size_t number = borrowed ? template->set : tiled_set_of(tiled->scene, gid & ID_BITS);
    if (!number) return (ShownTile){0};
    const TiledSet *set = &tiled->sets.items[number - 1];
    int64_t own_id = (gid & ID_BITS) - (borrowed ? template->first_id : set->first_id);
    int64_t id = set->first_id + own_id;
    bool in_map = set->first_id > 0 && own_id >= 0 && id <= ID_BITS;
    object->gid = (gid & ~(uint32_t)ID_BITS) | (in_map ? (uint32_t)id : 0);
    if (!tiled_load_set(tiled, number - 1)) {
        if (!object->missing) object->missing = set->path;
        return (ShownTile){0};
    }

    size_t index = keys_value(&tiled->tiles_by_id, KEY_OF_PAIR((int64_t)number - 1, own_id));
    TileInfo tile = index ? tiled->scene->tiles.items[index - 1] : (TileInfo){0};
    if (tile.size.x <= 0) tile.size = set->tile_size;
    if (!object->class_name) object->class_name = tile.class_name;
    object->properties = tiled_merge_properties(tiled, tile.properties, object->properties);
    if (stated_or(object->size.x, 0) == 0) object->size.x = tile.size.x;
    if (stated_or(object->size.y, 0) == 0) object->size.y = tile.size.y;
    return (ShownTile){*set, tile};
}

/* Clockwise on the screen, and exact at right angles. */
static Affine tiled_rotation(double degrees) {
    double quarters = round(fmod(degrees, 360) / 90);
    double radians = (fmod(degrees, 360) - 90 * quarters) * (PI / 180);
    Vec2 across = {cos(radians), sin(radians)};
    for (int i = 0; i < ((int)quarters & 3); i++)
        across = (Vec2){-across.y, across.x};
    return (Affine){.across = across, .down = {-across.y, across.x}};
}

/* How much larger than its image a tile object is drawn. */
static Vec2 tiled_tile_scale(const Object *object, const ShownTile *tile) {
    Vec2 image = tile->info.size;
    if (image.x <= 0 || image.y <= 0) return (Vec2){1, 1};
    Vec2 scale = {object->size.x / image.x, object->size.y / image.y};
    return tile->set.keeps_aspect ? (Vec2){fmin(scale.x, scale.y), fmin(scale.x, scale.y)} : scale;
}

/* Tiled turns an object on the screen. Shapes lie on the ground there; tiles and text stand up. */
static void tiled_place(const Tiled *tiled, Object *object, const ShownTile *tile) {
    bool upright = object->shape.kind == SHAPE_TILE || object->shape.kind == SHAPE_TEXT;
    Affine *to_map = &object->to_map;
    *to_map = affine_scale(1, 1);
    if (upright || stated_or(object->rotation, 0) != 0) {
        Affine turn = tiled_rotation(stated_or(object->rotation, 0));
        Affine shown = upright ? *to_map : tiled->to_screen;
        to_map->across = affine_unapply(&tiled->to_screen, affine_apply(&turn, shown.across));
        to_map->down = affine_unapply(&tiled->to_screen, affine_apply(&turn, shown.down));
    }
    Vec2 offset = tiled->scene->layers.items[object->layer].offset;
    to_map->origin = (Vec2){object->at.x + offset.x, object->at.y + offset.y};
    if (object->shape.kind != SHAPE_TILE) return;
    int alignment = tile->set.alignment;
    if (!alignment) alignment = tiled->isometric ? ALIGN_BOTTOM : ALIGN_BOTTOM_LEFT;
    int column = (alignment - 1) % 3, row = (alignment - 1) / 3;
    Vec2 scale = tiled_tile_scale(object, tile);
    Vec2 corner = {tile->set.offset.x * scale.x - stated_or(object->size.x, 0) * column / 2,
                   tile->set.offset.y * scale.y - stated_or(object->size.y, 0) * row / 2};
    to_map->origin = affine_apply(to_map, corner);
}

/* Completes a collision shape from its template, and places it in its tile's image. Returns the
 * template's name if that was not given. */
static StringId tiled_place_collider(Tiled *tiled, size_t index, const ShownTile *tile) {
    Object collider = tiled->scene->colliders.items[index];
    tiled_inherit(tiled, &collider, tile->set.path);
    if (collider.missing) return collider.missing;
    collider.template = 0; /* so that the next object with this tile does not inherit again */
    tiled_fill_defaults(&collider);
    Affine to_image = affine_scale(1, 1);
    if (tile->set.isometric) {
        Vec2 grid = tile->set.grid_size;
        double slant = grid.x / grid.y / 2;
        to_image =
            (Affine){{floor(grid.x / 2), tile->info.size.y - grid.y}, {slant, 0.5}, {-slant, 0.5}};
    }
    Affine turn = tiled_rotation(collider.rotation);
    collider.to_map = affine_then(&to_image, &turn);
    collider.to_map.origin = affine_apply(&to_image, collider.at);
    tiled->scene->colliders.items[index] = collider;
    return 0;
}

/* The tile's image is scaled and flipped about the middle of the object's box. */
static void tiled_attach_colliders(Tiled *tiled, Object *object, const ShownTile *tile) {
    Vec2 scale = tiled_tile_scale(object, tile);
    if (object->gid >> FLIP_SHIFT & FLIPPED_HORIZONTALLY) scale.x = -scale.x;
    if (object->gid >> FLIP_SHIFT & FLIPPED_VERTICALLY) scale.y = -scale.y;
    Affine to_box = affine_scale(scale.x, scale.y);
    to_box.origin = (Vec2){(object->size.x - scale.x * tile->info.size.x) / 2,
                           (object->size.y - scale.y * tile->info.size.y) / 2};
    object->tile_to_map = affine_then(&to_box, &object->to_map);
    object->colliders = tile->info.colliders;
    for (size_t i = 0; i < object->colliders.count && !object->missing; i++) {
        if (!job_ok(tiled->job) || !job_work(tiled->job, 1)) return;
        object->missing = tiled_place_collider(tiled, object->colliders.first + i, tile);
    }
}

static void tiled_resolve(Tiled *tiled, Object *object) {
    const TiledTemplate *template = tiled_inherit(tiled, object, 0);
    ShownTile tile = object->shape.kind == SHAPE_TILE ? tiled_inherit_tile(tiled, object, template)
                                                      : (ShownTile){0};
    if (template || !object->template) tiled_fill_defaults(object);
    tiled_place(tiled, object, &tile);
    if (object->shape.kind == SHAPE_TILE && tiled->scene->request.collision)
        tiled_attach_colliders(tiled, object, &tile);
    if (object->missing && tiled->scene->request.covers) {
        job_fail(tiled->job,
                 "its cells depend on the file %Q; pass that in the option \"files\", as in "
                 "json_object('files', json_object(NAME, CAST(readfile(PATH) AS TEXT)))",
                 scene_string(tiled->scene, object->missing));
    }
}

bool tiled_resolve_objects(Tiled *tiled) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    for (size_t i = 1; i < scene->tilesets.count; i++) {
        if (scene->tilesets.items[i].first_id < scene->tilesets.items[i - 1].first_id)
            return job_fail(job,
                            "the tilesets are not in order of \"firstgid\"; save the map again");
    }
    for (size_t i = 0; i < scene->objects.count && job_ok(job) && job_work(job, 1); i++) {
        tiled_resolve(tiled, &scene->objects.items[i]);
        blame_object(job, scene, &scene->objects.items[i]);
    }
    return job_ok(job);
}
