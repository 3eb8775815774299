/* A raster as a GeoTIFF of one band, in deflated strips. */
#include "tilemap/emit.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tif/geo.h"

#include <zlib.h>

/* Higher levels take several times as long, to save a few percent. */
enum { STRIP_CELLS = 1 << 16, DEFLATE_LEVEL = 3 };

/* Deflate is slow on the noisy digits of reals, and saves little. After a strip that it does not
 * halve, the next few are stored as they are. */
enum { STORED_STRIPS = 31 };

static bool tif_write_header(TifFile *file, const Raster *raster, uint32_t rows) {
    TIFF *tiff = file->tiff;
    Area area = raster->frame.area;
    bool integers = raster->type.kind == 'i';
    const struct {
        uint32_t tag, value;
    } tags[] = {{TIFFTAG_IMAGEWIDTH, (uint32_t)area.width},
                {TIFFTAG_IMAGELENGTH, (uint32_t)area.height},
                {TIFFTAG_ROWSPERSTRIP, rows},
                {TIFFTAG_SAMPLESPERPIXEL, 1},
                {TIFFTAG_BITSPERSAMPLE, 8U * raster->type.size},
                {TIFFTAG_SAMPLEFORMAT, integers ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP},
                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                {TIFFTAG_ZIPQUALITY, DEFLATE_LEVEL}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (!tif_check(file, TIFFSetField(tiff, tags[i].tag, tags[i].value))) return false;
    }
    sqlite3_str *nodata = sqlite3_str_new(NULL);
    emit_number(nodata, raster->nodata);
    char *text = sqlite3_str_finish(nodata);
    bool written = text ? geotiff_write(file, &raster->frame, text) : job_out_of_memory(file->job);
    sqlite3_free(text);
    return written;
}

/* In deflate's format, but not compressed. libtiff cannot change its level between strips. */
static bool tif_store_strip(TifFile *file, uint32_t number, const uint8_t *strip, size_t size) {
    uLong length = compressBound(size);
    uint8_t *stored = mem_alloc(file->job, length, 1);
    if (stored && compress2(stored, &length, strip, size, Z_NO_COMPRESSION) == Z_OK)
        tif_check(file, TIFFWriteRawStrip(file->tiff, number, stored, (tmsize_t)length) >= 0);
    else
        job_out_of_memory(file->job);
    mem_free(stored);
    return job_ok(file->job);
}

static bool tif_write_strips(TifFile *file, const Raster *raster, size_t rows, uint8_t *strip) {
    size_t width = raster->cells.shape[1], height = raster->cells.shape[0];
    for (size_t y = 0, to_store = 0; y < height;) {
        uint32_t number = (uint32_t)(y / rows);
        size_t size = 0;
        for (; y < height && y / rows == number; y++, size += width * raster->type.size) {
            if (!raster_read_row(file->job, raster, y)) return false;
            npy_store(raster->type, raster->row, width, strip + size);
        }
        if (to_store > 0) {
            to_store--;
            if (!tif_store_strip(file, number, strip, size)) return false;
            continue;
        }
        if (!tif_check(file, TIFFWriteEncodedStrip(file->tiff, number, strip, (tmsize_t)size) >= 0))
            return false;
        if (TIFFGetStrileByteCount(file->tiff, number) > size / 2) to_store = STORED_STRIPS;
    }
    return tif_check(file, TIFFFlush(file->tiff));
}

bool tif_write(Job *job, const Raster *raster, sqlite3_context *result) {
    size_t width = (size_t)raster->frame.area.width;
    size_t rows = width < STRIP_CELLS ? STRIP_CELLS / width : 1;
    if (rows > (size_t)raster->frame.area.height) rows = (size_t)raster->frame.area.height;
    TifFile file = {0};
    void *strip = mem_alloc(job, rows * width, sizeof(double));
    if (strip && tif_open(job, &file, "w") && tif_write_header(&file, raster, (uint32_t)rows) &&
        tif_write_strips(&file, raster, rows, strip)) {
        /* Closing writes nothing more, so the bytes go to SQLite with no copy. */
        sqlite3_result_blob64(result, file.written.items, file.size, mem_free);
        file.written.items = NULL;
    }
    tif_close(&file);
    mem_free(strip);
    return job_ok(job);
}
