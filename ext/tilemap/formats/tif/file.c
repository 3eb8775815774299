/* libtiff, on a file in memory. Its messages become the job's, and none is printed. */
#include "tilemap/formats/tif/tif.h"

#include <stdio.h>

/* libtiff takes no allocator, so its own blocks are only capped. */
enum { LARGEST_TIFF_BLOCK = 1 << 30 };

static tmsize_t tif_on_read(thandle_t handle, void *bytes, tmsize_t size) {
    TifFile *file = handle;
    if (file->at > file->size || (uint64_t)size > file->size - file->at) {
        file->cut_off = true;
        return 0;
    }
    if (size > 0) memcpy(bytes, file->bytes + file->at, (size_t)size);
    file->at += (uint64_t)size;
    return size;
}

static tmsize_t tif_on_write(thandle_t handle, void *bytes, tmsize_t size) {
    TifFile *file = handle;
    uint64_t end = file->at + (uint64_t)size;
    if (!file->job || !VEC_EXTEND(file->job, &file->written, end)) return -1;
    file->bytes = file->written.items;
    file->size = file->written.count;
    if (size > 0) memcpy(file->written.items + file->at, bytes, (size_t)size);
    file->at = end;
    return size;
}

static toff_t tif_on_seek(thandle_t handle, toff_t offset, int from) {
    TifFile *file = handle;
    return file->at = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? file->at : file->size);
}

static toff_t tif_on_size(thandle_t handle) {
    return ((TifFile *)handle)->size;
}

static int tif_on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

/* libtiff reports some errors and goes on, so one counts only once a call has failed. */
__attribute__((format(printf, 4, 0))) static int
tif_on_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)module;
    TifFile *file = handle;
    if (!*file->first_error)
        (void)vsnprintf(file->first_error, sizeof file->first_error, format, arguments);
    return 1;
}

/* Most warnings are of tags that mean nothing here. But libtiff also merely warns when it drops the
 * positions of strips, or the georeference, or makes up what is missing of a JPEG. */
__attribute__((format(printf, 4, 0))) static int tif_on_warning(TIFF *tiff, void *handle,
                                                                const char *module,
                                                                const char *format,
                                                                va_list arguments) {
    static const char *const needed[] = {"Strip",     "Tile",      "Sample",    "Predictor",
                                         "Tag 33550", "Tag 33922", "Tag 34264", "Tag 3473",
                                         "Tag 4211",  "Geo",       "Metadata",  "NoData"};
    (void)tiff;
    TifFile *file = handle;
    char text[sizeof file->first_error];
    (void)vsnprintf(text, sizeof text, format, arguments);
    bool fatal = module && strcmp(module, "JPEGLib") == 0;
    /* "... got 16x8": a JPEG is smaller than its tile. It may lack only what is beyond the image.
     */
    char *size = strstr(text, "Improper JPEG strip") ? strrchr(text, ' ') : NULL;
    if (size) {
        fatal |= strtoul(size, &size, 10) < file->needed_width ||
                 strtoul(size + (*size == 'x'), NULL, 10) < file->needed_height;
    }
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        fatal |= strstr(text, "tag ignored") && strstr(text, needed[i]);
    if (fatal && !file->damaged) memcpy(file->first_error, text, sizeof text);
    file->damaged |= fatal;
    return 1;
}

bool tif_check(TifFile *file, bool worked) {
    if (file->cut_off) {
        return job_fail(file->job, "the TIFF ends too soon, at byte %llu; get the whole file",
                        (unsigned long long)file->size);
    }
    if (!worked || file->damaged) {
        return job_fail(file->job, "libtiff cannot go on (%s); save the file again",
                        *file->first_error ? file->first_error : "it gives no reason");
    }
    *file->first_error = '\0';
    return job_ok(file->job);
}

bool tif_open(Job *job, TifFile *file, const char *mode) {
    file->job = job;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return job_out_of_memory(job);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_TIFF_BLOCK);
    TIFFOpenOptionsSetErrorHandlerExtR(options, tif_on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tif_on_warning, file);
    file->tiff = TIFFClientOpenExt("data", mode, file, tif_on_read, tif_on_write, tif_on_seek,
                                   tif_on_close, tif_on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (*mode == 'w') file->cut_off = false; /* libtiff may look for a header first */
    return tif_check(file, file->tiff);
}

void tif_close(TifFile *file) {
    file->job = NULL; /* from here on, reads and writes fail */
    file->size = 0;
    if (file->tiff) TIFFClose(file->tiff);
    mem_free(file->written.items);
    libdeflate_free_decompressor(file->inflater);
    for (int level = 0; level <= DEFLATE_LEVEL; level++)
        libdeflate_free_compressor(file->deflaters[level]);
    *file = (TifFile){0};
}

uint8_t *tif_deflate(TifFile *file, int level, const uint8_t *bytes, size_t *size) {
    assert(level >= 0 && level <= DEFLATE_LEVEL);
    struct libdeflate_compressor **deflater = &file->deflaters[level];
    if (!*deflater) *deflater = libdeflate_alloc_compressor(level);
    if (!*deflater) job_out_of_memory(file->job);
    size_t room = libdeflate_zlib_compress_bound(NULL, *size);
    uint8_t *deflated = *deflater ? mem_alloc(file->job, room, 1) : NULL;
    if (deflated) *size = libdeflate_zlib_compress(*deflater, bytes, *size, deflated, room);
    return deflated;
}

/* TIFFGetField's arguments depend on how the tag is declared, and GDAL, if it is in the process,
 * declares these tags otherwise than libtiff would. */
const void *tif_tag(TifFile *file, uint32_t tag, TIFFDataType type, size_t *count) {
    const TIFFField *field = TIFFFindField(file->tiff, tag, TIFF_ANY);
    const void *values = NULL;
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    *count = 0;
    if (!field) return NULL;
    if (TIFFFieldDataType(field) != type) {
        job_fail(file->job, "tag %u is of the wrong type; save the file again", tag);
    } else if (TIFFFieldPassCount(field)) {
        if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
            TIFFGetField(file->tiff, tag, &long_count, &values);
        else
            TIFFGetField(file->tiff, tag, &short_count, &values);
        *count = values ? long_count + short_count : 0;
    } else if (type == TIFF_ASCII && TIFFGetField(file->tiff, tag, &values) && values) {
        *count = strlen(values);
    }
    const char *end = type == TIFF_ASCII && *count ? memchr(values, '\0', *count) : NULL;
    if (end) *count = (size_t)(end - (const char *)values);
    return *count ? values : NULL;
}
