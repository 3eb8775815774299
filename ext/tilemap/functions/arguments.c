#include "tilemap/functions/arguments.h"

#include "host/option.h"
#include "tilemap/cover.h"
#include "tilemap/formats/formats.h"

#include <float.h>

enum {
    FOR_CELLS = 1 << LOAD_CELLS,
    FOR_TILES = 1 << LOAD_TILES,
    FOR_OBJECTS = 1 << LOAD_OBJECTS,
    FOR_ARRAY = 1 << LOAD_ARRAY
};

#define LOAD_FLAG(name, uses)                                                                      \
    { #name, OPTION_BOOLEAN, offsetof(Request, name), uses, .expects = "true or false" }

#define LOAD_NUMBER(name)                                                                          \
    {                                                                                              \
#name, OPTION_NUMBER, offsetof(Request, name), FOR_ARRAY, "a finite number",               \
            .least = -DBL_MAX, .most = DBL_MAX                                                     \
    }

/* In the order of their GIVEN_ bits. */
static const Option load_options[] = {
    LOAD_FLAG(empty, FOR_CELLS),
    LOAD_FLAG(header, FOR_CELLS | FOR_ARRAY),
    {"objects", OPTION_JSON, offsetof(Request, objects_option), FOR_CELLS, .types = ~0U},
    LOAD_FLAG(tiles, FOR_CELLS | FOR_ARRAY),
    LOAD_FLAG(world, FOR_CELLS | FOR_OBJECTS),
    {"band", OPTION_INTEGER, offsetof(Request, band), FOR_CELLS | FOR_ARRAY,
     "a whole number from 1", .least = 1, .most = UINT16_MAX},
    {"files", OPTION_JSON, offsetof(Request, files),
     FOR_CELLS | FOR_TILES | FOR_OBJECTS | FOR_ARRAY, "an object of file names and contents",
     .types = 1U << JSON_OBJECT},
    LOAD_FLAG(raw, FOR_CELLS | FOR_ARRAY),
    {"layer", OPTION_JSON, offsetof(Request, layer), FOR_ARRAY,
     "a layer's name, or its layer_index", .types = 1U << JSON_TEXT | 1U << JSON_NUMBER},
    {"level", OPTION_TEXT, offsetof(Request, level), FOR_ARRAY, .expects = "a level's name"},
    LOAD_NUMBER(nodata),
    LOAD_NUMBER(scale),
    LOAD_NUMBER(offset),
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

static bool load_objects_option(Job *job, Request *request) {
    const Json *option = request->objects_option;
    if (!option) return true;
    const Value *value = &option->value;
    request->collision = option->type == JSON_TEXT && strcmp(value->bytes, "collision") == 0;
    request->objects = request->collision || value->integer == 1;
    bool boolean = option->type != JSON_TEXT && value->is_integer && (uint64_t)value->integer <= 1;
    return boolean || request->collision ||
           job_fail(job, "option \"objects\" must be true, false or \"collision\", not %s",
                    json_shown(option).text);
}

static bool load_request(Job *job, const Json *options, const Format *format, Request *request) {
    static const char *const functions[] = {"tilemap_read", "tilemap_tiles", "tilemap_objects",
                                            "tilemap_array"};
    OptionTable table = {load_options, COUNT_OF(load_options)};
    if (!option_read_all(job, table, options, request, &request->given) ||
        !option_check_use(job, table, request->given, 1U << request->part,
                          functions[request->part]) ||
        !load_objects_option(job, request))
        return false;
    return option_check_use(job, table, request->given & ~(format->options | GIVEN_IN_ANY_FORMAT),
                            0, format->name);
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
    loaded->request = (Request){part, .empty = part == LOAD_ARRAY, .scale = 1};
    if (text->type != SQLITE_NULL) loaded->options = json_parse(job, text, "the options");
    if (loaded->options) load_request(job, loaded->options, format, &loaded->request);
    if (job_ok(job)) load_read(job, loaded, format, data);
    return job_ok(job);
}

bool arguments_load_scalar(Job *job, Loaded *loaded, sqlite3_value **arguments, LoadPart part) {
    Value values[3];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        value_peek(job, arguments[i], &values[i]);
    return job_ok(job) && arguments_load(job, loaded, values, part);
}

bool loaded_check_levels(Job *job, const Loaded *loaded) {
    const Scene *scene = &loaded->scene;
    for (size_t i = 0; i < scene->levels.count; i++) {
        const Level *level = &scene->levels.items[i];
        const char *wanted = loaded->request.level;
        if (!level->missing || (wanted && strcmp(wanted, scene_string(scene, level->name)) != 0))
            continue;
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
    json_free(loaded->options);
    *loaded = (Loaded){0};
}
