/* A raster as a GeoTIFF of one band, in deflated strips. */
#include "host/sql.h"
#include "tilemap/formats/tif/tif.h"

/* Deflate is slow on the noisy digits of reals, and saves little. After a strip that it does not
 * halve, the next few are stored as they are. */
enum { STORED_STRIPS = 31, STRIP_CELLS = 1 << 16 };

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

static bool geotiff_write(TIFF *tiff, const Frame *frame, const char *nodata) {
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
    const Crs *crs = &frame->crs;
    Affine to_map = frame_north_up(frame);
    return TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields)) == 0 &&
           TIFFSetField(tiff, TAG_NODATA, nodata) && geotiff_write_transform(tiff, &to_map) &&
           (!crs->keys || TIFFSetField(tiff, TAG_GEO_KEYS, (int)crs->key_count, crs->keys)) &&
           (!crs->text || TIFFSetField(tiff, TAG_GEO_TEXT, crs->text)) &&
           (crs->double_count == 0 ||
            TIFFSetField(tiff, TAG_GEO_DOUBLES, (int)crs->double_count, crs->doubles));
}

static bool tif_write_header(TifFile *file, const Raster *raster, uint32_t rows) {
    TIFF *tiff = file->tiff;
    bool integers = raster->type.kind == 'i';
    const uint32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, (uint32_t)raster->width},
        {TIFFTAG_IMAGELENGTH, (uint32_t)raster->height},
        {TIFFTAG_ROWSPERSTRIP, rows},
        {TIFFTAG_SAMPLESPERPIXEL, 1},
        {TIFFTAG_BITSPERSAMPLE, 8U * raster->type.size},
        {TIFFTAG_SAMPLEFORMAT, integers ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP},
        {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (!tif_check(file, TIFFSetField(tiff, tags[i][0], tags[i][1]))) return false;
    }
    sqlite3_str *nodata = sqlite3_str_new(NULL);
    emit_number(nodata, raster->nodata);
    AUTO_FREE char *text = sql_finish(file->job, nodata);
    return text && tif_check(file, geotiff_write(tiff, &raster->frame, text));
}

static bool tif_write_strips(TifFile *file, const Raster *raster, size_t rows) {
    size_t width = raster->width, height = raster->height;
    AUTO_FREE uint8_t *strip = mem_alloc(file->job, rows * width, raster->type.size);
    if (!strip) return false;
    for (size_t y = 0, to_store = 0; y < height;) {
        uint32_t number = (uint32_t)(y / rows);
        size_t size = 0;
        for (; y < height && y / rows == number; y++, size += width * raster->type.size) {
            if (!raster_read_row(file->job, raster, y)) return false;
            npy_store(raster->type, raster->row, width, strip + size);
        }
        size_t length = size;
        AUTO_FREE uint8_t *deflated =
            tif_deflate(file, to_store ? 0 : DEFLATE_LEVEL, strip, &length);
        if (!deflated || !tif_check(file, TIFFWriteRawStrip(file->tiff, number, deflated,
                                                            (tmsize_t)length) >= 0))
            return false;
        if (to_store > 0)
            to_store--;
        else if (length > size / 2)
            to_store = STORED_STRIPS;
    }
    return tif_check(file, TIFFFlush(file->tiff));
}

bool tif_write(Job *job, const Raster *raster, sqlite3_context *result) {
    size_t rows = min_size(max_size(STRIP_CELLS / raster->width, 1), raster->height);
    ON_EXIT(tif_close) TifFile file = {0};
    if (!tif_open(job, &file, "w") || !tif_write_header(&file, raster, (uint32_t)rows) ||
        !tif_write_strips(&file, raster, rows))
        return false;
    /* Closing writes nothing more, so the bytes go to SQLite with no copy. */
    sqlite3_result_blob64(result, file.written.items, file.size, mem_free);
    file.written.items = NULL;
    return true;
}
