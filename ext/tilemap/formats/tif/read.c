/* A TIFF or GeoTIFF: its first image, less what nodata, an alpha band or a mask leaves out. The
 * cells stay in the file until their row is asked for. */
#include "tilemap/formats/tif/tif.h"

#include <float.h>

/* A mask is sought among this many images, most of which are overviews. */
enum { MAX_IMAGES = 64, ALPHA_SLOT = TIF_SLOTS - 1 };

typedef struct {
    Stream stream;
    TifImage image, mask; /* the mask has no width if there is none */
    bool colour; /* the first bands are red, green and blue, or cyan, magenta, yellow and black */
    Scaling scaling;
    bool scaled; /* `scaling` is applied, and changes the values */
    uint16_t band;
    int alpha; /* a band, or -1 */
    bool has_nodata;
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

/* From 0xccmmyy and black to 0xrrggbb. It keeps COLOUR_BIT. */
static uint32_t tif_mix_inks(uint32_t inks, uint32_t black) {
    uint32_t colour = inks & COLOUR_BIT;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (~inks >> shift & 255) * (255 - black) / 255 << shift;
    return colour;
}

/* Leaves the first band in the stream's samples. A pixel is nodata only if all its bands are. */
static bool tif_read_colours(Job *job, Tif *tif, uint32_t y) {
    uint32_t *cells = tif->stream.cells;
    size_t width = tif->image.width;
    int drop = tif->image.bits - 8;
    bool inks = tif->image.photometric == PHOTOMETRIC_SEPARATED;
    memset(cells, 0, width * sizeof *cells);
    for (uint16_t band = 0; band < 3 + inks; band++) {
        Sample *row = band ? tif->spare : tif->stream.samples;
        if (!tif_image_row(job, &tif->image, band, band, y, row)) return false;
        for (size_t x = 0; x < width; x++) {
            uint32_t level = (uint32_t)(row[x].integer >> drop) & 255;
            cells[x] =
                band < 3 ? cells[x] | level << 8 * (2 - band) : tif_mix_inks(cells[x], level);
            if (!tif->has_nodata || row[x].integer != tif->image.nodata.integer)
                cells[x] |= COLOUR_BIT;
        }
    }
    for (size_t x = 0; x < width; x++) {
        if (!(cells[x] & COLOUR_BIT)) cells[x] = 0;
    }
    return true;
}

static bool tif_read_band(Job *job, Tif *tif, uint32_t y) {
    uint32_t *cells = tif->stream.cells;
    const Sample *samples = tif->stream.samples;
    size_t width = tif->image.width;
    if (!tif_image_row(job, &tif->image, 0, tif->band, y, tif->stream.samples)) return false;
    if (tif->image.real) {
        double nodata = tif->has_nodata ? tif->image.nodata.real : NAN, alias = tif->nodata_alias;
        for (size_t x = 0; x < width; x++)
            cells[x] = (uint32_t)(!isnan(samples[x].real) & (samples[x].real != nodata) &
                                  (samples[x].real != alias));
        return true;
    }
    int64_t nodata = tif->image.nodata.integer;
    if (tif->has_nodata) {
        UNROLLED(4)
        for (size_t x = 0; x < width; x++)
            cells[x] = samples[x].integer != nodata;
    } else {
        memset(cells, 1, width * sizeof *cells);
    }
    bool may_overflow = tif->image.format == SAMPLEFORMAT_UINT && tif->image.bits == 64;
    for (size_t x = 0; may_overflow && x < width; x++) {
        if (samples[x].integer < 0 && cells[x]) {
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
        if (image->real ? tif->spare[x].real == 0 : tif->spare[x].integer == 0)
            tif->stream.cells[x] = 0;
    }
    return true;
}

static bool tif_read_row(Job *job, Stream *stream, uint32_t y) {
    Tif *tif = (Tif *)stream;
    if (!(tif->colour ? tif_read_colours : tif_read_band)(job, tif, y)) return false;
    for (size_t x = 0; tif->scaled && x < tif->image.width; x++) {
        Sample *sample = &stream->samples[x];
        sample->real =
            (tif->image.real ? sample->real : (double)sample->integer) * tif->scaling.scale +
            tif->scaling.offset;
    }
    return (tif->alpha < 0 || tif_read_mask(job, tif, &tif->image, (uint16_t)tif->alpha, y)) &&
           (!tif->mask.width || tif_read_mask(job, tif, &tif->mask, 0, y));
}

/* Nodata is text, and means the nearest value of the band's own type. The usual marker is the
 * largest float or double, which writers round at will. One too large for the type is infinity, as
 * in GDAL, though some writers store the largest value in its place. */
static void tif_set_nodata(Tif *tif, const char *text, double number) {
    tif->has_nodata = true;
    if (tif->image.real) {
        double size = fabs(number);
        double largest = tif->image.bits < 64 || size < 1e39 ? FLT_MAX : DBL_MAX;
        if (size > largest * (1 - 1e-5) && !strpbrk(text, "iI")) /* not the word "inf" */
            tif->nodata_alias = copysign(largest, number);
        if (tif->image.bits < 64 && size > FLT_MAX)
            number = copysign(size > FLT_MAX * (1 + 1e-5) ? INFINITY : FLT_MAX, number);
        tif->image.nodata.real = tif->image.bits < 64 ? (float)number : number;
    } else if (!text[strspn(text, "+-0123456789")]) {
        tif->image.nodata.integer =
            *text == '-' ? strtoll(text, NULL, 10) : (int64_t)strtoull(text, NULL, 10);
    } else {
        tif->has_nodata = number == floor(number) && fabs(number) < 0x1p63;
        tif->image.nodata.integer = tif->has_nodata ? (int64_t)number : 0;
    }
}

static bool tif_read_nodata(Job *job, Tif *tif, sqlite3_str *info) {
    size_t size;
    const char *stored = tif_tag(&tif->image.file, TAG_NODATA, TIFF_ASCII, &size);
    Value word = value_trimmed(value_of_text(stored, size));
    double number = NAN;
    if (word.size > 0) {
        char text[MAX_NUMBER_LENGTH + 2];
        sqlite3_snprintf(sizeof text, text, "%.*s", (int)word.size, word.bytes);
        char *comma = strchr(text, ',');
        if (comma) *comma = '.';
        Value value = number_of_text(text_of_string(text));
        number = value.real;
        if (!value.numeric && !text_as_nonfinite(word, &number))
            return job_fail(
                job, "nodata is not a number; set it again, as with gdal_translate -a_nodata");
        tif_set_nodata(tif, text, number);
    }
    emit(info, isnan(number) ? ",\"nodata\":null" : ",\"nodata\":%n",
         tif->image.real ? tif->image.nodata.real : number);
    return job_ok(job);
}

/* For a band of unsigned integers, which may be the brightness, the colours or the palette's
 * indices of an image. */
static void tif_describe_pixels(Job *job, Tif *tif, Scene *scene) {
    PixelFormat *pixels = &scene->pixels;
    const TifImage *image = &tif->image;
    bool rgb = image->photometric == PHOTOMETRIC_RGB && image->bands >= 3;
    bool cmyk = image->photometric == PHOTOMETRIC_SEPARATED && image->bands >= 4;
    pixels->white = UINT32_MAX >> (32 - image->bits);
    pixels->inverted = cmyk || (image->photometric == PHOTOMETRIC_MINISWHITE && tif->band == 0);
    pixels->colour = tif->colour = (rgb || cmyk) && image->bits >= 8 && !scene->request.band;
    if (tif->colour && rgb && image->bits == 8) VEC_LAST(&scene->layers).kind = CELL_COLOUR;

    uint16_t *red, *green, *blue;
    if (image->bits > 16 || image->photometric != PHOTOMETRIC_PALETTE || tif->band != 0 ||
        !TIFFGetField(image->file.tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        return;
    for (size_t i = 0; i <= pixels->white; i++) {
        uint32_t colour = (uint32_t)(red[i] >> 8 << 16 | green[i] >> 8 << 8 | blue[i] >> 8);
        if (!VEC_PUSH(job, &pixels->palette, colour)) return;
    }
}

/* Chooses the band and its alpha band, and adds a layer of the kind that its values have. */
static bool tif_choose_band(Job *job, Tif *tif, Scene *scene) {
    TifImage *image = &tif->image;
    if (!format_check_band(job, scene, image->bands)) return false;
    tif->band = scene->request.band ? (uint16_t)(scene->request.band - 1) : 0;
    uint16_t extra_count = 0, *extras = NULL;
    TIFFGetField(image->file.tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    for (int i = 0; i < extra_count; i++) {
        int band = image->bands - extra_count + i;
        bool alpha = extras[i] == EXTRASAMPLE_ASSOCALPHA || extras[i] == EXTRASAMPLE_UNASSALPHA;
        if (alpha && band != tif->band) tif->alpha = band;
    }

    tif->scaling = geotiff_read_scaling(image, tif->band);
    emit(scene->json, ",\"bands\":%n,\"scale\":%n,\"offset\":%n", (double)image->bands,
         tif->scaling.scale, tif->scaling.offset);
    tif->scaled = !scene->request.raw && (tif->scaling.scale != 1 || tif->scaling.offset != 0);

    bool real = image->real || tif->scaled;
    if (!scene_add_layer(job, scene, real ? CELL_REAL : CELL_INTEGER)) return false;
    NpyType *type = &scene->number_type;
    *type = (NpyType){image->format == SAMPLEFORMAT_INT ? 'i' : 'u', .size = 1};
    if (real) *type = (NpyType){'f', .size = tif->scaled ? 8 : 4};
    while (8 * type->size < image->bits)
        type->size *= 2;
    if (!real && image->format == SAMPLEFORMAT_UINT && image->bits <= 32)
        tif_describe_pixels(job, tif, scene);
    return job_ok(job);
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

bool tif_read(Job *job, Scene *scene, Lexer *lexer) {
    Value data = lexer_rest(lexer);
    if (!lexer_take_text(lexer, "II") && !lexer_take_text(lexer, "MM"))
        return format_mismatch(job, "a TIFF");
    Tif *tif = mem_alloc(job, 1, sizeof *tif);
    if (!tif) return false;
    *tif = (Tif){.stream = {.read_row = tif_read_row, .free = tif_free},
                 .image.file = {.bytes = data.bytes, .size = data.size},
                 .alpha = -1,
                 .nodata_alias = NAN};
    scene->stream = &tif->stream;
    TifImage *image = &tif->image;
    if (!tif_open(job, &image->file, "rm")) return blame(job, "the first directory");
    if (!tif_image_begin(image) || !tif_choose_band(job, tif, scene) ||
        !tif_read_nodata(job, tif, scene->json) || !geotiff_read(image, scene) ||
        !tif_find_mask(job, tif))
        return false;
    scene->has_nodata = tif->has_nodata;
    tif->stream.masked = tif->alpha >= 0 || tif->mask.width;
    tif->stream.cells = mem_alloc(job, image->width, sizeof(uint32_t));
    tif->stream.samples = mem_alloc(job, image->width, sizeof(Sample));
    tif->spare = mem_alloc(job, image->width, sizeof(Sample));
    return scene_push_block(job, scene, (Block){.area = {0, 0, image->width, image->height}});
}
