/* From the arguments `data`, `format` and options, to a Scene. */
#include "tilemap/functions/functions.h"

#include <float.h>

enum { CELLS_OR_ARRAY = READ_CELLS | READ_ARRAY };

#define LOAD_FLAG(name, uses)                                                                      \
    { #name, OPTION_BOOLEAN, offsetof(Request, name), uses, .expects = "true or false" }

#define LOAD_NUMBER(name, member)                                                                  \
    {                                                                                              \
        name, OPTION_NUMBER, offsetof(Request, member), READ_ARRAY | ANY_FORMAT,                   \
            "a finite number", .least = -DBL_MAX, .most = DBL_MAX                                  \
    }

/* An option must suit both the function's Task and the format's traits. */
static const Option request_options[] = {
    LOAD_FLAG(empty, READ_CELLS | ANY_FORMAT),
    LOAD_FLAG(header, CELLS_OR_ARRAY | IS_CSV),
    {"objects", OPTION_JSON, offsetof(Request, objects), READ_CELLS | IS_LEVEL, .types = ~0U},
    LOAD_FLAG(tiles, CELLS_OR_ARRAY | IS_LDTK),
    LOAD_FLAG(world, READ_CELLS | READ_OBJECTS | IS_LEVEL),
    {"band", OPTION_INTEGER, offsetof(Request, band), CELLS_OR_ARRAY | HAS_BANDS,
     "a whole number from 1", .least = 1, .most = UINT16_MAX},
    {"files", OPTION_JSON, offsetof(Request, files),
     CELLS_OR_ARRAY | READ_TILES | READ_OBJECTS | IS_LEVEL, "an object of file names and contents",
     .types = 1U << JSON_OBJECT},
    LOAD_FLAG(raw, CELLS_OR_ARRAY | HAS_SCALING),
    {"layer", OPTION_JSON, offsetof(Request, layer), READ_ARRAY | IS_LEVEL,
     "a layer's name, or its layer_index", .types = 1U << JSON_TEXT | 1U << JSON_NUMBER},
    {"level", OPTION_TEXT, offsetof(Request, level), READ_ARRAY | IS_LDTK,
     .expects = "a level's name"},
    LOAD_NUMBER("nodata", nodata),
    LOAD_NUMBER("scale", scale),
    LOAD_NUMBER("offset", offset),
};

Json *load_options(Job *job, Value text) {
    return text.type == SQLITE_NULL ? NULL : json_parse(job, &text, "the options");
}

static bool load_objects_option(Job *job, Request *request) {
    const Json *option = request->objects;
    if (!option) return true;
    request->collision = json_is_word(option, "collision");
    request->covers = request->reads_objects = request->collision || option->value.integer == 1;
    return json_is_flag(option) || request->collision ||
           job_fail(job, "option \"objects\" must be true, false or \"collision\", not %s",
                    json_shown(option).text);
}

static bool load_request(Job *job, Request *request, Value text, const Format *format) {
    static const char *const functions[] = {[READ_CELLS] = "tilemap_read",
                                            [READ_TILES] = "tilemap_tiles",
                                            [READ_OBJECTS] = "tilemap_objects",
                                            [READ_ARRAY] = "tilemap_array"};
    Task task = request->task;
    request->reads_cells = task & (READ_CELLS | READ_ARRAY);
    request->reads_objects = task == READ_OBJECTS;
    request->options = load_options(job, text);
    const Json *options = request->options;
    OptionTable table = {request_options, COUNT_OF(request_options)};
    return option_read_object(job, table, options, ~(Uses)0, request) &&
           option_check_object_use(job, table, options, task, functions[task]) &&
           load_objects_option(job, request) &&
           option_check_object_use(job, table, options, format->traits | ANY_FORMAT, format->name);
}

bool load_scene(Job *job, Scene *scene, const Value arguments[3], Task task) {
    const Value *data = &arguments[0];
    scene_free(scene);
    const Format *format = format_find(job, &arguments[1], data, task);
    if (!format) return false;
    if (data->type == SQLITE_NULL) {
        return job_fail(job, "the data is NULL, which is what readfile() gives for a file that it "
                             "cannot open; check the path");
    }
    if (data->numeric)
        return job_fail(job, "the data is the number %s; pass a file's contents, as text or a blob",
                        value_shown(data).text);
    *scene = (Scene){.request = {task, .empty = task == READ_ARRAY, .nodata = NAN, .scale = 1},
                     .json = sqlite3_str_new(NULL),
                     .orientation = "orthogonal",
                     .moves = "4",
                     .tiling = tiling_of_squares(1, 1)};
    if (!load_request(job, &scene->request, arguments[2], format)) return false;

    Lexer lexer = lexer_of(*data);
    lexer.xml = format->syntax == SYNTAX_XML;
    /* CAST makes text of any bytes, and those still need the encoding that their file declares. */
    lexer.decoded = lexer.xml && data->type == SQLITE_TEXT && text_is_utf8(*data);
    if (!lexer.xml && format->syntax != SYNTAX_BYTES && !lexer_begin_file(job, &lexer))
        return blame_line(job, &lexer);
    if (lexer_done(&lexer)) return job_fail(job, "the data is empty; pass a level file's contents");
    if (!files_index(job, scene)) return false;
    if (format->read(job, scene, &lexer)) return cover_objects(job, scene);
    return format->syntax == SYNTAX_LINES && blame_line(job, &lexer);
}

bool load_scene_of_scalar(Job *job, Scene *scene, sqlite3_value **arguments, Task task) {
    Value values[] = {value_stored(job, arguments[0]), value_stored(job, arguments[1]),
                      value_stored(job, arguments[2])};
    return job_ok(job) && load_scene(job, scene, values, task);
}

bool load_check_levels(Job *job, const Scene *scene) {
    VEC_EACH (level, &scene->levels) {
        const char *name = scene_string(scene, level->name), *wanted = scene->request.level;
        if (!level->missing || (wanted && strcmp(wanted, name) != 0)) continue;
        return job_fail(job,
                        "level %Q is saved apart, in %Q; pass that file in the option \"files\", "
                        "or read it as 'ldtk'. tilemap_info lists the file of each level",
                        name, scene_string(scene, level->source));
    }
    return true;
}
