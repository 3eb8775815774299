/* A raster's coordinate reference system, as GeoTIFF's keys (OGC 19-008r4). The keys are passed on
 * unchanged, so any system survives from a file that is read to one that is written. */
#include "tilemap/raster.h"

enum {
    KEY_MODEL = 1024,
    KEY_GEOGRAPHIC = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_SEMI_MAJOR_AXIS = 2057,
    KEY_PROJECTED = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, USER_DEFINED = 32767, IN_DOUBLES = 34736 };

/* EPSG's codes. */
enum { METRE = 9001, FOOT, US_FOOT, KILOMETRE = 9036, RADIAN = 9101, GRAD = 9105, WGS_84 = 4326 };

#define EARTH_RADIUS 6378137.0
#define GROUND_TOLERANCE 0.006

/* The keys are a header of four numbers, and then four for each key: its name, the tag that holds
 * its value or else 0, a count, and the value or its position in that tag. */
size_t crs_find(const Crs *crs, uint16_t key, uint16_t tag) {
    for (size_t i = 4; i + 4 <= crs->key_count && i / 4 <= crs->keys[3]; i += 4) {
        if (crs->keys[i] == key && crs->keys[i + 1] == tag) return i + 3;
    }
    return 0;
}

uint16_t crs_key(const Crs *crs, uint16_t key) {
    size_t at = crs_find(crs, key, 0);
    return at ? crs->keys[at] : 0;
}

static double crs_double(const Crs *crs, uint16_t key, double otherwise) {
    size_t at = crs_find(crs, key, IN_DOUBLES);
    return at && crs->keys[at] < crs->double_count ? crs->doubles[crs->keys[at]] : otherwise;
}

static const char *crs_mention(const Crs *crs, const char *text) {
    return crs->text ? strstr(crs->text, text) : NULL;
}

/* ArcGIS calls the model user-defined, and then only the other keys tell. */
static bool crs_is_geographic(const Crs *crs) {
    uint16_t model = crs_key(crs, KEY_MODEL);
    if (model == MODEL_PROJECTED || model == MODEL_GEOGRAPHIC) return model == MODEL_GEOGRAPHIC;
    return crs_key(crs, KEY_GEOGRAPHIC) && !crs_key(crs, KEY_PROJECTED) &&
           !crs_key(crs, KEY_LINEAR_UNIT) && !crs_mention(crs, "PROJCS[");
}

/* 0 for none. */
static unsigned crs_epsg(const Crs *crs) {
    unsigned code = crs_key(crs, crs_is_geographic(crs) ? KEY_GEOGRAPHIC : KEY_PROJECTED);
    return code < USER_DEFINED ? code : 0;
}

void crs_emit(sqlite3_str *out, const Crs *crs) {
    if (crs->key_count == 0) {
        emit(out, "null");
        return;
    }
    emit(out, crs_epsg(crs) ? "{\"epsg\":%n" : "{\"epsg\":null", (double)crs_epsg(crs));
    for (size_t i = 0; i < crs->key_count; i++)
        emit(out, i ? ",%n" : ",\"geo_keys\":[%n", (double)crs->keys[i]);
    for (size_t i = 0; i < crs->double_count; i++)
        emit(out, i ? ",%n" : "],\"geo_doubles\":[%n", crs->doubles[i]);
    emit(out, crs->text ? "],\"geo_text\":%t}" : "]}", crs->text);
}

/* Of the units that EPSG's projected systems use, with those that differ by under 0.002% taken for
 * one. 1 if the keys do not say. */
static double crs_metres_per_unit(const Crs *crs) {
    static const struct {
        uint16_t codes[5];
        double metres;
    } units[] = {{{US_FOOT}, 1200.0 / 3937}, {{FOOT, 9005, 9041, 9094}, 0.3048},
                 {{KILOMETRE}, 1000},        {{9037, 9040, 9084, 9096}, 0.9144},
                 {{9039, 9098}, 0.201168},   {{9042, 9062, 9097, 9301}, 20.1168}};
    uint16_t unit = crs_key(crs, KEY_LINEAR_UNIT);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (const uint16_t *code = units[i].codes; *code; code++) {
            if (*code == unit) return units[i].metres;
        }
    }
    return unit == USER_DEFINED ? crs_double(crs, KEY_LINEAR_UNIT_SIZE, 1) : 1;
}

/* Whether it is one of the few systems, all based on Paris, that EPSG defines in grads. */
static bool crs_code_is_in_grads(const Crs *crs) {
    unsigned code = crs_epsg(crs);
    return code == 4807 || code == 4810 || code == 4811 || code == 4816 || code == 4819 ||
           code == 4821 || code == 4901 || code == 4902;
}

static double crs_degrees_per_unit(const Crs *crs) {
    uint16_t unit = crs_key(crs, KEY_ANGULAR_UNIT);
    if (unit == RADIAN) return 180 / PI;
    return unit == GRAD || (!unit && crs_code_is_in_grads(crs)) ? 0.9 : 1;
}

/* Web Mercator under its several names, and the other Mercators that are true at the equator. */
static bool crs_is_mercator(const Crs *crs) {
    unsigned code = crs_epsg(crs);
    if (code) return code == 3857 || code == 3785 || code == 3395 || code == 3832;
    return crs_mention(crs, "Pseudo-Mercator") || crs_mention(crs, "Pseudo_Mercator") ||
           crs_mention(crs, "Web_Mercator") || crs_mention(crs, "Google Maps Global Mercator");
}

/* Writes the size and returns NULL, or returns why no one size will do. So does crs_emit_metres. */
static const char *crs_emit_degrees(sqlite3_str *out, const Crs *crs, const Affine *to_map) {
    if (to_map->across.y != 0 || to_map->down.x != 0) return "its rows do not run east to west";
    if (fabs(crs_double(crs, KEY_SEMI_MAJOR_AXIS, EARTH_RADIUS) / EARTH_RADIUS - 1) > 0.01)
        return "it is not on the Earth";
    double degrees = crs_degrees_per_unit(crs);
    Vec2 size = {fabs(to_map->across.x) * degrees, -to_map->down.y * degrees};
    double latitude = affine_apply(to_map, (Vec2){0, 0.5}).y * degrees;
    emit(out, "{\"degrees\":%p,\"latitude\":%n}", size, latitude);
    return NULL;
}

static const char *crs_emit_metres(sqlite3_str *out, const Crs *crs, const Affine *to_map,
                                   Cell size) {
    Vec2 across = to_map->across, down = to_map->down;
    Vec2 sides = {hypot(across.x, across.y), hypot(down.x, down.y)};
    if (fabs(across.x * down.x + across.y * down.y) > GROUND_TOLERANCE * sides.x * sides.y)
        return "its cells are not rectangles";
    double metres = crs_metres_per_unit(crs);
    if (crs_is_mercator(crs)) {
        /* At y radii from the equator, the map stretches the ground by cosh(y). */
        Vec2 half = {(double)size.x / 2, (double)size.y / 2};
        double centre = fabs(affine_apply(to_map, half).y) * metres / EARTH_RADIUS;
        double reach = (fabs(half.x * across.y) + fabs(half.y * down.y)) * metres / EARTH_RADIUS;
        if (!(cosh(centre + reach) / cosh(fmax(0, centre - reach)) <= 1 + GROUND_TOLERANCE))
            return "its scale varies by over 0.6%";
        metres /= cosh(centre);
    }
    emit(out, "%p", (Vec2){sides.x * metres, sides.y * metres});
    return NULL;
}

void crs_emit_ground_size(sqlite3_str *out, const Crs *crs, const Affine *to_map, Cell size) {
    const char *why_not = crs_is_geographic(crs) ? crs_emit_degrees(out, crs, to_map)
                                                 : crs_emit_metres(out, crs, to_map, size);
    if (why_not) emit(out, "\"reproject the raster, as with gdalwarp: %s\"", why_not);
}

/* The keys may replace the unit of an EPSG code, and only EPSG's database knows whether they do.
 * Its names for systems in feet hold "(ft". If the name and the unit may disagree, this gives
 * PROJ's word for the unit, and otherwise NULL. */
static const char *crs_unit_to_state(const Crs *crs) {
    uint16_t unit = crs_key(crs, KEY_LINEAR_UNIT);
    const char *feet = crs_mention(crs, "(ft"), *height = crs_mention(crs, " + ");
    if (unit == KILOMETRE) return "km";
    if (feet && (!height || feet < height)) return unit == METRE ? "m" : NULL;
    return unit == FOOT ? "ft" : unit == US_FOOT ? "us-ft" : NULL;
}

bool crs_emit_geojson(Job *job, sqlite3_str *out, const Crs *crs) {
    static const char wkt_label[] = "ESRI PE String = ";
    bool geographic = crs_is_geographic(crs);
    if (!geographic && !crs_key(crs, KEY_MODEL) && !crs_key(crs, KEY_PROJECTED)) return true;
    bool coded = crs_epsg(crs) &&
                 (geographic ? crs_degrees_per_unit(crs) == (crs_code_is_in_grads(crs) ? 0.9 : 1)
                             : crs_key(crs, KEY_LINEAR_UNIT) != USER_DEFINED);
    if (coded && crs_epsg(crs) == WGS_84) return true;
    const char *wkt = crs_mention(crs, wkt_label);
    if (!coded && !wkt) {
        return job_fail(job, "GeoJSON cannot name the coordinate system of \"like\", which has no "
                             "EPSG code; reproject the raster, as with gdalwarp, or for bare "
                             "coordinates pass json_remove(info, '$.crs')");
    }
    /* RFC 7946 dropped this member, but GDAL and QGIS still read it. */
    emit(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
    if (coded) {
        const char *unit = geographic ? NULL : crs_unit_to_state(crs);
        sqlite3_str_appendf(out, unit ? "\"+init=epsg:%u +units=%s\"" : "\"EPSG:%u\"",
                            crs_epsg(crs), unit);
    } else {
        wkt += strlen(wkt_label);
        json_write(out, &(Json){.type = JSON_TEXT, .value = value_of_text(wkt, strcspn(wkt, "|"))});
    }
    emit(out, "}},");
    return true;
}
