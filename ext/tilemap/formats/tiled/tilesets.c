/* Tiled's tilesets, their tiles, and the properties of tiles and objects. */
#include "tilemap/formats/parse/document.h"
#include "tilemap/formats/tiled/tiled.h"

#include <string.h>

static void tiled_describe_set(Tiled *tiled, const Fields *fields) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    if (!tiled_wants_objects(tiled)) return;
    TiledSet *set = &tiled->sets.items[tiled->set];
    set->alignment = field_choice(tiled->job, fields, "objectalignment", alignments);
    set->keeps_aspect =
        strcmp(field_text(tiled->job, fields, "fillmode", ""), "preserve-aspect-fit") == 0;
    set->tile_size.x = field_number(tiled->job, fields, "tilewidth", 0);
    set->tile_size.y = field_number(tiled->job, fields, "tileheight", 0);
}

/* Adds a tileset, and makes it the current one. */
static bool tiled_add_set(Tiled *tiled, TiledSet set) {
    if (!job_ok(tiled->job) || !VEC_PUSH(tiled->job, &tiled->sets, set)) return false;
    tiled->set = tiled->sets.count - 1;
    const char *path = scene_string(tiled->scene, set.path);
    return !path ||
           lookup_put(tiled->job, &tiled->sets_by_path, path, strlen(path), tiled->set + 1);
}

/* A template numbers its tile by a first id of its own, which need not be the map's. */
static bool tiled_template_set(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    TiledTemplate *template = &tiled->templates.items[tiled->templates.count - 1];
    template->first_id = field_integer(job, fields, "firstgid", 1, FIELD_REQUIRED);
    StringId path =
        files_path(job, tiled->scene, template->path, tiled_name(tiled, fields, "source"));
    if (!path) return job_fail(job, "the template's tileset has no \"source\"; save it again");
    const char *text = scene_string(tiled->scene, path);
    template->set = lookup_get(&tiled->sets_by_path, text, strlen(text));
    if (!template->set && tiled_add_set(tiled, (TiledSet){.path = path}))
        template->set = tiled->sets.count;
    return job_ok(job);
}

bool tiled_tileset(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (tiled->file == TILED_TEMPLATE) return tiled_template_set(tiled, fields);
    if (tiled->file == TILED_MAP) {
        Tileset listed = {.first_id = field_integer(job, fields, "firstgid", 1, FIELD_REQUIRED)};
        listed.name = tiled_name(tiled, fields, "name");
        listed.source = tiled_name(tiled, fields, "source");
        TiledSet set = {files_path(job, tiled->scene, 0, listed.source),
                        .first_id = listed.first_id};
        set.tried = set.found = !listed.source;
        if (!tiled_add_set(tiled, set) || !VEC_PUSH(job, &tiled->scene->tilesets, listed))
            return false;
    }
    tiled_describe_set(tiled, fields);
    return job_ok(job);
}

bool tiled_load_set(Tiled *tiled, size_t index) {
    TiledSet *set = &tiled->sets.items[index]; /* which stays put, as a set's file names no other */
    if (!set->tried && job_ok(tiled->job)) {
        set->tried = true;
        tiled->set = index;
        set->found = tiled_read_other(tiled, TILED_TILESET, set->path);
    }
    return set->found;
}

bool tiled_tile_offset(Tiled *tiled, const Fields *fields) {
    Vec2 *offset = &tiled->sets.items[tiled->set].offset;
    offset->x = field_number(tiled->job, fields, "x", 0);
    offset->y = field_number(tiled->job, fields, "y", 0);
    return job_ok(tiled->job);
}

bool tiled_tile_grid(Tiled *tiled, const Fields *fields) {
    TiledSet *set = &tiled->sets.items[tiled->set];
    set->grid_size.x = field_number(tiled->job, fields, "width", 0);
    set->grid_size.y = field_number(tiled->job, fields, "height", 0);
    set->isometric = strcmp(field_text(tiled->job, fields, "orientation", ""), "isometric") == 0 &&
                     set->grid_size.y > 0;
    return job_ok(tiled->job);
}

bool tiled_begin_tile(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    int64_t key[] = {(int64_t)tiled->set, field_integer(job, fields, "id", 0, FIELD_REQUIRED)};
    TileInfo tile = {tiled->sets.items[tiled->set].first_id + key[1],
                     .colliders.first = scene->colliders.count,
                     .class_name = tiled_class(tiled, fields)};
    tiled->in_tile = true;
    return job_ok(job) && VEC_PUSH(job, &scene->tiles, tile) &&
           lookup_put(job, &tiled->tiles_by_id, key, sizeof key, scene->tiles.count);
}

bool tiled_end_tile(Tiled *tiled) {
    Scene *scene = tiled->scene;
    tiled->in_tile = false;
    if (sqlite3_str_length(tiled->shapes) > 0) sqlite3_str_appendall(tiled->shapes, "]");
    scene->tiles.items[scene->tiles.count - 1].shapes =
        scene_add_built(tiled->job, scene, tiled->shapes);
    return job_ok(tiled->job);
}

bool tiled_end_properties(Tiled *tiled) {
    Scene *scene = tiled->scene;
    StringId *properties = tiled->in_object
                               ? &tiled->object.properties
                               : &scene->tiles.items[scene->tiles.count - 1].properties;
    StringId read = scene_add_built(tiled->job, scene, tiled->properties);
    *properties = tiled_merge_properties(tiled, *properties, read);
    return job_ok(tiled->job);
}

/* Both objects were written by emit.c, so a name has one spelling. */
static void tiled_copy_members(Tiled *tiled, StringId object, Keys *names) {
    sqlite3_str *out = tiled->properties;
    const char *at = scene_string(tiled->scene, object) + 1;
    while (*at == '"' && job_ok(tiled->job) && job_work(tiled->job, 1)) {
        Value name = document_take(&at), value = document_take(&at);
        size_t known = names->records.count;
        if (keys_add(tiled->job, names, (Key){name.bytes, name.size, 0}) != known) continue;
        if (known > 0) sqlite3_str_appendall(out, ",");
        sqlite3_str_append(out, name.bytes, (int)(name.size + 1 + value.size));
    }
}

StringId tiled_merge_properties(Tiled *tiled, StringId inherited, StringId own) {
    if (!inherited || !own) return own ? own : inherited;
    Keys names = {0};
    sqlite3_str_appendall(tiled->properties, "{");
    tiled_copy_members(tiled, own, &names);
    tiled_copy_members(tiled, inherited, &names);
    sqlite3_str_appendall(tiled->properties, "}");
    keys_free(&names);
    return scene_add_built(tiled->job, tiled->scene, tiled->properties);
}
