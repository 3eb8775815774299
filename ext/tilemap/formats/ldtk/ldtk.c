/* An LDtk project, or one level that is saved apart (.ldtkl): its worlds and levels. */
#include "tilemap/formats/ldtk/ldtk.h"

#include "tilemap/formats/formats.h"

#include <string.h>

StringId ldtk_name(Document *document, const Fields *object, const char *key, StringId parent) {
    Ldtk *ldtk = document->reader;
    const Field *name = field_typed(document->job, object, key, JSON_TEXT, true);
    return name ? scene_add_name(document->job, ldtk->scene, parent, name->value.bytes) : 0;
}

static bool ldtk_read_value(Document *document, const Fields *value) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    const char *name = field_text(job, value, "identifier", NULL);
    return scene_name_value(job, ldtk->scene, ldtk->layer_type,
                            field_integer(job, value, "value", 0, 0), name);
}

static bool ldtk_read_layer_definition(Document *document, const Fields *definition) {
    Ldtk *ldtk = document->reader;
    ldtk->layer_type = field_integer(document->job, definition, "uid", 0, 0);
    return document_each_in(document, definition, "intGridValues", ldtk_read_value);
}

static bool ldtk_read_definitions(Document *document, const Fields *definitions) {
    return document_each_in(document, definitions, "layers", ldtk_read_layer_definition) &&
           document_each_in(document, definitions, "tilesets", ldtk_read_tileset);
}

static bool ldtk_place_level(Job *job, Ldtk *ldtk, const Fields *object) {
    ldtk->level.depth = field_integer(job, object, "worldDepth", INT32_MIN, 0);
    if (!ldtk->request->world) return job_ok(job);
    Vec2 *at = &ldtk->level.offset;
    at->x = (double)field_integer(job, object, "worldX", INT32_MIN, FIELD_REQUIRED);
    at->y = (double)field_integer(job, object, "worldY", INT32_MIN, FIELD_REQUIRED);
    if (ldtk->layout ? strncmp(ldtk->layout, "Linear", 6) != 0 : at->x != -1 || at->y != -1)
        return job_ok(job);
    return job_fail(job, "in a linear layout it has no position in the world; remove the option "
                         "\"world\", or choose the layout Free or GridVania in LDtk");
}

static bool ldtk_read_layers(Document *document, const Fields *level) {
    const Field *layers = field_typed(document->job, level, "layerInstances", JSON_ARRAY, true);
    return document_each(document, layers, ldtk_read_layer);
}

/* False if the file was not given. */
static bool ldtk_read_external(Job *job, Ldtk *ldtk, StringId source) {
    Lexer lexer;
    bool xml;
    StringId path = files_path(job, ldtk->scene, 0, source);
    bool given = files_open(job, &ldtk->files, ldtk->scene, path, &lexer, &xml);
    if (given) document_read(job, &lexer, ldtk, ldtk_read_layers);
    blame(job, "file %Q", scene_string(ldtk->scene, source));
    return given;
}

static bool ldtk_read_level(Document *document, const Fields *object) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Level level = {.name = ldtk_name(document, object, "identifier", ldtk->world)};
    if (!level.name) return false;
    ldtk->level = (Layer){.level = level.name};
    const char *source = field_text(job, object, "externalRelPath", NULL);
    if (ldtk_place_level(job, ldtk, object) && source && !field_find(object, "layerInstances")) {
        level.source = scene_add_name(job, ldtk->scene, 0, source);
        level.missing = !ldtk_read_external(job, ldtk, level.source);
    } else {
        ldtk_read_layers(document, object);
    }
    if (job_ok(job) && VEC_PUSH(job, &ldtk->scene->levels, level)) return true;
    return blame(job, "level %Q", scene_string(ldtk->scene, level.name));
}

static bool ldtk_read_levels(Document *document, const Fields *world) {
    Ldtk *ldtk = document->reader;
    ldtk->layout = field_text(document->job, world, "worldLayout", NULL);
    return document_each_in(document, world, "levels", ldtk_read_level);
}

static bool ldtk_read_world(Document *document, const Fields *world) {
    Ldtk *ldtk = document->reader;
    ldtk->world = ldtk_name(document, world, "identifier", 0);
    return ldtk_read_levels(document, world);
}

static bool ldtk_read_root(Document *document, const Fields *root) {
    Job *job = document->job;
    if (((Ldtk *)document->reader)->request->part == LOAD_TILES) {
        if (field_find(root, "layerInstances"))
            return job_fail(job, "a level's own file has no tilesets; pass its project");
        return document_visit(document, field_typed(job, root, "defs", JSON_OBJECT, true),
                              ldtk_read_definitions);
    }
    if (field_find(root, "layerInstances")) return ldtk_read_level(document, root);
    field_typed(job, root, "levels", JSON_ARRAY, !field_find(root, "worlds"));
    return document_visit(document, field_typed(job, root, "defs", JSON_OBJECT, false),
                          ldtk_read_definitions) &&
           ldtk_read_levels(document, root) &&
           document_each_in(document, root, "worlds", ldtk_read_world);
}

bool ldtk_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    Ldtk ldtk = {scene, request, .properties = sqlite3_str_new(NULL)};
    if (files_begin(job, &ldtk.files, scene, request->files))
        document_read(job, lexer, &ldtk, ldtk_read_root);
    files_end(&ldtk.files);
    mem_free(ldtk.tiles.items);
    mem_free(ldtk.notes.items);
    lookup_free(&ldtk.tilesets_by_uid);
    sqlite3_free(sqlite3_str_finish(ldtk.properties));
    return job_ok(job);
}
