#include "tilemap/formats/image/png_write.h"

#include "tilemap/formats/image/libpng.h"

#include <string.h>

typedef struct {
    Job *job;
    VEC(uint8_t) bytes;
} ImageFile;

/* Lightness rises all the way, and the hue goes from blue to yellow, so that the order of values
 * survives every kind of colour blindness, and printing in grey. */
static const uint8_t ramp_stops[][3] = {
    {26, 22, 86}, {34, 82, 148}, {44, 142, 150}, {134, 194, 112}, {252, 240, 140}};

Colour image_ramp(double position) {
    size_t last = COUNT_OF(ramp_stops) - 1;
    double along = position * (double)last;
    size_t stop = along < (double)last ? (size_t)along : last - 1;
    uint8_t mixed[3];
    for (int i = 0; i < 3; i++) {
        int from = ramp_stops[stop][i];
        mixed[i] =
            (uint8_t)(from + (ramp_stops[stop + 1][i] - from) * (along - (double)stop) + 0.5);
    }
    return (Colour){mixed[0], mixed[1], mixed[2], 255};
}

static void image_error(png_struct *png, const char *message) {
    job_record(png_get_error_ptr(png), SQLITE_ERROR, "libpng failed: %s", message);
    png_longjmp(png, 1);
}

static void image_append(png_struct *png, png_byte *bytes, size_t size) {
    ImageFile *file = png_get_io_ptr(png);
    if (!VEC_RESERVE(file->job, &file->bytes, size)) png_longjmp(png, 1);
    memcpy(file->bytes.items + file->bytes.count, bytes, size);
    file->bytes.count += size;
}

static void image_flush(png_struct *png) {
    (void)png;
}

static void image_write_rows(Job *job, const Image *image, png_struct *png, Colour *row) {
    for (size_t y = 0; y < image->height; y++) {
        const Colour *cells = image->cells + y * image->width;
        for (uint32_t x = 0; x < image->width * image->scale; x++)
            row[x] = cells[x / image->scale];
        for (uint32_t i = 0; i < image->scale; i++) {
            if (!job_work(job, (size_t)image->width * image->scale)) return;
            png_write_row(png, (const png_byte *)row);
        }
    }
    png_write_end(png, NULL);
}

/* An error in libpng jumps back to here, so this function owns nothing. */
static void image_write(ImageFile *file, const Image *image, png_struct *png, png_info *header,
                        Colour *row) {
    if (setjmp(png_jmpbuf(png))) return;
    png_set_write_fn(png, file, image_append, image_flush);
    /* Most rows repeat the one above, and trying every filter on each would take most of the time.
     */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_IHDR(png, header, image->width * image->scale, image->height * image->scale, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    png_write_info(png, header);
    image_write_rows(file->job, image, png, row);
}

void image_result(Job *job, const Image *image, sqlite3_context *result) {
    ImageFile file = {.job = job};
    Colour *row = mem_alloc(job, (size_t)image->width * image->scale, sizeof *row);
    png_struct *png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, job, image_error, libpng_ignore, job,
                                  libpng_allocate, libpng_release);
    png_info *header = png_create_info_struct(png);
    if (row && header)
        image_write(&file, image, png, header, row);
    else
        libpng_not_started(job);
    if (job_ok(job))
        sqlite3_result_blob64(result, file.bytes.items, file.bytes.count, SQLITE_TRANSIENT);
    png_destroy_write_struct(&png, &header);
    mem_free(file.bytes.items);
    mem_free(row);
}
