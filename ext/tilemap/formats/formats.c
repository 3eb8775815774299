#include "tilemap/formats/formats.h"

#include "host/sql.h"

enum {
    NUMBERS = READ_CELLS | READ_ARRAY,
    LEVEL = NUMBERS | READ_TILES | READ_OBJECTS,
    RASTER = NUMBERS | WRITE_ARRAY | WRITE_ROWS
};

static const Format formats[] = {
    {"text", {"txt"}, SYNTAX_LINES, text_read, READ_CELLS, .traits = 0},
    {"csv", {"tsv"}, SYNTAX_LINES, csv_read, NUMBERS, .traits = IS_CSV},
    {"movingai", {"map"}, SYNTAX_LINES, movingai_read, READ_CELLS, .traits = 0},
    {"asc", {NULL}, SYNTAX_LINES, asc_read, RASTER, .write = asc_write},
    {"tmx", {"xml"}, SYNTAX_XML, tiled_map_read, LEVEL, IS_LEVEL, .sign = "<map"},
    {"tmj", {"json"}, SYNTAX_JSON, tiled_map_read, LEVEL, IS_LEVEL, .sign = "\"nextobjectid\""},
    {"ldtk",
     {"ldtkl", "json"},
     SYNTAX_JSON,
     ldtk_read,
     LEVEL,
     IS_LEVEL | IS_LDTK,
     .sign = "\"layerInstances\""},
    {"tsx", {"xml"}, SYNTAX_XML, tiled_tileset_read, READ_TILES, .sign = "<tileset"},
    {"tsj", {"json"}, SYNTAX_JSON, tiled_tileset_read, READ_TILES, .sign = "\"tilecount\""},
    {"png", {NULL}, SYNTAX_BYTES, png_file_read, NUMBERS | WRITE_ARRAY, .traits = HAS_BANDS},
    {"pgm", {NULL}, SYNTAX_BYTES, pgm_read, NUMBERS, .traits = 0},
    {"tif", {"tiff"}, SYNTAX_BYTES, tif_read, RASTER, HAS_BANDS | HAS_SCALING, .write = tif_write},
};

static bool format_has_extension(const Format *format, Value extension) {
    for (const char *const *at = format->extensions; *at; at++) {
        if (text_is(extension, *at)) return true;
    }
    return text_is(extension, format->name);
}

static bool format_has_sign_in(const Format *format, const Value *data) {
    size_t size = format->sign ? strlen(format->sign) : 0;
    for (size_t i = 0; size && data && i + size <= data->size; i++) {
        if (data->bytes[i] == *format->sign && memcmp(data->bytes + i, format->sign, size) == 0)
            return true;
    }
    return false;
}

const Format *format_find(Job *job, const Value *name, const Value *data, Task task) {
    const char *dot = name->type == SQLITE_TEXT ? strrchr(name->bytes, '.') : NULL;
    Value extension = text_of_string(dot ? dot + 1 : "");
    const Format *found = NULL;
    char names[80] = "";
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!(format->tasks & task)) continue;
        if (name->type == SQLITE_TEXT && text_is(*name, format->name)) return format;
        if (format_has_extension(format, extension) &&
            (!found || (!format_has_sign_in(found, data) && format_has_sign_in(format, data))))
            found = format;
        TEXT_APPEND(names, "%s%s", *names ? ", " : "", format->name);
    }
    if (found) return found;
    job_fail(job, "this function does not %s the format %s; choose from %s",
             task >= WRITE_ROWS ? "write" : "read", value_shown(dot ? &extension : name).text,
             names);
    return NULL;
}

bool format_mismatch(Job *job, const char *what) {
    return job_fail(job,
                    "the data does not begin like %s; check that the format fits the file, and "
                    "pass its contents as a blob, not its name",
                    what);
}

bool format_check_band(Job *job, const Scene *scene, int bands) {
    return scene->request.band <= bands ||
           job_fail(job, "option \"band\" is %lld, but the file has %d; choose one of those",
                    (long long)scene->request.band, bands);
}

bool format_read_ids(Job *job, Scene *scene, Area area, Lexer *list) {
    uint32_t *cells = scene_new_block(job, scene, area);
    if (!cells) return false;
    size_t count = 0;
    for (lexer_skip_space(list); !lexer_done(list); lexer_skip_space(list)) {
        const char *start = list->at;
        uint64_t id = 0;
        bool valid = lexer_digits(list, &id) > 0 && id <= UINT32_MAX;
        for (; !lexer_done(list) && *list->at != ',' && !lexer_at_space(list); list->at++)
            valid = false;
        if (!valid) {
            Value text = lexer_since(list, start);
            return job_fail(job,
                            "found %s where a cell should be; cells are whole numbers from 0 to "
                            "%u, with commas between them",
                            value_shown(&text).text, UINT32_MAX);
        }
        if (count == area_cells(area)) return area_check_filled(job, area, count + 1);
        cells[count++] = (uint32_t)id;
        lexer_skip_space(list);
        if (!lexer_done(list) && !lexer_take(list, ','))
            return job_fail(job, "a comma is missing before this cell; add it");
        if (!job_work(job, 1)) return false;
    }
    return area_check_filled(job, area, count);
}
