#include "tilemap/formats/tif/geo.h"

#include "tilemap/emit.h"

#include <math.h>
#include <string.h>

enum { KEY_MODEL = 1024, KEY_RASTER = 1025, KEY_GEOGRAPHIC = 2048, KEY_PROJECTED = 3072 };
enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };

/* The directory is a header of four numbers, and then four for each key: its name, the tag that
 * holds its value or else 0, a count, and the value. Returns where a plain value is, or 0. */
static size_t geotiff_find(const uint16_t *keys, size_t count, uint16_t key) {
    for (size_t i = 4; i + 4 <= count && i / 4 <= keys[3]; i += 4) {
        if (keys[i] == key && keys[i + 1] == 0) return i + 3;
    }
    return 0;
}

static uint16_t geotiff_key(const uint16_t *keys, size_t count, uint16_t key) {
    size_t at = geotiff_find(keys, count, key);
    return at ? keys[at] : 0;
}

/* False if the file has no transform. Tie points alone are control points, which make none. */
static bool geotiff_transform(TifFile *file, Affine *to_map) {
    size_t scales, ties, count;
    const double *scale = tif_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = tif_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    const double *matrix = tif_tag(file, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    if (scales >= 2 && ties >= 6 && scale[0] != 0 && scale[1] != 0) {
        *to_map = affine_scale(scale[0], -scale[1]);
        to_map->origin = (Vec2){tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]};
        return true;
    }
    if (count == 16)
        *to_map = (Affine){{matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
    return count == 16;
}

static void geotiff_emit_numbers(sqlite3_str *info, const char *key, const double *numbers,
                                 size_t count) {
    emit_key(info, key);
    sqlite3_str_appendall(info, "[");
    for (size_t i = 0; i < count; i++) {
        emit_key(info, NULL);
        emit_number(info, numbers[i]);
    }
    sqlite3_str_appendall(info, "]");
}

/* The keys are passed on whole, so any coordinate system survives, with a code or without. */
static void geotiff_emit_system(TifFile *file, sqlite3_str *info, const uint16_t *keys,
                                size_t count) {
    bool geographic = geotiff_key(keys, count, KEY_MODEL) == MODEL_GEOGRAPHIC;
    unsigned code = geotiff_key(keys, count, geographic ? KEY_GEOGRAPHIC : KEY_PROJECTED);
    sqlite3_str_appendf(info, code > 0 && code < USER_DEFINED ? "{\"epsg\":%u" : "{\"epsg\":null",
                        code);
    for (size_t i = 0; i < count; i++)
        sqlite3_str_appendf(info, i ? ",%u" : ",\"geo_keys\":[%u", keys[i]);
    sqlite3_str_appendall(info, "]");
    const double *doubles = tif_tag(file, TAG_GEO_DOUBLES, TIFF_DOUBLE, &count);
    if (doubles) geotiff_emit_numbers(info, "geo_doubles", doubles, count);
    const char *stored = tif_tag(file, TAG_GEO_TEXT, TIFF_ASCII, &count);
    char *text = stored ? mem_copy(file->job, stored, count) : NULL;
    if (text) {
        /* Keys count bytes into the text, so a stray one is replaced by just one. */
        for (size_t i = text_is_utf8(text_of(text, count)) ? count : 0; i < count; i++) {
            if ((uint8_t)text[i] > 127) text[i] = '?';
        }
        emit_key(info, "geo_text");
        emit_text(info, text);
    }
    mem_free(text);
    sqlite3_str_appendall(info, "}");
}

bool geotiff_read(TifFile *file, Scene *scene, sqlite3_str *info) {
    size_t count;
    const uint16_t *keys = tif_tag(file, TAG_GEO_KEYS, TIFF_SHORT, &count);
    Affine *to_map = &scene->tiling.to_map;
    scene->georeferenced = geotiff_transform(file, to_map);
    if (scene->georeferenced) {
        if (geotiff_key(keys, count, KEY_RASTER) == PIXEL_IS_POINT)
            to_map->origin = affine_apply(to_map, (Vec2){-0.5, -0.5});
        if (!affine_is_invertible(to_map))
            return job_fail(file->job,
                            "the georeference gives cells no area or no place; set it again");
        scene->cell_size[0] = hypot(to_map->across.x, to_map->across.y);
        scene->cell_size[1] = hypot(to_map->down.x, to_map->down.y);
        scene->corner[0] = to_map->origin.x;
        scene->corner[1] = to_map->origin.y;
        const double numbers[] = {to_map->origin.x, to_map->across.x, to_map->down.x,
                                  to_map->origin.y, to_map->across.y, to_map->down.y};
        geotiff_emit_numbers(info, "transform", numbers, COUNT_OF(numbers));
    }
    sqlite3_str_appendall(info,
                          scene->georeferenced ? ",\"crs\":" : ",\"transform\":null,\"crs\":");
    if (keys)
        geotiff_emit_system(file, info, keys, count);
    else
        emit_text(info, NULL);
    return job_ok(file->job);
}

static bool geotiff_write_transform(TIFF *tiff, const Affine *to_map) {
    Vec2 origin = to_map->origin, across = to_map->across, down = to_map->down;
    if (across.y == 0 && down.x == 0 && down.y < 0) {
        const double scale[] = {across.x, -down.y, 0}, tie[] = {0, 0, 0, origin.x, origin.y, 0};
        return TIFFSetField(tiff, TAG_PIXEL_SCALE, 3, scale) &&
               TIFFSetField(tiff, TAG_TIE_POINTS, 6, tie);
    }
    const double matrix[16] = {across.x, down.x, 0,        origin.x, across.y,
                               down.y,   0,      origin.y, [15] = 1};
    return TIFFSetField(tiff, TAG_TRANSFORMATION, 16, matrix);
}

static bool geotiff_write_system(Job *job, TIFF *tiff, const Frame *frame) {
    size_t count = frame->geo_keys.count;
    uint16_t *keys = mem_alloc(job, count, sizeof *keys);
    if (!keys) return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint16_t)frame->geo_keys.items[i];
    /* The frame's origin is a corner, whatever that of the file it came from was. */
    size_t raster = geotiff_find(keys, count, KEY_RASTER);
    if (raster) keys[raster] = PIXEL_IS_AREA;
    bool set = TIFFSetField(tiff, TAG_GEO_KEYS, (int)count, keys);
    mem_free(keys);
    return set && (!frame->geo_text || TIFFSetField(tiff, TAG_GEO_TEXT, frame->geo_text)) &&
           (frame->geo_doubles.count == 0 ||
            TIFFSetField(tiff, TAG_GEO_DOUBLES, (int)frame->geo_doubles.count,
                         frame->geo_doubles.items));
}

bool geotiff_write(TifFile *file, const Frame *frame, const char *nodata) {
    /* As GDAL declares them, since libtiff keeps its declarations if they came first. */
    static const TIFFFieldInfo fields[] = {
        {TAG_PIXEL_SCALE, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelPixelScale"},
        {TAG_TIE_POINTS, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTiepoint"},
        {TAG_TRANSFORMATION, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTransformation"},
        {TAG_GEO_KEYS, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "GeoKeyDirectory"},
        {TAG_GEO_DOUBLES, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoDoubleParams"},
        {TAG_GEO_TEXT, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GeoAsciiParams"},
        {TAG_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "NoData"},
    };
    TIFF *tiff = file->tiff;
    Affine to_map = frame_north_up(frame);
    return tif_check(
        file, TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields)) == 0 &&
                  TIFFSetField(tiff, TAG_NODATA, nodata) &&
                  geotiff_write_transform(tiff, &to_map) &&
                  (frame->geo_keys.count == 0 || geotiff_write_system(file->job, tiff, frame)));
}
