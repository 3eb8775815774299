/* PNGs, read and written by libpng. Samples stay as they are stored: no gamma, and no scaling. */
#include "tilemap/formats/formats.h"

#include <png.h>

/* Deflate gives at most 258 bytes for two bits. */
enum { SIGNATURE_SIZE = 8, BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    Job *job;
    png_struct *png;
    png_info *header;
    void *row;
    /* For writing: */
    const Image *image;
    VEC(png_byte) written;
    /* For reading: */
    Scene *scene;
    Lexer *lexer;
    int channels, type;
    bool deep; /* a sample takes two bytes */
    int colours, alpha_count;
    png_byte *alphas;          /* of the palette */
    png_color_16 *transparent; /* the one transparent colour, or NULL */
} Png;

static void png_file_on_error(png_struct *png, const char *message) {
    job_fail(png_get_error_ptr(png), "the PNG is damaged (%s); save it again", message);
    png_longjmp(png, 1);
}

static void png_file_on_warning(png_struct *png, const char *warning) {
    (void)png, (void)warning;
}

static void *png_file_allocate(png_struct *png, png_alloc_size_t size) {
    return mem_alloc(png_get_mem_ptr(png), size, 1);
}

static void png_file_release(png_struct *png, void *block) {
    (void)png;
    mem_free(block);
}

/* Starts libpng, so that it allocates within the job's limit and prints nothing. Then calls `work`,
 * which must own nothing, since an error jumps out of it. */
static void png_file_run(Png *file, bool reads, void (*work)(Png *file)) {
    Job *job = file->job;
    file->png = (reads ? png_create_read_struct_2 : png_create_write_struct_2)(
        PNG_LIBPNG_VER_STRING, job, png_file_on_error, png_file_on_warning, job, png_file_allocate,
        png_file_release);
    file->header = png_create_info_struct(file->png);
    if (!file->header)
        job_fail(job, "libpng did not start; rebuild tilemap with this libpng");
    else if (!setjmp(png_jmpbuf(file->png)))
        work(file);
    if (reads)
        png_destroy_read_struct(&file->png, &file->header, NULL);
    else
        png_destroy_write_struct(&file->png, &file->header);
    mem_free(file->row);
}

static void png_file_on_read(png_struct *png, png_byte *bytes, size_t size) {
    Png *file = png_get_io_ptr(png);
    Lexer *lexer = file->lexer;
    if (lexer_left(lexer) < size) {
        lexer->at = lexer->end;
        job_fail(file->job, "the PNG ends too soon; get the whole file");
        png_longjmp(png, 1);
    }
    memcpy(bytes, lexer->at, size);
    lexer->at += size;
}

static uint32_t png_file_sample(const Png *file, size_t x, int channel) {
    size_t i = x * (size_t)file->channels + (size_t)channel;
    const uint8_t *row = file->row;
    return file->deep ? (uint32_t)row[2 * i] << 8 | row[2 * i + 1] : row[i];
}

/* Pixel `x` of `row`, as a CELL_PIXEL or a CELL_COLOUR. */
static uint32_t png_file_cell(const Png *file, size_t x) {
    uint32_t first = png_file_sample(file, x, 0);
    const png_color_16 *clear = file->transparent;
    if (file->type == PNG_COLOR_TYPE_PALETTE) {
        if ((int)first >= file->colours) png_error(file->png, "a pixel is not in the palette");
        return (int)first < file->alpha_count && file->alphas[first] == 0 ? 0 : first + 1;
    }
    int band = (int)file->scene->request.band - 1, last = file->channels - 1;
    if (file->type & PNG_COLOR_MASK_ALPHA && band != last && png_file_sample(file, x, last) == 0)
        return 0;
    if (!(file->type & PNG_COLOR_MASK_COLOR))
        return clear && clear->gray == first ? 0 : png_file_sample(file, x, band > 0) + 1;
    uint32_t green = png_file_sample(file, x, 1), blue = png_file_sample(file, x, 2);
    if (clear && clear->red == first && clear->green == green && clear->blue == blue) return 0;
    if (band >= 0) return png_file_sample(file, x, band) + 1;
    int drop = file->deep ? 8 : 0;
    return COLOUR_BIT | first >> drop << 16 | green >> drop << 8 | blue >> drop;
}

/* Notes the format of the pixels, and adds their layer. */
static bool png_file_describe(Png *file) {
    Job *job = file->job;
    file->type = png_get_color_type(file->png, file->header);
    file->channels = png_get_channels(file->png, file->header);
    file->deep = png_get_bit_depth(file->png, file->header) == 16;
    png_get_tRNS(file->png, file->header, &file->alphas, &file->alpha_count, &file->transparent);
    png_color *palette = NULL;
    if (file->type == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(file->png, file->header, &palette, &file->colours);
    PixelFormat *pixels = &file->scene->pixels;
    for (int i = 0; palette && i < file->colours; i++) {
        uint32_t rgb = (uint32_t)(palette[i].red << 16 | palette[i].green << 8 | palette[i].blue);
        if (!VEC_PUSH(job, &pixels->palette, rgb)) return false;
    }
    pixels->white = (1U << png_get_bit_depth(file->png, file->header)) - 1;
    pixels->colour = file->type & PNG_COLOR_MASK_COLOR && !palette && !file->scene->request.band;
    file->scene->number_type = (NpyType){'u', .size = file->deep ? 2 : 1};
    emit(file->scene->json, ",\"bands\":%n", (double)file->channels);
    file->scene->more_info = scene_take_json(job, file->scene);
    return job_ok(job) && format_check_band(job, file->scene, file->channels) &&
           scene_add_layer(job, file->scene, pixels->colour ? CELL_COLOUR : CELL_PIXEL);
}

/* An interlaced image comes as seven small ones, each of which fills a part of the cells. */
static bool png_file_read_pass(Png *file, int pass, bool interlaced) {
    size_t width = (size_t)file->scene->area.width, height = (size_t)file->scene->area.height;
    size_t left = interlaced ? (size_t)PNG_PASS_START_COL(pass) : 0;
    size_t across = interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1;
    size_t down = interlaced ? (size_t)PNG_PASS_ROW_OFFSET(pass) : 1;
    size_t y = interlaced ? (size_t)PNG_PASS_START_ROW(pass) : 0;
    for (; y < height && left < width; y += down) {
        if (!job_work(file->job, width)) return false;
        png_read_row(file->png, file->row, NULL);
        uint32_t *cells = file->scene->cells.items + y * width;
        for (size_t x = left, i = 0; x < width; x += across, i++)
            cells[x] = png_file_cell(file, i);
    }
    return true;
}

static void png_file_read_image(Png *file) {
    Job *job = file->job;
    png_struct *png = file->png;
    png_set_read_fn(png, file, png_file_on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Skips every optional chunk but tRNS. Text and colour profiles may be compressed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, file->header);
    Area area = {0, 0, png_get_image_width(png, file->header),
                 png_get_image_height(png, file->header)};
    if (!scene_check_cells(job, area_cells(area)) || !png_file_describe(file)) return;
    size_t size = png_get_rowbytes(png, file->header) * (size_t)area.height;
    if (size / BEST_DEFLATE_RATIO > lexer_left(file->lexer)) {
        job_fail(job, "the PNG is too short for %lld by %lld pixels; get the whole file",
                 (long long)area.width, (long long)area.height);
        return;
    }
    png_set_packing(png);
    png_read_update_info(png, file->header);
    file->row = mem_alloc(job, png_get_rowbytes(png, file->header), 1);
    if (!file->row || !scene_new_block(job, file->scene, area)) return;
    bool interlaced = png_get_interlace_type(png, file->header) != PNG_INTERLACE_NONE;
    /* What libpng calls benign from here on is a wrong checksum, or pixels left over. */
    png_set_benign_errors(png, 0);
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        if (!png_file_read_pass(file, pass, interlaced)) return;
    }
    png_set_benign_errors(png, 1);
    png_read_end(png, NULL);
}

bool png_file_read(Job *job, Scene *scene, Lexer *lexer) {
    if (png_sig_cmp((const png_byte *)lexer->at, 0, min_size(lexer_left(lexer), SIGNATURE_SIZE)))
        return format_mismatch(job, "a PNG");
    png_file_run(&(Png){job, .scene = scene, .lexer = lexer}, true, png_file_read_image);
    return blame(job, "byte %lld", (long long)(lexer->at - lexer->start));
}

static void png_file_on_write(png_struct *png, png_byte *bytes, size_t size) {
    Png *file = png_get_io_ptr(png);
    if (!VEC_APPEND(file->job, &file->written, bytes, size)) png_longjmp(png, 1);
}

static void png_file_on_flush(png_struct *png) {
    (void)png;
}

static void png_file_write_image(Png *file) {
    png_struct *png = file->png;
    const Image *image = file->image;
    uint32_t scale = image->scale, width = image->width * scale, height = image->height * scale;
    Colour *row = file->row = mem_alloc(file->job, width, sizeof *row);
    if (!row) return;
    png_set_write_fn(png, file, png_file_on_write, png_file_on_flush);
    /* Most rows repeat the one above, and to try every filter would take most of the time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_IHDR(png, file->header, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, file->header);
    for (size_t y = 0; y < height; y++) {
        for (uint32_t x = 0; y % scale == 0 && x < width; x++)
            row[x] = image->cells[y / scale * image->width + x / scale];
        if (!job_work(file->job, width)) return;
        png_write_row(png, file->row);
    }
    png_write_end(png, NULL);
}

void png_file_write(Job *job, const Image *image, sqlite3_context *result) {
    Png file = {job, .image = image};
    png_file_run(&file, false, png_file_write_image);
    if (job_ok(job))
        sqlite3_result_blob64(result, file.written.items, file.written.count, mem_free);
    else
        mem_free(file.written.items);
}
