#include "tilemap/functions/arguments.h"

#include "host/option.h"
#include "tilemap/cover.h"
#include "tilemap/formats/formats.h"

enum { FOR_CELLS = 1 << LOAD_CELLS, FOR_TILES = 1 << LOAD_TILES, FOR_OBJECTS = 1 << LOAD_OBJECTS };

#define LOAD_FLAG(name, uses)                                                                      \
    { #name, OPTION_BOOLEAN, offsetof(Request, name), uses, .expects = "true or false" }

/* In the order of their GIVEN_ bits. */
static const Option load_options[] = {
    LOAD_FLAG(empty, FOR_CELLS),
    LOAD_FLAG(header, FOR_CELLS),
    LOAD_FLAG(objects, FOR_CELLS),
    LOAD_FLAG(tiles, FOR_CELLS),
    LOAD_FLAG(world, FOR_CELLS | FOR_OBJECTS),
    {"band", OPTION_INTEGER, offsetof(Request, band), FOR_CELLS, "a whole number from 1",
     .least = 1, .most = UINT16_MAX},
    {"files", OPTION_JSON, offsetof(Request, files), FOR_CELLS | FOR_TILES | FOR_OBJECTS,
     "an object of file names and contents", .types = 1U << JSON_OBJECT},
    LOAD_FLAG(raw, FOR_CELLS),
};

static bool load_check_data(Job *job, const Value *data) {
    if (data->type == SQLITE_NULL) {
        return job_fail(job, "the data is NULL, which is what readfile() gives for a file that it "
                             "cannot open; check the path");
    }
    if (data->numeric)
        return job_fail(job, "the data is the number %s; pass a file's contents, as text or a blob",
                        value_shown(data).text);
    return true;
}

static bool load_request(Job *job, const Json *options, const Format *format, Request *request) {
    static const char *const functions[] = {"tilemap_read", "tilemap_tiles", "tilemap_objects"};
    OptionTable table = {load_options, COUNT_OF(load_options)};
    if (!option_read_all(job, table, options, request, &request->given) ||
        !option_check_use(job, table, request->given, 1U << request->part,
                          functions[request->part]))
        return false;
    return option_check_use(job, table, request->given & ~(format->options | GIVEN_EMPTY), 0,
                            format->name);
}

static bool load_read(Job *job, Loaded *loaded, const Format *format, const Value *data) {
    const Request *request = &loaded->request;
    Scene *scene = &loaded->scene;
    Lexer lexer = lexer_of(data->bytes, data->size);
    /* CAST makes text of any bytes, and those still need what their file declares. */
    lexer.decoded =
        format->syntax == SYNTAX_XML && data->type == SQLITE_TEXT && text_is_utf8(*data);
    if ((format->syntax == SYNTAX_LINES || format->syntax == SYNTAX_JSON) &&
        !lexer_begin_file(job, &lexer))
        return blame(job, "line %lld", (long long)lexer_line(&lexer));
    if (lexer_done(&lexer)) return job_fail(job, "the data is empty; pass a level file's contents");

    *scene = (Scene){.orientation = "orthogonal", .moves = "4", .tiling = tiling_of_squares(1, 1)};
    if (format->read(job, scene, &lexer, request))
        return cover_objects(job, scene, request->objects);
    return format->syntax == SYNTAX_LINES && blame(job, "line %lld", (long long)lexer_line(&lexer));
}

bool arguments_load(Job *job, Loaded *loaded, const Value *arguments, LoadPart part) {
    const Value *data = &arguments[0], *text = &arguments[2];
    loaded_clear(loaded);
    const Format *format = format_find(job, &arguments[1], data, part);
    if (!format || !load_check_data(job, data)) return false;
    loaded->request.part = part;
    Json *options = text->type == SQLITE_NULL ? NULL : json_parse(job, text, "the options");
    if (options) load_request(job, options, format, &loaded->request);
    if (job_ok(job)) load_read(job, loaded, format, data);
    loaded->request.files = NULL;
    json_free(options);
    return job_ok(job);
}

bool loaded_check_levels(Job *job, const Loaded *loaded) {
    const Scene *scene = &loaded->scene;
    for (size_t i = 0; i < scene->levels.count; i++) {
        const Level *level = &scene->levels.items[i];
        if (!level->missing) continue;
        return job_fail(job,
                        "level %Q is saved apart, in %Q; pass that file in the option \"files\", "
                        "or read it as 'ldtk'. tilemap_info lists the file of each level",
                        scene_string(scene, level->name), scene_string(scene, level->source));
    }
    return true;
}

void loaded_clear(void *object) {
    Loaded *loaded = object;
    scene_free(&loaded->scene);
    *loaded = (Loaded){0};
}
