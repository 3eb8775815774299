#include "tilemap/formats/formats.h"

#include <string.h>

enum {
    CELLS = 1 << LOAD_CELLS,
    TILES = 1 << LOAD_TILES,
    NUMBERS = CELLS | 1 << LOAD_ARRAY,
    LEVEL = NUMBERS | TILES | 1 << LOAD_OBJECTS,
    PICTURE = NUMBERS | 1 << FORMAT_FROM_ARRAY,
    RASTER = PICTURE | 1 << FORMAT_FROM_ROWS,
    EDITED = GIVEN_OBJECTS | GIVEN_WORLD | GIVEN_FILES | GIVEN_LAYER
};

static const Format formats[] = {
    {"text", {"txt"}, NULL, SYNTAX_LINES, text_read, CELLS, 0, NULL},
    {"csv", {"tsv"}, NULL, SYNTAX_LINES, csv_read, NUMBERS, GIVEN_HEADER, NULL},
    {"movingai", {"map"}, NULL, SYNTAX_LINES, movingai_read, CELLS, 0, NULL},
    {"asc", {NULL}, NULL, SYNTAX_LINES, asc_read, RASTER, 0, asc_write},
    {"tmx", {"xml"}, "<map", SYNTAX_XML, tmx_read, LEVEL, EDITED, NULL},
    {"tmj", {"json"}, "\"nextobjectid\"", SYNTAX_JSON, tmj_read, LEVEL, EDITED, NULL},
    {"ldtk",
     {"ldtkl", "json"},
     "\"layerInstances\"",
     SYNTAX_JSON,
     ldtk_read,
     LEVEL,
     EDITED | GIVEN_TILES | GIVEN_LEVEL,
     NULL},
    {"tsx", {"xml"}, "<tileset", SYNTAX_XML, tsx_read, TILES, 0, NULL},
    {"tsj", {"json"}, "\"tilecount\"", SYNTAX_JSON, tsj_read, TILES, 0, NULL},
    {"png", {NULL}, NULL, SYNTAX_BYTES, png_file_read, PICTURE, GIVEN_BAND, NULL},
    {"pgm", {NULL}, NULL, SYNTAX_BYTES, pgm_read, NUMBERS, 0, NULL},
    {"tif", {"tiff"}, NULL, SYNTAX_BYTES, tif_read, RASTER, GIVEN_BAND | GIVEN_RAW, tif_write},
};

static bool format_has_extension(const Format *format, Value extension) {
    for (const char *const *at = format->extensions; *at; at++) {
        if (text_is(extension, *at)) return true;
    }
    return text_is(extension, format->name);
}

static bool format_shows_in(const Format *format, const Value *data) {
    size_t size = format->sign ? strlen(format->sign) : 0;
    for (size_t i = 0; size && data && i + size <= data->size; i++) {
        if (data->bytes[i] == *format->sign && memcmp(data->bytes + i, format->sign, size) == 0)
            return true;
    }
    return false;
}

const Format *format_find(Job *job, const Value *name, const Value *data, unsigned use) {
    const char *dot = name->type == SQLITE_TEXT ? strrchr(name->bytes, '.') : NULL;
    Value extension = text_of(dot ? dot + 1 : "", dot ? strlen(dot + 1) : 0);
    const Format *found = NULL;
    char names[80] = "";
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!(format->uses >> use & 1)) continue;
        if (name->type == SQLITE_TEXT && text_is(*name, format->name)) return format;
        if (format_has_extension(format, extension) &&
            (!found || (!format_shows_in(found, data) && format_shows_in(format, data))))
            found = format;
        size_t used = strlen(names);
        sqlite3_snprintf((int)(sizeof names - used), names + used, "%s%s", used ? ", " : "",
                         format->name);
    }
    if (found) return found;
    job_record(job, SQLITE_ERROR, "this function does not %s the format %s; choose from %s",
               use >= FORMAT_FROM_ROWS ? "write" : "read",
               value_shown(dot ? &extension : name).text, names);
    return NULL;
}

bool format_mismatch(Job *job, const char *what) {
    return job_fail(job,
                    "the data does not begin like %s; check that the format fits the file, and "
                    "pass its contents as a blob, not its name",
                    what);
}

bool format_check_band(Job *job, const Request *request, int bands) {
    return request->band <= bands ||
           job_fail(job, "option \"band\" is %lld, but the file has %d; choose one of those",
                    (long long)request->band, bands);
}
