/* The tiles of a Tiled tileset in XML, with their properties turned into JSON. */
#include "tilemap/emit.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tiled.h"
#include "tilemap/formats/xml.h"

#include <string.h>

/* What an open <tile>, <property> or <item> still has to write. */
typedef enum { OWES_NOTHING, OWES_TEXT, OWES_BRACE, OWES_BRACKET } TsxDebt;

typedef struct {
    Map *map;
    int64_t first_id;
    sqlite3_str *properties;
    TsxDebt owes[DEEPEST_XML]; /* by depth */
} Tsx;

static bool tsx_open_embedded(Xml *xml, const Fields *attributes) {
    Tsx *tsx = xml->reader;
    tsx->first_id = field_whole(xml->job, attributes, "firstgid", 1, FIELD_REQUIRED);
    return job_ok(xml->job);
}

static bool tsx_open_tile(Xml *xml, const Fields *attributes) {
    Tsx *tsx = xml->reader;
    tsx->owes[xml->depth] = OWES_BRACE;
    sqlite3_str_appendall(tsx->properties, "{");
    return tiled_tile(xml->job, tsx->map, attributes, tsx->first_id);
}

static bool tsx_close_tile(Xml *xml) {
    Tsx *tsx = xml->reader;
    sqlite3_str_appendall(tsx->properties, "}");
    return tiled_tile_properties(xml->job, tsx->map, tsx->properties);
}

static bool tsx_write_number(Job *job, sqlite3_str *out, const Field *value) {
    Value number = text_as_number(value ? value->value : text_of("0", 1));
    if (!number.numeric) return field_refuse(job, value, "a number");
    emit_number(out, number.real);
    return true;
}

static bool tsx_open_value(Xml *xml, const Fields *attributes) {
    static const char *const booleans[] = {"false", "true", NULL};
    Tsx *tsx = xml->reader;
    sqlite3_str *out = tsx->properties;
    const char *type = field_text(xml->job, attributes, "type", "string");
    const Field *value = field_find(attributes, "value");
    TsxDebt *owes = &tsx->owes[xml->depth];
    *owes = OWES_NOTHING;
    if (strcmp(type, "class") == 0) {
        sqlite3_str_appendall(out, "{");
        *owes = OWES_BRACE;
    } else if (strcmp(type, "list") == 0) {
        sqlite3_str_appendall(out, "[");
        *owes = OWES_BRACKET;
    } else if (strcmp(type, "bool") == 0) {
        sqlite3_str_appendall(out, booleans[field_choice(xml->job, attributes, "value", booleans)]);
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 ||
               strcmp(type, "object") == 0) {
        tsx_write_number(xml->job, out, value);
    } else if (value) {
        emit_text(out, value->value.bytes);
    } else {
        *owes = OWES_TEXT; /* a string of several lines is the element's content */
    }
    return job_ok(xml->job);
}

static bool tsx_open_property(Xml *xml, const Fields *attributes) {
    Tsx *tsx = xml->reader;
    if (tsx->owes[xml->depth - 2] != OWES_BRACE)
        return job_fail(xml->job, "a property has members but is not a class; correct its type");
    emit_key(tsx->properties, field_text(xml->job, attributes, "name", ""));
    return tsx_open_value(xml, attributes);
}

static bool tsx_open_item(Xml *xml, const Fields *attributes) {
    Tsx *tsx = xml->reader;
    if (tsx->owes[xml->depth - 1] != OWES_BRACKET)
        return job_fail(xml->job, "a property has items but is not a list; correct its type");
    emit_key(tsx->properties, NULL);
    return tsx_open_value(xml, attributes);
}

static bool tsx_close_value(Xml *xml) {
    Tsx *tsx = xml->reader;
    TsxDebt owes = tsx->owes[xml->depth];
    if (owes == OWES_TEXT) {
        Value text = text_of(xml->text.at, (size_t)(xml->text.end - xml->text.at));
        json_write(tsx->properties, &(Json){.type = JSON_TEXT, .value = text});
    } else if (owes != OWES_NOTHING) {
        sqlite3_str_appendall(tsx->properties, owes == OWES_BRACE ? "}" : "]");
    }
    return true;
}

static bool tsx_read_from(Job *job, Map *map, Scan *scan, const char *root) {
    const XmlRule rules[] = {
        {"", root, NULL, NULL, false},
        {"map", "tileset", tsx_open_embedded, NULL, false},
        {"tileset", "tile", tsx_open_tile, tsx_close_tile, false},
        {"tile", "properties", NULL, NULL, false},
        {"property", "properties", NULL, NULL, false},
        {"item", "properties", NULL, NULL, false},
        {"properties", "property", tsx_open_property, tsx_close_value, true},
        {"property", "item", tsx_open_item, tsx_close_value, true},
        {"item", "item", tsx_open_item, tsx_close_value, true},
        {0},
    };
    Tsx tsx = {.map = map, .properties = sqlite3_str_new(NULL)};
    xml_read(job, scan, rules, &tsx);
    sqlite3_free(sqlite3_str_finish(tsx.properties));
    return job_ok(job);
}

bool tsx_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    return tsx_read_from(job, map, scan, "tileset");
}

bool tsx_read_embedded(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    return tsx_read_from(job, map, scan, "map");
}
