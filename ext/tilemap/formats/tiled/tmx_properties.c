/* The properties of Tiled's tiles and objects in XML, turned into JSON. */
#include "tilemap/emit.h"
#include "tilemap/formats/tiled/tmx.h"

#include <string.h>

static bool tmx_open_properties(Xml *xml, const Fields *attributes) {
    (void)attributes;
    Tmx *tmx = xml->reader;
    tmx->pending[xml->depth - 1] = PENDING_BRACE;
    sqlite3_str_appendall(tmx->tiled->properties, "{");
    return true;
}

static bool tmx_close_properties(Xml *xml) {
    sqlite3_str_appendall(tmx_tiled(xml)->properties, "}");
    return tiled_end_properties(tmx_tiled(xml));
}

static bool tmx_write_number(Job *job, sqlite3_str *out, const Field *value) {
    Value number = number_of_text(value ? value->value : text_of("0", 1));
    if (!number.numeric) return field_refuse(job, value, "a number");
    emit_number(out, number.real);
    return true;
}

static bool tmx_open_value(Xml *xml, const Fields *attributes) {
    static const char *const booleans[] = {"false", "true", NULL};
    Tmx *tmx = xml->reader;
    sqlite3_str *out = tmx->tiled->properties;
    const char *type = field_text(xml->job, attributes, "type", "string");
    const Field *value = field_find(attributes, "value");
    TmxPending *pending = &tmx->pending[xml->depth];
    *pending = PENDING_NOTHING;
    if (strcmp(type, "class") == 0) {
        sqlite3_str_appendall(out, "{");
        *pending = PENDING_BRACE;
    } else if (strcmp(type, "list") == 0) {
        sqlite3_str_appendall(out, "[");
        *pending = PENDING_BRACKET;
    } else if (strcmp(type, "bool") == 0) {
        sqlite3_str_appendall(out, booleans[field_choice(xml->job, attributes, "value", booleans)]);
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 ||
               strcmp(type, "object") == 0) {
        tmx_write_number(xml->job, out, value);
    } else if (value) {
        emit_text(out, value->value.bytes);
    } else {
        *pending = PENDING_TEXT; /* a string of several lines is the element's content */
    }
    return job_ok(xml->job);
}

static bool tmx_open_property(Xml *xml, const Fields *attributes) {
    Tmx *tmx = xml->reader;
    if (tmx->pending[xml->depth - 2] != PENDING_BRACE)
        return job_fail(xml->job, "a property has members but is not a class; correct its type");
    emit_key(tmx->tiled->properties, field_text(xml->job, attributes, "name", ""));
    return tmx_open_value(xml, attributes);
}

static bool tmx_open_item(Xml *xml, const Fields *attributes) {
    Tmx *tmx = xml->reader;
    if (tmx->pending[xml->depth - 1] != PENDING_BRACKET)
        return job_fail(xml->job, "a property has items but is not a list; correct its type");
    emit_key(tmx->tiled->properties, NULL);
    return tmx_open_value(xml, attributes);
}

static bool tmx_close_value(Xml *xml) {
    Tmx *tmx = xml->reader;
    TmxPending pending = tmx->pending[xml->depth];
    if (pending == PENDING_TEXT) {
        Value text = text_of(xml->text.at, (size_t)(xml->text.end - xml->text.at));
        json_write(tmx->tiled->properties, &(Json){.type = JSON_TEXT, .value = text});
    } else if (pending != PENDING_NOTHING) {
        sqlite3_str_appendall(tmx->tiled->properties, pending == PENDING_BRACE ? "}" : "]");
    }
    return true;
}

const XmlRule tmx_property_rules[] = {
    {"tile", "properties", tmx_open_properties, .close = tmx_close_properties},
    {"object", "properties", tmx_open_properties, .close = tmx_close_properties},
    {"property", .name = "properties"},
    {"item", .name = "properties"},
    {"properties", "property", tmx_open_property, tmx_close_value, .keeps_text = true},
    {"property", "item", tmx_open_item, tmx_close_value, .keeps_text = true},
    {"item", "item", tmx_open_item, tmx_close_value, .keeps_text = true},
    {0},
};
