/* The custom data and the enum tags of LDtk's tiles. A tileset lists each kind apart. */
#include "tilemap/emit.h"
#include "tilemap/formats/ldtk/ldtk.h"
#include "tilemap/formats/parse/compact.h"

#include <stdlib.h>

static bool ldtk_add_note(Job *job, Ldtk *ldtk, int64_t tile, bool is_tag, const char *text) {
    LdtkNote note = {tile, is_tag, ldtk->notes.count,
                     scene_add_string(job, ldtk->scene, text, strlen(text))};
    return job_ok(job) && job_work(job, 1) && VEC_PUSH(job, &ldtk->notes, note);
}

static bool ldtk_read_data(Document *document, const Fields *entry) {
    Job *job = document->job;
    int64_t tile = field_integer(job, entry, "tileId", 0, FIELD_REQUIRED);
    return ldtk_add_note(job, document->reader, tile, false, field_text(job, entry, "data", ""));
}

static bool ldtk_read_tag(Document *document, const Fields *entry) {
    Job *job = document->job;
    const Field *name = field_typed(job, entry, "enumValueId", JSON_TEXT, true);
    const Field *tiles = field_typed(job, entry, "tileIds", JSON_ARRAY, true);
    Fields ids = {0};
    if (name && tiles) document_split(document, tiles, &ids);
    for (size_t i = 0; i < ids.count && job_ok(job); i++) {
        Field id = {"tileIds", ids.items[i].type, ids.items[i].value};
        int64_t tile = field_integer(job, &(Fields){&id, 1, 1}, id.name, 0, FIELD_REQUIRED);
        ldtk_add_note(job, document->reader, tile, true, name->value.bytes);
    }
    document_free(&ids);
    return job_ok(job);
}

static int ldtk_compare_notes(const void *left, const void *right) {
    const LdtkNote *a = left, *b = right;
    if (a->tile != b->tile) return a->tile < b->tile ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Custom data is free text. If it is a JSON object or array, it is written as one. */
static void ldtk_write_data(Job *job, sqlite3_str *out, const char *data) {
    Lexer lexer = lexer_of(data ? data : "", data ? strlen(data) : 0);
    lexer_skip_space(&lexer);
    char *json = *lexer.at == '{' || *lexer.at == '[' ? compact_json(job, &lexer) : NULL;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    if (json)
        sqlite3_str_appendall(out, json);
    else
        emit_text(out, data);
    mem_free(json);
}

bool ldtk_read_tileset(Document *document, const Fields *definition) {
    Ldtk *ldtk = document->reader;
    Job *job = document->job;
    Scene *scene = ldtk->scene;
    TileInfo tile = {
        .tileset = scene_add_name(job, scene, 0, field_text(job, definition, "identifier", NULL))};
    int64_t key = field_integer(job, definition, "uid", 0, 0);
    if (!lookup_put(job, &ldtk->tilesets_by_uid, &key, sizeof key, tile.tileset) ||
        ldtk->request->part != LOAD_TILES)
        return job_ok(job);

    ldtk->notes.count = 0;
    document_each_in(document, definition, "customData", ldtk_read_data);
    document_each_in(document, definition, "enumTags", ldtk_read_tag);
    const LdtkNote *notes = ldtk->notes.items;
    size_t count = ldtk->notes.count;
    if (count > 1) qsort(ldtk->notes.items, count, sizeof *notes, ldtk_compare_notes);
    sqlite3_str *out = ldtk->properties;
    for (size_t i = 0; i < count && job_ok(job);) {
        tile.id = notes[i].tile;
        sqlite3_str_appendall(out, "{\"data\":");
        ldtk_write_data(job, out, notes[i].is_tag ? NULL : scene_string(scene, notes[i].text));
        sqlite3_str_appendall(out, ",\"tags\":[");
        for (; i < count && notes[i].tile == tile.id; i++) {
            if (!notes[i].is_tag) continue;
            emit_key(out, NULL);
            emit_text(out, scene_string(scene, notes[i].text));
        }
        sqlite3_str_appendall(out, "]}");
        tile.properties = scene_add_built(job, scene, out);
        (void)VEC_PUSH(job, &scene->tiles, tile);
    }
    return job_ok(job) || blame(job, "tileset %Q", scene_string(scene, tile.tileset));
}
