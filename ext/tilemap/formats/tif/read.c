/* A TIFF or GeoTIFF: its first image, less what nodata, an alpha band or a mask leaves out. The
 * cells stay in the file until their row is asked for. */
#include "tilemap/emit.h"
#include "tilemap/formats/formats.h"
#include "tilemap/formats/tif/geo.h"
#include "tilemap/formats/tif/image.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A mask is sought among this many images, most of which are overviews. */
enum { MAX_IMAGES = 64, ALPHA_SLOT = TIF_SLOTS - 1 };

typedef struct {
    Stream stream;
    TifImage image, mask; /* the mask has no width if there is none */
    CellKind kind;
    uint16_t band;
    int alpha; /* a band, or -1 */
    bool has_nodata;
    Sample nodata;
    double nodata_alias; /* a second real that means the same, or NaN */
    Sample *spare;       /* a row */
} Tif;

static void tif_free(Stream *stream) {
    Tif *tif = (Tif *)stream;
    tif_image_free(&tif->image);
    tif_image_free(&tif->mask);
    mem_free(stream->cells);
    mem_free(stream->samples);
    mem_free(tif->spare);
    mem_free(tif);
}

static bool tif_read_colours(Job *job, Tif *tif, uint32_t y) {
    uint32_t *cells = tif->stream.cells;
    memset(cells, 0, tif->image.width * sizeof *cells);
    for (uint16_t band = 0; band < 3; band++) {
        if (!tif_image_row(job, &tif->image, band, band, y, tif->spare)) return false;
        for (size_t x = 0; x < tif->image.width; x++) {
            int64_t level = tif->spare[x].integer;
            cells[x] |= (uint32_t)level << 8 * (2 - band);
            if (!tif->has_nodata || level != tif->nodata.integer) cells[x] |= COLOUR_BIT;
        }
    }
    for (size_t x = 0; x < tif->image.width; x++) {
        if (!(cells[x] & COLOUR_BIT)) cells[x] = 0;
    }
    return true;
}

static bool tif_read_band(Job *job, Tif *tif, uint32_t y) {
    uint32_t *cells = tif->stream.cells;
    const Sample *samples = tif->stream.samples;
    size_t width = tif->image.width;
    if (!tif_image_row(job, &tif->image, 0, tif->band, y, tif->stream.samples)) return false;
    if (tif->kind == CELL_REAL) {
        double nodata = tif->has_nodata ? tif->nodata.real : NAN, alias = tif->nodata_alias;
        for (size_t x = 0; x < width; x++)
            cells[x] =
                !isnan(samples[x].real) && samples[x].real != nodata && samples[x].real != alias;
        return true;
    }
    for (size_t x = 0; x < width; x++) {
        int64_t value = samples[x].integer;
        cells[x] = tif->has_nodata && value == tif->nodata.integer ? 0
                   : tif->kind == CELL_PIXEL                       ? (uint32_t)value + 1
                                                                   : 1;
        if (value < 0 && cells[x] && tif->image.format == SAMPLEFORMAT_UINT) {
            return job_fail(job,
                            "the value at (x=%lld, y=%u) is too large for SQLite's integers; "
                            "convert the file, as with gdal_translate -ot Float64",
                            (long long)x, y);
        }
    }
    return true;
}

/* Empties the cells where the band is 0. */
static bool tif_read_mask(Job *job, Tif *tif, TifImage *image, uint16_t band, uint32_t y) {
    if (!tif_image_row(job, image, ALPHA_SLOT, band, y, tif->spare)) return false;
    for (size_t x = 0; x < image->width; x++) {
        if (tif_image_is_real(image) ? tif->spare[x].real == 0 : tif->spare[x].integer == 0)
            tif->stream.cells[x] = 0;
    }
    return true;
}

static bool tif_read_row(Job *job, Stream *stream, int64_t row) {
    Tif *tif = (Tif *)stream;
    uint32_t y = (uint32_t)row;
    return (tif->kind == CELL_COLOUR ? tif_read_colours : tif_read_band)(job, tif, y) &&
           (tif->alpha < 0 || tif_read_mask(job, tif, &tif->image, (uint16_t)tif->alpha, y)) &&
           (!tif->mask.width || tif_read_mask(job, tif, &tif->mask, 0, y));
}

/* Nodata is text, and means the nearest value of the band's own type. Writers round the largest
 * float, which is the usual marker, at will. */
static void tif_set_nodata(Tif *tif, const char *text, double number) {
    tif->has_nodata = true;
    if (tif_image_is_real(&tif->image)) {
        bool single = tif->image.bits == 32 && isfinite(number);
        if (single && fabs(fabs(number) / FLT_MAX - 1) < 1e-5)
            tif->nodata_alias = copysign(FLT_MAX, number);
        tif->nodata.real = single && fabs(number) <= FLT_MAX ? (float)number : number;
    } else if (!text[strspn(text, "+-0123456789")]) {
        tif->nodata.integer =
            *text == '-' ? strtoll(text, NULL, 10) : (int64_t)strtoull(text, NULL, 10);
    } else {
        tif->has_nodata = number == floor(number) && fabs(number) < 0x1p63;
        tif->nodata.integer = tif->has_nodata ? (int64_t)number : 0;
    }
    tif->image.blank = tif->nodata;
}

static bool tif_read_nodata(Job *job, Tif *tif, sqlite3_str *info) {
    size_t size;
    const char *stored = tif_tag(&tif->image.file, TAG_NODATA, TIFF_ASCII, &size);
    Value word = value_trimmed(text_of(stored, size));
    sqlite3_str_appendall(info, ",\"nodata\":");
    double number = NAN;
    if (word.size > 0) {
        char text[LONGEST_NUMBER + 2];
        sqlite3_snprintf(sizeof text, text, "%.*s", (int)word.size, word.bytes);
        char *comma = strchr(text, ',');
        if (comma) *comma = '.';
        Value value = text_as_number(text_of(text, strlen(text)));
        number = value.real;
        if (!value.numeric && !text_as_nonfinite(word, &number))
            return job_fail(
                job, "nodata is not a number; set it again, as with gdal_translate -a_nodata");
        tif_set_nodata(tif, text, number);
    }
    if (isnan(number))
        emit_text(info, NULL);
    else
        emit_number(info, tif->kind == CELL_REAL ? tif->nodata.real : number);
    return job_ok(job);
}

static bool tif_choose_band(Job *job, Tif *tif, Scene *scene, const Request *request) {
    const TifImage *image = &tif->image;
    TIFF *tiff = image->file.tiff;
    if (request->band > image->bands)
        return job_fail(job, "option \"band\" is %lld, but the file has %u; choose one of those",
                        (long long)request->band, image->bands);
    tif->band = request->band ? (uint16_t)(request->band - 1) : 0;
    tif->kind = tif_image_is_real(image) ? CELL_REAL : CELL_INTEGER;
    bool bytes = image->format == SAMPLEFORMAT_UINT && image->bits <= 8;
    if (bytes && image->bits == 8 && image->photometric == PHOTOMETRIC_RGB && image->bands >= 3 &&
        !request->band)
        tif->kind = CELL_COLOUR;

    uint16_t extra_count = 0, *extras = NULL, *red, *green, *blue;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    for (int i = 0; i < extra_count; i++) {
        int band = image->bands - extra_count + i;
        bool alpha = extras[i] == EXTRASAMPLE_ASSOCALPHA || extras[i] == EXTRASAMPLE_UNASSALPHA;
        if (alpha && band != tif->band) tif->alpha = band;
    }
    if (bytes && image->photometric == PHOTOMETRIC_PALETTE && tif->band == 0 &&
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue)) {
        tif->kind = CELL_PIXEL;
        for (int i = 0; i < 1 << image->bits; i++) {
            char name[8];
            colour_name((uint32_t)(red[i] >> 8 << 16 | green[i] >> 8 << 8 | blue[i] >> 8), name);
            scene_name_value(job, scene, 0, i + 1, name);
        }
    }
    return job_ok(job) && scene_add_sole_layer(job, scene, tif->kind);
}

static bool tif_find_mask(Job *job, Tif *tif) {
    if (TIFFLastDirectory(tif->image.file.tiff)) return true;
    TifFile *file = &tif->mask.file;
    *file = (TifFile){.bytes = tif->image.file.bytes, .size = tif->image.file.size};
    if (!tif_open(job, file, "rm")) return false;
    for (int i = 2; i <= MAX_IMAGES && !TIFFLastDirectory(file->tiff); i++) {
        if (!tif_check(file, TIFFReadDirectory(file->tiff))) return blame(job, "image %d", i);
        uint32_t kind = 0, width = 0, height = 0;
        TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind);
        TIFFGetField(file->tiff, TIFFTAG_IMAGEWIDTH, &width);
        TIFFGetField(file->tiff, TIFFTAG_IMAGELENGTH, &height);
        if (kind == FILETYPE_MASK && width == tif->image.width && height == tif->image.height)
            return tif_image_begin(&tif->mask) || blame(job, "the mask");
    }
    tif_close(file);
    return true;
}

static bool tif_describe(Job *job, Tif *tif, Scene *scene) {
    sqlite3_str *info = sqlite3_str_new(NULL);
    sqlite3_str_appendf(info, ",\"bands\":%u", tif->image.bands);
    if (tif_read_nodata(job, tif, info) && geotiff_read(&tif->image.file, scene, info))
        scene->more_info = scene_add_built(job, scene, info);
    sqlite3_free(sqlite3_str_finish(info));
    return job_ok(job);
}

bool tif_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    size_t size = (size_t)(lexer->end - lexer->at);
    if (size < 2 || (memcmp(lexer->at, "II", 2) != 0 && memcmp(lexer->at, "MM", 2) != 0))
        return format_mismatch(job, "a TIFF");
    Tif *tif = mem_alloc(job, 1, sizeof *tif);
    if (!tif) return false;
    *tif = (Tif){.stream = {.read_row = tif_read_row, .free = tif_free},
                 .image.file = {.bytes = lexer->at, .size = size},
                 .alpha = -1,
                 .nodata_alias = NAN};
    scene->stream = &tif->stream;
    TifImage *image = &tif->image;
    if (!tif_open(job, &image->file, "rm")) return blame(job, "the first directory");
    if (!tif_image_begin(image) || !tif_choose_band(job, tif, scene, request) ||
        !tif_describe(job, tif, scene) || !tif_find_mask(job, tif))
        return false;
    tif->stream.cells = mem_alloc(job, image->width, sizeof(uint32_t));
    tif->stream.samples = mem_alloc(job, image->width, sizeof(Sample));
    tif->spare = mem_alloc(job, image->width, sizeof(Sample));
    return scene_add_block(job, scene, (Area){0, 0, image->width, image->height});
}
