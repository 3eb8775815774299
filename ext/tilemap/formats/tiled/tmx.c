/* Tiled's maps, tilesets and templates in XML. What is wanted of a file decides which rules it is
 * read by. */
#include "tilemap/formats/tiled/tmx.h"

#include <string.h>

static bool tmx_open_map(Xml *xml, const Fields *attributes) {
    return tiled_map(tmx_tiled(xml), attributes);
}

static bool tmx_open_tileset(Xml *xml, const Fields *attributes) {
    return tiled_tileset(tmx_tiled(xml), attributes);
}

static bool tmx_open_tile_offset(Xml *xml, const Fields *attributes) {
    return tiled_tile_offset(tmx_tiled(xml), attributes);
}

static bool tmx_open_grid(Xml *xml, const Fields *attributes) {
    return tiled_tile_grid(tmx_tiled(xml), attributes);
}

static bool tmx_open_group(Xml *xml, const Fields *attributes) {
    return tiled_enter_group(tmx_tiled(xml), attributes);
}

static bool tmx_close_group(Xml *xml) {
    tmx_tiled(xml)->depth--;
    return true;
}

static bool tmx_open_object_layer(Xml *xml, const Fields *attributes) {
    return tiled_object_layer(tmx_tiled(xml), attributes);
}

/* A tile that is only a part of its image has a size of its own. */
static bool tmx_open_image(Xml *xml, const Fields *attributes) {
    Scene *scene = tmx_tiled(xml)->scene;
    Vec2 *size = &scene->tiles.items[scene->tiles.count - 1].size;
    if (size->x == 0) size->x = field_number(xml->job, attributes, "width", 0);
    if (size->y == 0) size->y = field_number(xml->job, attributes, "height", 0);
    return job_ok(xml->job);
}

static bool tmx_open_tile(Xml *xml, const Fields *attributes) {
    return tiled_begin_tile(tmx_tiled(xml), attributes) && tmx_open_image(xml, attributes);
}

static bool tmx_close_tile(Xml *xml) {
    return tiled_end_tile(tmx_tiled(xml));
}

static bool tmx_open_object(Xml *xml, const Fields *attributes) {
    ((Tmx *)xml->reader)->has_object = true;
    return tiled_begin_object(tmx_tiled(xml), attributes);
}

static bool tmx_close_object(Xml *xml) {
    return tiled_end_object(tmx_tiled(xml));
}

static bool tmx_close_template(Xml *xml) {
    return ((Tmx *)xml->reader)->has_object ||
           job_fail(xml->job, "the template has no <object>; save it again");
}

/* Pairs such as 1.5,-2 with spaces between them. */
static bool tmx_read_points(Tiled *tiled, const Fields *attributes) {
    const Field *points = field_typed(tiled->job, attributes, "points", JSON_TEXT, true);
    if (!points) return false;
    Lexer lexer = lexer_of(points->value.bytes, points->value.size);
    for (Value pair; (pair = lexer_word(&lexer)).size > 0;) {
        const char *comma = memchr(pair.bytes, ',', pair.size);
        Field x = {"points", JSON_TEXT, pair}, y = x;
        if (!comma) return field_refuse(tiled->job, &x, "pairs such as 1.5,-2");
        x.value.size = (size_t)(comma - pair.bytes);
        y.value = text_of(comma + 1, pair.size - x.value.size - 1);
        Vec2 point;
        if (!field_as_number(tiled->job, &x, &point.x) ||
            !field_as_number(tiled->job, &y, &point.y) || !tiled_add_point(tiled, point))
            return false;
    }
    return true;
}

static bool tmx_open_shape(Xml *xml, const Fields *attributes) {
    Tiled *tiled = tmx_tiled(xml);
    ObjectShape shape = SHAPE_ELLIPSE;
    while (strcmp(shape_names[shape], xml->name) != 0)
        shape++;
    tiled->object.shape = shape;
    return (shape != SHAPE_POLYGON && shape != SHAPE_POLYLINE) ||
           tmx_read_points(tiled, attributes);
}

/* A map holds layers as a group does. */
static const XmlRule tmx_map_rules[] = {
    {"", "map", tmx_open_map, .role = "layers"},
    {"layers", "tileset", .open = tmx_open_tileset},
    {"layers", "group", tmx_open_group, tmx_close_group, .role = "layers"},
    {"layers", "objectgroup", .open = tmx_open_object_layer},
    {0},
};

static const XmlRule tmx_tileset_rules[] = {{"", "tileset", .open = tmx_open_tileset}, {0}};

static const XmlRule tmx_template_rules[] = {
    {"", "template", .close = tmx_close_template},
    {"template", "tileset", tmx_open_tileset, .role = "reference"},
    {"template", "object", tmx_open_object, .close = tmx_close_object},
    {0},
};

static const XmlRule tmx_object_layer_rules[] = {
    {"objectgroup", "object", tmx_open_object, .close = tmx_close_object},
    {0},
};

static const XmlRule tmx_tile_rules[] = {
    {"tileset", "tile", tmx_open_tile, .close = tmx_close_tile},
    {"tileset", "tileoffset", .open = tmx_open_tile_offset},
    {"tileset", "grid", .open = tmx_open_grid},
    {"tile", "image", .open = tmx_open_image},
    {"tile", "objectgroup", .role = "collision"},
    {"collision", "object", tmx_open_object, .close = tmx_close_object},
    {0},
};

static const XmlRule tmx_shape_rules[] = {
    {"object", "ellipse", .open = tmx_open_shape},
    {"object", "capsule", .open = tmx_open_shape},
    {"object", "point", .open = tmx_open_shape},
    {"object", "polygon", .open = tmx_open_shape},
    {"object", "polyline", .open = tmx_open_shape},
    {"object", "text", .open = tmx_open_shape},
    {0},
};

bool tiled_read_xml(Tiled *tiled, const Lexer *lexer) {
    const XmlRule *const roots[] = {tmx_map_rules, tmx_tileset_rules, tmx_template_rules};
    const XmlRule *tables[7] = {roots[tiled->file]};
    const XmlRule **next = tables + 1;
    if (tiled_wants_cells(tiled)) *next++ = tmx_cell_rules;
    if (tiled_wants_objects(tiled)) *next++ = tmx_object_layer_rules;
    if (tiled_wants_tiles(tiled)) {
        *next++ = tmx_tile_rules;
        *next++ = tmx_shape_rules;
        *next = tmx_property_rules;
    }
    Tmx tmx = {.tiled = tiled};
    return xml_read(tiled->job, lexer, tables, &tmx);
}
