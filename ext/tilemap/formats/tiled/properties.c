/* The properties of Tiled's tiles and objects, turned from lists into JSON objects. */
#include "tilemap/formats/tiled/tiled.h"

#include <limits.h>

enum { DEEPEST_PROPERTY = 32 };

static void tmx_write_members(Tiled *tiled, const Node *properties);

/* XML states the type of a <property> or an <item>, and has every value as text. */
static void tmx_write_value(Tiled *tiled, const Node *holder) {
    static const char *const booleans[] = {"false", "true", NULL};
    Job *job = tiled->job;
    sqlite3_str *out = tiled->scene->json;
    const char *type = node_text(job, tiled_at(tiled, holder), "type", "string");
    const Node *value = node_find(holder, "value"),
               *members = tiled_part(tiled, holder, "properties");
    if (strcmp(type, "class") == 0) {
        tmx_write_members(tiled, members);
    } else if (strcmp(type, "list") == 0) {
        emit(out, "[");
        EACH (item, job, node_find(holder, "item")) {
            emit(out, "%,");
            tmx_write_value(tiled, item);
        }
        emit(out, "]");
    } else if (strcmp(type, "bool") == 0) {
        emit(out, "%s", booleans[node_choice(job, holder, "value", booleans)]);
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 ||
               strcmp(type, "object") == 0) {
        Value number = value ? number_of_text(node_body(value)) : value_of_integer(0);
        if (!number.numeric) scalar_refuse(job, node_scalar(value), "a number");
        emit_number(out, number.real);
    } else {
        /* A string of several lines is the element's content. */
        emit(out, "%t", node_text(job, holder, value ? "value" : "", ""));
    }
    if (strcmp(type, "class") != 0 && tiled_at(tiled, node_find(members, "property")))
        job_fail(job, "a property has members but is not a class; correct its type");
    if (strcmp(type, "list") != 0 && tiled_at(tiled, node_find(holder, "item")))
        job_fail(job, "a property has items but is not a list; correct its type");
}

static void tmx_write_members(Tiled *tiled, const Node *properties) {
    emit(tiled->scene->json, "{");
    EACH (property, tiled->job, node_find(properties, "property")) {
        emit(tiled->scene->json, "%,%t:", node_text(tiled->job, property, "name", ""));
        tmx_write_value(tiled, property);
    }
    emit(tiled->scene->json, "}");
}

/* In JSON a class is an object already, but an item of a list is a property without a name. */
static void tmj_write_value(Job *job, sqlite3_str *out, const Node *value, int depth) {
    Json scalar = value ? node_scalar(value) : (Json){.type = JSON_NULL};
    if (scalar.type == JSON_NUMBER) {
        if (!scalar.value.numeric) scalar_refuse(job, scalar, "a shorter number");
        emit_number(out, scalar.value.real);
    } else if (scalar.type != JSON_ARRAY && scalar.type != JSON_OBJECT) {
        json_write(out, &scalar);
    } else if (depth == DEEPEST_PROPERTY) {
        job_fail(job, "a property is nested more than %d deep; flatten it", DEEPEST_PROPERTY);
    } else if (scalar.type == JSON_ARRAY) {
        emit(out, "[");
        EACH (item, job, node_items(job, value)) {
            emit(out, "%,");
            tmj_write_value(job, out, node_find(item, "value"), depth + 1);
        }
        emit(out, "]");
    } else {
        emit(out, "{");
        for (const Node *at = node_child(value); at; at = node_sibling(job, at)) {
            emit(out, "%,%t:", at->name);
            tmj_write_value(job, out, at, depth + 1);
        }
        emit(out, "}");
    }
}

StringId tiled_read_properties(Tiled *tiled, const Node *owner) {
    Job *job = tiled->job;
    sqlite3_str *out = tiled->scene->json;
    StringId merged = 0;
    EACH (properties, job, node_find(owner, "properties")) {
        if (owner->xml) {
            tmx_write_members(tiled, properties);
        } else if (properties->type == JSON_OBJECT) { /* before Tiled 1.2 */
            tmj_write_value(job, out, properties, -1);
        } else {
            emit(out, "{");
            EACH (property, job, node_list(job, owner, "properties")) {
                emit(out, "%,%t:", node_text(job, property, "name", ""));
                tmj_write_value(job, out, node_find(property, "value"), 0);
            }
            emit(out, "}");
        }
        merged = tiled_merge_properties(tiled, merged, scene_take_json(job, tiled->scene));
        if (!owner->xml) break;
    }
    return merged;
}

StringId tiled_merge_properties(Tiled *tiled, StringId inherited, StringId own) {
    if (!inherited || !own) return own ? own : inherited;
    Job *job = tiled->job;
    sqlite3_str *out = tiled->scene->json;
    /* Both objects were written above, so a name has one spelling, and their depth is bounded. */
    ON_EXIT(keys_free) Keys names = {0};
    emit(out, "{");
    for (int i = 0; i < 2; i++) {
        Lexer in = lexer_of(text_of_string(scene_string(tiled->scene, i ? inherited : own) + 1));
        for (Value name; job_ok(job) && json_take_string(&in, true, &name); lexer_take(&in, ',')) {
            lexer_take(&in, ':');
            json_skip(job, &in, 0, INT_MAX, "a property");
            size_t known = names.records.count;
            if (keys_add(job, &names, value_key(&name)) != known) continue;
            emit(out, "%,");
            sqlite3_str_append(out, name.bytes - 1, (int)(in.at - name.bytes) + 1);
        }
    }
    emit(out, "}");
    return scene_take_json(job, tiled->scene);
}
