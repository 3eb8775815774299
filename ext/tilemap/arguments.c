#include "tilemap/arguments.h"

#include "tilemap/formats/formats.h"

#include <string.h>

typedef enum { SYNTAX_LINES, SYNTAX_JSON, SYNTAX_XML } Syntax;

typedef struct Format {
    const char *name;
    Syntax syntax;
    FormatReader *readers[2]; /* by LoadPart */
} Format;

static const Format formats[] = {
    {"text", SYNTAX_LINES, {text_read, NULL}},
    {"csv", SYNTAX_LINES, {csv_read, NULL}},
    {"movingai", SYNTAX_LINES, {movingai_read, NULL}},
    {"asc", SYNTAX_LINES, {asc_read, NULL}},
    {"tmx", SYNTAX_XML, {tmx_read, tsx_read_embedded}},
    {"tmj", SYNTAX_JSON, {tmj_read, tsj_read_embedded}},
    {"ldtk", SYNTAX_JSON, {ldtk_read, NULL}},
    {"tsx", SYNTAX_XML, {NULL, tsx_read}},
    {"tsj", SYNTAX_JSON, {NULL, tsj_read}},
};

static const Format *load_format(Job *job, const Value *name, LoadPart part) {
    char names[64] = "";
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!format->readers[part]) continue;
        if (name->type == SQLITE_TEXT && text_is(*name, format->name)) return format;
        size_t used = strlen(names);
        sqlite3_snprintf((int)(sizeof names - used), names + used, "%s%s", used ? ", " : "",
                         format->name);
    }
    job_record(job, SQLITE_ERROR, "this function does not read the format %s; choose from %s",
               value_shown(name).text, names);
    return NULL;
}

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

static bool load_read(Job *job, Map *map, Scan *scan, const Format *format,
                      const Request *request) {
    /* An XML file declares its own encoding, which expat follows. */
    if (format->syntax != SYNTAX_XML && !scan_begin_file(job, scan))
        return blame(job, "line %lld", (long long)scan_line(scan));
    if (scan_done(scan)) return job_fail(job, "the data is empty; pass a level file's contents");

    *map = (Map){.orientation = "orthogonal", .moves = "4"};
    if (format->readers[request->part](job, map, scan, request)) return true;
    return format->syntax == SYNTAX_LINES && blame(job, "line %lld", (long long)scan_line(scan));
}

enum { OPTION_EMPTY, OPTION_HEADER };

static const Option load_options[] = {
    {"empty", OPTION_BOOLEAN, offsetof(Request, empty), .expects = "true or false"},
    {"header", OPTION_BOOLEAN, offsetof(Request, header), .expects = "true or false"},
};

static bool load_request(Job *job, const Value *text, const Format *format, Request *request) {
    if (text->type == SQLITE_NULL) return true;
    Json *object = json_parse(job, text, "the options");
    uint64_t given = 0;
    OptionTable table = {load_options, COUNT_OF(load_options)};
    if (object) option_read_all(job, table, object, request, &given);
    json_free(object);
    request->header_given = given >> OPTION_HEADER & 1;
    if (request->header_given && format->readers[LOAD_CELLS] != csv_read)
        return job_fail(job, "option \"header\" does not apply to %s; remove it", format->name);
    return job_ok(job);
}

bool arguments_load(Job *job, Loaded *loaded, sqlite3_value **arguments, LoadPart part) {
    Value data, name;
    if (!value_peek(job, arguments[0], &data) || !value_peek(job, arguments[1], &name))
        return false;
    const Format *format = load_format(job, &name, part);
    if (!format || !load_check_data(job, &data)) return false;
    Request request = {.part = part};
    Value options;
    if (!value_peek(job, part == LOAD_CELLS ? arguments[2] : NULL, &options) ||
        !load_request(job, &options, format, &request))
        return false;
    bool same = request.header == loaded->request.header &&
                request.header_given == loaded->request.header_given && data.type == loaded->type;
    loaded->request = request;
    if (same && format == loaded->format && data.size == loaded->size &&
        memcmp(data.bytes, loaded->data, data.size) == 0)
        return true;

    loaded_clear(loaded);
    Scan scan = scan_of(data.bytes, data.size);
    /* CAST makes text of any bytes, and those still need what their file declares. */
    scan.decoded = format->syntax == SYNTAX_XML && data.type == SQLITE_TEXT && text_is_utf8(data);
    if (!load_read(job, &loaded->map, &scan, format, &request)) return false;
    loaded->request = request;
    loaded->type = data.type;
    loaded->data = mem_copy(job, data.bytes, data.size);
    loaded->size = data.size;
    loaded->format = loaded->data ? format : NULL;
    return job_ok(job);
}

void loaded_clear(void *object) {
    Loaded *loaded = object;
    map_free(&loaded->map);
    mem_free(loaded->data);
    *loaded = (Loaded){0};
}

bool arguments_options(Job *job, OptionTable table, const Value *text, void *target) {
    if (text->type == SQLITE_NULL) return true;
    Json *object = json_parse(job, text, "the options");
    uint64_t given;
    if (object) option_read_all(job, table, object, target, &given);
    json_free(object);
    return job_ok(job);
}
