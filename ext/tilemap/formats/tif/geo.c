/* Reading the tags that place a TIFF on the earth, as in the OGC GeoTIFF standard, 19-008r4. */
#include "tilemap/formats/parse/tree.h"
#include "tilemap/formats/tif/tif.h"

enum { KEY_VERTICAL = 4096 };

/* False if the file has no transform. Tie points alone are control points, which make none. */
static bool geotiff_transform(TifFile *file, Affine *to_map) {
    size_t scales, ties, count;
    const double *scale = tif_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = tif_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    const double *matrix = tif_tag(file, TAG_TRANSFORMATION, TIFF_DOUBLE, &count);
    if (scales >= 2 && ties >= 6 && scale[0] != 0 && scale[1] != 0) {
        /* As in GDAL, rows go south even if the scale is negative, as some writers make it. */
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
    if (!text || (keep_utf8 && text_is_utf8(value_of_text(text, count)))) return text;
    for (size_t i = 0; i < count; i++) {
        if ((signed char)text[i] < ' ') text[i] = ' ';
    }
    return text;
}

bool geotiff_read(TifImage *image, Scene *scene) {
    TifFile *file = &image->file;
    Job *job = file->job;
    AUTO_FREE char *text = geotiff_text(file, TAG_GEO_TEXT, true);
    Crs crs = {.text = text};
    crs.keys = tif_tag(file, TAG_GEO_KEYS, TIFF_SHORT, &crs.key_count);
    crs.doubles = tif_tag(file, TAG_GEO_DOUBLES, TIFF_DOUBLE, &crs.double_count);
    Affine *to_map = &scene->tiling.to_map;
    scene->georeferenced = geotiff_transform(file, to_map);
    if (scene->georeferenced && crs_key(&crs, KEY_RASTER_TYPE) == PIXEL_IS_POINT)
        to_map->origin = affine_apply(to_map, (Vec2){-0.5, -0.5});
    if (!affine_is_invertible(to_map))
        return job_fail(job, "the georeference gives cells no area or no place; set it again");
    Vec2 origin = to_map->origin, across = to_map->across, down = to_map->down;
    emit(scene->json,
         scene->georeferenced ? ",\"transform\":[%n,%n,%n,%n,%n,%n]" : ",\"transform\":null",
         origin.x, across.x, down.x, origin.y, across.y, down.y);
    emit(scene->json, ",\"crs\":");
    crs_emit(scene->json, &crs);
    scene->more_info = scene_take_json(job, scene);
    if (!scene->georeferenced) return job_ok(job);
    scene->corner = origin;
    scene->cell_size = (Vec2){hypot(across.x, across.y), hypot(down.x, down.y)};
    crs_emit_ground_size(scene->json, &crs, to_map, (Cell){image->width, image->height});
    scene->ground_size = scene_take_json(job, scene);
    return job_ok(job);
}

/* From XML such as <GDALMetadata><Item sample="0" role="scale">0.5</Item></GDALMetadata>. */
static void geotiff_read_metadata(Job *job, const char *text, int band, Scaling *scaling) {
    Lexer lexer = lexer_of(text_of_string(text));
    AUTO_FREE Node *root = tree_of_xml(job, &lexer, "GDALMetadata", "");
    EACH (item, job, node_find(root, "Item")) {
        const Node *sample = node_find(item, "sample");
        Value role = text_of_string(node_text(job, item, "role", ""));
        if (!sample || number_of_text(node_body(sample)).integer != band) continue;
        if (!text_is(role, "scale") && !text_is(role, "offset")) continue;
        Lexer content = lexer_of(text_of_string(node_text(job, item, "", "")));
        Value number = number_of_text(lexer_word(&content));
        *(text_is(role, "scale") ? &scaling->scale : &scaling->offset) = number.real;
        if (number.numeric && isfinite(number.real)) continue;
        job_fail(
            job,
            "line %u: the scale or offset is %s; set it again, as with gdal_translate -a_scale",
            item->line, value_shown(&number).text);
    }
    blame(job, "GDAL's metadata");
}

/* GDAL keeps them in XML of its own. With one band and a vertical coordinate system, it keeps them
 * in the third dimension of the georeference. */
Scaling geotiff_read_scaling(TifImage *image, int band) {
    TifFile *file = &image->file;
    Crs crs = {0};
    size_t scales, ties;
    crs.keys = tif_tag(file, TAG_GEO_KEYS, TIFF_SHORT, &crs.key_count);
    const double *scale = tif_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = tif_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    Scaling scaling = {1, 0};
    if (image->bands == 1 && crs_key(&crs, KEY_VERTICAL) && scales >= 3 && ties >= 6 &&
        isnormal(scale[2]) && isfinite(tie[5] - tie[2] * scale[2]))
        scaling = (Scaling){scale[2], tie[5] - tie[2] * scale[2]};
    AUTO_FREE char *text = geotiff_text(file, TAG_METADATA, false);
    if (text && strstr(text, "role")) geotiff_read_metadata(file->job, text, band, &scaling);
    return scaling;
}
