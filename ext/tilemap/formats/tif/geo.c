#include "tilemap/formats/tif/geo.h"

#include "tilemap/emit.h"
#include "tilemap/formats/parse/xml.h"

#include <math.h>
#include <string.h>

enum { KEY_VERTICAL = 4096 };

/* False if the file has no transform. Tie points alone are control points, which make none. */
static bool geotiff_transform(TifFile *file, Affine *to_map) {
    size_t scales, ties, count;
    const double *scale = tif_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = tif_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    const double *matrix = tif_tag(file, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    if (scales >= 2 && ties >= 6 && scale[0] != 0 && scale[1] != 0) {
        /* As in GDAL, rows go south even if the scale is negative, which is a slip of some writers.
         */
        *to_map = affine_scale(scale[0], -fabs(scale[1]));
        to_map->origin = (Vec2){tie[3] - tie[0] * scale[0], tie[4] + tie[1] * fabs(scale[1])};
        return true;
    }
    if (count == 16)
        *to_map = (Affine){{matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
    return count == 16;
}

/* A copy of a tag's text, for mem_free; or NULL. Writers use any encoding, so each byte that is not
 * printable ASCII becomes a space. That keeps the positions at which keys point into the text. */
static char *geotiff_text(TifFile *file, uint32_t tag, bool keep_utf8) {
    size_t count;
    const char *stored = tif_tag(file, tag, TIFF_ASCII, &count);
    char *text = stored ? mem_copy(file->job, stored, count) : NULL;
    if (!text || (keep_utf8 && text_is_utf8(text_of(text, count)))) return text;
    for (size_t i = 0; i < count; i++) {
        if ((signed char)text[i] < ' ') text[i] = ' ';
    }
    return text;
}

static void geotiff_place(Job *job, Scene *scene, const Crs *crs, Cell size, sqlite3_str *info) {
    Affine *to_map = &scene->tiling.to_map;
    if (crs_key(crs, KEY_RASTER_TYPE) == PIXEL_IS_POINT)
        to_map->origin = affine_apply(to_map, (Vec2){-0.5, -0.5});
    if (!affine_is_invertible(to_map))
        job_record(job, SQLITE_ERROR,
                   "the georeference gives cells no area or no place; set it again");
    scene->cell_size[0] = hypot(to_map->across.x, to_map->across.y);
    scene->cell_size[1] = hypot(to_map->down.x, to_map->down.y);
    scene->corner[0] = to_map->origin.x;
    scene->corner[1] = to_map->origin.y;
    const double numbers[] = {to_map->origin.x, to_map->across.x, to_map->down.x,
                              to_map->origin.y, to_map->across.y, to_map->down.y};
    emit_numbers(info, "transform", numbers, COUNT_OF(numbers));
    sqlite3_str *ground_size = sqlite3_str_new(NULL);
    crs_emit_ground_size(ground_size, crs, to_map, size);
    scene->ground_size = scene_add_built(job, scene, ground_size);
    sqlite3_free(sqlite3_str_finish(ground_size));
}

bool geotiff_read(TifFile *file, Scene *scene, Cell size, sqlite3_str *info) {
    Crs crs = {.text = geotiff_text(file, TAG_GEO_TEXT, true)};
    crs.keys = tif_tag(file, TAG_GEO_KEYS, TIFF_SHORT, &crs.key_count);
    crs.doubles = tif_tag(file, TAG_GEO_DOUBLES, TIFF_DOUBLE, &crs.double_count);
    scene->georeferenced = geotiff_transform(file, &scene->tiling.to_map);
    if (scene->georeferenced)
        geotiff_place(file->job, scene, &crs, size, info);
    else
        sqlite3_str_appendall(info, ",\"transform\":null");
    emit_key(info, "crs");
    crs_emit(info, &crs);
    mem_free((void *)crs.text);
    return job_ok(file->job);
}

typedef struct {
    int band;
    Scaling *scaling;
    double *number; /* that the open item sets, or NULL */
} GdalMetadata;

static bool metadata_open_item(Xml *xml, const Fields *attributes) {
    GdalMetadata *metadata = xml->reader;
    const Field *role = field_find(attributes, "role"), *band = field_find(attributes, "sample");
    bool ours = role && band && number_of_text(band->value).integer == metadata->band;
    metadata->number = !ours                            ? NULL
                       : text_is(role->value, "scale")  ? &metadata->scaling->scale
                       : text_is(role->value, "offset") ? &metadata->scaling->offset
                                                        : NULL;
    return true;
}

static bool metadata_close_item(Xml *xml) {
    GdalMetadata *metadata = xml->reader;
    if (!metadata->number) return true;
    Value number = number_of_text(lexer_word(&xml->text));
    *metadata->number = number.real;
    return (number.numeric && isfinite(number.real)) ||
           job_fail(xml->job,
                    "the scale or offset is %s; set it again, as with gdal_translate -a_scale",
                    value_shown(&number).text);
}

/* GDAL keeps them in XML of its own. With one band and a vertical coordinate system, it keeps them
 * in the third dimension of the georeference. */
bool geotiff_read_scaling(TifFile *file, int band, int bands, Scaling *scaling) {
    static const XmlRule rules[] = {
        {"", .name = "GDALMetadata"},
        {"GDALMetadata", "Item", metadata_open_item, metadata_close_item, .keeps_text = true},
        {0}};
    Crs crs = {0};
    size_t scales, ties;
    crs.keys = tif_tag(file, TAG_GEO_KEYS, TIFF_SHORT, &crs.key_count);
    const double *scale = tif_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = tif_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    *scaling = (Scaling){1, 0};
    if (bands == 1 && crs_key(&crs, KEY_VERTICAL) && scales >= 3 && ties >= 6 &&
        isnormal(scale[2]) && isfinite(tie[5] - tie[2] * scale[2]))
        *scaling = (Scaling){scale[2], tie[5] - tie[2] * scale[2]};

    char *text = geotiff_text(file, TAG_METADATA, false);
    if (text && strstr(text, "role")) {
        Lexer lexer = lexer_of(text, strlen(text));
        GdalMetadata metadata = {band, .scaling = scaling};
        xml_read(file->job, &lexer, (const XmlRule *const[]){rules, NULL}, &metadata);
        blame(file->job, "GDAL's metadata");
    }
    mem_free(text);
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

static bool geotiff_write_crs(TIFF *tiff, const Crs *crs) {
    return TIFFSetField(tiff, TAG_GEO_KEYS, (int)crs->key_count, crs->keys) &&
           (!crs->text || TIFFSetField(tiff, TAG_GEO_TEXT, crs->text)) &&
           (crs->double_count == 0 ||
            TIFFSetField(tiff, TAG_GEO_DOUBLES, (int)crs->double_count, crs->doubles));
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
    return tif_check(file, TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields)) == 0 &&
                               TIFFSetField(tiff, TAG_NODATA, nodata) &&
                               geotiff_write_transform(tiff, &to_map) &&
                               (frame->crs.key_count == 0 || geotiff_write_crs(tiff, &frame->crs)));
}
