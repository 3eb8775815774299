/* The properties of Tiled's tiles and objects in JSON, turned from lists into objects. */
#include "tilemap/emit.h"
#include "tilemap/formats/tiled/tmj.h"

enum { DEEPEST_PROPERTY = 32 };

static bool tmj_write_value(Document *document, const Field *field);

/* An item of a list is stored as a property without a name, also inside a class. */
static bool tmj_write_item(Document *document, const Fields *item) {
    emit_key(tmj_tiled(document)->properties, NULL);
    return tmj_write_value(document, field_find(item, "value"));
}

static bool tmj_write_members(Document *document, const Fields *members) {
    for (size_t i = 0; i < members->count && job_ok(document->job); i++) {
        emit_key(tmj_tiled(document)->properties, members->items[i].name);
        tmj_write_value(document, &members->items[i]);
    }
    return job_ok(document->job);
}

static bool tmj_write_value(Document *document, const Field *field) {
    Tmj *tmj = document->reader;
    sqlite3_str *out = tmj->tiled->properties;
    if (!field) {
        emit_text(out, NULL);
    } else if (field->type == JSON_NUMBER) {
        if (!field->value.numeric) return field_refuse(document->job, field, "a shorter number");
        emit_number(out, field->value.real);
    } else if (field->type != JSON_ARRAY && field->type != JSON_OBJECT) {
        json_write(out, &(Json){.type = field->type, .value = field->value});
    } else if (tmj->depth == DEEPEST_PROPERTY) {
        return job_fail(document->job, "a property is nested more than %d deep; flatten it",
                        DEEPEST_PROPERTY);
    } else {
        bool list = field->type == JSON_ARRAY;
        tmj->depth++;
        sqlite3_str_appendall(out, list ? "[" : "{");
        if (list)
            document_each(document, field, tmj_write_item);
        else
            document_visit(document, field, tmj_write_members);
        sqlite3_str_appendall(out, list ? "]" : "}");
        tmj->depth--;
    }
    return job_ok(document->job);
}

static bool tmj_write_property(Document *document, const Fields *property) {
    Tmj *tmj = document->reader;
    emit_key(tmj->tiled->properties, field_text(document->job, property, "name", ""));
    return tmj_write_value(document, field_find(property, "value"));
}

bool tmj_read_properties(Document *document, const Fields *owner) {
    Tiled *tiled = tmj_tiled(document);
    const Field *properties = field_find(owner, "properties");
    if (!properties) return job_ok(document->job);
    sqlite3_str_appendall(tiled->properties, "{");
    if (properties->type == JSON_OBJECT) /* before Tiled 1.2 */
        document_visit(document, properties, tmj_write_members);
    else
        document_each_in(document, owner, "properties", tmj_write_property);
    sqlite3_str_appendall(tiled->properties, "}");
    return tiled_end_properties(tiled);
}
